//! The NEON back end: 128 boards at a time, on 64-bit Arm processors.

use std::arch::aarch64::*;
use std::arch::is_aarch64_feature_detected;

use super::bits::Bits;
use super::codes::Nibble;
use super::vector::{Cpu, NibbleLookup, Transposer, bit_operators};

#[derive(Clone, Copy)]
pub(super) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vector(uint8x16_t);

bit_operators!(Vector, vandq_u8, vorrq_u8, veorq_u8);

impl Bits for Vector {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists only where the processor has NEON.
        Self(unsafe { vbicq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn add_three(self, b: Self, c: Self) -> (Self, Self) {
        let odd = b ^ c;
        // SAFETY: a vector exists only where the processor has NEON.
        (self ^ odd, Self(unsafe { vbslq_u8(odd.0, self.0, b.0) }))
    }
}

impl Cpu for Neon {
    type Vector = Vector;

    const BYTES: usize = 16;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector {
        // SAFETY: `self` proves NEON.
        Vector(unsafe { vdupq_n_u8(byte) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Vector {
        // SAFETY: `self` proves NEON, and slicing proves the length.
        Vector(unsafe { vld1q_u8(bytes[..Self::BYTES].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, vector: Vector, bytes: &mut [u8]) {
        // SAFETY: `self` proves NEON, and slicing proves the length.
        unsafe { vst1q_u8(bytes[..Self::BYTES].as_mut_ptr(), vector.0) }
    }

    #[inline(always)]
    fn classify(self, characters: Vector, half: Nibble) -> Vector {
        self.classify_by_nibbles(characters, half)
    }

    #[inline(always)]
    fn shift_left<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        Vector(unsafe { vshlq_n_u8::<BY>(vector.0) })
    }

    #[inline(always)]
    fn shift_right<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        Vector(unsafe { vshrq_n_u8::<BY>(vector.0) })
    }

    #[inline(always)]
    fn top_bits(self, vector: Vector) -> u64 {
        let weights = self.load(&[1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        // SAFETY: `self` proves NEON.
        unsafe {
            let bits = vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(vector.0)), weights.0);
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    }
}

impl Transposer for Neon {
    #[inline(always)]
    fn load_lanes<'a>(self, lane: impl Fn(usize) -> &'a [u8; 16]) -> Vector {
        self.load(lane(0))
    }

    #[inline(always)]
    fn interleave(self, a: Vector, b: Vector) -> (Vector, Vector) {
        // SAFETY: `self` proves NEON.
        unsafe { (Vector(vzip1q_u8(a.0, b.0)), Vector(vzip2q_u8(a.0, b.0))) }
    }

    #[inline(always)]
    fn letters(self, valid: Vector, check: Vector) -> [u8; 256] {
        self.letters_by_nibbles(valid, check)
    }
}

impl NibbleLookup for Neon {
    #[inline(always)]
    fn look_up(self, table: &[u8; 16], indices: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        Vector(unsafe { vqtbl1q_u8(self.load(table).0, (indices & self.splat(0x8f)).0) })
    }

    #[inline(always)]
    fn saturating_sub(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves NEON.
        Vector(unsafe { vqsubq_u8(a.0, b.0) })
    }
}
