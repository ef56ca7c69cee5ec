//! The reference solver, written to be easy to read. All expected answers come from it.
//!
//! [`verdict()`] and [`faults`] judge a line, and [`examine`] also says why. To be an independent check, it shares no
//! counting or attack code with the other solvers.

mod board;
mod examination;
mod inspection;
mod man;
mod retraction;
mod verdict;

pub use examination::{Check, Examination, Finding, examine};
pub use verdict::{faults, verdict};

use crate::{Fault, Rules, Solver, Verdict};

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
