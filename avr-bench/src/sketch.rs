//! Builds an Arduino sketch with arduino-builder and the real Arduino core.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::compile::rule_macros;
use crate::toolchain::{on_path, scratch_folder};
use crate::{Chip, Error, Failure, FailureKind, Launch, Launcher, RunConfig, chess, symbols};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const LONGEST_LOG: usize = 4000;
const CORE: &str = "/usr/share/arduino/hardware";
/// Debian keeps the recipe for ctags apart from the core.
const RECIPES: &str = "/usr/share/arduino-builder";
/// The builder needs an absolute path, and only the shell in a sandbox knows the working folder there.
const BUILD: &str =
    r#"mkdir build && "$@" -build-path "$PWD/build" "$0" >&2 && mv build/*.elf firmware.elf && rm -r build"#;

/// The files of a sketch, by their paths inside its folder.
#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    /// The tab that comes first.
    pub(crate) main: PathBuf,
}

impl Sketch {
    /// As [`Sketch::build`], with the macros for the rules, and with a function that the sketch need not call.
    pub(crate) fn build_function(&self, config: &RunConfig, function: &str) -> Result<Result<Vec<u8>, Failure>, Error> {
        let mut sketch = self.clone();
        if !self.files.iter().any(|(name, _)| name == Path::new(chess::HEADER.0)) {
            sketch.files.push((chess::HEADER.0.into(), chess::HEADER.1.into()));
        }
        sketch.build(config.chip, &rule_macros(config.rules), &symbols::spellings(function), config.launcher)
    }

    /// The bytes of the linked ELF. Each of `keep` is a symbol to link even if the sketch never calls it.
    pub(crate) fn build(
        &self,
        chip: Chip,
        defines: &[String],
        keep: &[String],
        launcher: &dyn Launcher,
    ) -> Result<Result<Vec<u8>, Failure>, Error> {
        let Some(board) = chip.arduino_board() else {
            let message = format!("the Arduino core has no board with the {chip}; choose another chip, or give an ELF");
            return Ok(Err(FailureKind::WrongChip.because(message)));
        };
        let builder = builder()?;
        let folder = scratch_folder()?;
        for (name, bytes) in &self.files {
            // The builder wants the first tab to bear its folder's name, and fails on some characters in it.
            let name = if *name == self.main { Path::new(self.build_name()) } else { name };
            let path = folder.path().join("sketch").join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            fs::write(path, bytes)?;
        }
        let defines = defines.join(" ");
        let keep: String = keep.iter().map(|symbol| format!(" -Wl,--undefined={symbol}")).collect();
        let preferences = [
            format!("compiler.c.extra_flags={defines}"),
            // Debian's avr-gcc lacks a macro that the core's String class needs.
            format!("compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ {defines}"),
            format!("compiler.c.elf.extra_flags={keep}"),
        ];
        let (main, board) = (format!("sketch/{}", self.build_name()), format!("arduino:avr:{board}"));
        let mut args = vec!["-c".into(), BUILD.into(), main.into(), builder.into_os_string()];
        let options = ["-compile", "-hardware", CORE, "-hardware", RECIPES, "-tools", "/usr/bin", "-fqbn", &board];
        args.extend(options.map(Into::into));
        args.extend(preferences.iter().flat_map(|preference| ["-prefs".into(), preference.into()]));
        let launch = Launch { program: Path::new("/bin/sh"), args, folder: folder.path(), time_limit: TIME_LIMIT };
        let finished = launcher.launch(&launch)?;
        if finished.success {
            return Ok(Ok(fs::read(folder.path().join("firmware.elf"))?));
        }
        let log = finished.log.replace(&format!("sketch/{}", self.build_name()), &self.main.to_string_lossy());
        let log = log[..log.floor_char_boundary(LONGEST_LOG)].trim_end().to_owned();
        Ok(Err(Failure { log, ..FailureKind::BuildFailed.because(format!("it does not build for the {chip}")) }))
    }

    fn build_name(&self) -> &'static str {
        let is_taken = self.files.iter().any(|(name, _)| name != &self.main && name == Path::new("sketch.ino"));
        if is_taken { "first_tab.ino" } else { "sketch.ino" }
    }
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
