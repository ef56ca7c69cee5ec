//! Users' own programs, built once and timed on the process clock.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::{Dataset, Format};
use boardjudge_reports::bench::{Case, Failure, Role, Series};
use boardjudge_reports::record::{Run, Status};
use boardjudge_solvers::Verdict;

use super::board_file::{BoardFile, limits_for};
use super::clock::Monotonic;
use super::feed::Pool;
use super::pairs::{self, Rival, Terms};
use super::rounds::{Budget, Rounds};
use super::timesheet::Timesheet;
use crate::entry::{self, Languages, Program, Runner, Submission};
use crate::options::SandboxOption;
use crate::sandbox::Sandbox;
use crate::terminal;

const PACE_SETTER: &str = "simd";

pub(crate) struct Entries {
    sandbox: Sandbox,
    submissions: Vec<Submission>,
    names: Vec<String>,
}

/// Boards for programs to answer.
struct Course<'a> {
    file: BoardFile,
    case: Case,
    key: &'a [Verdict],
}

/// One program on one course.
struct Racer<'a> {
    runner: &'a Runner,
    program: Option<&'a Program>,
    course: &'a Course<'a>,
    sheet: Timesheet,
}

type Built = Result<Program, entry::Failure>;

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
        let mut names: Vec<String> = Vec::new();
        for (submission, path) in submissions.iter().zip(paths) {
            submission.warnings.iter().for_each(|warning| terminal::warn(format!("{}: {warning}", path.display())));
            let shared = submissions.iter().filter(|other| other.name == submission.name).count() > 1;
            let name = if shared { path.display().to_string() } else { submission.name.clone() };
            names.push(if names.contains(&name) { format!("{name} ({})", names.len() + 1) } else { name });
        }
        Ok(Self { sandbox: sandbox.open()?, submissions, names })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Times each entry, and a built-in solver by the same route, on the dataset, and on its first board alone.
    pub(super) fn race(
        &self,
        dataset: &Dataset,
        pool: &Pool,
        budget: Budget,
        seed: u64,
        run: &mut Run,
    ) -> Result<Vec<Series>> {
        let (runner, mut programs) = self.build(dataset.len(), &mut run.tools)?;
        programs.push(Ok(Program::pace_setter(PACE_SETTER, run.rules, limits_for(dataset.len()))?));
        let pace_setter = format!("built-in {PACE_SETTER}");
        let first = Dataset::from_lines(&pool.lines[..1]);
        let courses = [
            Course { file: BoardFile::of(dataset, 1)?, case: pool.case(Case::WHOLE, dataset.len()), key: &pool.key },
            Course { file: BoardFile::of(&first, 1)?, case: pool.case(Case::START_UP, 1), key: &pool.key[..1] },
        ];
        let mut racers = Vec::new();
        for course in &courses {
            let named = self.names().chain([pace_setter.as_str()]).zip(&programs);
            racers.extend(named.map(|(name, built)| Racer::new(name, built, &runner, course)));
        }
        for at in Rounds::new(racers.len(), budget, seed, &Monotonic::new()).flatten() {
            racers[at].run()?;
        }
        // A program may insist on a full file. That costs it its start-up figure, and nothing more.
        let series = racers.iter().map(|racer| racer.sheet.series());
        Ok(series.filter(|series| series.case.name == Case::WHOLE || series.is_sound()).collect())
    }

    /// Interleaves the first entry, as the old side, with the second. Both rows take the second's name.
    pub(crate) fn compare(&self, dataset: &Dataset, mut blank: Run, terms: Terms) -> Result<[Run; 2]> {
        let (runner, programs) = self.build(dataset.len(), &mut blank.tools)?;
        let pool = Pool::new(dataset, blank.rules);
        let case = pool.case(Case::WHOLE, dataset.len());
        let course = Course { file: BoardFile::of(dataset, 1)?, case, key: &pool.key };
        let name = &self.submissions[1].name;
        let [mut old, mut new] = [0, 1].map(|side| Racer::new(name, &programs[side], &runner, &course));
        pairs::interleave([&mut old, &mut new], &blank, terms, &Monotonic::new())
    }

    fn build(&self, boards: usize, tools: &mut BTreeMap<String, String>) -> Result<(Runner, Vec<Built>)> {
        let runner = Runner::new(self.sandbox.clone(), Languages::built_in(), limits_for(boards))?;
        let mut programs = Vec::new();
        for (submission, name) in self.submissions.iter().zip(&self.names) {
            match runner.build(submission)? {
                Err(failure) if failure.status == Status::Unavailable => {
                    bail!("cannot build {name}: {}", failure.reason)
                }
                built => programs.push(built),
            }
        }
        for kind in self.submissions.iter().filter_map(|submission| runner.kind(submission).ok()) {
            tools.extend(runner.version(kind.language())?.map(|version| (kind.language().to_owned(), version)));
        }
        tools.extend(self.sandbox.tool());
        Ok((runner, programs))
    }
}

impl<'a> Racer<'a> {
    fn new(name: &str, built: &'a Built, runner: &'a Runner, course: &'a Course<'a>) -> Self {
        let mut sheet = Timesheet::new(name, Role::Program, course.case.clone(), 1);
        if let Err(failure) = built {
            sheet.fail(recorded(failure));
        }
        Self { runner, program: built.as_ref().ok(), course, sheet }
    }

    fn run(&mut self) -> Result<()> {
        let Some(program) = self.program.filter(|_| !self.sheet.has_failed()) else { return Ok(()) };
        let attempt = self.runner.run(program, self.course.file.path(), self.course.key.len())?;
        match &attempt.failure {
            Some(failure) => self.sheet.fail(recorded(failure)),
            None => {
                self.sheet.add(attempt.time.0);
                self.sheet.check(&attempt.answers, self.course.key, 1);
            }
        }
        Ok(())
    }
}

impl Rival for Racer<'_> {
    fn run_once(&mut self, _: &dyn Fn(&str) -> bool) -> Result<()> {
        self.run()
    }

    fn series(&self) -> Vec<Series> {
        vec![self.sheet.series()]
    }
}

fn recorded(failure: &entry::Failure) -> Failure {
    let reason = format!("{}\n{}", failure.reason, failure.log).trim().to_owned();
    Failure { status: failure.status.name().to_owned(), reason }
}
