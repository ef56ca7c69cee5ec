//! The rules, written plainly. Every key comes from here, and it shares no counting or attack code with other solvers.

mod board;
mod examination;
mod inspection;
mod man;
mod retraction;

use board::Board;
pub use examination::{Check, Examination, Finding, examine};

use crate::{Fault, Faults, Rules, Solver, Verdict};

/// The verdict of one line.
pub fn verdict(line: &[u8], rules: Rules) -> Verdict {
    match faults_and_check(line, rules) {
        (faults, _) if !faults.is_empty() => Verdict::Invalid,
        (_, true) => Verdict::Check,
        (_, false) => Verdict::Valid,
    }
}

/// Every fault of one line.
pub fn faults(line: &[u8], rules: Rules) -> Faults {
    faults_and_check(line, rules).0
}

/// Applies `impossible-check`, and no other test, to the lines that a solver has found to be in check.
///
/// A solver may leave that test to this function. It does nothing under rules without it.
pub fn reject_impossible_checks(rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
    if !rules.impossible_check {
        return;
    }
    for (line, answer) in lines.iter().zip(verdicts) {
        if *answer == Verdict::Check && faults(line, rules).contains(Fault::ImpossibleCheck) {
            *answer = Verdict::Invalid;
        }
    }
}

fn faults_and_check(line: &[u8], rules: Rules) -> (Faults, bool) {
    let board = match Board::parse(line) {
        Ok(board) => board,
        Err(fault) => return (Faults::from_iter([fault]), false),
    };
    let mut faults = Faults::default();
    let in_check = inspection::inspect(&board, rules, &mut |breach| faults.insert(breach.fault()));
    (faults, in_check.contains(&true))
}

/// The solver `reference`: [`verdict`] for each line.
#[derive(Clone, Copy, Debug)]
pub struct Reference;

impl Solver for Reference {
    fn name(&self) -> &str {
        "reference"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        for (line, answer) in lines.iter().zip(verdicts) {
            *answer = verdict(line, rules);
        }
    }
}
