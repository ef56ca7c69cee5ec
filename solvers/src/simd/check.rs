//! Decides with [`shifts`](super::shifts) alone whether a check has a last move, in all but the rarest cases.
//!
//! [`Check::is_ordinary`] is cheap, and settles most checks. [`Check::weigh`] settles nearly all the others. Neither
//! can tell a board from its mirror image.

use super::bits::Bits;
use super::codes::Code;
use super::shifts::{above_and_below, all_if, behind, beside, diagonal_rays, jumps, straight_rays, together};
use crate::Rules;
use crate::table::material::but_one;
use crate::table::{BACK_RANKS, LIGHT_SQUARES};

// These are White's.
const RANK_2: u64 = 0xff << 48;
const RANK_6: u64 = 0xff << 16;
const RANK_8: u64 = 0xff;
/// c1 and g1, and their mirror images.
const CASTLED_KING: u64 = 0b0110_0110 << 56;

/// A board that has one king in check, and no other fault. "Ours" is the side that gives the check.
pub(super) struct Check {
    code: Code<u64>,
    rules: Rules,
    /// All ones or all zeros.
    by_white: u64,
    /// The other side's men, and perhaps the empty squares.
    theirs: u64,
    empty: u64,
    king: u64,
    /// From the king, as far as the first man.
    straight_rays: [[u64; 2]; 2],
    diagonal_rays: [[u64; 2]; 2],
    checkers: u64,
}

/// What is certain of a check. If neither is, it needs the full search.
pub(super) struct Weighed {
    pub(super) is_possible: bool,
    pub(super) is_impossible: bool,
}

impl Check {
    #[inline(always)]
    pub(super) fn new(code: Code<u64>, by_white: u64, rules: Rules) -> Self {
        let (empty, theirs) = (!code.occupied(), code.white() ^ by_white);
        let (king, (straight, diagonal)) = (code.kings() & theirs, code.sliders());
        let (straight_rays, diagonal_rays) = (straight_rays(king, empty), diagonal_rays(king, empty));
        let sliders = (together(straight_rays) & straight) | (together(diagonal_rays) & diagonal);
        let leapers = (jumps(king) & code.knights()) | (behind(beside(king), by_white) & code.pawns());
        let checkers = (sliders | leapers).without(theirs);
        Self { code, rules, by_white, theirs, empty, king, straight_rays, diagonal_rays, checkers }
    }

    /// Whether there is one checker, which can have just captured, from a square nearby where it gave no check.
    ///
    /// A capture is the easiest move to take back, since it opens no line.
    #[inline(always)]
    pub(super) fn is_ordinary(&self) -> bool {
        let Self { code, checkers, .. } = *self;
        let (straight, diagonal) = code.sliders();
        let (straight, diagonal) = (checkers & straight, checkers & diagonal);
        let steps = beside(straight) | above_and_below(straight | beside(diagonal));
        let origins = steps.without(self.attacking_from(self.straight_rays, self.diagonal_rays))
            | jumps(checkers & code.knights())
            | behind(beside(checkers & code.pawns()), self.by_white).without(BACK_RANKS);
        // A knight that gives check stands on none of the king's lines, so its quiet move opens none either.
        let targets = self.places_of_captures() | code.knights();
        at_most_one(checkers) & (origins & self.empty != 0) & (checkers & targets != 0)
    }

    /// Takes back every kind of move. It leaves open a check that may need promotion, castling or en passant, or a
    /// quiet move by a man who may hide another checker.
    #[inline(always)]
    pub(super) fn weigh(&self) -> Weighed {
        let Self { code, rules, by_white, empty, king, checkers, .. } = *self;
        let (straight, diagonal) = code.sliders();
        let (ours, pawns) = (!(self.theirs | empty), code.pawns().without(BACK_RANKS));
        let ahead = |squares| behind(squares, !by_white);
        let on_our_side = |white: u64| (white & by_white) | white.swap_bytes().without(by_white);
        let single = checkers & all_if(at_most_one(checkers));
        // Any man can have uncovered one checker. Of two checkers, one must have uncovered the other.
        let movers = (checkers | (ours & all_if(single != 0))) & all_if(at_most_one(but_one(checkers)));

        // Here and below, a set of moves is the squares that they end on. First, those of a single checker.
        let (far_straight, far_diagonal) =
            (straight_rays(king, empty | checkers), diagonal_rays(king, empty | checkers));
        let hidden = (together(far_straight) & straight) | (together(far_diagonal) & diagonal);
        let hides_nothing = all_if((hidden & ours).without(checkers) == 0);
        let reach = together(straight_rays(single & straight, empty))
            | together(diagonal_rays(single & diagonal, empty))
            | jumps(single & code.knights());
        let unless_from = |checking: u64| single & all_if((reach & empty).without(checking) != 0);
        let mut capturing = unless_from(self.attacking_from(self.straight_rays, self.diagonal_rays));
        let mut quiet = unless_from(self.attacking_from(far_straight, far_diagonal)) & hides_nothing;

        // A move that uncovered a checker began in the gap between it and the king. A slider that began there on a
        // line of its own kind would have given check already.
        let (straight_gap, diagonal_gap) = (self.gap(self.straight_rays), self.gap(self.diagonal_rays));
        let gap = straight_gap | diagonal_gap;
        let uncovering = (together(straight_rays(diagonal_gap, empty)) & straight.without(diagonal))
            | (together(diagonal_rays(straight_gap, empty)) & diagonal.without(straight))
            | (jumps(gap) & code.knights())
            | (neighbours(gap.without(neighbours(king))) & code.kings());

        let forbidden = (BACK_RANKS & all_if(rules.back_rank_pawn)) | behind(beside(king), by_white);
        let steps = |from: u64| ahead(from) | ahead(ahead(from & on_our_side(RANK_2)) & empty);
        let (in_gap, anywhere) = (gap.without(forbidden), empty.without(forbidden));
        let pawn_steps = steps(in_gap) | (steps(anywhere) & single);
        let pawn_captures = ahead(beside(in_gap)) | (ahead(beside(anywhere)) & single);
        capturing = (capturing | uncovering | (pawn_captures & pawns)) & self.places_of_captures();
        quiet |= uncovering | (pawn_steps & pawns);

        let lines = together(self.straight_rays) | together(self.diagonal_rays);
        let certain = capturing | quiet.without(lines.without(checkers & hides_nothing));
        let promoted = (pawn_steps | pawn_captures) & on_our_side(RANK_8) & all_if(rules.promotion);
        let passed = pawns & on_our_side(RANK_6) & ahead(empty) & behind(empty, by_white) & ahead(beside(empty));
        let en_passant = passed & (checkers | ahead(gap | beside(gap)));
        let castled = beside(code.kings() & ours & on_our_side(CASTLED_KING)) & straight & checkers;
        let conceivable = (movers & (capturing | quiet | promoted)) | (ours & en_passant) | castled;
        Weighed { is_possible: movers & certain != 0, is_impossible: conceivable == 0 }
    }

