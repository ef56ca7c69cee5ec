//! A `validate_boards` function, timed on the function clock. Each sample is from a new process.

use std::time::Duration;

use anyhow::Result;
use boardjudge_reports::record::{self, Role};
use boardjudge_solvers::Verdict;

use crate::entry::{Failure, Program, Runner};
use crate::measure::{Clock, Mistakes, Repeats, Samples, Target, Tolerance, Unseen};

/// A function gets as many boards as take about this long, or all if they take less.
pub(crate) const SAMPLE_TIME: Duration = Duration::from_millis(5);
/// It gets a multiple of this many.
const BOARD_STEP: usize = 250;

pub(crate) struct FunctionTarget<'a> {
    runner: &'a Runner,
    /// A function that did not build fails its first round.
    built: &'a Result<Program, Failure>,
    boards: &'a Unseen<'a>,
    /// Of all its processes so far.
    mistakes: Mistakes,
    answered: usize,
    series: [Samples; 1],
    /// Without one, wrong answers are only recorded.
    pub(crate) tolerance: Option<Tolerance<'a>>,
}

impl<'a> FunctionTarget<'a> {
    pub(crate) fn new(name: &str, runner: &'a Runner, built: &'a Result<Program, Failure>, boards: &'a Unseen) -> Self {
        // A small set is given whole.
        let step = if boards.len() < 8 * BOARD_STEP { boards.len() } else { BOARD_STEP };
        let samples = Samples::new(name, Role::Solver, boards.pool.whole());
        let series = [Samples { boards: step, clock: record::Clock::Function, ..samples }];
        Self { runner, built, boards, mistakes: Mistakes::new(), answered: 0, series, tolerance: None }
    }

    fn call(&mut self) -> Result<Result<u64, Failure>> {
        let program = match self.built {
            Ok(program) => program,
            Err(failure) => return Ok(Err(failure.clone())),
        };
        let [samples] = &mut self.series;
        let (calls, positions) =
            self.boards.calls(samples.ns.len(), samples.sample_boards(), program.warm_up.unwrap_or(0));
        let called = match self.runner.call(program, &self.boards.file, calls)? {
            Ok(called) => called,
            Err(failure) => return Ok(Err(failure)),
        };
        let answers = positions.iter().copied().zip(called.answers.bytes().map(Verdict::from_letter));
        for (at, answer) in answers.filter(|&(at, answer)| answer != Some(self.boards.pool.key[at])) {
            self.mistakes.insert(at, answer);
            samples.wrong.insert(at);
        }
        self.answered = self.boards.len().min(self.answered + positions.len());
        let failure = self.tolerance.as_ref().and_then(|tolerance| tolerance(&self.mistakes, self.answered));
        Ok(failure.map_or(Ok(called.ns), Err))
    }
}

impl Target for FunctionTarget<'_> {
    fn sample(&mut self, _: &dyn Clock) -> Result<()> {
        match self.call()? {
            Ok(ns) => self.series[0].ns.push(ns),
            Err(failure) => self.series[0].fail(failure),
        }
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }

    fn repeats(&self) -> Option<Repeats> {
        Some(Repeats { shortest_ns: SAMPLE_TIME.as_nanos() as u64, most: self.boards.len() / self.series[0].boards })
    }
}
