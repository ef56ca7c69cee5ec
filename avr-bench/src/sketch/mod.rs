//! Builds an Arduino sketch with arduino-builder and the real Arduino core.
//!
//! `libraries` finds the libraries that it needs, and `headers` makes its `#include` lines work as they are.

mod headers;
mod libraries;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

pub use libraries::Libraries;
use libraries::Library;

use crate::compile::{Sources, rule_macros};
use crate::profile::Loaded;
use crate::toolchain::{on_path, scratch_folder};
use crate::{Chip, Error, Failure, FailureKind, Launch, Launcher, Options, RunConfig, chess, symbols};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const LONGEST_LOG: usize = 4000;
const CORE: &str = "/usr/share/arduino/hardware";
/// Debian keeps the recipe for ctags apart from the core.
const RECIPES: &str = "/usr/share/arduino-builder";
/// The builder runs in the sketch's folder, so that a path in a flag means the same as for other sources.
/// It needs an absolute path, and only the shell in a sandbox knows the working folder there.
const BUILD: &str = r#"cd sketch && mkdir -p .build && "$@" -build-path "$PWD/.build" "$0" >&2 &&
    mv .build/*.elf ../firmware.elf && rm -r .build"#;

/// Files, by their paths inside a folder.
pub(crate) type Files = Vec<(PathBuf, Vec<u8>)>;

#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    files: Files,
    /// The tab that comes first.
    main: PathBuf,
    libraries: Vec<Library>,
}

impl Sketch {
    pub(crate) fn new(mut files: Files, main: PathBuf) -> Self {
        files.retain(|(name, _)| !headers::is_aside(name));
        Self { files, main, libraries: Vec::new() }
    }

    /// Reads the libraries that it may need. `folder` is where it was found.
    pub(crate) fn find_libraries(&mut self, libraries: &Libraries, folder: &Path) -> Result<(), Error> {
        self.libraries = libraries.read_for(&self.files, folder)?;
        Ok(())
    }

    /// As [`Sketch::build`], with the options and the macros for the rules, and with a function that the sketch need
    /// not call.
    pub(crate) fn build_function(
        &self,
        config: &RunConfig,
        options: &Options,
        function: &str,
    ) -> Result<Result<Loaded, Failure>, Error> {
        let Sources { mut files, mut flags } = options.apply(Sources { files: self.files.clone(), flags: Vec::new() });
        // Line tables alone, since avr-gcc 5 can crash when it optimises at link time with the types too.
        flags.extend(options.profile.then(|| "-g1".to_owned()));
        flags.extend(rule_macros(config.rules));
        if !files.iter().any(|(name, _)| name == Path::new(chess::HEADER.0)) {
            files.push((chess::HEADER.0.into(), chess::HEADER.1.into()));
        }
        let sketch = Self { files, main: self.main.clone(), libraries: self.libraries.clone() };
        let elf = sketch.build(config.chip, &flags, &symbols::spellings(function), config.launcher)?;
        let own_names = sketch.own_names();
        Ok(elf.and_then(|elf| Ok(Loaded { own_names, ..Loaded::new(elf, sketch.files, config.chip)? })))
    }

    /// The bytes of the linked ELF. The `flags` go to every compilation, the core's too, and to the link.
    /// Each of `keep` is a symbol to link even if the sketch never calls it.
    pub(crate) fn build(
        &self,
        chip: Chip,
        flags: &[String],
        keep: &[String],
        launcher: &dyn Launcher,
    ) -> Result<Result<Vec<u8>, Failure>, Error> {
        let Some(board) = chip.arduino_board() else {
            let message = format!("the Arduino core has no board with the {chip}; choose another chip, or give an ELF");
            return Ok(Err(FailureKind::WrongChip.because(message)));
        };
        let builder = builder()?;
        let folder = scratch_folder()?;
        let flags = &[flags, &self.write_to(folder.path())?].concat();
        // The builder splits a preference at spaces and expands braces in it, so avr-gcc reads the flags from files.
        let libraries = flags.iter().filter(|flag| flag.starts_with("-l"));
        fs::write(folder.path().join("flags"), response_file(flags))?;
        fs::write(folder.path().join("libraries"), response_file(libraries))?;
        let read = |name: &str| format!(r#""@{{build.path}}/../../{name}""#);
        let keep: String = keep.iter().map(|symbol| format!(" -Wl,--undefined={symbol}")).collect();
        let preferences = [
            format!("compiler.c.extra_flags={}", read("flags")),
            // Debian's avr-gcc lacks a macro that the core's String class needs.
            format!("compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ {}", read("flags")),
            format!("compiler.S.extra_flags={}", read("flags")),
            format!("compiler.c.elf.extra_flags={}{keep}", read("flags")),
            // The linker takes from a library only what the objects before it lack.
            format!("compiler.libraries.ldflags={}", read("libraries")),
        ];
        let board = format!("arduino:avr:{board}");
        let mut args = vec!["-c".into(), BUILD.into(), self.build_name().into(), builder.into_os_string()];
        let options = ["-compile", "-hardware", CORE, "-hardware", RECIPES, "-tools", "/usr/bin", "-fqbn", &board];
        args.extend(options.map(Into::into));
        if !self.libraries.is_empty() {
            args.extend(["-libraries", "../sketchbook"].map(Into::into));
        }
        if flags.iter().any(|flag| is_about_warnings(flag)) {
            // Otherwise the builder adds -w, which overrides every such flag.
            args.extend(["-warnings", "default"].map(Into::into));
        }
        args.extend(preferences.iter().flat_map(|preference| ["-prefs".into(), preference.into()]));
        let launch =
            Launch { program: Path::new("/bin/sh"), args, folder: folder.path(), pipes: &[], time_limit: TIME_LIMIT };
        let finished = launcher.launch(&launch)?;
        if finished.success {
            return Ok(Ok(fs::read(folder.path().join("firmware.elf"))?));
        }
        let log = finished.log.replace(&format!("sketch/{}", self.build_name()), &self.main.to_string_lossy());
        let message = match headers::missing(&log) {
            Some(header) => format!(
                "it includes {header}, which no library has; install that library in the Arduino sketchbook, name its \
                 folder with --libraries, or copy it into the sketch's src folder"
            ),
            None => format!("it does not build for the {chip}"),
        };
        let log = log[..log.floor_char_boundary(LONGEST_LOG)].trim_end().to_owned();
        Ok(Err(Failure { log, ..FailureKind::BuildFailed.because(message) }))
    }

    /// Writes all that the builder reads, and gives the flags with which the compiler finds the headers.
    fn write_to(&self, folder: &Path) -> io::Result<Vec<String>> {
        let write = |path: PathBuf, bytes: &[u8]| {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, bytes)
        };
        for (name, bytes) in &self.files {
            // The builder wants the first tab to bear its folder's name, and fails on some characters in it.
            let name = if *name == self.main { Path::new(self.build_name()) } else { name };
            write(Path::new("sketch").join(name), bytes)?;
            if headers::is_left_behind(name) {
                write(Path::new(headers::COPIES).join(name), bytes)?;
            }
        }
        let mut sources = vec![&self.files];
        for Library { name, files } in &self.libraries {
            files.iter().try_for_each(|(file, bytes)| write(Path::new("sketchbook").join(name).join(file), bytes))?;
            sources.push(files);
        }
        let forwarders = headers::forwarders(&sources, &core_folder());
        forwarders.iter().try_for_each(|(name, bytes)| write(Path::new("forwarders").join(name), bytes))?;
        Ok(vec!["-I../forwarders".to_owned()])
    }

    /// The name of each file, by the end of the path under which it is compiled. The builder compiles the tabs in
    /// `sketch`, and copies of the other files in `sketch/.build/sketch`.
    fn own_names(&self) -> BTreeMap<PathBuf, PathBuf> {
        let names =
            self.files.iter().map(|(name, _)| (name.as_path(), name)).chain([(self.build_name().as_ref(), &self.main)]);
        names.map(|(compiled, name)| (Path::new("sketch").join(compiled), name.clone())).collect()
    }

    fn build_name(&self) -> &'static str {
        let is_taken = self.files.iter().any(|(name, _)| name != &self.main && name == Path::new("sketch.ino"));
        if is_taken { "first_tab.ino" } else { "sketch.ino" }
    }
}

/// The text of a file from which `avr-gcc @FILE` reads exactly these arguments.
fn response_file<'a>(flags: impl IntoIterator<Item = &'a String>) -> String {
    let quote = |flag: &String| format!("\"{}\"\n", flag.replace('\\', r"\\").replace('"', r#"\""#));
    flags.into_iter().map(quote).collect()
}

fn is_about_warnings(flag: &str) -> bool {
    let is_for_another_tool = ["-Wa,", "-Wl,", "-Wp,"].iter().any(|start| flag.starts_with(start));
    flag.starts_with("-W") && !is_for_another_tool || flag.starts_with("-pedantic")
}

fn builder() -> Result<PathBuf, Error> {
    on_path("arduino-builder").filter(|_| core_folder().is_dir()).ok_or(Error::MissingArduino)
}

fn core_folder() -> PathBuf {
    Path::new(CORE).join("arduino/avr")
}

/// The version of the Arduino core that sketches are built with. Fails with [`Error::MissingArduino`].
pub fn arduino_core_version() -> Result<String, Error> {
    builder()?;
    let platform = fs::read_to_string(core_folder().join("platform.txt"))?;
    Ok(platform.lines().find_map(|line| line.strip_prefix("version=")).unwrap_or("unknown").to_owned())
}
