//! The result of building a submission, which every command uses.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use boardjudge_avr_bench::Firmware;
use boardjudge_reports::record::{Build, Clock};

use crate::candidates::Candidate;
use crate::options::Applied;
use crate::{BuildOptions, Failure, Program};

/// The program that counts as the entry.
#[derive(Clone)]
pub struct Built {
    pub artifact: Artifact,
    pub language: String,
    /// What the record says of it.
    pub build: Build,
    /// The versions of the tools that built it.
    pub tools: BTreeMap<String, String>,
    /// What its author should know of how it was chosen and built.
    pub notes: Vec<String>,
    /// What its compiler printed.
    pub log: String,
    /// The submission's other solutions.
    pub rivals: Vec<Rival>,
    pub(crate) candidate: Candidate,
    pub(crate) options: BuildOptions,
    pub(crate) applied: Applied,
}

#[derive(Clone)]
pub enum Artifact {
    Function(Function),
    Program(Program),
    /// A linked ELF for the AVR.
    Firmware(Firmware),
    /// The answer file at this path.
    Answers(PathBuf),
}

/// A function entry, linked with its driver. That makes it a whole program too.
#[derive(Clone)]
pub struct Function {
    pub program: Program,
    /// How many boards it gets before it is timed.
    pub warm_up: usize,
}

/// A solution that the submission holds, and that is not the one that counts.
#[derive(Clone)]
pub struct Rival {
    pub name: String,
    pub built: Result<Built, Failure>,
}

impl Built {
    pub(crate) fn new(artifact: Artifact, language: &str, candidate: &Candidate, options: &BuildOptions) -> Self {
        Self {
            artifact,
            language: language.to_owned(),
            build: Build { program: candidate.name.clone(), ..Build::default() },
            tools: BTreeMap::new(),
            notes: Vec::new(),
            log: String::new(),
            rivals: Vec::new(),
            candidate: candidate.clone(),
            options: options.clone(),
            applied: Applied::default(),
        }
    }

    /// The folder of the files that it was built from.
    pub fn sources(&self) -> &Path {
        self.candidate.submission.folder()
    }
}

impl Artifact {
    /// What runs on this machine, if anything does.
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Function(Function { program, .. }) | Self::Program(program) => Some(program),
            Self::Firmware(_) | Self::Answers(_) => None,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        match self {
            Self::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The function to call when timing on this clock. Without one, it is timed as a whole program.
    pub fn function_on(&self, clock: Clock) -> Option<&Function> {
        self.function().filter(|_| clock == Clock::Function)
    }
}
