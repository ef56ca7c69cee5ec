//! Users' own entries, as `bench` and `compare` open, build and time them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::{Format, Recipe};
use boardjudge_reports::record::{Case, Clock, Series, Status};
use boardjudge_solvers::Rules;
use itertools::Itertools;

use crate::entry::{Failure, Languages, Program, Runner, Submission, Terms};
use crate::measure::targets::function::FunctionTarget;
use crate::measure::targets::program::ProgramTarget;
use crate::measure::{self, BoardFile, Budget, FUNCTION_BOARDS, Monotonic, Pool, Targets, Unseen, limits_for};
use crate::options::SandboxOption;
use crate::sandbox::Sandbox;
use crate::{names, terminal};

const PACE_SETTER: &str = "simd";

pub(crate) struct Entries {
    sandbox: Sandbox,
    submissions: Vec<Submission>,
    pub(super) names: Vec<String>,
}

/// Entries that are ready to time.
pub(crate) struct Built {
    pub(super) runner: Runner,
    /// What each was built from, by its name.
    pub(super) submissions: Vec<(String, Submission)>,
    rules: Rules,
    /// Those for the function clock, and those for the process clock.
    functions: Vec<Named>,
    programs: Vec<Named>,
}

type Named = (String, Result<Program, Failure>);

impl Entries {
    pub(crate) fn open(paths: &[PathBuf], sandbox: SandboxOption) -> Result<Self> {
        let open = |path: &PathBuf| {
            ensure!(
                !path.is_file() || Format::of_path(path).is_none(),
                "{} is not a program; give boards with --dataset, and name a run by its folder",
                path.display()
            );
            Submission::open(&path.canonicalize().with_context(|| format!("cannot read the entry {}", path.display()))?)
        };
        let submissions = paths.iter().map(open).collect::<Result<Vec<_>>>()?;
        for (submission, path) in submissions.iter().zip(paths) {
            submission.warnings.iter().for_each(|warning| terminal::warn(format!("{}: {warning}", path.display())));
        }
        let choices =
            |(submission, path): (&Submission, &PathBuf)| [submission.name.clone(), path.display().to_string()];
        let mut choices = submissions.iter().zip(paths).map(|entry| Vec::from(choices(entry))).collect_vec();
        // A function's row stands beside the solvers', so it gives way to their names.
        for own in choices.iter_mut().filter(|own| boardjudge_solvers::by_name(&own[0]).is_ok()) {
            own[0] = format!("./{}", own[0]);
        }
        let names = names::distinct(choices);
        Ok(Self { sandbox: sandbox.open()?, submissions, names })
    }

    /// Gives every entry the last one's name, as versions of one program.
    pub(crate) fn under_one_name(self) -> Self {
        let name = self.submissions.last().map(|last| last.name.clone()).unwrap_or_default();
        Self { names: vec![name; self.names.len()], ..self }
    }

    /// The boards to time them on when none are given. Functions get more, since one call takes so little time.
    pub(crate) fn recipe(&self) -> Recipe {
        let (usual, languages) = (Recipe::default(), Languages::built_in());
        let all_functions = self.submissions.iter().all(|submission| submission.is_function(&languages));
        Recipe { count: if all_functions { FUNCTION_BOARDS } else { usual.count }, ..usual }
    }

    /// Builds each, and adds the compilers and the sandbox to `tools`. With `on_one_clock`, functions are run as
    /// programs unless all are functions.
    pub(crate) fn build(
        self,
        pool: &Pool,
        rules: Rules,
        on_one_clock: bool,
        tools: &mut BTreeMap<String, String>,
    ) -> Result<Built> {
        tools.extend(self.sandbox.tool());
        let languages = Languages::built_in();
        let are_functions = self.submissions.iter().map(|submission| submission.is_function(&languages)).collect_vec();
        let clock = if on_one_clock && are_functions.contains(&false) { Clock::Process } else { Clock::Function };
        let terms = Terms { rules, limits: limits_for(pool.lines.len()), cores: None, clock };
        let runner = Runner::new(self.sandbox, languages, terms)?;
        let mut all = Vec::new();
        for ((submission, name), is_function) in self.submissions.iter().zip(self.names.clone()).zip(are_functions) {
            match runner.build(submission)? {
                Err(failure) if failure.status == Status::Unavailable => {
                    bail!("cannot build {name}: {}", failure.reason)
                }
                built => {
                    all.push((built.as_ref().map_or(is_function, |program| program.warm_up.is_some()), (name, built)))
                }
            }
        }
        for kind in self.submissions.iter().filter_map(|submission| runner.kind(submission).ok()) {
            tools.extend(runner.version(kind.language())?.map(|version| (kind.language().to_owned(), version)));
        }
        let all_as_programs = on_one_clock && all.iter().any(|(is_function, _)| !is_function);
        let (mut functions, mut programs) = (Vec::new(), Vec::new());
        for (is_function, named) in all {
            if is_function && !all_as_programs { &mut functions } else { &mut programs }.push(named);
        }
        let submissions = self.names.into_iter().zip(self.submissions).collect();
        Ok(Built { runner, submissions, rules, functions, programs })
    }
}

impl Built {
    pub(super) fn all(&self) -> impl Iterator<Item = &Named> {
        self.functions.iter().chain(&self.programs)
    }

    /// Gives `measure` a target for each entry, on the whole dataset. With `start_up`, each program is also a target on
    /// the first board alone.
    pub(crate) fn time<T>(
        &self,
        pool: &Pool,
        seed: u64,
        start_up: bool,
        measure: impl FnOnce(Targets) -> Result<T>,
    ) -> Result<T> {
        let functions = self.functions.iter().flat_map(|(_, built)| built);
        let unseen = Unseen::new(pool, functions, &Recipe::default(), self.rules, seed)?;
        let mut files = vec![(BoardFile::whole(pool)?, pool.whole())];
        if start_up {
            files.push((BoardFile::of(pool, 0..1)?, pool.case(Case::START_UP, 1)));
        }
        let mut targets: Targets = Vec::new();
        for (name, built) in &self.functions {
            targets.push(Box::new(FunctionTarget::new(name, &self.runner, built, &unseen)));
        }
        for ((file, case), (name, built)) in files.iter().cartesian_product(&self.programs) {
            targets.push(Box::new(ProgramTarget::new(name, &self.runner, built, file, case.clone())));
        }
        measure(targets)
    }

    /// Times each entry beside built-in solvers that take the same route: these for functions, and one for programs.
    pub(super) fn bench(&mut self, solvers: &[&str], pool: &Pool, budget: Budget, seed: u64) -> Result<Vec<Series>> {
        for &solver in solvers.iter().filter(|_| !self.functions.is_empty()).collect_vec() {
            self.functions.push((solver.to_owned(), Ok(self.runner.pace_setter(solver, Clock::Function)?)));
        }
        if !self.programs.is_empty() {
            let pace_setter = self.runner.pace_setter(PACE_SETTER, Clock::Process)?;
            self.programs.push((format!("built-in {PACE_SETTER}"), Ok(pace_setter)));
        }
        self.time(pool, seed, true, |mut targets| {
            measure::measure(&mut targets, budget, None, seed, &Monotonic::new())?;
            // A program may insist on a full file. That costs it its start-up figure, and nothing more.
            let series = targets.iter_mut().map(|target| target.series()[0].record());
            Ok(series.filter(|series| series.case.name == Case::WHOLE || series.is_sound()).collect())
        })
    }
}
