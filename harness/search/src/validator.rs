//! What is checked: anything that answers lines. [`Paced`] learns its speed, to size its runs and to tell a hang early.

use anyhow::Result;
use boardjudge_reports::record::Status;
use boardjudge_solvers::Verdict;

use super::Line;
use super::firmware::Simulated;
use super::host::Host;
use super::suites::BLOCK;
use boardjudge_entry::{Artifact, Failure, Runner};
use boardjudge_measure::CALL_BOARDS;
use boardjudge_sandbox::DEFAULT_LIMITS;

/// A valid board with a check, so that any table that is made on first use gets made.
const FIRST_BOARD: &[u8] = b"....k...............................R.......................K...";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Function,
    /// A program may have room for just the boards of its contest.
    Program {
        most_boards: usize,
    },
    Firmware,
}

impl Shape {
    /// The most boards of one run, unless its size is the test's point.
    pub fn most_boards(self) -> usize {
        match self {
            Self::Program { most_boards } => most_boards,
            Self::Function | Self::Firmware => CALL_BOARDS / 2,
        }
    }
}

/// What runs an entry, unless it is an answer file.
pub fn of<'a>(runner: &'a Runner, artifact: &'a Artifact) -> Option<Box<dyn Validator + 'a>> {
    match artifact {
        Artifact::Firmware(firmware) => Some(Box::new(Simulated { runner, firmware })),
        _ => Some(Box::new(Host::of(runner, artifact)?)),
    }
}

/// What one run gave.
pub struct Reply {
    /// As many as it wrote. A stray character is `None`.
    pub answers: Vec<Option<Verdict>>,
    pub failure: Option<Failure>,
    pub seconds: f64,
}

impl Reply {
    pub fn answer(&self, at: usize) -> Option<Verdict> {
        self.answers.get(at).copied().flatten()
    }

    pub fn timed_out(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.status == Status::TimeLimit)
    }
}

pub trait Validator: Sync {
    fn shape(&self) -> Shape;

    /// Runs it afresh, for at most `seconds` of processor time. A function gets the lines in calls of these sizes.
    fn ask(&self, lines: &[Line], calls: &[usize], seconds: f64) -> Result<Reply>;
}

pub struct Paced<'a> {
    pub validator: &'a dyn Validator,
    start_up: f64,
    per_board: f64,
}

impl<'a> Paced<'a> {
    /// Times it on ever more of these ordinary boards. Also gives the first board if it hangs even on that.
    pub fn new(validator: &'a dyn Validator, ordinary: &[Line]) -> Result<(Self, Option<(Line, Reply)>)> {
        let first = validator.ask(&[FIRST_BOARD.to_vec()], &[], DEFAULT_LIMITS.cpu_seconds)?;
        let mut paced = Self { validator, start_up: first.seconds, per_board: 2e-5 };
        if first.timed_out() {
            return Ok((Self { start_up: 0.1, ..paced }, Some((FIRST_BOARD.to_vec(), first))));
        }
        for count in [100, 1000, 10_000] {
            let lines = &ordinary[..count.min(ordinary.len()).min(validator.shape().most_boards())];
            let reply = validator.ask(lines, &[], paced.patient_limit(lines.len()))?;
            if reply.failure.is_some() {
                break;
            }
            paced.per_board = (reply.seconds - paced.start_up).max(reply.seconds / 10.0) / lines.len() as f64;
            if reply.seconds > 0.2 + 2.0 * paced.start_up {
                break;
            }
        }
        Ok((paced, None))
    }

    /// How many boards it answers in about this time, and at least a block.
    pub fn boards_in(&self, seconds: f64) -> usize {
        ((seconds / self.per_board) as usize).max(BLOCK)
    }

    /// The boards of a run that is short, and yet not mostly start-up.
    pub fn run_size(&self) -> usize {
        (self.boards_in((3.0 * self.start_up).max(0.15)).min(self.validator.shape().most_boards()) / BLOCK).max(1)
            * BLOCK
    }

    /// Well above what so many ordinary boards need. Breaking it is only a sign of a hang.
    fn quick_limit(&self, boards: usize) -> f64 {
        ((2.5 + 30.0 * self.start_up + 100.0 * self.per_board * boards as f64).ceil()) / 10.0
    }

    fn patient_limit(&self, boards: usize) -> f64 {
        (1.0 + 3.0 * self.quick_limit(boards)).ceil()
    }

    pub fn ask(&self, lines: &[Line], calls: &[usize]) -> Result<Reply> {
        self.validator.ask(lines, calls, self.quick_limit(lines.len()))
    }

    /// For when a timeout is to be reported.
    pub fn ask_patiently(&self, lines: &[Line], calls: &[usize]) -> Result<Reply> {
        let extra = if lines.len() > 1 { DEFAULT_LIMITS.cpu_seconds } else { 0.0 };
        self.validator.ask(lines, calls, self.patient_limit(lines.len()) + extra)
    }

    /// The board that hangs it all by itself, among some on which it ran out of time. `answered` is where it stopped.
    pub fn find_hang(&self, mut lines: &[Line], answered: usize) -> Result<Option<(Line, Reply)>> {
        if let Some(next) = lines.get(answered..=answered).filter(|_| answered > 0)
            && self.ask(next, &[])?.timed_out()
        {
            lines = next;
        }
        while lines.len() > 1 {
            // Each timeout costs a whole limit, and most of these pieces pass in a moment.
            let mut slow = None;
            for piece in lines.chunks(lines.len().div_ceil(if self.start_up < 0.05 { 16 } else { 4 })) {
                if self.ask(piece, &[])?.timed_out() {
                    slow = Some(piece);
                    break;
                }
            }
            let Some(piece) = slow else { return Ok(None) };
            lines = piece;
        }
        let reply = self.ask_patiently(lines, &[])?;
        Ok(lines.first().cloned().filter(|_| reply.timed_out()).map(|line| (line, reply)))
    }
}
