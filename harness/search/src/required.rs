//! The required tests as a grade counts them: the same boards in the same runs, on any machine.

use std::sync::Arc;

use anyhow::{Context, Result};
use boardjudge_entry::{Artifact, Conditions, Runner};
use boardjudge_reports::record::{BoardKind, FailedTest, KindCount, Tested, WrongBoard};
use itertools::{Itertools, izip};
use once_cell::sync::OnceCell;
use rayon::prelude::*;

use super::examine::ORDINARY_BOARDS;
use super::validator::{self, Shape};
use super::{Line, suites};

/// Every entry gets the same tests, which are those of `check` with no `--seed`.
const SEED: u64 = 2007;

/// A run hangs if it takes so many seconds, and this many times what the entry's pace on the contest's boards suggests.
const SPARE_SECONDS: f64 = 2.0;
const SPARE_FACTOR: f64 = 10.0;

/// The boards are made when the first entry of a shape needs them.
#[derive(Default)]
pub struct RequiredTests([OnceCell<Vec<Test>>; 3]);

struct Test {
    name: &'static str,
    runs: Vec<Run>,
}

struct Run {
    lines: Vec<Line>,
    kinds: Vec<BoardKind>,
    calls: Vec<usize>,
}

/// One entry's result.
pub struct Taken {
    pub tested: Tested,
    pub wrong: Vec<(BoardKind, WrongBoard)>,
}

impl RequiredTests {
    /// Runs every test. The entry took `seconds` for so many of the contest's `boards`.
    pub fn take(&self, runner: &Runner, artifact: &Artifact, seconds: f64, boards: usize) -> Result<Taken> {
        let conditions = runner.conditions();
        let validator = validator::of(runner, artifact).context("an answer file takes no test")?;
        let mut answered = Vec::new();
        let mut wrong = Vec::new();
        let mut failed = Vec::new();
        for test in self.of_shape(validator.shape(), conditions)? {
            for Run { lines, kinds, calls } in &test.runs {
                let times = |usual: usize| (lines.len() as f64 / usual as f64).max(1.0);
                let limit = conditions.limits.cpu_seconds * times(ORDINARY_BOARDS as usize);
                let reply =
                    validator.ask(lines, calls, limit.min(SPARE_SECONDS + SPARE_FACTOR * seconds * times(boards)))?;
                if let Some(failure) = reply.failure {
                    failed.push(FailedTest { name: test.name.to_owned(), status: failure.status });
                    break;
                }
                for (line, &kind, answer) in izip!(lines, kinds, (0..).map(|at| reply.answer(at))) {
                    answered.push((kind, answer));
                    if answer != Some(kind.verdict()) {
                        wrong.push((kind, WrongBoard { line: line.clone(), answer }));
                    }
                }
            }
        }
        let tested = Tested { rules: conditions.rules, kinds: KindCount::of(answered), failed, wrong_boards: None };
        Ok(Taken { tested, wrong })
    }

    fn of_shape(&self, shape: Shape, conditions: Conditions) -> Result<&[Test]> {
        let cell = match shape {
            Shape::Function => &self.0[0],
            Shape::Program { .. } => &self.0[1],
            Shape::Firmware => &self.0[2],
        };
        // A thread of a rayon pool would take on another entry while it waited, and that entry would wait for this cell.
        let apart = || std::thread::scope(|scope| scope.spawn(|| make(shape, conditions)).join());
        Ok(cell.get_or_try_init(|| apart().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))?)
    }
}

fn make(shape: Shape, Conditions { rules, .. }: Conditions) -> Result<Vec<Test>> {
    let ordinary = Arc::new(suites::generated(ORDINARY_BOARDS, SEED, rules)?);
    let required = suites::all(&ordinary, shape, usize::MAX, SEED).into_iter().filter(|suite| suite.is_required);
    let test = |suite: suites::Suite| {
        let run = |suites::Run { cases, calls }| {
            let lines = suite.lines(cases, SEED);
            Run { kinds: lines.par_iter().map(|line| BoardKind::of(line, rules)).collect(), lines, calls }
        };
        let runs = (0..).map_while(|number| suite.run(number, shape.most_boards())).map(run).collect_vec();
        Test { name: suite.name, runs }
    };
    Ok(required.map(test).collect())
}
