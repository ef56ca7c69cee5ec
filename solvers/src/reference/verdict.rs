//! Gives a line its faults and its verdict: parses it, inspects the board, and then asks whether a check is possible.

use super::board::Board;
use super::inspection::{Breach, inspect_placement};
use super::man::Side;
use super::retraction;
use crate::{Faults, Rules, Verdict};

/// The verdict of one line.
///
/// ```
/// use boardjudge_solvers::{Rules, Verdict, reference};
///
/// let start = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
/// assert_eq!(reference::verdict(start, Rules::CHALLENGE), Verdict::Valid);
/// ```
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

fn faults_and_check(line: &[u8], rules: Rules) -> (Faults, bool) {
    let board = match Board::parse(line) {
        Ok(board) => board,
        Err(fault) => return (Faults::from_iter([fault]), false),
    };
    let mut faults = Faults::default();
    let in_check = inspect(&board, rules, &mut |breach| faults.insert(breach.fault()));
    (faults, in_check.contains(&true))
}

/// Reports every breach, and returns whether White and whether Black is in check.
pub(super) fn inspect(board: &Board, rules: Rules, report: &mut dyn FnMut(Breach)) -> [bool; 2] {
    let mut faultless = true;
    let in_check = inspect_placement(board, rules, &mut |breach| {
        faultless = false;
        report(breach);
    });
    if rules.impossible_check && faultless {
        let possible = match in_check {
            [false, false] => true,
            [true, false] => retraction::check_is_possible(board, rules, Side::Black),
            [false, true] => retraction::check_is_possible(board, rules, Side::White),
            // No legal move leaves the mover's own king attacked.
            [true, true] => false,
        };
        if !possible {
            report(Breach::ImpossibleCheck);
        }
    }
    in_check
}
