//! The `table` solver, which uses lookup tables instead of branching on each square.
//!
//! [`classes`] builds bitboards, [`counts`] checks the material, [`attacks`] finds checks, and [`last_move`] decides
//! whether a check is possible.

mod attacks;
mod classes;
mod counts;
mod last_move;

use attacks::Surroundings;
use classes::{BACK_RANKS, Bitboards};
pub(crate) use last_move::reject_impossible_checks;

use crate::solver::solve_one_by_one;
use crate::{Rules, Solver, Verdict};

pub(crate) struct Table;

impl Solver for Table {
    fn name(&self) -> &str {
        "table"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        solve_one_by_one(rules, lines, verdicts, |line| checks(line.try_into().ok()?, rules));
        reject_impossible_checks(rules, lines, verdicts);
    }
}

fn checks(board: &[u8; 64], rules: Rules) -> Option<[bool; 2]> {
    let men = Bitboards::read(board);
    let (white_king, black_king) = (men.kings & men.white, men.kings & !men.white);
    let [around_white, around_black] = [white_king, black_king].map(Surroundings::around);
    let forbidden_pawns = if rules.back_rank_pawn { men.pawns & BACK_RANKS } else { 0 };
    let offenders = men.strays | forbidden_pawns | (around_white.neighbours & black_king);
    let valid = (offenders == 0)
        & white_king.is_power_of_two()
        & black_king.is_power_of_two()
        & counts::is_legal(board, men.occupied, rules);
    valid.then(|| [around_white.attackers(&men, false) != 0, around_black.attackers(&men, true) != 0])
}
