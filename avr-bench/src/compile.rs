//! Compiles and links firmware sources into an ELF with avr-gcc.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, Instant};
use std::{fs, io};

use boardjudge_solvers::Rules;

use crate::toolchain::{Toolchain, scratch_folder};
use crate::{Chip, Error, Failure, FailureKind, Launch, Launcher, chess, symbols};

/// For all the files of one firmware together.
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// For its object files and its ELF together: hundreds of times the largest chip's flash.
const MOST_BYTES_BUILT: u64 = 64 << 20;
const LONGEST_LOG: usize = 4000;
const START: &str = include_str!("../firmware/start.S");
/// The build's own files. Sources cannot clash with them, since hidden names in a firmware's folder are not read.
const OWN: &str = ".boardjudge";

/// How hard the compiler optimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// `-O0`
    O0,
    /// `-O1`
    O1,
    /// `-O2`
    O2,
    /// `-O3`
    O3,
    /// `-Os`, as in the Arduino IDE.
    #[default]
    Os,
}

impl Level {
    /// The compiler's flag.
    pub const fn flag(self) -> &'static str {
        match self {
            Self::O0 => "-O0",
            Self::O1 => "-O1",
            Self::O2 => "-O2",
            Self::O3 => "-O3",
            Self::Os => "-Os",
        }
    }
}

/// Reads `2`, `O2` or `-O2`.
impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let last = text.trim().trim_start_matches('-').trim_start_matches(['O', 'o']);
        let levels = [Self::O0, Self::O1, Self::O2, Self::O3, Self::Os];
        let found = levels.into_iter().find(|level| level.flag()[2..].eq_ignore_ascii_case(last));
        found.ok_or_else(|| Error::UnknownLevel(text.to_owned()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    BareAssembly,
    Assembly,
    C,
    Cpp,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        match extension.to_ascii_lowercase().as_str() {
            "s" if extension == "s" => Some(Self::BareAssembly),
            "s" | "sx" | "asm" => Some(Self::Assembly),
            "c" => Some(Self::C),
            "cc" | "cpp" | "cxx" | "c++" => Some(Self::Cpp),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::BareAssembly | Self::Assembly => "assembly",
            Self::C => "c",
            Self::Cpp => "c++",
        }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::BareAssembly => &["-xassembler"],
            Self::Assembly => &["-xassembler-with-cpp"],
            Self::C => &["-xc", "-std=gnu11"],
            Self::Cpp => &["-xc++", "-std=gnu++14", "-fno-exceptions", "-fno-threadsafe-statics"],
        }
    }
}

/// The files of a firmware, by their paths inside its folder.
#[derive(Clone, Debug)]
pub(crate) struct Sources {
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) flags: Vec<String>,
}

impl Sources {
    pub(crate) fn from_texts(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|(name, text)| (name.into(), text.as_bytes().to_vec())).collect();
        Self { files, flags: Vec::new() }
    }

    pub(crate) fn with_flags(mut self, flags: &[&str]) -> Self {
        self.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
        self
    }

    /// Adds a folder to the include path. Its files are never compiled by themselves.
    pub(crate) fn include(&mut self, number: usize, files: &[(PathBuf, Vec<u8>)]) {
        let folder = Path::new(OWN).join(format!("include-{number}"));
        self.files.extend(files.iter().map(|(name, bytes)| (folder.join(name), bytes.clone())));
        self.flags.push(format!("-I{}", folder.display()));
    }

    /// The files that are compiled, as against included.
    pub(crate) fn units(&self) -> impl Iterator<Item = (&Path, Language)> {
        self.files
            .iter()
            .filter(|(name, _)| !name.starts_with(OWN))
            .filter_map(|(name, _)| Some((name.as_path(), Language::of(name)?)))
    }

    fn write(&self, folder: &Path) -> io::Result<()> {
        for (name, bytes) in &self.files {
            fs::create_dir_all(folder.join(name.parent().unwrap_or(Path::new(""))))?;
            fs::write(folder.join(name), bytes)?;
        }
        let own = folder.join(OWN);
        fs::create_dir_all(&own)?;
        fs::write(own.join("start.S"), START)?;
        fs::write(own.join(chess::HEADER.0), chess::HEADER.1)
    }
}

/// What sources are built for.
pub(crate) struct Build<'a> {
    pub(crate) chip: Chip,
    pub(crate) level: Level,
    pub(crate) rules: Rules,
    /// The functions to keep. Whatever they do not reach is left out, and costs no flash.
    pub(crate) functions: &'a [&'a str],
}

