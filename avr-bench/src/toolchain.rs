//! Finds the AVR tools, and builds the runner against the installed simavr.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Chip, Error};

/// What both runners are built on.
const MACHINE: [(&str, &str); 4] = [
    ("decode.h", include_str!("../runner/decode.h")),
    ("decode.c", include_str!("../runner/decode.c")),
    ("machine.h", include_str!("../runner/machine.h")),
    ("machine.c", include_str!("../runner/machine.c")),
];
const FUNCTION_RUNNER: (&str, &str) = ("main.c", include_str!("../runner/main.c"));

/// Where distributions put simavr, for a machine without pkg-config.
const USUAL_SIMAVR_FLAGS: &str = "-I/usr/include/simavr -I/usr/local/include/simavr -lsimavr";

pub(crate) struct Toolchain {
    pub(crate) compiler: PathBuf,
    pub(crate) runner: PathBuf,
    pub(crate) versions: BTreeMap<String, String>,
    _runner_folder: TempDir,
}

impl Toolchain {
    pub(crate) fn find() -> Result<Self, Error> {
        let compiler = on_path("avr-gcc").ok_or_else(|| missing("avr-gcc"))?;
        let versions = [
            ("avr-gcc", output_of(Command::new(&compiler).arg("-dumpversion")).ok_or_else(|| missing("avr-gcc"))?),
            ("avr-libc", libc_version(&compiler).ok_or_else(|| missing("avr-libc"))?),
            ("avr-binutils", linker_version(&compiler).ok_or_else(|| missing("the AVR binutils"))?),
            ("simavr", simavr_version()),
        ];
        let folder = scratch_folder()?;
        Ok(Self {
            compiler,
            runner: build_runner(&[FUNCTION_RUNNER], folder.path())?,
            versions: versions.into_iter().map(|(tool, version)| (tool.to_owned(), version)).collect(),
            _runner_folder: folder,
        })
    }

    /// What avr-libc calls the I/O register at this address in RAM.
    pub(crate) fn register_name(&self, chip: Chip, address: u32) -> Option<String> {
        let arguments = [&format!("-mmcu={chip}"), "-E", "-dM", "-include", "avr/io.h", "-xc", "-"];
        let macros = output_of(Command::new(&self.compiler).args(arguments))?;
        let names = macros.lines().filter_map(|line| {
            let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
            let (space, number) = value.strip_suffix(')')?.split_once("(0x")?;
            let base = match space.trim() {
                "_SFR_IO8" => 0x20,
                "_SFR_MEM8" => 0,
                _ => return None,
            };
            (base + u32::from_str_radix(number, 16).ok()? == address).then_some(name)
        });
        names.min().map(str::to_owned)
    }
}

pub(crate) fn scratch_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("boardjudge-avr-").permissions(Permissions::from_mode(0o700)).tempdir()
}

pub(crate) fn simavr_version() -> String {
    ask_pkg_config(&["--modversion"]).unwrap_or_else(|| "unknown".to_owned())
}

/// Compiles a runner from the names and texts of its own files.
pub(crate) fn build_runner(own: &[(&str, &str)], folder: &Path) -> Result<PathBuf, Error> {
    let compiler = ["cc", "gcc", "clang"].into_iter().find_map(on_path);
    let compiler = compiler.ok_or_else(|| missing("a C compiler for this machine (cc)"))?;
    let files = [&MACHINE, own].concat();
    for (name, text) in &files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)?;
    }
    let flags = ask_pkg_config(&["--cflags", "--libs"]).unwrap_or_else(|| USUAL_SIMAVR_FLAGS.to_owned());
    let output = Command::new(compiler)
        .current_dir(folder)
        .args(["-std=gnu11", "-O2", "-o", "runner"])
        .args(files.iter().map(|(name, _)| name).filter(|name| name.ends_with(".c")))
        .args(flags.split_whitespace())
        .output()?;
    if !output.status.success() {
        crate::room::check(crate::room::FOR_A_BUILD)?;
        let log = String::from_utf8_lossy(&output.stderr);
        let complaint = log.lines().find(|line| line.contains("error") || line.contains("cannot"));
        return Err(missing(&format!("libsimavr and its headers ({})", complaint.unwrap_or("cc failed"))));
    }
    Ok(folder.join("runner"))
}

fn missing(tool: &str) -> Error {
    Error::MissingTool(tool.to_owned())
}

pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    which::which_all(program).ok()?.find(|found| found.is_absolute())
}

/// What a command prints, if it succeeds.
fn output_of(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn ask_pkg_config(questions: &[&str]) -> Option<String> {
    output_of(Command::new("pkg-config").args(questions).arg("simavr"))
}

fn libc_version(compiler: &Path) -> Option<String> {
    let macros = output_of(Command::new(compiler).args(["-E", "-dM", "-include", "avr/version.h", "-xc", "-"]))?;
    let version = macros.lines().find_map(|line| line.strip_prefix("#define __AVR_LIBC_VERSION_STRING__ "))?;
    Some(version.trim_matches('"').to_owned())
}

fn linker_version(compiler: &Path) -> Option<String> {
    let linker = output_of(Command::new(compiler).arg("-print-prog-name=ld"))?;
    let banner = output_of(Command::new(linker).arg("--version"))?;
    Some(banner.lines().next()?.rsplit(' ').next()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Users' compilers may warn of new things, so only this test makes warnings fatal.
    #[test]
    fn the_runner_compiles_without_a_warning() {
        let flags = ask_pkg_config(&["--cflags"]).unwrap().replace("-I", "-isystem");
        let output = Command::new("cc")
            .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/runner"))
            .args(["-std=gnu11", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "decode.c", "machine.c", "main.c"])
            .args(["whole/direct.c", "whole/guard.c", "whole/main.c"])
            .args(flags.split_whitespace())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
