//! Users' own entries, as `bench` and `compare` build and time them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use boardjudge_datasets::{Format, Recipe, generate};
use boardjudge_entry::{Artifact, BuildOptions, Built, Conditions, Failure, Languages, Runner, Submission, names};
use boardjudge_measure::targets::function::FunctionTarget;
use boardjudge_measure::targets::program::ProgramTarget;
use boardjudge_measure::targets::unbuilt::Unbuilt;
use boardjudge_measure::{self as measure, BoardFile, Budget, FUNCTION_BOARDS, Monotonic, Pool, Targets, Unseen};
use boardjudge_reports::record::{Case, Clock, Series, Status};
use boardjudge_solvers::Rules;
use itertools::Itertools;

use crate::options::SandboxOption;

const PACE_SETTER: &str = "simd";

/// Entries that are ready to time.
pub(crate) struct Entries {
    pub(super) runner: Runner,
    pub(super) rows: Vec<Row>,
    /// The name that the last entry has by itself.
    last_name: String,
    rules: Rules,
    /// On the process clock, function entries are timed as whole programs too.
    clock: Clock,
}

/// One entry, built with one set of options.
pub(super) struct Row {
    pub(super) name: String,
    pub(super) built: Result<Built, Failure>,
}

/// What to build.
pub(crate) struct Request<'a> {
    pub(crate) paths: &'a [PathBuf],
    /// Each entry is built with each of these. Where there are several, the label tells their rows apart.
    pub(crate) variants: &'a [(String, BuildOptions)],
    pub(crate) sandbox: SandboxOption,
    pub(crate) rules: Rules,
    /// How many boards they will get, if that does not depend on them.
    pub(crate) boards: Option<u64>,
}

impl Entries {
    pub(crate) fn build(request: Request) -> Result<Self> {
        let (runner, submissions) = request.open()?;
        let mut rows = Vec::new();
        for (submission, name) in submissions.iter().zip(request.names(&submissions)) {
            for (label, options) in request.variants {
                let name = if request.variants.len() > 1 { format!("{name} ({label})") } else { name.clone() };
                rows.push(Row::build(name, &runner, submission, options)?);
            }
        }
        if let Some((name, lack)) =
            rows.iter().map(Row::lack).collect::<Option<Vec<_>>>().and_then(|all| all.first().copied())
        {
            bail!("cannot build {name}: {}", lack.reason);
        }
        let last_name = submissions.last().map(|last| last.name.clone()).unwrap_or_default();
        Ok(Self { runner, rows, last_name, rules: request.rules, clock: Clock::Function })
    }

    /// Makes them versions of one program, which have the last one's name and share a clock.
    pub(crate) fn into_versions(mut self) -> Result<Self> {
        if let Some((name, lack)) = self.rows.iter().find_map(Row::lack) {
            bail!("cannot build {name}: {}", lack.reason);
        }
        self.rows.iter_mut().for_each(|row| row.name.clone_from(&self.last_name));
        if !self.are_functions() {
            self.clock = Clock::Process;
        }
        Ok(self)
    }

