//! The traits that each back end implements, so that the kernel is written once for all instruction sets.

use super::bits::Bits;
use super::codes::{self, Nibble};

/// An instruction set. Holding a value proves that the processor has it, and vectors come only from such a value.
pub(super) trait Cpu: Copy {
    /// A register and nothing else: [`Cpu::BYTES`] initialised bytes.
    type Vector: Bits;

    /// The width of a vector: 16, 32 or 64. It is made of lanes of 16 bytes.
    const BYTES: usize;

    fn splat(self, byte: u8) -> Self::Vector;

    /// The first [`Cpu::BYTES`] bytes.
    fn load(self, bytes: &[u8]) -> Self::Vector;

    /// Fills each lane with the 16 bytes that `lane` gives for its number.
    fn load_lanes<'a>(self, lane: impl Fn(usize) -> &'a [u8; 16]) -> Self::Vector;

    /// Overwrites the first [`Cpu::BYTES`] bytes.
    fn store(self, vector: Self::Vector, bytes: &mut [u8]);

    /// The code of each character, in the given half of its byte.
    fn classify(self, characters: Self::Vector, half: Nibble) -> Self::Vector;

    /// Shifts words of any width. The bits that cross from byte to byte are unspecified.
    fn shift_left<const BY: i32>(self, vector: Self::Vector) -> Self::Vector;

    /// As [`Cpu::shift_left`].
    fn shift_right<const BY: i32>(self, vector: Self::Vector) -> Self::Vector;

    /// The top bit of each byte, with that of the first byte lowest.
    fn top_bits(self, vector: Self::Vector) -> u64;

    /// Within each lane, takes bytes from `a` and `b` in turn: the first sixteen, then the second sixteen.
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> (Self::Vector, Self::Vector);
}

/// Work that is written once and compiled for each instruction set.
pub(super) trait VectorTask {
    /// This must be `#[inline(always)]`, with all that it calls, to get the instruction set of its caller.
    fn run<C: Cpu>(self, cpu: C);
}

/// An instruction set that looks bytes up in tables of sixteen, and so classifies by nibbles.
pub(super) trait NibbleLookup: Cpu {
    /// `table[index % 16]` for each byte, or 0 where the top bit of the index is set.
    fn look_up(self, table: &[u8; 16], indices: Self::Vector) -> Self::Vector;

    /// Adds byte to byte, wrapping.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn classify_by_nibbles(self, characters: Self::Vector, half: Nibble) -> Self::Vector {
        let high_nibbles = self.shift_right::<4>(characters) & self.splat(0x0f);
        let by_low = self.look_up(&codes::HASH_OF_LOW, characters);
        let by_high = self.look_up(&codes::HASH_OF_HIGH, high_nibbles);
        self.look_up(&codes::BY_HASH[half as usize], self.add(by_low, by_high))
    }
}

/// Gives a wrapper of a register its three operators.
macro_rules! bit_operators {
    ($vector:ident, $and:ident, $or:ident, $xor:ident) => {
        bit_operators!(@one $vector, BitAnd, bitand, $and);
        bit_operators!(@one $vector, BitOr, bitor, $or);
        bit_operators!(@one $vector, BitXor, bitxor, $xor);
    };
    (@one $vector:ident, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a vector exists only where the processor has its instruction set.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use bit_operators;
