//! A `validate_boards` function, timed on the function clock. Each sample is from a new process, and is made of
//! several short calls, between which the other targets take their turns. The machine's speed changes within a fraction
//! of a second, and so it changes for all of them alike.
//!
//! - **Samples.** Each process starts from a new copy of the files. Two processes of one program can differ steadily by
//!   several percent, so an interval must cover many. They start and warm up side by side, while nothing is being
//!   timed. Then they all move to the same core. Those of up to 38 functions exist at once.
//! - **Boards.** Repeated lines are left out, and the warm-up has boards of its own.
//! - **The cost of a call.** Waking and stopping a process takes 10 to 20 µs, and the fastest functions need only 45 µs
//!   for 10,000 boards. So each run times an empty function of the judge's own, and takes that off every call. No call
//!   loses more than half its time.
//! - **A rehearsal.** A sample of under 1.5 ms first gets an untimed call of the same size, on other boards.
//! - **Answers.** A sample covers only some of the boards. So afterwards `compare` checks both versions on the same
//!   boards, for up to 2 seconds. `bench` does so for up to 10 seconds with a function that made a mistake.
//! - **Alignment.** The default builds start each function on a 64-byte boundary. Otherwise the address of a loop can
//!   matter more than a change of several percent.

use std::time::Duration;

use anyhow::{Context, Result};
use boardjudge_reports::record::{self, Role};
use boardjudge_solvers::Verdict;

use crate::unseen::Plan;
use crate::{CALL_BOARDS, Clock, Mistakes, Preparation, Repeats, Samples, Target, Tolerance, Unseen};
use boardjudge_entry::{Failure, Function, Runner};
use boardjudge_sandbox::Running;

/// A function gets as many boards as take about this long, or all if they take less.
pub const SAMPLE_TIME: Duration = Duration::from_millis(12);
/// It gets a multiple of this many.
const BOARD_STEP: usize = 100;
const MOST_CALLS: usize = 6;
const SHORTEST_CALL_NS: f64 = 1.5e6;

pub struct FunctionTarget<'a> {
    runner: &'a Runner,
    function: &'a Function,
    boards: &'a Unseen<'a>,
    /// Of all its processes so far.
    mistakes: Mistakes,
    answered: usize,
    best_ns_per_board: Option<f64>,
    process: Option<Process<'a>>,
    series: [Samples; 1],
    /// Without one, wrong answers are only recorded.
    pub tolerance: Option<Tolerance<'a>>,
}

/// The process of the sample that is being taken.
struct Process<'a> {
    running: Running,
    /// Where its timed boards are in the pool.
    positions: &'a [usize],
    calls_left: usize,
}

impl<'a> FunctionTarget<'a> {
    pub fn new(name: &str, runner: &'a Runner, function: &'a Function, boards: &'a Unseen) -> Self {
        // A small set is given whole.
        let step = if boards.count() < 20 * BOARD_STEP { boards.count() } else { BOARD_STEP };
        let samples = Samples::new(name, Role::Solver, boards.pool.whole());
        let series = [Samples { boards: step, clock: record::Clock::Function, ..samples }];
        Self {
            runner,
            function,
            boards,
            mistakes: Mistakes::new(),
            answered: 0,
            best_ns_per_board: None,
            process: None,
            series,
            tolerance: None,
        }
    }

    /// How many calls share a sample's boards. A very short call would be mostly its own cost.
    fn calls(&self) -> usize {
        let boards = self.series[0].sample_boards();
        let fitting = (self.best_ns_per_board.unwrap_or(0.0) * boards as f64 / SHORTEST_CALL_NS) as usize;
        fitting.min(MOST_CALLS).min(boards).max(boards.div_ceil(CALL_BOARDS))
    }

    /// A short sample gets a rehearsal. Otherwise much of it would go on loading its code and its page tables.
    fn plan(&self) -> Plan {
        let boards = self.series[0].sample_boards();
        let rehearses = self.best_ns_per_board.is_some_and(|ns| ns * (boards as f64) < SHORTEST_CALL_NS);
        Plan { boards, calls: self.calls(), warm_up: self.function.warm_up, rehearses }
    }

    fn finish(&mut self, process: Process) -> Result<Result<u64, Failure>> {
        let called = match self.function.program.finish_calls(process.running)? {
            Ok(called) => called,
            Err(failure) => return Ok(Err(failure)),
        };
        let answers = process.positions.iter().copied().zip(called.answers.bytes().map(Verdict::from_letter));
        for (at, answer) in answers.filter(|&(at, answer)| answer != Some(self.boards.pool.key[at])) {
            self.mistakes.insert(at, answer);
            self.series[0].wrong.insert(at);
        }
        self.answered = self.boards.count().min(self.answered + process.positions.len());
        let call_cost = self.boards.call_cost_ns(self.runner)?;
        let ns: u64 = called.ns.iter().map(|&ns| ns - call_cost.min(ns / 2)).sum();
        let ns_per_board = ns as f64 / process.positions.len() as f64;
        self.best_ns_per_board = Some(self.best_ns_per_board.map_or(ns_per_board, |best| best.min(ns_per_board)));
        let failure = self.tolerance.as_ref().and_then(|tolerance| tolerance(&self.mistakes, self.answered));
        Ok(failure.map_or(Ok(ns), Err))
    }
}

impl Target for FunctionTarget<'_> {
    /// Starts a process and warms it up.
    fn preparation(&mut self) -> Option<Preparation<'_>> {
        let plan = self.plan();
        let (calls, positions) = self.boards.calls(self.series[0].ns.len(), plan);
        let Self { runner, function, ref mut process, .. } = *self;
        let file = &self.boards.file;
        Some(Box::new(move || {
            let running = runner.start_calls(function, file, calls)?;
            *process = Some(Process { running, positions, calls_left: plan.calls });
            Ok(())
        }))
    }

    /// Each step is one timed call.
    fn sample(&mut self, _: &dyn Clock) -> Result<()> {
        let mut process = self.process.take().context("a function was called before it was started")?;
        process.running.next_call()?;
        process.calls_left -= 1;
        if process.calls_left > 0 {
            self.process = Some(process);
            return Ok(());
        }
        match self.finish(process)? {
            Ok(ns) => self.series[0].ns.push(ns),
            Err(failure) => self.series[0].fail(failure),
        }
        Ok(())
    }

    fn steps(&self) -> usize {
        self.calls()
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }

    fn repeats(&self) -> Option<Repeats> {
        Some(Repeats { shortest_ns: SAMPLE_TIME.as_nanos() as u64, most: self.boards.count() / self.series[0].boards })
    }
}
