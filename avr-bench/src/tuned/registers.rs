//! What each register holds.
//!
//! Saving a register would cost four cycles, so everything is packed into those that a callee may overwrite, and
//! neither RAM nor the stack is touched. Z (r30 and r31) points at the line.

use std::fmt;

use super::board::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Register(u8);

impl Register {
    /// Whether `subi`, `ori` and the like work on it.
    pub(super) fn takes_constants(self) -> bool {
        self.0 >= 16
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}", self.0)
    }
}

/// One bit of a register, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bit(pub(super) Register, pub(super) u8);

impl Bit {
    pub(super) fn mask(self) -> u8 {
        1 << self.1
    }
}

/// Always `.`, for `cpse`.
pub(super) const EMPTY: Register = Register(0);
/// The byte last loaded.
pub(super) const BYTE: Register = Register(18);
/// Counts Black's pawns during the scan, and is free before and after it.
pub(super) const SPARE: Register = Register(19);
/// The second argument, on entry.
pub(super) const LENGTH: Register = Register(22);
/// The result. It counts Black's men until White's king has been examined.
pub(super) const VERDICT: Register = Register(24);

/// What is known about one side's men. All but `pawns` start at zero.
#[derive(Clone, Copy)]
pub(super) struct Army {
    /// How many more pawns there may be.
    pub(super) pawns: Register,
    /// Where the king is.
    pub(super) king: Register,
    /// The queen in bit 7, and alarms in bits 0 to 6.
    pub(super) queen: Register,
    /// The rooks in bits 6 and 7, the light-squared bishop in bit 3, and alarms in the rest.
    pub(super) rooks: Register,
    /// The knights in bits 6 and 7, the dark-squared bishop in bit 3, and alarms in the rest.
    pub(super) knights: Register,
}

impl Army {
    pub(super) fn of(side: Side) -> Self {
        let [pawns, king, queen, rooks, knights] = side.pick([1, 22, 20, 26, 27], [19, 23, 21, 24, 25]).map(Register);
        Self { pawns, king, queen, rooks, knights }
    }

    /// The register whose bit 3 is the bishop on squares of this colour.
    pub(super) fn bishop(self, light: bool) -> Register {
        if light { self.rooks } else { self.knights }
    }

    /// The bits that no count uses, those that share a register first.
    pub(super) fn alarm_bits(self) -> impl Iterator<Item = Bit> {
        let beside_two_counts =
            [self.rooks, self.knights].map(|register| [0, 1, 2, 4, 5].map(|bit| Bit(register, bit)));
        (0..7).map(move |bit| Bit(self.queen, bit)).chain(beside_two_counts.into_iter().flatten())
    }
}
