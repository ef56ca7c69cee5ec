//! A contest's `offer`: the languages and the kinds of entry that it takes.

use anyhow::{Result, bail, ensure};
use boardjudge_reports::record::Status;
use boardjudge_reports::text::listed;
use itertools::Itertools;
use serde::Serialize;

use crate::candidates::{Candidate, Route};
use crate::project::TOOLS;
use crate::{Failure, Kind, Languages, Runner};

const AVR: &str = "avr";
const PROGRAMS: &str = "programs";

/// The names in `offer`. Without them, every entry is taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Offered(Option<Vec<String>>);

impl Offered {
    /// A name may also be an extension, as in `c++` or `py`.
    pub(crate) fn new(written: &[String], languages: &Languages) -> Result<Self> {
        ensure!(!written.is_empty(), "an empty offer takes no entry; name a language, or leave it out to take all");
        let has_programs = written.iter().any(|name| name.eq_ignore_ascii_case(PROGRAMS));
        let usual_name = |name: &String| match (name.to_lowercase(), languages.named(name)) {
            (kind, _) if kind == AVR || kind == PROGRAMS => Ok(kind),
            (_, Some((name, language))) if has_programs || language.function.is_some() => Ok(name.to_owned()),
            (_, Some((name, _))) => bail!("{name} has no function entries, so add {PROGRAMS:?} to the offer"),
            (_, None) => {
                let known = languages.iter().map(|(name, _)| name).chain([AVR, PROGRAMS]);
                bail!("{name:?} cannot be offered; choose from {}", known.format(", "))
            }
        };
        let names: Vec<String> = written.iter().map(usual_name).try_collect()?;
        Ok(Self(Some(names.into_iter().sorted().dedup().collect())))
    }

    fn has(&self, name: &str) -> bool {
        self.0.as_ref().is_none_or(|names| names.iter().any(|offered| offered == name))
    }

    pub fn is_everything(&self) -> bool {
        self.0.is_none()
    }

    pub fn has_avr(&self) -> bool {
        self.has(AVR)
    }

    pub fn has_programs(&self) -> bool {
        self.has(PROGRAMS)
    }

    /// `programs` with no language beside it stands for every language, ready executables included.
    pub fn has_language(&self, name: &str) -> bool {
        self.has(name) || (self.has_programs() && self.languages().next().is_none())
    }

    /// Whether it takes anything but firmware.
    pub fn has_host(&self) -> bool {
        self.has_programs() || self.languages().next().is_some()
    }

    fn languages(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flatten().filter(|name| *name != AVR && *name != PROGRAMS)
    }

    /// As in "functions in c and rust, and firmware for the AVR".
    pub fn in_words(&self) -> String {
        let kinds = if self.has_programs() { "functions and whole programs" } else { "functions" };
        let host = match self.languages().next() {
            Some(_) => Some(format!("{kinds} in {}", listed(self.languages()))),
            None => self.has_programs().then(|| kinds.to_owned()),
        };
        host.into_iter().chain(self.has_avr().then(|| "firmware for the AVR".to_owned())).join(", and ")
    }
}

impl Runner {
    /// Refuses a candidate that the contest does not take, before any of it is built.
    pub(crate) fn ensure_offered(&self, candidate: &Candidate) -> Result<(), Failure> {
        let offered = self.languages.offered();
        let (language, is_function) = match &candidate.route {
            Route::Firmware if offered.has_avr() => return Ok(()),
            Route::Firmware => return Err(self.not_offered("It is firmware for the AVR")),
            // An answer file is what a whole program wrote.
            Route::Answers(_) if offered.has_language(Kind::ANSWERS) => return Ok(()),
            Route::Answers(_) => return Err(self.not_offered("It is a file of answers")),
            Route::Function(file) => (self.language_of(candidate, Some(file)), true),
            Route::Replay { file, is_function } => (self.language_of(candidate, Some(file)), *is_function),
            Route::Program(_) | Route::Executable(_) => (self.language_of(candidate, None), false),
        };
        match language {
            Some(name) if !offered.has_language(name) => Err(self.not_offered(&format!("It is written in {name}"))),
            None if !offered.has_language("executable") => Err(self.not_offered("It is a ready program or a script")),
            // An entry's own build may link the driver, which shows only once it has run.
            _ if is_function || candidate.submission.manifest.build.is_some() => Ok(()),
            _ => self.ensure_programs_offered(),
        }
    }

    pub(crate) fn ensure_programs_offered(&self) -> Result<(), Failure> {
        if self.languages.offered().has_programs() {
            return Ok(());
        }
        Err(self.not_offered(
            "It does not define the function as the skeletons do, or its entry.toml makes a whole program of it",
        ))
    }

    fn language_of(&self, candidate: &Candidate, file: Option<&str>) -> Option<&str> {
        let mut submission = candidate.submission.clone();
        if let Some(project) = &submission.project {
            submission.files.retain(|file| TOOLS[project.tool].tool.owns(file));
        }
        let named = submission.manifest.language.as_deref().and_then(|name| self.languages.named(name));
        let of_file = || self.languages.of_file(file?);
        named.map(|(name, _)| name).or_else(of_file).or_else(|| submission.main_language(&self.languages))
    }

    fn not_offered(&self, what_it_is: &str) -> Failure {
        let offer = self.languages.offered().in_words();
        Failure::new(Status::NotOffered, format!("{what_it_is}. This contest takes only {offer}."))
    }
}
