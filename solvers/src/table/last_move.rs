//! The `impossible-check` test on bitboards, for `table` and for every back end of `simd`.
//!
//! Every kind of move is taken back, and all the squares that one man can have come from are treated at once.

use std::hint::select_unpredictable;

use super::attacks::Surroundings;
use super::classes::{BACK_RANKS, Bitboards, bits};
use super::material::Material;
use crate::Rules;

/// Whether a last move can have given the check. The answer means nothing unless the board has no other fault, and
/// one king in check.
#[inline(always)]
pub(crate) fn is_possible(men: &Bitboards, by_white: bool, rules: Rules) -> bool {
    let king = men.kings & !men.side(by_white);
    let checkers = Surroundings::around(king).attackers(men, by_white);
    Retraction { men, rules, by_white, king, checkers }.explains()
}

/// The squares one rank nearer to that side's home.
#[inline(always)]
fn behind(squares: u64, is_white: bool) -> u64 {
    select_unpredictable(is_white, squares << 8, squares >> 8)
}

/// The search for a last move. It needs an earlier board that has no fault, and on which the king is not attacked.
struct Retraction<'a> {
    men: &'a Bitboards,
    rules: Rules,
    by_white: bool,
    /// The king that is in check.
    king: u64,
    checkers: u64,
}

