//! Counts the pieces, and notes where the kings are.
//!
//! Each count is a field so placed that one man too many overflows it, and the overflow is tested at once. No count
//! can wrap round, however many men follow, and nothing is left to check at the end.

use super::board::{Kind, Side, Square};
use super::graph::{Graph, NodeId, Test, code};
use super::registers::{Army, Bit};

/// Taken from a byte: its top two bits go from 00 to 11 and 10, and a third piece leaves the sign bit clear.
const ONE_OF_TWO: u8 = 0x40;
/// Added to a byte, or to its low nibble: one fits and a second does not.
const ONE_IN_A_BYTE: u8 = 0x80;
const ONE_IN_A_NIBBLE: u8 = 0x08;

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
    let (register, subtracted, overflow) = match kind {
        Kind::Pawn => return next,
        Kind::Knight => (army.knights, ONE_OF_TWO, Test::NOT_NEGATIVE),
        Kind::Rook => (army.rooks, ONE_OF_TWO, Test::NOT_NEGATIVE),
        Kind::Bishop => (army.bishop(square.is_light()), ONE_IN_A_NIBBLE.wrapping_neg(), Test::NO_HALF_BORROW),
        Kind::Queen => (army.queen, ONE_IN_A_BYTE.wrapping_neg(), Test::NO_BORROW),
        Kind::King => (army.king, king_code(square).wrapping_neg(), Test::NO_BORROW),
    };
    graph.branch(code!["subi {register}, {subtracted}"], overflow, 0.0, invalid, next)
}

/// Bits of the counts that tell whether a side has any such piece.
impl Army {
    /// The bits of which one is set if the side has a piece that could attack `king` in this kind's way. None says so
    /// of pawns.
    pub(super) fn has_attacker(self, kind: Kind, king: Square) -> Vec<Bit> {
        match kind {
            Kind::Knight => vec![self.has_knight()],
            Kind::Bishop => vec![self.has_queen(), self.has_bishop(king.is_light())],
            Kind::Rook => vec![self.has_rook(), self.has_queen()],
            _ => vec![],
        }
    }

    pub(super) fn has_queen(self) -> Bit {
        Bit(self.queen, 7)
    }

    pub(super) fn has_rook(self) -> Bit {
        Bit(self.rooks, 7)
    }

    pub(super) fn has_knight(self) -> Bit {
        Bit(self.knights, 7)
    }

    pub(super) fn has_bishop(self, light: bool) -> Bit {
        Bit(self.bishop(light), 3)
    }
}
