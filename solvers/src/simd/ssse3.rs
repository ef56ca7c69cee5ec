//! The SSSE3 back end: 128 boards at a time, on x86-64 processors since 2006.

use std::arch::asm;
use std::arch::x86_64::*;

use super::bits::Bits;
use super::codes::Nibble;
use super::vector::{Cpu, NibbleLookup, Transposer, bit_operators};

#[derive(Clone, Copy)]
pub(super) struct Ssse3(());

impl Ssse3 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("ssse3").then_some(Self(()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vector(__m128i);

bit_operators!(Vector, _mm_and_si128, _mm_or_si128, _mm_xor_si128);

impl Bits for Vector {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists only where the processor has SSSE3.
        Self(unsafe { _mm_andnot_si128(other.0, self.0) })
    }

    #[inline(always)]
    fn settled(mut self) -> Self {
        // SAFETY: there is no instruction.
        unsafe { asm!("/* {} */", inout(xmm_reg) self.0, options(nomem, nostack, preserves_flags)) };
        self
    }
}

impl Cpu for Ssse3 {
    type Vector = Vector;

    const BYTES: usize = 16;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "ssse3")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has SSSE3.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector {
        // SAFETY: `self` proves SSSE3.
        Vector(unsafe { _mm_set1_epi8(byte.cast_signed()) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Vector {
        // SAFETY: `self` proves SSSE3, and slicing proves the length.
        Vector(unsafe { _mm_loadu_si128(bytes[..Self::BYTES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, vector: Vector, bytes: &mut [u8]) {
        // SAFETY: `self` proves SSSE3, and slicing proves the length.
        unsafe { _mm_storeu_si128(bytes[..Self::BYTES].as_mut_ptr().cast(), vector.0) }
    }

    #[inline(always)]
    fn classify(self, characters: Vector, half: Nibble) -> Vector {
        self.classify_by_nibbles(characters, half)
    }

    #[inline(always)]
    fn shift_left<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves SSSE3.
        Vector(unsafe { _mm_slli_epi16::<BY>(vector.0) })
    }

    #[inline(always)]
    fn shift_right<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves SSSE3.
        Vector(unsafe { _mm_srli_epi16::<BY>(vector.0) })
    }

    #[inline(always)]
    fn top_bits(self, vector: Vector) -> u64 {
        // SAFETY: `self` proves SSSE3.
        unsafe { _mm_movemask_epi8(vector.0) }.cast_unsigned().into()
    }
}

impl Transposer for Ssse3 {
    #[inline(always)]
    fn load_lanes<'a>(self, lane: impl Fn(usize) -> &'a [u8; 16]) -> Vector {
        self.load(lane(0))
    }

    #[inline(always)]
    fn interleave(self, a: Vector, b: Vector) -> (Vector, Vector) {
        // SAFETY: `self` proves SSSE3.
        unsafe { (Vector(_mm_unpacklo_epi8(a.0, b.0)), Vector(_mm_unpackhi_epi8(a.0, b.0))) }
    }

    #[inline(always)]
    fn letters(self, valid: Vector, check: Vector) -> [u8; 256] {
        self.letters_by_nibbles(valid, check)
    }
}

impl NibbleLookup for Ssse3 {
    #[inline(always)]
    fn look_up(self, table: &[u8; 16], indices: Vector) -> Vector {
        // SAFETY: `self` proves SSSE3.
        Vector(unsafe { _mm_shuffle_epi8(self.load(table).0, indices.0) })
    }

    #[inline(always)]
    fn saturating_sub(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves SSSE3.
        Vector(unsafe { _mm_subs_epu8(a.0, b.0) })
    }
}
