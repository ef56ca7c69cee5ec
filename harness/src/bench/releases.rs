//! Two builds of boardjudge as rivals. They are driven through `bench --json` and `validate` alone, so they may be
//! of different releases. Each sample is the best time of a new process: the best, since a disturbance only ever
//! adds time, and a new process, so that the luck of one layout in memory averages out.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use boardjudge_datasets::Dataset;
use boardjudge_reports::bench::{Case, Failure, Role, Series};
use boardjudge_reports::record::{Limits, Run, Status};
use boardjudge_solvers::Rules;
use tempfile::{NamedTempFile, TempPath};

use super::board_file::{BoardFile, limits_for};
use super::clock::Monotonic;
use super::feed::Pool;
use super::pairs::{self, Rival, Terms};
use super::summary;
use super::timesheet::Timesheet;
use crate::sandbox::{DEFAULT_LIMITS, Finished, Job, Sandbox};
use crate::temporary::no_room;
use crate::{terminal, tree};

/// The row of the whole `validate` command.
const COMMAND: &str = "validate";
/// Its boards are repeated up to this many, so that starting it is not most of its time.
const COMMAND_BOARDS: usize = 300_000;
const MOST_COPIES: usize = 100;

/// Solvers are timed on at most this many boards. Many short runs tell more than a few long ones, each of which
/// is sure to be disturbed.
const SOLVER_BOARDS: usize = 4000;

/// A boardjudge executable.
pub(crate) struct Release {
    path: String,
    /// Its bytes, from which each run gets a new copy. One file keeps its place in memory, lucky or not, and the
    /// judge's own is always warm in the caches: enough to part two identical files by 4%.
    binary: Option<Vec<u8>>,
    version: String,
}

fn temporary_program(bytes: &[u8]) -> io::Result<TempPath> {
    let mut file = NamedTempFile::new()?;
    file.write_all(bytes)?;
    tree::make_executable(file.path())?;
    Ok(file.into_temp_path())
}

/// What both releases are given.
struct Task<'a> {
    pool: Pool<'a>,
    rules: Rules,
    boards: BoardFile,
    /// The boards `copies` times over, for the command.
    repeated: BoardFile,
    copies: usize,
    /// One board in each `step`, for the solvers.
    thinned: BoardFile,
    step: usize,
}

impl<'a> Task<'a> {
    fn new(dataset: &'a Dataset, rules: Rules) -> Result<Self> {
        let (copies, step) =
            (COMMAND_BOARDS.div_ceil(dataset.len()).min(MOST_COPIES), dataset.len().div_ceil(SOLVER_BOARDS));
        Ok(Self {
            pool: Pool::new(dataset, rules),
            rules,
            boards: BoardFile::of(dataset, 1)?,
            repeated: BoardFile::of(dataset, copies)?,
            copies,
            thinned: BoardFile::of(&Dataset::from_lines(dataset.iter().step_by(step)), 1)?,
            step,
        })
    }
}

struct Trial<'a> {
    release: &'a Release,
    task: &'a Task<'a>,
    solvers: Vec<Timesheet>,
    command: Option<Timesheet>,
    debug_build: bool,
}

impl Release {
    /// Asks for the version of an executable that mentions boardjudge. No other file is run.
    pub(crate) fn at(path: &Path) -> Result<Option<Self>> {
        let executable = fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        if !executable {
            return Ok(None);
        }
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        if memchr::memmem::find(&bytes, b"boardjudge").is_none() {
            return Ok(None);
        }
        // A script may depend on where it lies, and so may a binary, which is then run from there after all.
        let binary = bytes.starts_with(b"\x7fELF").then_some(bytes);
        let path = std::path::absolute(path)?.to_string_lossy().into_owned();
        let mut release = Self { path, binary, version: String::new() };
        loop {
            let said = release.run(&["--version"], Limits { wall_seconds: 10.0, ..DEFAULT_LIMITS })?.stdout()?;
            if let Some(version) = String::from_utf8_lossy(&said).strip_prefix("boardjudge ") {
                return Ok(Some(Self { version: version.trim().to_owned(), ..release }));
            }
            if release.binary.take().is_none() {
                return Ok(None);
            }
        }
    }

    fn run(&self, arguments: &[&str], limits: Limits) -> Result<Finished> {
        let copy = self.binary.as_deref().map(temporary_program).transpose().with_context(no_room)?;
        let program = copy.as_ref().map_or(Cow::from(&self.path), |copy| copy.to_string_lossy());
        Sandbox::unconfined().run(&Job::new([&[&*program], arguments].concat(), limits))
    }

    /// Interleaves two releases on the solvers named or, if none is, on all of theirs and on `validate`.
    pub(crate) fn compare(
        releases: [&Self; 2],
        solvers: &[String],
        dataset: &Dataset,
        blank: Run,
        terms: Terms,
    ) -> Result<[Run; 2]> {
        let task = Task::new(dataset, blank.rules)?;
        let (mut old, mut new) = (Trial::new(releases[0], &task, solvers)?, Trial::new(releases[1], &task, solvers)?);
        if let Some(failure) = old.series().into_iter().find_map(|series| series.failure) {
            bail!("{} is no baseline, since it fails: {}", old.release.path, failure.reason);
        }
        let offers = |name: &str| old.sheets().chain(new.sheets()).any(|sheet| sheet.name == name);
        if let Some(unknown) = solvers.iter().find(|name| !offers(name)) {
            bail!("neither build has a solver {unknown:?}; `boardjudge bench --quick` lists them");
        }
        let mut runs = pairs::interleave([&mut old, &mut new], &blank, terms, &Monotonic::new())?;
        for (run, trial) in runs.iter_mut().zip([old, new]) {
            run.tools.insert("boardjudge".to_owned(), trial.release.version.clone());
            run.bench.iter_mut().for_each(|bench| bench.debug_build = trial.debug_build);
            if trial.debug_build {
                terminal::warn(format!("{} is a debug build; compare builds made with --release", trial.release.path));
            }
        }
        Ok(runs)
    }
}

