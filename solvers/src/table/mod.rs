//! The `table` solver, which uses lookup tables instead of branching on each square.
//!
//! [`classes`] builds bitboards, [`counts`] checks the material, [`attacks`] finds checks, and [`last_move`] decides
//! whether a check is possible, with the help of [`material`]. The solver `simd` shares those two.

mod attacks;
mod classes;
mod counts;
pub(crate) mod last_move;
pub(crate) mod material;

use attacks::Surroundings;
#[cfg(target_arch = "x86_64")]
pub(crate) use attacks::{KING_STEPS, KNIGHT_STEPS, PAWN_STEPS, reach};
pub(crate) use classes::{BACK_RANKS, Bitboards, LIGHT_SQUARES, bits};

use crate::solver::solve_one_by_one;
use crate::{Rules, Solver, Verdict};

pub(crate) struct Table;

impl Solver for Table {
    fn name(&self) -> &str {
        "table"
    }

    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
        solve(rules, lines, verdicts);
    }
}

pub(crate) fn solve(rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
    solve_one_by_one(rules, lines, verdicts, |line| checks(line.try_into().ok()?, rules));
}

pub(crate) fn verdict(line: &[u8], rules: Rules) -> Verdict {
    let mut verdict = [Verdict::Invalid];
    solve(rules, &[line], &mut verdict);
    verdict[0]
}

fn checks(board: &[u8; 64], rules: Rules) -> Option<[bool; 2]> {
    let men = Bitboards::read(board);
    let (white_king, black_king) = (men.kings & men.white, men.kings & !men.white);
    let [around_white, around_black] = [white_king, black_king].map(Surroundings::around);
    let offenders = men.strays | men.forbidden_pawns(rules) | (around_white.neighbours & black_king);
    let valid = (offenders == 0)
        & white_king.is_power_of_two()
        & black_king.is_power_of_two()
        & counts::is_legal(board, men.occupied, rules);
    if !valid {
        return None;
    }
    let [white, black] = [around_white.attackers(&men, false) != 0, around_black.attackers(&men, true) != 0];
    let needs_last_move = rules.impossible_check && white | black;
    (!needs_last_move || (white != black && last_move::is_possible(&men, black, rules))).then_some([white, black])
}
