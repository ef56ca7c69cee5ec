//! Counts the pieces, and notes where the kings are.
//!
//! Each count is a field so placed that one man too many overflows it, and the overflow is tested at once. No count
//! can wrap round, however many men follow, and nothing is left to check at the end.

use super::board::{Kind, Side, Square};
use super::graph::{Graph, NodeId, Test, code};
use super::registers::{Army, Bit};

/// Added to a low nibble: two fit and a third does not. Both 6 and 12 have bit 2 set.
const ONE_OF_TWO: u8 = 6;
/// Added to a byte: one fits and a second does not.
const ONE_OF_ONE: u8 = 0x80;

/// What a king's register holds once he is found. It is 0 before, and any two of these overflow.
pub(super) fn king_code(square: Square) -> u8 {
    192 + square.0
}

/// Counts a piece on `square`, and goes to `invalid` if it is one too many. Pawns are counted apart.
pub(super) fn count(
    graph: &mut Graph,
    (side, kind): (Side, Kind),
    square: Square,
    invalid: NodeId,
    next: NodeId,
) -> NodeId {
    let army = Army::of(side);
    // The chip adds a constant by subtracting its negative, so an overflow shows as the absence of a borrow.
    let (register, amount, overflow) = match kind {
        Kind::Pawn => return next,
        Kind::Knight => (army.knights, ONE_OF_TWO, Test::NO_HALF_BORROW),
        Kind::Rook => (army.rooks, ONE_OF_TWO, Test::NO_HALF_BORROW),
        Kind::Bishop => (army.bishop(square.is_light()), ONE_OF_ONE, Test::NO_BORROW),
        Kind::Queen => (army.queen, ONE_OF_ONE, Test::NO_BORROW),
        Kind::King => (army.king, king_code(square), Test::NO_BORROW),
    };
    let negative = amount.wrapping_neg();
    graph.branch(code!["subi {register}, {negative}"], overflow, 0.0, invalid, next)
}

/// Bits of the counts that tell whether a side has any such piece.
impl Army {
    pub(super) fn has_queen(self) -> Bit {
        Bit(self.queen, 7)
    }

    pub(super) fn has_rook(self) -> Bit {
        Bit(self.rooks, 2)
    }

    pub(super) fn has_knight(self) -> Bit {
        Bit(self.knights, 2)
    }

    pub(super) fn has_bishop(self, light: bool) -> Bit {
        Bit(self.bishop(light), 7)
    }
}
