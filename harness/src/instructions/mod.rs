//! Counts the instructions of a function entry or a solver, and profiles an entry, with valgrind's callgrind.
//!
//! The drivers for C, C++ and Rust make every call through one function, [`valgrind::MARKER`], and only what runs inside
//! it is counted. [`callgrind`] reads the result, and [`profile`] traces it to source lines.

mod callgrind;
pub(crate) mod kinds;
mod profile;
mod valgrind;

use std::path::Path;

use anyhow::Result;
use boardjudge_reports::record::InstructionCount;
use boardjudge_solvers::Rules;

use crate::entry::{Failure, Program, function};
use crate::measure::{BoardFile, Pool};
use crate::sandbox::{DEFAULT_LIMITS, Job, Sandbox};
pub(crate) use valgrind::Valgrind;

/// valgrind is some thirty times slower than the processor, and a count needs no repeats.
const MOST_BOARDS: usize = 10_000;

/// A result, or the reason why there can be none.
type Counted<T> = Result<T, String>;

pub(crate) struct Counter {
    valgrind: Valgrind,
    /// Which of the dataset's boards are counted: all, or some spread evenly over it.
    positions: Vec<usize>,
    boards: BoardFile,
}

impl Counter {
    pub(crate) fn new(valgrind: Valgrind, pool: &Pool) -> Result<Self> {
        let count = pool.lines.len().min(MOST_BOARDS);
        let positions: Vec<usize> = (0..count).map(|at| at * pool.lines.len() / count).collect();
        Ok(Self { valgrind, boards: BoardFile::of(pool, positions.iter().copied())?, positions })
    }

    /// `failed` is whether it failed when it was timed.
    pub(crate) fn entry(
        &self,
        name: &str,
        sandbox: &Sandbox,
        built: &Result<Program, Failure>,
        failed: bool,
    ) -> Result<InstructionCount> {
        let job = countable(built, failed).map(|program| program.job_on(self.boards.path()));
        self.count(name, sandbox, job)
    }

    /// A solver of this boardjudge executable, which is trusted.
    pub(crate) fn solver(&self, name: &str, executable: &Path, rules: Rules) -> Result<InstructionCount> {
        let (sandbox, boards) = (Sandbox::unconfined(), self.boards.path().to_string_lossy());
        let job = Job::new(
            [&*executable.to_string_lossy(), function::COMMAND, name, &rules.to_string(), &boards],
            DEFAULT_LIMITS,
        );
        let job = match sandbox.run(&job)?.succeeded() {
            true => Ok(job),
            false => Err("this build cannot run a solver as a function, as release 0.1.0 cannot".to_owned()),
        };
        self.count(name, &sandbox, job)
    }

    fn count(&self, name: &str, sandbox: &Sandbox, job: Counted<Job>) -> Result<InstructionCount> {
        let calls = match job {
            Ok(job) => self.valgrind.run(sandbox, job, false)?,
            Err(reason) => Err(reason),
        };
        let total = calls.map(|calls| calls.iter().map(|call| call.total.instructions).fold(0, u64::saturating_add));
        Ok(InstructionCount::new(name, self.positions.len() as u64, total))
    }
}

fn countable(built: &Result<Program, Failure>, failed: bool) -> Counted<&Program> {
    let reason = match built {
        Err(_) => "it does not build",
        Ok(_) if failed => "it failed when it was timed",
        Ok(program) if program.warm_up.is_none() => "it is a whole program; define validate_boards instead",
        Ok(program) if program.executable().is_none() => "only C, C++ and Rust can be counted",
        Ok(program) => return Ok(program),
    };
    Err(reason.to_owned())
}
