//! The sandbox, toolchains and limits with which entries are built and run.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use boardjudge_avr_bench::{Chip, Testbench};
use boardjudge_base::provenance;
use boardjudge_datasets::Recipe;
use boardjudge_reports::record::{Clock, Limits};
use boardjudge_sandbox::{Calls, DEFAULT_LIMITS, Job, Running, Sandbox};
use boardjudge_solvers::Rules;
use once_cell::sync::OnceCell;

use crate::cache::Cache;
use crate::function::{self, DRIVERS, USUAL_WARM_UP};
use crate::project::{self, TOOLS};
use crate::samples::Samples;
use crate::toolchain::Toolchain;
use crate::{
    Artifact, Attempt, BOARDS, Failure, Function, Kind, Language, Languages, Program, Submission, split_failure,
};

/// What every entry is built and run under.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub rules: Rules,
    pub limits: Limits,
    /// How many cores a run may use, if not all.
    pub cores: Option<usize>,
    /// On the process clock, an entry that has both the function and a `main` runs its `main`.
    pub clock: Clock,
    /// How many boards the contest has. A whole program need have no room for more.
    pub boards: u64,
    pub chip: Chip,
    /// The cycles that firmware may take for one board.
    pub cycle_budget: u64,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            limits: DEFAULT_LIMITS,
            cores: None,
            clock: Clock::Function,
            boards: Recipe::default().count,
            chip: Chip::default(),
            cycle_budget: 2_000_000,
        }
    }
}

pub struct Runner {
    pub(crate) sandbox: Sandbox,
    pub(crate) languages: Languages,
    pub(crate) conditions: Conditions,
    pub(crate) cache: Cache,
    /// These two are made when they are first needed.
    pub(crate) samples: OnceCell<Samples>,
    pub(crate) testbench: OnceCell<Testbench>,
    /// Each language and compiler is looked for once.
    toolchains: Mutex<BTreeMap<String, Result<Toolchain, Failure>>>,
}

impl Runner {
    pub fn new(sandbox: Sandbox, languages: Languages, conditions: Conditions) -> Result<Self> {
        Ok(Self {
            sandbox,
            languages,
            conditions,
            cache: Cache::temporary()?,
            samples: OnceCell::new(),
            testbench: OnceCell::new(),
            toolchains: Mutex::default(),
        })
    }

    /// Keeps builds in this folder for later runs, if it can hold them.
    pub fn keep_builds_in(&mut self, folder: &Path) {
        if let Some(cache) = Cache::kept_in(folder) {
            self.cache = cache;
        }
    }

    pub fn conditions(&self) -> Conditions {
        self.conditions
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// What a submission looks like before it is built.
    pub fn kind(&self, submission: &Submission) -> Result<Kind, Failure> {
        submission.kind(&self.languages)
    }

    /// The version of a language's toolchain, if it has a way to tell.
    pub fn version(&self, language: &str) -> Result<Option<String>> {
        Ok(self.toolchain(language)?.ok().and_then(|toolchain| toolchain.version))
    }

    /// Changes whenever the commands or the tools of the language do, or the offer.
    pub fn fingerprint(&self, language: &str) -> Result<String> {
        let definition = self.languages.named(language).map(|(_, language)| language);
        let confinement = self.sandbox.confinement();
        let offered = self.languages.offered();
        provenance::digest(&(definition, self.version(language)?, confinement, DRIVERS, project::DEFINITIONS, offered))
    }

    pub fn run(&self, program: &Program, boards: &Path, count: usize) -> Result<Attempt> {
        program.run(&self.sandbox, boards, count)
    }

    /// Starts a function entry and warms it up, ready for these calls on the function clock.
    pub fn start_calls(&self, function: &Function, boards: &File, calls: Calls) -> Result<Running> {
        self.sandbox.start_calls(&function.program.job, boards, calls)
    }

    /// A built-in solver, to be run as an entry is on this clock.
    pub fn pace_setter(&self, solver: &str, clock: Clock) -> Result<Artifact> {
        let binary = std::env::current_exe().context("cannot find the boardjudge binary")?;
        Ok(self.solver_in(&binary, solver, clock))
    }

    /// The same for a solver of any build of boardjudge.
    pub fn solver_in(&self, binary: &Path, solver: &str, clock: Clock) -> Artifact {
        let Conditions { rules, limits, cores, .. } = self.conditions;
        let rules = rules.to_string();
        let program = |arguments: &[&str]| {
            let files = vec![(binary.to_owned(), ".entry".to_owned())];
            Program::new(Job { cores, files, ..Job::new([&["./.entry"], arguments].concat(), limits) })
        };
        if clock == Clock::Function {
            let program = program(&[function::COMMAND, solver, &rules, BOARDS]);
            Artifact::Function(Function { program, warm_up: USUAL_WARM_UP })
        } else {
            let options = ["--from", "boards", "--solver", solver, "--rules", &rules, "--threads", "1"];
            Artifact::Program(program(&[&["validate", BOARDS][..], &options].concat()))
        }
    }

    /// What is neither a language nor a build tool needs no toolchain.
    pub(crate) fn toolchain(&self, name: &str) -> Result<Result<Toolchain, Failure>> {
        match self.languages.named(name).or_else(|| Some((name, &TOOLS.get(name)?.tool))) {
            Some((name, language)) => self.find_once(name, language),
            None => Ok(Ok(Toolchain::default())),
        }
    }

    pub(crate) fn find_once(&self, name: &str, language: &Language) -> Result<Result<Toolchain, Failure>> {
        let mut toolchains = self.toolchains.lock().expect("no holder of the lock panics");
        if !toolchains.contains_key(name) {
            toolchains.insert(name.to_owned(), split_failure(Toolchain::find(name, language, &self.sandbox))?);
        }
        Ok(toolchains[name].clone())
    }
}
