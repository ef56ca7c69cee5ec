//! The AVX-512 back end, for x86-64 processors since Ice Lake and Zen 4.
//!
//! It does not use the bit-sliced kernel. Its vectors can count and find the bits of each 64-bit lane, so it gives
//! each of eight boards a lane, and never leaves the registers: `read` makes the bitboards, and `judge` applies the
//! rules to them. `lanes` has the operations that they need.

mod judge;
mod lanes;
mod pipeline;
mod read;

use std::arch::x86_64::*;

pub(super) use pipeline::solve;

use super::avx2::Avx2;
use super::bits::Bits;
use super::codes::{self, Code, Nibble};
use super::vector::{Cpu, bit_operators};

#[derive(Clone, Copy)]
pub(super) struct Avx512(pub(super) Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("gfni");
        Avx2::detect().filter(|_| has_all).map(Self)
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
}

impl Cpu for Avx512 {
    type Vector = Vector;

    const BYTES: usize = 64;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni")]
        #[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
        fn compiled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has all of these.
        unsafe { compiled(work) }
    }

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
    fn store(self, vector: Vector, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX-512, and slicing proves the length.
        unsafe { _mm512_storeu_si512(bytes[..Self::BYTES].as_mut_ptr().cast(), vector.0) }
    }

    #[inline(always)]
    fn classify(self, characters: Vector, half: Nibble) -> Vector {
        let table = &codes::BY_CHARACTER[half as usize];
        // The look-up ignores the top bit, so bytes that have it become 127, which is no square either.
        // SAFETY: `self` proves AVX-512.
        let ascii = Vector(unsafe { _mm512_min_epu8(characters.0, self.splat(127).0) });
        ascii.pick_from([self.load(table), self.load(&table[64..])])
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
    fn read_eight(self, lines: &[&[u8]; 8], Code(bitboards): Code<&mut [[u8; 8]; 8]>) {
        for (slots, lanes) in bitboards.into_iter().zip(read::Rows::read(self, lines).bitboards(self).0) {
            self.store(lanes, slots.as_flattened_mut());
        }
    }
}