    fn artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.rows.iter().flat_map(|row| &row.built).map(|built| &built.artifact)
    }

    fn are_functions(&self) -> bool {
        self.artifacts().all(|artifact| artifact.function().is_some())
    }

    /// The boards to time them on when none are given. Functions get more, since one call takes so little time.
    pub(crate) fn recipe(&self) -> Recipe {
        let usual = Recipe::default();
        Recipe { count: if self.are_functions() { FUNCTION_BOARDS } else { usual.count }, ..usual }
    }

    /// The versions of the sandbox and the compilers.
    pub(crate) fn tools(&self) -> BTreeMap<String, String> {
        let compilers = self.rows.iter().flat_map(|row| &row.built).flat_map(|built| built.tools.clone());
        compilers.chain(self.runner.sandbox().tool()).collect()
    }

    /// Adds to the series of the row with this index what it was built with.
    pub(crate) fn describe(&self, index: usize, series: &mut Series) {
        series.build = self.rows[index].built.as_ref().ok().map(|built| built.build.clone());
    }

    /// Gives `measure` a target for each row and then for each of `pace_setters`, on the whole dataset. With
    /// `start_up`, each whole program is also a target on the first board alone.
    pub(crate) fn time<T>(
        &self,
        pace_setters: &[(String, Artifact)],
        pool: &Pool,
        seed: u64,
        start_up: bool,
        measure: impl FnOnce(Targets) -> Result<T>,
    ) -> Result<T> {
        let rows = self.rows.iter().map(|row| (&row.name, row.built.as_ref().map(|built| &built.artifact)));
        let all = rows.chain(pace_setters.iter().map(|(name, artifact)| (name, Ok(artifact)))).collect_vec();
        let functions = all.iter().filter_map(|(_, artifact)| artifact.ok()?.function_on(self.clock));
        let warm_up = |count, seed| Ok(generate(&Recipe { count, ..Recipe::default() }, seed, self.rules)?);
        let unseen = Unseen::new(pool, functions, warm_up, seed)?;
        let (whole, first) = (BoardFile::whole(pool)?, BoardFile::of(pool, 0..1)?);
        let usual_clock = if self.are_functions() { self.clock } else { Clock::Process };

        let (mut targets, mut start_ups): (Targets, Targets) = Default::default();
        for (name, artifact) in all {
            match artifact.map(|artifact| (artifact.function_on(self.clock), artifact.program())) {
                Err(failure) => targets.push(Box::new(Unbuilt::new(name, failure, usual_clock, pool.whole()))),
                Ok((Some(function), _)) => {
                    targets.push(Box::new(FunctionTarget::new(name, &self.runner, function, &unseen)))
                }
                Ok((None, Some(program))) => {
                    targets.push(Box::new(ProgramTarget::new(name, &self.runner, program, &whole, pool.whole())));
                    let case = pool.case(Case::START_UP, 1);
                    start_ups.push(Box::new(ProgramTarget::new(name, &self.runner, program, &first, case)));
                }
                Ok((None, None)) => unreachable!("`Row::build` gives only what runs on this machine"),
            }
        }
        targets.extend(start_ups.into_iter().filter(|_| start_up));
        measure(targets)
    }

    /// Times each entry beside built-in solvers that take the same route: these for functions, and one for programs.
    pub(super) fn bench(&self, solvers: &[&str], pool: &Pool, budget: Budget, seed: u64) -> Result<Vec<Series>> {
        let mut pace_setters = Vec::new();
        if self.artifacts().any(|artifact| artifact.function().is_some()) {
            for &solver in solvers {
                pace_setters.push((solver.to_owned(), self.runner.pace_setter(solver, Clock::Function)?));
            }
        }
        if !self.are_functions() {
            pace_setters
                .push((format!("built-in {PACE_SETTER}"), self.runner.pace_setter(PACE_SETTER, Clock::Process)?));
        }
        let mut series = self.time(&pace_setters, pool, seed, true, |mut targets| {
            measure::measure(&mut targets, budget, None, seed, &Monotonic::new())?;
            Ok(targets.iter_mut().map(|target| target.series()[0].record()).collect_vec())
        })?;
        (0..self.rows.len()).for_each(|index| self.describe(index, &mut series[index]));
        // A program may insist on a full file. That costs it its start-up figure, and nothing more.
        series.retain(|series| series.case.name == Case::WHOLE || series.is_sound());
        series.sort_by_key(|series| series.clock() != Clock::Function);
        Ok(series)
    }
}

impl Request<'_> {
    fn open(&self) -> Result<(Runner, Vec<Submission>)> {
        let open = |path: &PathBuf| {
            ensure!(
                !path.is_file() || Format::of_path(path).is_none(),
                "{} is not a program; give boards with --dataset, and name a run by its folder",
                path.display()
            );
            Submission::open_named(path)
        };
        let submissions = self.paths.iter().map(open).try_collect()?;
        let limits = measure::limits_for(self.boards.unwrap_or(FUNCTION_BOARDS) as usize);
        let conditions = Conditions { rules: self.rules, limits, ..Conditions::default() };
        Ok((Runner::new(self.sandbox.open()?, Languages::built_in(), conditions)?, submissions))
    }

    fn names(&self, submissions: &[Submission]) -> Vec<String> {
        let choices = |(submission, path): (&Submission, &PathBuf)| {
            // A function's row stands beside the solvers', so it gives way to their names.
            let prefix = if boardjudge_solvers::by_name(&submission.name).is_ok() { "./" } else { "" };
            [format!("{prefix}{}", submission.name), path.display().to_string()]
        };
        names::distinct(submissions.iter().zip(self.paths).map(choices))
    }
}

impl Row {
    fn build(name: String, runner: &Runner, submission: &Submission, options: &BuildOptions) -> Result<Self> {
        let built = runner.build(submission, &BuildOptions { on_host: true, ..options.clone() })?;
        if let Ok(built) = &built {
            ensure!(
                built.artifact.program().is_some(),
                "{name} is not a program; mark an answer file with `boardjudge score`"
            );
            built.notes.iter().for_each(|note| boardjudge_base::terminal::note(format!("{name}: {note}")));
        }
        Ok(Self { name, built })
    }

    /// Its name and failure, if this machine lacks its compiler.
    fn lack(&self) -> Option<(&str, &Failure)> {
        Some((&self.name, self.built.as_ref().err().filter(|failure| failure.status == Status::Unavailable)?))
    }
}
