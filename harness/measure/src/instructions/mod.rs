//! Counts the instructions of a function entry or a solver, and profiles an entry, with valgrind's callgrind.
//!
//! The drivers for C, C++ and Rust make every call through one function, [`valgrind::MARKER`], and only what runs inside
//! it is counted. [`callgrind`] reads the result, and [`profile`] traces it to source lines.

mod callgrind;
pub mod kinds;
mod profile;
mod valgrind;

use std::path::Path;

use anyhow::Result;
use boardjudge_reports::record::InstructionCount;
use boardjudge_solvers::Rules;

use crate::{BoardFile, Pool};
use boardjudge_entry::{Built, Failure, Program, function};
use boardjudge_sandbox::{DEFAULT_LIMITS, Job, Sandbox};
pub use valgrind::Valgrind;

/// valgrind is some thirty times slower than the processor, and a count needs no repeats.
const MOST_BOARDS: usize = 10_000;

/// A result, or the reason why there can be none.
type Counted<T> = Result<T, String>;

pub struct Counter {
    valgrind: Valgrind,
    /// Which of the dataset's boards are counted: all, or some spread evenly over it.
    positions: Vec<usize>,
    boards: BoardFile,
}

impl Counter {
    pub fn new(valgrind: Valgrind, pool: &Pool) -> Result<Self> {
        let count = pool.lines.len().min(MOST_BOARDS);
        let positions: Vec<usize> = (0..count).map(|at| at * pool.lines.len() / count).collect();
        Ok(Self { valgrind, boards: BoardFile::of(pool, positions.iter().copied())?, positions })
    }

    /// `failed` is whether it failed when it was timed.
    pub fn entry(
        &self,
        name: &str,
        sandbox: &Sandbox,
        built: &Result<Built, Failure>,
        failed: bool,
    ) -> Result<InstructionCount> {
        let job = countable(built, failed).map(|(_, program)| program.job_on(self.boards.path()));
        self.count(name, sandbox, job)
    }

    /// A solver of this boardjudge executable, which is trusted.
    pub fn solver(&self, name: &str, executable: &Path, rules: Rules) -> Result<InstructionCount> {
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

fn countable(built: &Result<Built, Failure>, failed: bool) -> Counted<(&Built, &Program)> {
    let reason = match built.as_ref().map(|built| (built, built.artifact.function())) {
        Err(_) => "it does not build",
        Ok(_) if failed => "it failed when it was timed",
        Ok((_, None)) => "it is a whole program; define validate_boards instead",
        Ok((_, Some(function))) if function.program.executable().is_none() => "only C, C++ and Rust can be counted",
        Ok((built, Some(function))) => return Ok((built, &function.program)),
    };
    Err(reason.to_owned())
}