    /// Those of the king's rays along which a single checker moves.
    #[inline(always)]
    fn attacking_from(&self, straight_rays: [[u64; 2]; 2], diagonal_rays: [[u64; 2]; 2]) -> u64 {
        let (straight, diagonal) = self.code.sliders();
        (together(straight_rays) & all_if(self.checkers & straight != 0))
            | (together(diagonal_rays) & all_if(self.checkers & diagonal != 0))
    }

    /// The squares on which the other side can have lost a man.
    #[inline(always)]
    fn places_of_captures(&self) -> u64 {
        let Self { code, rules, theirs, .. } = *self;
        let (straight, diagonal) = code.sliders();
        let (queens, rooks) = (straight & diagonal & theirs, straight.without(diagonal) & theirs);
        let bishops = diagonal.without(straight) & theirs;
        let lacks_a_piece = (queens == 0) | at_most_one(rooks) | at_most_one(code.knights() & theirs);
        let (lacks_light, lacks_dark) = (all_if(bishops & LIGHT_SQUARES == 0), all_if(bishops & !LIGHT_SQUARES == 0));
        // This holds where the side has its queen, rooks and knights, and does not matter elsewhere.
        let lacks_a_pawn =
            u64::from(theirs.without(self.empty).count_ones()) + (lacks_light & 1) + (lacks_dark & 1) < 16;
        let no_pawns = BACK_RANKS & all_if(rules.back_rank_pawn & !rules.promotion);
        all_if(lacks_a_piece)
            | (lacks_light & LIGHT_SQUARES)
            | lacks_dark.without(LIGHT_SQUARES)
            | all_if(lacks_a_pawn).without(no_pawns)
    }

    /// The empty squares of those rays that end in a checker.
    #[inline(always)]
    fn gap(&self, [[a, b], [c, d]]: [[u64; 2]; 2]) -> u64 {
        let if_checking = |ray: u64| ray & all_if(ray & self.checkers != 0);
        (if_checking(a) | if_checking(b) | if_checking(c) | if_checking(d)) & self.empty
    }
}

#[inline(always)]
fn neighbours(squares: u64) -> u64 {
    beside(squares) | above_and_below(squares | beside(squares))
}

#[inline(always)]
fn at_most_one(squares: u64) -> bool {
    but_one(squares) == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::board::read;
    use crate::simd::portable::Portable;
    use crate::{Verdict, conformance, reference};

    /// Of the checks among these lines, the shares that are ordinary and that need the full search.
    fn shares(lines: Vec<Vec<u8>>) -> (f64, f64) {
        let (mut checks, mut ordinary, mut open) = (0.0, 0.0, 0.0);
        for line in lines.iter().filter(|line| reference::verdict(line, Rules::CHALLENGE) == Verdict::Check) {
            let attacker = reference::examine(line, Rules::CHALLENGE).checks[0].attacker;
            let check =
                Check::new(read(Portable, line), all_if(line[attacker.index()].is_ascii_uppercase()), Rules::STANDARD);
            let weighed = check.weigh();
            checks += 1.0;
            ordinary += f64::from(check.is_ordinary());
            open += f64::from(!(check.is_ordinary() || weighed.is_possible || weighed.is_impossible));
        }
        (ordinary / checks, open / checks)
    }

    #[test]
    fn settles_most_checks() {
        let (ordinary, open) = shares(conformance::played_boards(5, 5_000));
        assert!(ordinary > 0.9 && open < 0.05, "{ordinary}, {open}");
        let (_, open) = shares(conformance::random_boards(5, 5_000));
        assert!(open < 0.1, "{open}");
    }
}
