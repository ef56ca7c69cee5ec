//! Finds the AVR tools and their versions.

use std::collections::BTreeMap;
use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::runner::{build_runner, simavr_version};
use crate::{Chip, Error};

const FUNCTION_RUNNER: (&str, &str) = ("main.c", include_str!("../runner/main.c"));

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

pub(crate) fn missing(tool: &str) -> Error {
    Error::MissingTool(tool.to_owned())
}

pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    which::which_all(program).ok()?.find(|found| found.is_absolute())
}

/// What a command prints, if it succeeds.
pub(crate) fn output_of(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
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
