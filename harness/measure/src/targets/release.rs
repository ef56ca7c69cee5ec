//! Another build of boardjudge, with a series for each of its solvers and one for its `validate` command.
//!
//! It is driven through `bench --json` and `validate` alone, so it may be of any release. A solver's sample is its best
//! time in a new process: the best, since a disturbance only ever adds time, and a new process, so that the luck of one
//! layout in memory averages out.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_datasets::answers::Answers;
use boardjudge_reports::record::{Limits, Role, Status};
use boardjudge_solvers::Rules;
use tempfile::{NamedTempFile, TempPath};

use crate::{BoardFile, Clock, Pool, Samples, Target, limits_for, mistakes, summary};
use boardjudge_base::temporary::no_room;
use boardjudge_base::tree;
use boardjudge_entry::Failure;
use boardjudge_sandbox::{DEFAULT_LIMITS, Finished, Job, Sandbox};

/// The row of the whole `validate` command.
const COMMAND: &str = "validate";
/// Its boards are repeated up to this many, so that starting it is not most of its time.
const COMMAND_BOARDS: usize = 300_000;
const MOST_COPIES: usize = 100;

/// Solvers are timed on at most this many boards. Many short runs tell more than a few long ones, each of which
/// is sure to be disturbed.
const SOLVER_BOARDS: usize = 4000;

/// A boardjudge executable.
pub struct Release {
    pub path: String,
    /// Its bytes, from which each run gets a new copy. One file keeps its place in memory, lucky or not, and the
    /// judge's own is always warm in the caches: enough to part two identical files by 4%.
    binary: Option<Vec<u8>>,
    pub version: String,
}

fn temporary_program(bytes: &[u8]) -> io::Result<TempPath> {
    let mut file = NamedTempFile::new()?;
    file.write_all(bytes)?;
    tree::make_executable(file.path())?;
    Ok(file.into_temp_path())
}

impl Release {
    /// Asks for the version of an executable that mentions boardjudge. No other file is run.
    pub fn at(path: &Path) -> Result<Option<Self>> {
        if !fs::metadata(path).is_ok_and(|file| tree::is_executable(&file)) {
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
}

/// The files that every build is given.
pub struct Inputs<'a> {
    pool: &'a Pool<'a>,
    rules: Rules,
    whole: BoardFile,
    /// The boards several times over, for the command.
    repeated: BoardFile,
    /// One board in each `step`, for the solvers.
    thinned: BoardFile,
    step: usize,
}

impl<'a> Inputs<'a> {
    pub fn new(pool: &'a Pool<'a>, rules: Rules) -> Result<Self> {
        let boards = pool.lines.len();
        let (copies, step) = (COMMAND_BOARDS.div_ceil(boards).min(MOST_COPIES), boards.div_ceil(SOLVER_BOARDS));
        let repeated = BoardFile::of(pool, (0..boards).cycle().take(copies * boards))?;
        let thinned = BoardFile::of(pool, (0..boards).step_by(step))?;
        Ok(Self { pool, rules, whole: BoardFile::whole(pool)?, repeated, thinned, step })
    }
}

pub struct ReleaseTarget<'a> {
    build: Build<'a>,
    pub series: Vec<Samples>,
    pub debug_build: bool,
}

/// A release with its inputs.
struct Build<'a>(&'a Release, &'a Inputs<'a>);

impl<'a> ReleaseTarget<'a> {
    /// Finds which of the `chosen` solvers the release has, or all if none is chosen, and checks their answers.
    pub fn new(release: &'a Release, inputs: &'a Inputs<'a>, chosen: &[String]) -> Result<Self> {
        let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
        let samples = |name: &str, role| Samples::new(name, role, inputs.pool.whole());
        let (build, mut series) = (Build(release, inputs), Vec::new());
        let summary = build.bench(&[])?;
        if let Err(failure) = &summary {
            series.push(samples("bench", Role::Solver));
            series[0].fail(failure.clone());
        }
        // A release checks its solvers against its own reference, which may be what is broken.
        for row in summary.iter().flat_map(summary::Read::solvers).filter(|row| is_chosen(&row.solver)) {
            let mut samples = samples(&row.solver, Role::Solver);
            build.validate(&inputs.whole, &["--solver", &row.solver], &mut samples)?;
            series.push(samples);
        }
        let boards = inputs.repeated.key.len();
        series.extend(is_chosen(COMMAND).then(|| Samples { boards, ..samples(COMMAND, Role::Program) }));
        Ok(Self { build, series, debug_build: summary.is_ok_and(|summary| summary.debug_build) })
    }