impl Build<'_> {
    /// The bytes of the linked ELF.
    pub(crate) fn run(
        &self,
        sources: &Sources,
        toolchain: &Toolchain,
        launcher: &dyn Launcher,
    ) -> Result<Result<Vec<u8>, Failure>, Error> {
        let folder = scratch_folder()?;
        sources.write(folder.path())?;
        let elf = format!("{OWN}/firmware.elf");
        let mut time_left = TIME_LIMIT;
        for args in self.commands(sources, &elf) {
            let (start, time_limit) = (Instant::now(), time_left.max(Duration::from_millis(1)));
            let launch = Launch { program: &toolchain.compiler, args, folder: folder.path(), pipes: &[], time_limit };
            let finished = launcher.launch(&launch)?;
            // A command that took very long may have been suspended, which must not use up the time of the others.
            time_left = time_left.saturating_sub(start.elapsed().min(TIME_LIMIT / 4));
            if !finished.success {
                crate::room::check(crate::room::FOR_A_BUILD)?;
                return Ok(Err(self.explain(&finished.log)));
            }
            if bytes_in(&folder.path().join(OWN))? > MOST_BYTES_BUILT {
                let message = format!("its object files come to over {} MB; make it smaller", MOST_BYTES_BUILT >> 20);
                return Ok(Err(FailureKind::TooBig.because(message)));
            }
        }
        Ok(Ok(fs::read(folder.path().join(elf))?))
    }

    /// One command for each unit, since the languages need different flags, and then the link.
    fn commands(&self, sources: &Sources, elf: &str) -> Vec<Vec<OsString>> {
        let mut commands = Vec::new();
        let mut link = self.common_flags(sources);
        for (number, (name, language)) in sources.units().enumerate() {
            let object = format!("{OWN}/{number}.o");
            let mut compile = self.common_flags(sources);
            compile.extend(language.flags().iter().chain(&["-c", "-o", &object]).map(OsString::from));
            // The leading dot keeps a file name from being read as an option.
            compile.push(Path::new(".").join(name).into());
            commands.push(compile);
            link.push(object.into());
        }
        let names = self.functions.iter().flat_map(|function| symbols::spellings(function));
        link.extend(names.map(|name| format!("-Wl,--undefined={name}").into()));
        link.extend([&format!("{OWN}/start.S"), "-Wl,--wrap=main,--gc-sections", "-o", elf].map(OsString::from));
        // The linker takes from a library only what the objects before it lack.
        link.extend(sources.flags.iter().filter(|flag| flag.starts_with("-l")).map(OsString::from));
        commands.push(link);
        commands
    }

    fn common_flags(&self, sources: &Sources) -> Vec<OsString> {
        let mut flags = vec![format!("-mmcu={}", self.chip), format!("-I{OWN}")];
        let fixed = ["-I.", "-Iinclude", "-ffunction-sections", "-fdata-sections", "-DF_CPU=16000000UL"];
        flags.extend(fixed.iter().chain(&[self.level.flag()]).map(|&flag| flag.to_owned()));
        flags.extend_from_slice(&sources.flags);
        flags.extend(rule_macros(self.rules));
        flags.into_iter().map(OsString::from).collect()
    }

    fn explain(&self, log: &str) -> Failure {
        let signs_of_size = ["will not fit in region", "overflowed by", "is not within region", "' is too large"];
        let failure = if log.lines().any(|line| signs_of_size.iter().any(|sign| line.contains(sign))) {
            let (chip, flash, ram) = (self.chip, self.chip.flash_bytes(), self.chip.ram_bytes());
            FailureKind::TooBig.because(format!(
                "it does not fit the {chip}, which has {flash} bytes of flash and {ram} of RAM; \
                 make it smaller or choose a larger chip"
            ))
        } else {
            FailureKind::BuildFailed.because("avr-gcc could not build it")
        };
        Failure { log: log[..log.floor_char_boundary(LONGEST_LOG)].trim_end().to_owned(), ..failure }
    }
}

/// The flags that define a macro for each switch of the rules.
pub fn rule_macros(rules: Rules) -> Vec<String> {
    let define =
        |(switch, on): (&str, bool)| format!("-DRULE_{}={}", switch.to_uppercase().replace('-', "_"), u8::from(on));
    rules.switches().into_iter().map(define).collect()
}

fn bytes_in(folder: &Path) -> io::Result<u64> {
    fs::read_dir(folder)?.map(|file| Ok(file?.metadata()?.len())).sum()
}
