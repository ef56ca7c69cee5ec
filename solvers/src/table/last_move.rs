//! A fast path for `impossible-check`: most checks are explained by a move of the checking piece itself.

use super::attacks::Surroundings;
use super::classes::{BACK_RANKS, Bitboards};
use crate::{Rules, Verdict, reference};

/// As [`reference::reject_impossible_checks`], which is asked only about the checks that are not plainly possible.
pub(crate) fn reject_impossible_checks(rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
    if !rules.impossible_check {
        return;
    }
    for (line, verdict) in lines.iter().zip(verdicts).filter(|(_, verdict)| **verdict == Verdict::Check) {
        if !<&[u8; 64]>::try_from(*line).is_ok_and(|board| is_plainly_possible(&Bitboards::read(board))) {
            reference::reject_impossible_checks(rules, &[line], std::slice::from_mut(verdict));
        }
    }
}

/// Whether this valid board has one checker, which can have just come from a square where it gave no check.
fn is_plainly_possible(men: &Bitboards) -> bool {
    let [white_king, black_king] = [men.kings & men.white, men.kings & !men.white].map(Surroundings::around);
    let (checker, king, by_white) = match (white_king.attackers(men, false), black_king.attackers(men, true)) {
        (checker, 0) => (checker, white_king, false),
        (0, checker) => (checker, black_king, true),
        _ => return false,
    };
    if !checker.is_power_of_two() {
        return false;
    }
    let may_have_captured = lacks_a_piece(men, if by_white { !men.white } else { men.white });
    let [quiet, capturing] = origins(men, checker, by_white);
    let explains = |from: u64, captured: bool| {
        let moved = |kind: u64| if kind & checker == 0 { kind } else { kind ^ checker ^ from };
        let earlier = Bitboards {
            // The captured man only blocks, so it needs no kind or side.
            occupied: moved(men.occupied) | if captured { checker } else { 0 },
            white: moved(men.white),
            straight: moved(men.straight),
            diagonal: moved(men.diagonal),
            knights: moved(men.knights),
            pawns: moved(men.pawns),
            ..*men
        };
        king.attackers(&earlier, by_white) == 0
    };
    (may_have_captured && bits(capturing).any(|from| explains(from, true)))
        || bits(quiet).any(|from| explains(from, false))
}

/// Some of the empty squares from which the man can have moved, and from which it can have captured.
fn origins(men: &Bitboards, man: u64, is_white: bool) -> [u64; 2] {
    let (square, empty) = (Surroundings::around(man), !men.occupied);
    if men.pawns & man != 0 {
        let behind = if is_white { man << 8 } else { man >> 8 };
        return [behind, square.pawns[usize::from(is_white)]].map(|from| from & empty & !BACK_RANKS);
    }
    let when = |kind: u64, squares: u64| if kind & man == 0 { 0 } else { squares };
    let [straight, diagonal] = square.slides(men.occupied);
    [(when(men.knights, square.knights) | when(men.straight, straight) | when(men.diagonal, diagonal)) & empty; 2]
}

/// A side that lacks a queen, a rook, a knight or its bishops may have had one more, under any rules.
fn lacks_a_piece(men: &Bitboards, side: u64) -> bool {
    let (straight, diagonal) = (men.straight & side, men.diagonal & side);
    let fewer_than_two = |kind: u64| kind & kind.wrapping_sub(1) == 0;
    (straight & diagonal == 0)
        | (diagonal & !straight == 0)
        | fewer_than_two(straight & !diagonal)
        | fewer_than_two(men.knights & side)
}

fn bits(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::conformance;

    #[test]
    fn settles_most_checks_of_legal_play() {
        let boards = conformance::played_boards(5, 5_000);
        let checks: Vec<_> =
            boards.iter().filter(|line| reference::verdict(line, Rules::STRICT) == Verdict::Check).collect();
        let settled = checks.iter().filter(|line| is_plainly_possible(&Bitboards::read(line[..].try_into().unwrap())));
        assert!(10 * settled.count() > 9 * checks.len() && checks.len() > 100);
    }
}
