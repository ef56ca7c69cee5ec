//! One side's material, counted on bitboards: whether it is legal with promotions, and whether it can have had more.

use super::classes::{BACK_RANKS, Bitboards, LIGHT_SQUARES};
use crate::Rules;

pub(super) struct Material {
    /// Queens, rooks, knights, light bishops and dark bishops.
    pieces: [u64; 5],
    pawns: u64,
}

impl Material {
    /// `side` has the squares of that side's men, and may have empty squares too.
    #[inline(always)]
    pub(super) fn of(men: &Bitboards, side: u64) -> Self {
        let (straight, diagonal) = (men.straight & side, men.diagonal & side);
        let (queens, rooks, bishops) = (straight & diagonal, straight & !diagonal, diagonal & !straight);
        Self {
            pieces: [queens, rooks, men.knights & side, bishops & LIGHT_SQUARES, bishops & !LIGHT_SQUARES],
            pawns: men.pawns & side,
        }
    }

    /// For each kind, as many of its pieces as only promotion can give.
    #[inline(always)]
    fn surplus(&self) -> [u64; 5] {
        let [queens, rooks, knights, light, dark] = self.pieces;
        [but_one(queens), but_one(but_one(rooks)), but_one(but_one(knights)), but_one(light), but_one(dark)]
    }

    /// Eight are allowed.
    #[inline(always)]
    fn pawns_and_promoted(&self) -> u32 {
        self.surplus().into_iter().fold(self.pawns, |men, surplus| men | surplus).count_ones()
    }

    pub(super) fn has_room_for_a_pawn(&self) -> bool {
        self.pawns_and_promoted() < 8
    }

    /// Whether one more man, of any kind, can have stood on `square`.
    pub(super) fn can_have_lost_a_man(&self, square: u64, rules: Rules) -> bool {
        let [queens, rooks, knights, light, dark] = self.pieces;
        let bishops = if square & LIGHT_SQUARES == 0 { dark } else { light };
        let lacks_a_piece = (queens == 0) | (bishops == 0) | (but_one(rooks) == 0) | (but_one(knights) == 0);
        let pawn_or_promoted_fits = rules.promotion || !rules.back_rank_pawn || square & BACK_RANKS == 0;
        lacks_a_piece || (pawn_or_promoted_fits && self.has_room_for_a_pawn())
    }

    /// Whether the material would be legal with a pawn instead of this piece.
    pub(super) fn can_have_promoted(&self, piece: u64) -> bool {
        let is_surplus = |(pieces, surplus): (u64, u64)| pieces & piece != 0 && surplus != 0;
        self.pieces.into_iter().zip(self.surplus()).any(is_surplus) || self.has_room_for_a_pawn()
    }
}

/// Whether the bytes, the number of kings, the pawns and the material are right, under rules that allow promotion.
#[inline(always)]
pub(crate) fn is_legal_with_promotions(men: &Bitboards, rules: Rules) -> bool {
    let mut is_legal = men.strays | men.forbidden_pawns(rules) == 0;
    for side in [men.white, !men.white] {
        is_legal &= (men.kings & side).is_power_of_two() & (Material::of(men, side).pawns_and_promoted() <= 8);
    }
    is_legal
}

/// The men without the first of them.
#[inline(always)]
pub(crate) fn but_one(men: u64) -> u64 {
    men & men.wrapping_sub(1)
}
