//! The firmware that comes with this crate, and the workloads and rules that each supports.

use boardjudge_solvers::Rules;

use crate::compile::{Language, Sources};
use crate::{Error, Level, chess, tuned};

/// The source of `plain`: one C file that follows every rule switch, and so a start for a contestant.
pub const STARTER: &str = include_str!("../firmware/plain/plain.c");

/// The firmware that comes with the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    /// A validator in ordinary C.
    Plain,
    /// The fastest validator, in generated assembly.
    Tuned,
    /// A chess engine, for the perft and mate workloads.
    Engine,
    /// A small, fast validator in one source file, to link into a real program.
    Compact,
}

impl BuiltIn {
    /// Every built-in firmware.
    pub const ALL: [Self; 4] = [Self::Plain, Self::Compact, Self::Tuned, Self::Engine];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Tuned => "tuned",
            Self::Engine => "engine",
            Self::Compact => "compact",
        }
    }

    /// The firmware of that name.
    pub fn by_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|built_in| built_in.name() == name)
    }

    /// The names of the workloads whose functions it has.
    pub const fn workloads(self) -> &'static [&'static str] {
        match self {
            Self::Plain | Self::Compact | Self::Tuned => &["validate"],
            Self::Engine => &["perft", "mate"],
        }
    }

    /// Refuses, by name, a rule that it cannot follow.
    pub fn check_rules(self, rules: Rules) -> Result<(), Error> {
        self.sources(rules).map(drop)
    }

    pub(crate) fn sources(self, rules: Rules) -> Result<Sources, Error> {
        let sources = match self {
            Self::Plain => Sources::from_texts(&[("plain.c", STARTER)]),
            Self::Compact => Sources::from_texts(&[("compact.c", include_str!("../firmware/compact/compact.c"))]),
            Self::Tuned => {
                let assembly = tuned::assembly(rules).map_err(|refusal| Error::Unsupported(refusal.to_string()))?;
                Sources::from_texts(&[("tuned.S", &assembly)])
            }
            Self::Engine => Sources::from_texts(chess::SOURCES),
        };
        Ok(sources.with_flags(&["-Wall", "-Wextra", "-Werror"]))
    }

    pub(crate) fn language(self) -> Language {
        if self == Self::Tuned { Language::Assembly } else { Language::C }
    }

    pub(crate) fn level(self) -> Level {
        match self {
            Self::Engine => Level::O2,
            Self::Plain | Self::Compact | Self::Tuned => Level::default(),
        }
    }
}
