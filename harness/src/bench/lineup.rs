//! The entries and solvers that run in the sandbox, as `bench` and `compare` time and count them.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use boardjudge_datasets::{Recipe, generate};
use boardjudge_entry::{Artifact, Built, Conditions, Failure, Function, Runner};
use boardjudge_measure::instructions::{Counted, Counter};
use boardjudge_measure::targets::function::FunctionTarget;
use boardjudge_measure::targets::program::ProgramTarget;
use boardjudge_measure::targets::unbuilt::Unbuilt;
use boardjudge_measure::{BoardFile, FUNCTION_BOARDS, Pool, Samples, Targets, Unseen, code};
use boardjudge_reports::record::{Case, Clock, Commit, InstructionCount, Profile, Series, Status};
use boardjudge_solvers::Rules;

pub(crate) struct Lineup {
    pub(crate) runner: Runner,
    pub(crate) conditions: Conditions,
    pub(crate) contenders: Vec<Contender>,
}

/// One program, built with one set of options.
pub(crate) struct Contender {
    pub(crate) name: String,
    pub(crate) artifact: Result<Artifact, Failure>,
    /// The clock on which it is timed, or would have been.
    pub(crate) clock: Clock,
    /// Absent for a solver, and for an entry that did not build.
    pub(crate) built: Option<Built>,
    pub(crate) code_sha256: Option<String>,
    pub(crate) commit: Option<Commit>,
}

impl Contender {
    /// `clock` is the one for function entries.
    pub(crate) fn entry(name: String, built: Result<Built, Failure>, clock: Clock) -> Result<Self> {
        let is_program = built.as_ref().is_ok_and(|built| built.artifact.function().is_none());
        Ok(Self {
            name,
            artifact: built.clone().map(|built| built.artifact),
            clock: if is_program { Clock::Process } else { clock },
            code_sha256: built.as_ref().map_or(Ok(None), code::of_entry)?,
            built: built.ok(),
            commit: None,
        })
    }

    /// A solver in the build of boardjudge that has this digest.
    pub(crate) fn solver(name: &str, artifact: Artifact, code_sha256: &str) -> Self {
        let clock = if artifact.function().is_some() { Clock::Function } else { Clock::Process };
        let code_sha256 = Some(code_sha256.to_owned());
        Self { name: name.to_owned(), artifact: Ok(artifact), clock, built: None, code_sha256, commit: None }
    }

    /// Its function, if it is timed as one.
    pub(crate) fn function(&self) -> Option<&Function> {
        self.artifact.as_ref().ok()?.function_on(self.clock)
    }

    /// Refuses one whose compiler this machine lacks.
    pub(crate) fn ensure_available(&self) -> Result<()> {
        match &self.artifact {
            Err(Failure { status: Status::Unavailable, reason, .. }) => bail!("cannot build {}: {reason}", self.name),
            _ => Ok(()),
        }
    }

    pub(crate) fn series(&self, samples: &Samples) -> Series {
        Series {
            build: self.built.as_ref().map(|built| built.build.clone()),
            code_sha256: self.code_sha256.clone(),
            commit: self.commit.clone(),
            ..samples.record()
        }
    }

    fn runnable(&self, has_failed: bool) -> Counted<&Artifact> {
        match &self.artifact {
            Err(_) => Err("it does not build".to_owned()),
            Ok(_) if has_failed => Err("it failed when it was timed".to_owned()),
            Ok(artifact) => Ok(artifact),
        }
    }

    pub(crate) fn count(&self, runner: &Runner, counter: &Counter, has_failed: bool) -> Result<InstructionCount> {
        counter.count(&self.name, runner.sandbox(), self.runnable(has_failed), self.clock)
    }

    /// With `kinds_under`, the profile also has each kind of board under those rules.
    pub(crate) fn profile(
        &self,
        runner: &Runner,
        counter: &Counter,
        has_failed: bool,
        pool: &Pool,
        kinds_under: Option<Rules>,
    ) -> Result<Profile> {
        let built = self.runnable(has_failed).and_then(|_| self.built.as_ref().ok_or("it has no sources".to_owned()));
        let found = match built {
            Ok(built) => counter.profile(runner, built, self.clock, pool, kinds_under)?,
            Err(reason) => Err(reason),
        };
        let reason = found.as_ref().err().cloned();
        let mut profile = found.unwrap_or_default();
        profile.name.clone_from(&self.name);
        profile.reason = reason;
        Ok(profile)
    }
}

impl Lineup {
    pub(crate) fn are_functions(&self) -> bool {
        self.contenders.iter().all(|contender| contender.clock == Clock::Function)
    }

    /// Puts all on the process clock unless all are functions, so that any two can be compared.
    pub(crate) fn share_a_clock(&mut self) {
        if !self.are_functions() {
            self.contenders.iter_mut().for_each(|contender| contender.clock = Clock::Process);
        }
    }

    /// The boards to time them on when none are given. Functions get more, since one call takes so little time.
    pub(crate) fn recipe(&self) -> Recipe {
        Recipe {
            count: if self.are_functions() { FUNCTION_BOARDS } else { self.conditions.boards },
            ..Recipe::default()
        }
    }

    /// The versions of the sandbox and the compilers.
    pub(crate) fn tools(&self) -> BTreeMap<String, String> {
        let compilers = self.contenders.iter().flat_map(|one| &one.built).flat_map(|built| built.tools.clone());
        compilers.chain(self.runner.sandbox().tool()).collect()
    }

    /// Gives `measure` a target for each contender, on the whole dataset. With `start_up`, those are followed by one for
    /// each whole program on the first board alone.
    pub(crate) fn time<T>(
        &self,
        pool: &Pool,
        seed: u64,
        start_up: bool,
        measure: impl FnOnce(Targets) -> Result<T>,
    ) -> Result<T> {
        let runner = &self.runner;
        let warm_up = |count, seed| Ok(generate(&Recipe { count, ..Recipe::default() }, seed, self.conditions.rules)?);
        let unseen = Unseen::new(pool, self.contenders.iter().filter_map(Contender::function), warm_up, seed)?;
        let whole = BoardFile::whole(pool)?;
        let first = BoardFile::of(pool, 0..1)?;

        let mut targets = Targets::new();
        let mut start_ups = Targets::new();
        for contender @ Contender { name, clock, .. } in &self.contenders {
            match contender.artifact.as_ref().map(|artifact| (contender.function(), artifact.program())) {
                Err(failure) => targets.push(Box::new(Unbuilt::new(name, failure, *clock, pool.whole()))),
                Ok((Some(function), _)) => targets.push(Box::new(FunctionTarget::new(name, runner, function, &unseen))),
                Ok((None, Some(program))) => {
                    targets.push(Box::new(ProgramTarget::new(name, runner, program, &whole, pool.whole())));
                    let case = pool.case(Case::START_UP, 1);
                    start_ups.push(Box::new(ProgramTarget::new(name, runner, program, &first, case)));
                }
                Ok((None, None)) => unreachable!("a lineup holds only what runs on this machine"),
            }
        }
        targets.extend(start_ups.into_iter().filter(|_| start_up));
        measure(targets)
    }
}
