//! Counts the instructions and simulated misses of an entry or a solver, and profiles an entry, with valgrind's callgrind.
//!
//! The drivers for C, C++ and Rust make every call through one function, and of a function entry only what runs inside
//! it is counted. `callgrind` reads the result, and `profile` traces it to source lines with `binutils`.
//!
//! A table that is built on first use is counted. The simulated caches have 32 KiB each for code and data, and 8 MiB
//! behind them.

mod binutils;
mod callgrind;
pub mod kinds;
mod profile;
mod valgrind;

use anyhow::Result;
use boardjudge_entry::{Artifact, Program};
use boardjudge_reports::record::{Clock, InstructionCount, Misses};
use boardjudge_sandbox::Sandbox;

use crate::{BoardFile, Pool, code};
use callgrind::Events;
use valgrind::Scope;
pub use valgrind::Valgrind;

/// valgrind is some fifty times slower than the processor, and a count needs no repeats.
pub const COUNTED_BOARDS: usize = 10_000;

/// A result, or the reason why there can be none.
pub type Counted<T> = Result<T, String>;

pub struct Counter {
    valgrind: Valgrind,
    /// Which of the dataset's boards are counted: all, or some spread evenly over it.
    positions: Vec<usize>,
    boards: BoardFile,
}

impl Counter {
    pub fn new(valgrind: Valgrind, pool: &Pool, most_boards: usize) -> Result<Self> {
        let positions: Vec<usize> = pool.spread(most_boards).collect();
        Ok(Self { valgrind, boards: BoardFile::of(pool, positions.iter().copied())?, positions })
    }

    /// Counts what this clock times: the calls of a function, or a whole program.
    pub fn count(
        &self,
        name: &str,
        sandbox: &Sandbox,
        artifact: Counted<&Artifact>,
        clock: Clock,
    ) -> Result<InstructionCount> {
        let countable = artifact.and_then(|artifact| countable(artifact, clock));
        let is_whole = countable.as_ref().is_ok_and(|(_, scope)| scope.is_whole());
        let calls = match countable {
            Ok((program, scope)) => self.valgrind.run(sandbox, program.job_on(self.boards.path()), scope)?,
            Err(reason) => Err(reason),
        };
        let total = calls.map(|calls| {
            let mut total = Events::default();
            calls.iter().for_each(|call| total += call.total);
            (total.instructions, total.misses())
        });
        Ok(InstructionCount::new(name, self.positions.len() as u64, is_whole, total))
    }
}

fn countable(artifact: &Artifact, clock: Clock) -> Counted<(&Program, Scope)> {
    let program = artifact.program().filter(|program| code::is_native(program));
    let scope = if artifact.function_on(clock).is_some() { Scope::Calls } else { Scope::WholeProgram };
    Ok((program.ok_or("only machine code, as from C, C++ and Rust, can be counted")?, scope))
}

impl Events {
    fn misses(self) -> Misses {
        Misses { branch: self.branch_misses, cache: self.cache_misses, last_level: self.last_level_misses }
    }
}