    fn time_solvers(&mut self) -> Result<()> {
        let is_due = |samples: &Samples| samples.running && samples.role == Role::Solver;
        let names: Vec<&str> = self.series.iter().filter(|one| is_due(one)).map(|samples| &*samples.name).collect();
        if names.is_empty() {
            return Ok(());
        }
        let (summary, Build(release, inputs)) = (self.build.bench(&names)?, &self.build);
        for samples in self.series.iter_mut().filter(|samples| is_due(samples)) {
            match &summary {
                Ok(summary) => {
                    let row = summary.solvers().find(|row| row.solver == samples.name);
                    let timed = row.and_then(|row| Some((row, row.best_ns_per_board?)));
                    let (row, ns) =
                        timed.with_context(|| format!("{} gave no time for {}", release.path, samples.name))?;
                    samples.ns.push((ns * samples.boards as f64).round() as u64);
                    samples.wrong.extend(row.wrong_lines.iter().map(|line| line.saturating_sub(1) * inputs.step));
                }
                Err(failure) => samples.fail(failure.clone()),
            }
        }
        Ok(())
    }
}

impl Target for ReleaseTarget<'_> {
    fn sample(&mut self, _: &dyn Clock) -> Result<()> {
        self.time_solvers()?;
        for samples in self.series.iter_mut().filter(|samples| samples.running && samples.role == Role::Program) {
            let time = self.build.validate(&self.build.1.repeated, &["--threads", "1"], samples)?;
            samples.ns.extend(time);
        }
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }
}

impl Build<'_> {
    /// What the command did, and the failure to record if that turns out to be one.
    fn run(&self, arguments: &[&str]) -> Result<(Finished, Failure)> {
        let Self(release, inputs) = self;
        let (rules, limits) = (inputs.rules.to_string(), limits_for(inputs.repeated.key.len()));
        let finished = release.run(&[arguments, &["--rules", &rules]].concat(), limits)?;
        let (reason, log) =
            (format!("`{}` {}", arguments[0], finished.ending.describe(&limits)), finished.log_excerpt()?);
        Ok((finished, Failure { status: Status::Crashed, reason, log }))
    }

    /// Notes the wrong answers or the failure in `samples`, and returns the time unless it failed.
    fn validate(&self, file: &BoardFile, flags: &[&str], samples: &mut Samples) -> Result<Option<u64>> {
        let (finished, failure) = self.run(&[&[COMMAND, &file.path().to_string_lossy()], flags].concat())?;
        if !finished.succeeded() {
            samples.fail(failure);
            return Ok(None);
        }
        let letters = Answers::read(&finished.stdout()?, file.key.len()).letters;
        samples.wrong.extend(mistakes(&file.key, &letters).keys().map(|at| at % self.1.pool.lines.len()));
        Ok(Some(finished.time.0))
    }

    fn bench(&self, solvers: &[&str]) -> Result<Result<summary::Read, Failure>> {
        let boards = self.1.thinned.path().to_string_lossy();
        let mut arguments = vec!["bench", "--dataset", &boards, "--rounds", "2", "--quick", "--json", "--no-save"];
        arguments.extend(solvers.iter().flat_map(|name| ["--solver", name]));
        let (finished, failure) = self.run(&arguments)?;
        // After wrong answers it exits 1, and its figures are still wanted.
        let json = finished.stdout()?;
        if json.is_empty() {
            return Ok(Err(failure));
        }
        let unreadable = || format!("cannot read what `{} bench --json` printed", self.0.path);
        summary::Read::parse(&json).with_context(unreadable).map(Ok)
    }
}
