//! Recognises the checks that plainly have a last move, with shifts of bitboards alone.
//!
//! There is no branch and no table, so the compiler puts several boards into each vector.

use super::bits::Bits;
use super::codes::Code;
use crate::table::material::but_one;
use crate::table::{BACK_RANKS, LIGHT_SQUARES};

const NOT_A: u64 = !0x0101_0101_0101_0101;
const NOT_H: u64 = !0x8080_8080_8080_8080;

/// Whether there is one checker, which can have just captured, from a square nearby where it gave no check.
///
/// A capture is the easiest move to take back, since it opens no line. `by_white` is all ones or all zeros. The
/// board has no other fault, and one king in check.
#[inline(always)]
pub(super) fn is_ordinary(code: Code<u64>, by_white: u64) -> bool {
    let (occupied, theirs) = (code.occupied(), code.0[3] ^ by_white);
    let (king, empty, (straight, diagonal)) = (code.kings() & theirs, !occupied, code.sliders());
    let straight_rays = slide::<1>(king, empty, NOT_A, NOT_H) | slide::<8>(king, empty, !0, !0);
    let diagonal_rays = slide::<9>(king, empty, NOT_A, NOT_H) | slide::<7>(king, empty, NOT_H, NOT_A);
    let behind = |squares: u64| (squares << 8 & by_white) | (squares >> 8).without(by_white);
    let leapers = (jumps(king) & code.knights()) | (behind(beside(king)) & code.pawns());
    let checkers = ((straight_rays & straight) | (diagonal_rays & diagonal) | leapers).without(theirs);

    let (straight_checker, diagonal_checker) = (checkers & straight, checkers & diagonal);
    let steps = beside(straight_checker) | above_and_below(straight_checker | beside(diagonal_checker));
    let checking = (straight_rays & all_if(straight_checker != 0)) | (diagonal_rays & all_if(diagonal_checker != 0));
    let origins = steps.without(checking)
        | jumps(checkers & code.knights())
        | behind(beside(checkers & code.pawns())).without(BACK_RANKS);

    let (their_queens, their_rooks) = (straight & diagonal & theirs, straight.without(diagonal) & theirs);
    let their_bishops = diagonal.without(straight) & theirs;
    let lacks_a_piece = (their_queens == 0) | at_most_one(their_rooks) | at_most_one(code.knights() & theirs);
    let missing_bishops =
        u64::from(their_bishops & LIGHT_SQUARES == 0) + u64::from(their_bishops & !LIGHT_SQUARES == 0);
    // This holds where the side has its queen, rooks and knights, and does not matter elsewhere.
    let lacks_a_pawn = u64::from((occupied & theirs).count_ones()) + missing_bishops < 16;
    let can_have_captured = lacks_a_piece | (lacks_a_pawn & (checkers & BACK_RANKS == 0));
    // A knight that gives check stands on none of the king's lines, so its quiet move opens none either.
    at_most_one(checkers) & (origins & empty != 0) & (can_have_captured | (checkers & code.knights() != 0))
}

/// The squares attacked along one line, both ways, by doubling the distance three times. A step to a higher bit
/// must land in `higher`, and one to a lower bit in `lower`, or it has gone round the edge.
#[inline(always)]
fn slide<const STEP: u32>(from: u64, empty: u64, higher: u64, lower: u64) -> u64 {
    let (mut up, mut down, mut open_up, mut open_down) = (from, from, empty & higher, empty & lower);
    for distance in [STEP, 2 * STEP, 4 * STEP] {
        up |= up << distance & open_up;
        down |= down >> distance & open_down;
        open_up &= open_up << distance;
        open_down &= open_down >> distance;
    }
    (up << STEP & higher) | (down >> STEP & lower)
}

#[inline(always)]
fn beside(squares: u64) -> u64 {
    (squares << 1 & NOT_A) | (squares >> 1 & NOT_H)
}

#[inline(always)]
fn above_and_below(squares: u64) -> u64 {
    squares << 8 | squares >> 8
}

#[inline(always)]
fn jumps(knights: u64) -> u64 {
    let one_file = beside(knights);
    let two_files = (knights << 2 & NOT_A & NOT_A << 1) | (knights >> 2 & NOT_H & NOT_H >> 1);
    one_file << 16 | one_file >> 16 | above_and_below(two_files)
}

#[inline(always)]
fn at_most_one(squares: u64) -> bool {
    but_one(squares) == 0
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::portable::Portable;
    use crate::simd::second_look::read;
    use crate::{Rules, conformance, reference};

    #[test]
    fn settles_most_checks_of_legal_play() {
        let (mut checks, mut settled) = (0, 0);
        for line in conformance::played_boards(5, 5_000) {
            if let Some(check) = reference::examine(&line, Rules::STRICT).checks.first() {
                let by_white = all_if(line[check.attacker.index()].is_ascii_uppercase());
                checks += 1;
                settled += usize::from(is_ordinary(read(Portable, &line), by_white));
            }
        }
        assert!(10 * settled > 9 * checks && checks > 100, "{settled} of {checks}");
    }
}
