//! The AVX2 back end: 256 boards at a time, on x86-64 processors since 2013.

use std::arch::asm;
use std::arch::x86_64::*;

use super::bits::Bits;
use super::codes::Nibble;
use super::vector::{Cpu, NibbleLookup, Transposer, bit_operators};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        // The bit instructions, which speed up the work on bitboards, came to processors no later than AVX2 did.
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn with_lanes(self, lanes: [u64; 4]) -> Vector {
        let [a, b, c, d] = lanes.map(u64::cast_signed);
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_setr_epi64x(a, b, c, d) })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vector(__m256i);

bit_operators!(Vector, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

/// As four lanes of 64 bits.
impl Vector {
    /// Wraps round.
    #[inline(always)]
    pub(super) fn minus(self, other: Self) -> Self {
        // SAFETY: a vector exists only where the processor has AVX2.
        Self(unsafe { _mm256_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    pub(super) fn with_second_half_of(self, other: Self) -> Self {
        // SAFETY: a vector exists only where the processor has AVX2.
        Self(unsafe { _mm256_blend_epi32::<0xf0>(self.0, other.0) })
    }

    #[inline(always)]
    pub(super) fn with_odd_lanes_of(self, other: Self) -> Self {
        // SAFETY: a vector exists only where the processor has AVX2.
        Self(unsafe { _mm256_blend_epi32::<0xcc>(self.0, other.0) })
    }

    /// A bit for each lane that is not zero.
    #[inline(always)]
    pub(super) fn lanes_with_any(self) -> u32 {
        // SAFETY: a vector exists only where the processor has AVX2.
        let zeros =
            unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))) };
        zeros.cast_unsigned() ^ 0b1111
    }
}

impl Bits for Vector {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists only where the processor has AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn settled(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn in_register(mut vector: __m256i) -> __m256i {
            // SAFETY: there is no instruction.
            unsafe { asm!("/* {} */", inout(ymm_reg) vector, options(nomem, nostack, preserves_flags)) };
            vector
        }
        // SAFETY: a vector exists only where the processor has AVX2.
        Self(unsafe { in_register(self.0) })
    }
}

impl Cpu for Avx2 {
    type Vector = Vector;

    const BYTES: usize = 32;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has all of these.
        unsafe { compiled(work) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_set1_epi8(byte.cast_signed()) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Vector {
        // SAFETY: `self` proves AVX2, and slicing proves the length.
        Vector(unsafe { _mm256_loadu_si256(bytes[..Self::BYTES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, vector: Vector, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX2, and slicing proves the length.
        unsafe { _mm256_storeu_si256(bytes[..Self::BYTES].as_mut_ptr().cast(), vector.0) }
    }

    #[inline(always)]
    fn classify(self, characters: Vector, half: Nibble) -> Vector {
        self.classify_by_nibbles(characters, half)
    }

    #[inline(always)]
    fn shift_left<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_slli_epi16::<BY>(vector.0) })
    }

    #[inline(always)]
    fn shift_right<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_srli_epi16::<BY>(vector.0) })
    }

    #[inline(always)]
    fn top_bits(self, vector: Vector) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(vector.0) }.cast_unsigned().into()
    }
}

impl Transposer for Avx2 {
    #[inline(always)]
    fn load_lanes<'a>(self, lane: impl Fn(usize) -> &'a [u8; 16]) -> Vector {
        // SAFETY: `self` proves AVX2, and each pointer is that of 16 bytes.
        Vector(unsafe { _mm256_loadu2_m128i(lane(1).as_ptr().cast(), lane(0).as_ptr().cast()) })
    }

    #[inline(always)]
    fn interleave(self, a: Vector, b: Vector) -> (Vector, Vector) {
        // SAFETY: `self` proves AVX2.
        unsafe { (Vector(_mm256_unpacklo_epi8(a.0, b.0)), Vector(_mm256_unpackhi_epi8(a.0, b.0))) }
    }

    #[inline(always)]
    fn letters(self, valid: Vector, check: Vector) -> [u8; 256] {
        self.letters_by_nibbles(valid, check)
    }
}

impl NibbleLookup for Avx2 {
    #[inline(always)]
    fn look_up(self, table: &[u8; 16], indices: Vector) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_shuffle_epi8(self.load_lanes(|_| table).0, indices.0) })
    }

    #[inline(always)]
    fn saturating_sub(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_subs_epu8(a.0, b.0) })
    }
}
