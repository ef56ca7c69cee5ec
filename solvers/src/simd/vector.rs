//! The traits that each back end implements, so that the kernel is written once for all instruction sets.

use std::hint::select_unpredictable;

use super::bits::Bits;
use super::board;
use super::codes::{self, Code, Nibble};

/// An instruction set. Holding a value proves that the processor has it, and vectors come only from such a value.
pub(super) trait Cpu: Copy {
    /// A register and nothing else: [`Cpu::BYTES`] initialised bytes.
    type Vector: Bits;

    /// The width of a vector: 16, 32 or 64. It is made of lanes of 16 bytes.
    const BYTES: usize;

    /// Calls `work`, compiled for this instruction set as a function of its own.
    ///
    /// `work` must be `#[inline(always)]`, with all that it calls, or it gets only the target's basic instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, byte: u8) -> Self::Vector;

    /// The first [`Cpu::BYTES`] bytes.
    fn load(self, bytes: &[u8]) -> Self::Vector;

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

    /// Writes the little-endian bitboards of eight lines. A back end may mirror the boards from left to right.
    #[inline(always)]
    fn read_eight(self, lines: &[&[u8]; 8], Code(mut bitboards): Code<&mut [[u8; 8]; 8]>) {
        let width = Self::BYTES / 8;
        for (slot, line) in lines.iter().enumerate() {
            for (part, characters) in board_or_stand_in(line).chunks_exact(Self::BYTES).enumerate() {
                for (slots, bits) in bitboards.iter_mut().zip(board::read_part(self, characters)) {
                    slots[slot][part * width..][..width].copy_from_slice(&bits.to_le_bytes()[..width]);
                }
            }
        }
    }
}

/// An instruction set of up to 32 bytes, which runs the bit-sliced kernel.
pub(super) trait Transposer: Cpu {
    /// Fills each lane with the 16 bytes that `lane` gives for its number.
    fn load_lanes<'a>(self, lane: impl Fn(usize) -> &'a [u8; 16]) -> Self::Vector;

    /// Within each lane, takes bytes from `a` and `b` in turn: the first sixteen, then the second sixteen.
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> (Self::Vector, Self::Vector);

    /// The letter of each board's verdict, for as many boards as a vector has bits. `check` counts only if `valid`.
    fn letters(self, valid: Self::Vector, check: Self::Vector) -> [u8; 256];
}

/// An instruction set that looks bytes up in tables of sixteen.
pub(super) trait NibbleLookup: Cpu {
    /// `table[index % 16]` for each byte, or 0 where the top bit of the index is set.
    fn look_up(self, table: &[u8; 16], indices: Self::Vector) -> Self::Vector;

    /// Subtracts byte from byte, stopping at zero.
    fn saturating_sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn classify_by_nibbles(self, characters: Self::Vector, half: Nibble) -> Self::Vector {
        let middle_bits = self.shift_right::<3>(characters) & self.splat(0x0f);
        let greatest = self.look_up(&codes::GREATEST[half as usize], characters);
        self.saturating_sub(greatest, self.look_up(&codes::LESS[half as usize], middle_bits))
    }

    #[inline(always)]
    fn letters_by_nibbles(self, valid: Self::Vector, check: Self::Vector) -> [u8; 256] {
        /// By whether a board is invalid, and twice whether it has no check.
        const LETTERS: [u8; 16] = *b"CIVI____________";
        const BITS: [u8; 32] = *[[1, 2, 4, 8, 16, 32, 64, 128]; 4].as_flattened().as_array().unwrap();
        const BYTES: [u8; 32] = *[[0; 8], [1; 8], [2; 8], [3; 8]].as_flattened().as_array().unwrap();
        let mut sets = [[[0; 16]; 2]; 2];
        self.store(valid, sets[0].as_flattened_mut());
        self.store(check, sets[1].as_flattened_mut());
        let mut letters = [0; 256];
        for part in 0..8 {
            let first = part * Self::BYTES / 8;
            let mut absent = [self.splat(0); 2];
            for (absent, set) in absent.iter_mut().zip(&sets) {
                let bytes = self.look_up(&set[first / 16], self.load(&BYTES) | self.splat(first as u8 % 16));
                *absent = self.saturating_sub(self.splat(1), bytes & self.load(&BITS));
            }
            let choice = absent[0] | (self.shift_left::<1>(absent[1]) & self.splat(2));
            self.store(self.look_up(&LETTERS, choice), &mut letters[part * Self::BYTES..]);
        }
        letters
    }
}

/// A line of the wrong length is swapped for one of stray bytes, without a branch that could be mispredicted.
#[inline(always)]
pub(super) fn board_or_stand_in(line: &[u8]) -> &[u8; 64] {
    static STAND_IN: [u8; 64] = [0; 64];
    let start = select_unpredictable(line.len() == 64, line.as_ptr(), STAND_IN.as_ptr());
    // SAFETY: either pointer is that of exactly 64 bytes, which live as long as `line`.
    unsafe { &*start.cast() }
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
