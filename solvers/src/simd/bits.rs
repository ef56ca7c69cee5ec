//! The bitwise operations that the kernel needs from a vector register.

use std::ops::{BitAnd, BitOr, BitXor};
use std::sync::atomic::{Ordering, compiler_fence};

/// A register used as a row of truth values, one for each board of a batch.
pub(super) trait Bits: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// `self & !other`.
    fn without(self, other: Self) -> Self;

    /// The same bits, but the compiler must have computed them by this point.
    ///
    /// Left alone, it puts off the updates of a running value to the end of a loop, and spills their inputs meanwhile.
    #[inline(always)]
    fn settled(self) -> Self {
        self
    }

    /// The sum and the carry of three bits.
    #[inline(always)]
    fn add_three(self, b: Self, c: Self) -> (Self, Self) {
        let odd = b ^ c;
        (self ^ odd, (b & c) | (self & odd))
    }
}

/// A bitboard: here the truth values are those of the squares of one board.
impl Bits for u64 {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }
}

/// Makes the compiler read again, after this point, whatever it needs from memory. This costs no instruction.
///
/// Left alone, it reads a king's vectors once before a loop, and then copies them to the stack for want of registers.
#[inline(always)]
pub(super) fn reload() {
    compiler_fence(Ordering::SeqCst);
}

/// The same value, but the compiler must have it in an ordinary register, and knows nothing more of it.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn opaque(mut value: u64) -> u64 {
    // SAFETY: there is no instruction.
    unsafe { std::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags)) };
    value
}