impl Retraction<'_> {
    fn explains(&self) -> bool {
        let first = self.checkers & self.checkers.wrapping_neg();
        let second = self.checkers ^ first;
        // A checker that did not move was uncovered, so the move began between it and the king.
        let by_one_man = if second == 0 {
            self.by_move_to(first, !0) || self.by_discovery(self.gap(first))
        } else {
            second.is_power_of_two()
                && (self.by_move_to(first, self.gap(second)) || self.by_move_to(second, self.gap(first)))
        };
        by_one_man || self.by_en_passant() || self.by_castling()
    }

    fn by_discovery(&self, gap: u64) -> bool {
        // A pawn came from its own file or the next, one or two ranks back.
        let ahead = behind(gap, !self.by_white);
        let pawn_targets = ahead | ahead << 1 | ahead >> 1 | behind(ahead, !self.by_white);
        let movers = self.ours() & !self.checkers & (!self.men.pawns | pawn_targets);
        gap != 0 && bits(movers).any(|to| self.by_move_to(to, gap))
    }

    /// Whether the man on `to` can have come from one of the squares `allowed`.
    fn by_move_to(&self, to: u64, allowed: u64) -> bool {
        let (men, allowed) = (self.men, allowed & !self.men.occupied);
        if allowed == 0 {
            return false;
        }
        let on_last_rank = to & self.rank(8) != 0;
        if men.pawns & to != 0 {
            return !on_last_rank && self.by_pawn_move(to, allowed);
        }
        self.by_piece_move(to, allowed)
            || (self.rules.promotion
                && on_last_rank
                && men.kings & to == 0
                && self.by_pawn_move(to, allowed)
                && Material::of(men, self.ours()).can_have_promoted(to))
    }

    fn by_piece_move(&self, to: u64, allowed: u64) -> bool {
        let (men, king) = (self.men, Surroundings::around(self.king));
        let when = |kind: u64, squares: u64| select_unpredictable(kind & to == 0, 0, squares);
        // The squares that this kind of piece attacks from a square are also those from which it attacks that square.
        let reach = |square: &Surroundings, occupied: u64| {
            let [straight, diagonal] = square.slides(occupied);
            (when(men.straight, straight) | when(men.diagonal, diagonal))
                | (when(men.knights, square.knights) | when(men.kings, square.neighbours))
        };
        let origins = reach(Surroundings::around(to), men.occupied) & allowed;
        // A captured man stood on `to`, so there the king's lines were as they are now.
        origins != 0
            && origins & !reach(king, men.occupied) != 0
            && (self.can_have_captured(to)
                || (origins & !reach(king, men.occupied ^ to) != 0 && self.hides_nothing(to)))
    }

    fn by_pawn_move(&self, to: u64, allowed: u64) -> bool {
        let side = usize::from(self.by_white);
        let forbidden = if self.rules.back_rank_pawn { BACK_RANKS } else { 0 };
        let allowed = allowed & !forbidden & !Surroundings::around(self.king).pawns[side];
        let one_back = behind(to, self.by_white) & !self.men.occupied;
        let two_back = behind(one_back, self.by_white) & self.rank(2);
        ((one_back | two_back) & allowed != 0 && self.hides_nothing(to))
            || (Surroundings::around(to).pawns[side] & allowed != 0 && self.can_have_captured(to))
    }

    /// The captured pawn had just passed over `to`, so the squares that it left and reached are both empty now.
    fn by_en_passant(&self) -> bool {
        let (men, empty) = (self.men, !self.men.occupied);
        let on_open_file = behind(empty, self.by_white) & behind(empty, !self.by_white);
        bits(men.pawns & self.ours() & self.rank(6) & on_open_file).any(|to| {
            let explains_from = |from| {
                let mut earlier = men.moved(to, from);
                // The captured pawn only blocks, so it needs no kind or side.
                earlier.occupied |= behind(to, self.by_white);
                self.is_not_in_check(&earlier)
            };
            bits(Surroundings::around(to).pawns[usize::from(self.by_white)] & empty).any(explains_from)
                && Material::of(men, !self.ours()).has_room_for_a_pawn()
        })
    }

    fn by_castling(&self) -> bool {
        // Files of the home rank, with the a-file as the lowest bit: king, rook, the rook's corner, and empty squares.
        const SHORT: [u8; 4] = [0b0100_0000, 0b0010_0000, 0b1000_0000, 0b1001_0000];
        const LONG: [u8; 4] = [0b0000_0100, 0b0000_1000, 0b0000_0001, 0b0001_0011];
        const KING_START: u8 = 0b0001_0000;
        let (men, ours) = (self.men, self.ours());
        let home = |files: u8| u64::from(files) << self.rank(1).trailing_zeros();
        [SHORT, LONG].into_iter().any(|files| {
            let [king, rook, corner, empty] = files.map(home);
            let rooks = men.straight & !men.diagonal;
            if (men.kings & king | rooks & rook) & ours != king | rook || men.occupied & empty != 0 {
                return false;
            }
            let earlier = men.moved(king, home(KING_START)).moved(rook, corner);
            let is_safe = |square: u64| {
                let around = Surroundings::around(square);
                around.attackers(&earlier, !self.by_white) | (around.neighbours & self.king) == 0
            };
            is_safe(home(KING_START)) && is_safe(rook) && self.is_not_in_check(&earlier)
        })
    }

    fn can_have_captured(&self, on: u64) -> bool {
        Material::of(self.men, !self.ours()).can_have_lost_a_man(on, self.rules)
    }

    /// Whether no further slider would attack the king if `square` were empty.
    fn hides_nothing(&self, square: u64) -> bool {
        let without = Bitboards { occupied: self.men.occupied ^ square, ..*self.men };
        Surroundings::around(self.king).attackers(&without, self.by_white) == self.checkers
    }

    fn is_not_in_check(&self, earlier: &Bitboards) -> bool {
        Surroundings::around(self.king).attackers(earlier, self.by_white) == 0
    }

    /// The squares between a checker and the king. A knight and a pawn have none.
    fn gap(&self, checker: u64) -> u64 {
        Surroundings::around(self.king).ray_through(checker) & Surroundings::around(checker).ray_through(self.king)
    }

    fn ours(&self) -> u64 {
        self.men.side(self.by_white) & self.men.occupied
    }

    /// A rank, counted from 1 on the side that moved.
    fn rank(&self, number: u32) -> u64 {
        0xff << (8 * if self.by_white { 8 - number } else { number - 1 })
    }
}
