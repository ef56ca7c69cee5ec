//! Boards for the function clock, of which no process sees one twice: not in two calls, and not in its warm-up.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Context, Result};
use boardjudge_datasets::Dataset;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Pool;
use boardjudge_base::temporary::no_room;
use boardjudge_entry::{Function, Runner, function};
use boardjudge_reports::record::Clock;
use boardjudge_sandbox::{Batch, Calls};

/// How many boards are generated for the function clock, so that even the fastest function's time is mostly its own.
pub const FUNCTION_BOARDS: u64 = 200_000;
/// The most boards in one call.
pub const CALL_BOARDS: usize = 50_000;
/// A warm-up has many calls, since a runtime compiles what is called often.
const WARM_UP_CALL_BOARDS: usize = 1000;
/// The most boards of a rehearsal.
const REHEARSAL_BOARDS: usize = 20_000;
/// The cost of a call is taken from this many calls, of up to `IDLE_CALL_BOARDS` each.
const IDLE_CALLS: usize = 31;
const IDLE_CALL_BOARDS: usize = 10_000;

/// How one process is to be called.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// The boards that are timed, and the calls that share them.
    pub(crate) boards: usize,
    pub(crate) calls: usize,
    pub(crate) warm_up: usize,
    /// Whether an untimed call of the same size comes just before the first.
    pub(crate) rehearses: bool,
}

pub struct Unseen<'a> {
    pub(crate) pool: &'a Pool<'a>,
    /// The lines, each ended by LF: the pool's distinct boards in a shuffled order, and then those for warming up. The
    /// file has no name, so no entry can open it.
    pub(crate) file: File,
    /// Where each line starts, and where the last ends.
    starts: Vec<usize>,
    /// Where in the pool each of the first lines is.
    positions: Vec<usize>,
    seed: u64,
    /// Measured when the first function has been timed.
    call_cost_ns: OnceCell<u64>,
}

impl<'a> Unseen<'a> {
    /// The boards on which these functions warm up come from `generate`, which is given their number and a seed.
    pub fn new<'b>(
        pool: &'a Pool<'a>,
        functions: impl Iterator<Item = &'b Function>,
        generate: impl FnOnce(u64, u64) -> Result<Dataset>,
        seed: u64,
    ) -> Result<Self> {
        let longest = functions.map(|function| function.warm_up).max();
        // Nothing is prepared if there is no function to time.
        let usable = if longest.is_some() { pool.lines.len() } else { 0 };
        let mut seen = HashSet::new();
        let mut positions: Vec<usize> = (0..usable).filter(|&at| seen.insert(pool.lines[at])).collect();
        positions.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        // A few more are made, since repeats are left out.
        let wanted = longest.map(|longest| longest + positions.len().min(REHEARSAL_BOARDS));
        let warm_up = wanted.map(|wanted| generate((wanted + wanted / 8 + 1) as u64, !seed)).transpose()?;
        let warm_up = warm_up.iter().flat_map(Dataset::iter);
        let lines = positions.iter().map(|&at| pool.lines[at]).chain(warm_up.filter(|line| seen.insert(line)));
        let write = || -> std::io::Result<_> {
            let (mut file, mut starts) = (BufWriter::new(tempfile::tempfile()?), vec![0]);
            for line in lines {
                file.write_all(line).and_then(|()| file.write_all(b"\n"))?;
                starts.push(starts[starts.len() - 1] + line.len() + 1);
            }
            Ok((file.into_inner()?, starts))
        };
        let (file, starts) = write().with_context(no_room)?;
        Ok(Self { pool, file, starts, positions, seed, call_cost_ns: OnceCell::new() })
    }

    /// How many boards can be timed in one process.
    pub fn count(&self) -> usize {
        self.positions.len()
    }

    /// The calls of one process, and the positions in the pool of the boards that are timed. In any one round, all
    /// functions start at about the same board.
    pub(crate) fn calls(&self, round: usize, plan: Plan) -> (Calls, &[usize]) {
        let place: f64 = ChaCha8Rng::seed_from_u64(self.seed.wrapping_add(round as u64)).random();
        let first = (place * (self.count() - plan.boards) as f64) as usize;
        let spare = self.starts.len() - 1 - self.count();
        let warm_up = plan.warm_up.min(spare);
        let rehearsal = (plan.boards / plan.calls).min(REHEARSAL_BOARDS).min(spare - warm_up);
        let rehearses = plan.rehearses && rehearsal > 0;

        let mut batches = self.batches(self.count(), warm_up, warm_up.div_ceil(WARM_UP_CALL_BOARDS));
        batches.extend(self.batches(self.count() + warm_up, rehearsal, usize::from(rehearses)));
        let untimed = batches.len();
        batches.extend(self.batches(first, plan.boards, plan.calls));
        (Calls { batches, warm_up: untimed, rehearses }, &self.positions[first..first + plan.boards])
    }

    /// The processor time that it takes to wake a process, and to stop it again.
    ///
    /// It is measured on a function of the judge's own, because an entry could inflate it. It is the lower quartile of
    /// those calls, so that a disturbance does not make the entries seem faster.
    pub(crate) fn call_cost_ns(&self, runner: &Runner) -> Result<u64> {
        if let Some(&ns) = self.call_cost_ns.get() {
            return Ok(ns);
        }
        let idle = runner.pace_setter(function::IDLE, Clock::Function)?;
        let idle = idle.function().context("the idle function is no function")?;
        let batches = (0..=IDLE_CALLS).flat_map(|_| self.batches(0, self.count().min(IDLE_CALL_BOARDS), 1)).collect();
        let mut running = runner.start_calls(idle, &self.file, Calls { batches, warm_up: 1, rehearses: false })?;
        (0..IDLE_CALLS).try_for_each(|_| running.next_call())?;
        let mut times = idle.program.finish_calls(running)?.context("cannot measure the cost of a call")?.ns;
        times.sort_unstable();
        Ok(*self.call_cost_ns.get_or_init(|| times[IDLE_CALLS / 4]))
    }

    /// Shares so many lines, from `first` on, evenly among the calls.
    fn batches(&self, first: usize, lines: usize, calls: usize) -> Vec<Batch> {
        let batch = |call: usize| {
            let [start, end] = [call, call + 1].map(|edge| first + lines * edge / calls);
            Batch { boards: end - start, text: self.starts[start]..self.starts[end] }
        };
        (0..calls).map(batch).collect()
    }
}
