//! Users' own entries, as `bench` and `compare` open, build and time them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::Format;
use boardjudge_reports::record::{Case, Series, Status};
use boardjudge_solvers::Rules;

use crate::entry::{Failure, Languages, Program, Runner, Submission};
use crate::measure::targets::program::ProgramTarget;
use crate::measure::{self, BoardFile, Budget, Monotonic, Pool, Targets, limits_for};
use crate::options::SandboxOption;
use crate::sandbox::Sandbox;
use crate::{names, terminal};

const PACE_SETTER: &str = "simd";

pub(crate) struct Entries {
    sandbox: Sandbox,
    submissions: Vec<Submission>,
    pub(super) names: Vec<String>,
}

/// Entries that are ready to time, with the boards in a file.
pub(crate) struct Built {
    runner: Runner,
    programs: Vec<(String, Result<Program, Failure>)>,
    file: BoardFile,
}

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
        let names = names::distinct(submissions.iter().zip(paths).map(choices));
        Ok(Self { sandbox: sandbox.open()?, submissions, names })
    }

    /// Gives every entry the last one's name, as versions of one program.
    pub(crate) fn under_one_name(self) -> Self {
        let name = self.submissions.last().map(|last| last.name.clone()).unwrap_or_default();
        Self { names: vec![name; self.names.len()], ..self }
    }

    /// Builds each, and adds the compilers and the sandbox to `tools`.
    pub(crate) fn build(self, pool: &Pool, tools: &mut BTreeMap<String, String>) -> Result<Built> {
        tools.extend(self.sandbox.tool());
        let runner = Runner::new(self.sandbox, Languages::built_in(), limits_for(pool.lines.len()))?;
        let mut programs = Vec::new();
        for (submission, name) in self.submissions.iter().zip(self.names) {
            match runner.build(submission)? {
                Err(failure) if failure.status == Status::Unavailable => {
                    bail!("cannot build {name}: {}", failure.reason)
                }
                built => programs.push((name, built)),
            }
        }
        for kind in self.submissions.iter().filter_map(|submission| runner.kind(submission).ok()) {
            tools.extend(runner.version(kind.language())?.map(|version| (kind.language().to_owned(), version)));
        }
        Ok(Built { runner, programs, file: BoardFile::whole(pool)? })
    }
}

impl Built {
    /// Each entry on the whole dataset.
    pub(crate) fn targets(&self, pool: &Pool) -> Targets<'_> {
        self.programs_on(&self.file, &pool.whole())
    }

    fn programs_on<'a>(&'a self, file: &'a BoardFile, case: &Case) -> Targets<'a> {
        let target = |(name, built): &'a (String, _)| ProgramTarget::new(name, &self.runner, built, file, case.clone());
        self.programs.iter().map(|program| Box::new(target(program)) as _).collect()
    }

    /// Times each entry, and a built-in solver by the same route, on the dataset and on its first board alone.
    pub(super) fn time_programs(mut self, pool: &Pool, rules: Rules, budget: Budget, seed: u64) -> Result<Vec<Series>> {
        let pace_setter = Program::pace_setter(PACE_SETTER, rules, limits_for(pool.lines.len()))?;
        self.programs.push((format!("built-in {PACE_SETTER}"), Ok(pace_setter)));
        let one_board = BoardFile::of(pool, 0..1)?;
        let mut targets = self.targets(pool);
        targets.extend(self.programs_on(&one_board, &pool.case(Case::START_UP, 1)));
        measure::measure(&mut targets, budget, None, seed, &Monotonic::new())?;
        // A program may insist on a full file. That costs it its start-up figure, and nothing more.
        let series = targets.iter_mut().map(|target| target.series()[0].record());
        Ok(series.filter(|series| series.case.name == Case::WHOLE || series.is_sound()).collect())
    }
}
