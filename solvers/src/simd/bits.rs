//! The bitwise operations that the kernel needs from a vector register.

use std::ops::{BitAnd, BitOr, BitXor};

/// A register used as a row of truth values, one for each board of a batch.
pub(super) trait Bits: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// `self & !other`.
    fn without(self, other: Self) -> Self;

    /// The sum and the carry of three bits.
    #[inline(always)]
    fn add_three(self, b: Self, c: Self) -> (Self, Self) {
        let odd = b ^ c;
        (self ^ odd, (b & c) | (self & odd))
    }
}