impl<'a> Trial<'a> {
    /// Finds which of the `chosen` solvers the release has, and checks their answers.
    fn new(release: &'a Release, task: &'a Task<'a>, chosen: &[String]) -> Result<Self> {
        let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
        let sheet = |name: &str, role, copies| {
            Timesheet::new(name, role, task.pool.case(Case::WHOLE, task.pool.lines.len()), copies)
        };
        let command = is_chosen(COMMAND).then(|| sheet(COMMAND, Role::Program, task.copies));
        let mut trial = Self { release, task, solvers: Vec::new(), command, debug_build: false };
        match trial.bench(&[])? {
            Ok(summary) => {
                let names = summary.solvers().map(|row| &row.solver).filter(|name| is_chosen(name));
                trial.solvers = names.map(|name| sheet(name, Role::Solver, 1)).collect();
                trial.debug_build = summary.debug_build;
            }
            Err(failure) => {
                trial.solvers = vec![sheet("bench", Role::Solver, 1)];
                trial.solvers[0].fail(failure);
                return Ok(trial);
            }
        }
        // A release checks its solvers against its own reference, which may be what is broken.
        for at in 0..trial.solvers.len() {
            match trial.validate(&task.boards, &["--solver", &trial.solvers[at].name])? {
                Ok(finished) => trial.solvers[at].check(&finished.stdout()?, &task.pool.key, 1),
                Err(failure) => trial.solvers[at].fail(failure),
            }
        }
        Ok(trial)
    }

    fn sheets(&self) -> impl Iterator<Item = &Timesheet> {
        self.solvers.iter().chain(&self.command)
    }

    fn run(&self, arguments: &[&str]) -> Result<(Finished, Failure)> {
        let rules = self.task.rules.to_string();
        let limits = limits_for(self.task.pool.lines.len() * self.task.copies);
        let finished = self.release.run(&[arguments, &["--rules", &rules]].concat(), limits)?;
        let reason = format!("`{}` {}\n{}", arguments[0], finished.ending.describe(&limits), finished.last_words()?);
        Ok((finished, Failure { status: Status::Crashed.name().to_owned(), reason }))
    }

    fn validate(&self, file: &BoardFile, flags: &[&str]) -> Result<Result<Finished, Failure>> {
        let (finished, failure) = self.run(&[&[COMMAND, &file.path().to_string_lossy()], flags].concat())?;
        Ok(if finished.succeeded() { Ok(finished) } else { Err(failure) })
    }

    fn bench(&self, solvers: &[&str]) -> Result<Result<summary::Read, Failure>> {
        let boards = self.task.thinned.path().to_string_lossy();
        let mut arguments = vec!["bench", "--dataset", &boards, "--rounds", "2", "--quick", "--json", "--no-save"];
        arguments.extend(solvers.iter().flat_map(|name| ["--solver", name]));
        let (finished, failure) = self.run(&arguments)?;
        // After wrong answers it exits 1, and its figures are still wanted.
        let json = finished.stdout()?;
        if json.is_empty() {
            return Ok(Err(failure));
        }
        let unreadable = || format!("cannot read what `{} bench --json` printed", self.release.path);
        summary::Read::parse(&json).with_context(unreadable).map(Ok)
    }

    fn time_solvers(&mut self, wanted: &dyn Fn(&str) -> bool) -> Result<()> {
        let is_due = |sheet: &Timesheet| wanted(&sheet.name) && !sheet.has_failed();
        let names: Vec<&str> = self.solvers.iter().filter(|sheet| is_due(sheet)).map(|sheet| &*sheet.name).collect();
        if names.is_empty() {
            return Ok(());
        }
        let summary = self.bench(&names)?;
        for sheet in self.solvers.iter_mut().filter(|sheet| is_due(sheet)) {
            match &summary {
                Ok(summary) => {
                    let row = summary.solvers().find(|row| row.solver == sheet.name);
                    let timed = row.and_then(|row| Some((row, row.best_ns_per_board?)));
                    let (row, ns) =
                        timed.with_context(|| format!("{} gave no time for {}", self.release.path, sheet.name))?;
                    sheet.add((ns * sheet.sample_boards() as f64).round() as u64);
                    sheet.add_wrong(row.wrong_lines.iter().map(|line| line.saturating_sub(1) * self.task.step));
                }
                Err(failure) => sheet.fail(failure.clone()),
            }
        }
        Ok(())
    }

    fn time_command(&mut self) -> Result<()> {
        let Some(mut sheet) = self.command.take_if(|sheet| !sheet.has_failed()) else { return Ok(()) };
        match self.validate(&self.task.repeated, &["--threads", "1"])? {
            Ok(finished) => {
                sheet.add(finished.time.0);
                sheet.check(&finished.stdout()?, &self.task.pool.key, self.task.copies);
            }
            Err(failure) => sheet.fail(failure),
        }
        self.command = Some(sheet);
        Ok(())
    }
}

impl Rival for Trial<'_> {
    fn run_once(&mut self, wanted: &dyn Fn(&str) -> bool) -> Result<()> {
        self.time_solvers(wanted)?;
        if wanted(COMMAND) { self.time_command() } else { Ok(()) }
    }

    fn series(&self) -> Vec<Series> {
        self.sheets().map(Timesheet::series).collect()
    }
}
