//! The AVX-512 back end: 512 boards at a time, on x86-64 processors that have its byte permutations.

use std::arch::x86_64::*;

use super::avx2::Avx2;
use super::bits::Bits;
use super::codes::{self, Nibble};
use super::vector::{Cpu, VectorTask, bit_operators};

#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi");
        Avx2::detect().filter(|_| has_all).map(|_| Self(()))
    }

    pub(super) fn run(self, task: impl VectorTask) {
        #[target_feature(enable = "avx512bw,avx512vbmi,bmi1,bmi2,lzcnt,popcnt")]
        fn compiled(cpu: Avx512, task: impl VectorTask) {
            task.run(cpu);
        }
        // SAFETY: `self` proves that the processor has all of these.
        unsafe { compiled(self, task) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vector(__m512i);

bit_operators!(Vector, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Bits for Vector {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: a vector exists only where the processor has AVX-512.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn add_three(self, b: Self, c: Self) -> (Self, Self) {
        const PARITY: i32 = 0b1001_0110;
        const MAJORITY: i32 = 0b1110_1000;
        // SAFETY: a vector exists only where the processor has AVX-512.
        unsafe {
            let sum = _mm512_ternarylogic_epi64::<PARITY>(self.0, b.0, c.0);
            (Self(sum), Self(_mm512_ternarylogic_epi64::<MAJORITY>(self.0, b.0, c.0)))
        }
    }
}

impl Cpu for Avx512 {
    type Vector = Vector;

    const BYTES: usize = 64;

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector {
        // SAFETY: `self` proves AVX-512.
        Vector(unsafe { _mm512_set1_epi8(byte.cast_signed()) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Vector {
        // SAFETY: `self` proves AVX-512, and slicing proves the length.
        Vector(unsafe { _mm512_loadu_si512(bytes[..Self::BYTES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_lanes<'a>(self, lane: impl Fn(usize) -> &'a [u8; 16]) -> Vector {
        let [a, b, c, d] = [lane(0), lane(1), lane(2), lane(3)].map(|bytes| bytes.as_ptr().cast());
        // SAFETY: `self` proves AVX-512, and each pointer is that of 16 bytes.
        Vector(unsafe {
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(_mm256_loadu2_m128i(b, a)), _mm256_loadu2_m128i(d, c))
        })
    }

    #[inline(always)]
    fn store(self, vector: Vector, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512, and slicing proves the length.
        unsafe { _mm512_storeu_si512(bytes[..Self::BYTES].as_mut_ptr().cast(), vector.0) }
    }

    #[inline(always)]
    fn classify(self, characters: Vector, half: Nibble) -> Vector {
        let table = &codes::BY_CHARACTER[half as usize];
        // SAFETY: `self` proves AVX-512.
        Vector(unsafe {
            // The look-up ignores the top bit, so bytes that have it become 127, which is no square either.
            let ascii = _mm512_min_epu8(characters.0, self.splat(127).0);
            _mm512_permutex2var_epi8(self.load(table).0, ascii, self.load(&table[64..]).0)
        })
    }

    #[inline(always)]
    fn shift_left<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        Vector(unsafe { _mm512_sll_epi32(vector.0, _mm_cvtsi32_si128(BY)) })
    }

    #[inline(always)]
    fn shift_right<const BY: i32>(self, vector: Vector) -> Vector {
        // SAFETY: `self` proves AVX-512.
        Vector(unsafe { _mm512_srl_epi32(vector.0, _mm_cvtsi32_si128(BY)) })
    }

    #[inline(always)]
    fn top_bits(self, vector: Vector) -> u64 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_movepi8_mask(vector.0) }
    }

    #[inline(always)]
    fn interleave(self, a: Vector, b: Vector) -> (Vector, Vector) {
        // SAFETY: `self` proves AVX-512.
        unsafe { (Vector(_mm512_unpacklo_epi8(a.0, b.0)), Vector(_mm512_unpackhi_epi8(a.0, b.0))) }
    }
}
