//! Operations on a vector as eight lanes of 64 bits, one for each board.

use std::arch::x86_64::*;

use super::{Avx512, Vector};
use crate::Verdict;
use crate::simd::second_look::{BY_WHITE, Tag};

/// Some of the eight lanes, with a bit for each.
pub(super) type Set = u8;
pub(super) const ALL: Set = !0;

/// The operands of [`Vector::logic`]. Any expression of them is its truth table, as in `A & B & !C`.
pub(super) const A: i32 = 0xf0;
pub(super) const B: i32 = 0xcc;
pub(super) const C: i32 = 0xaa;

const BIT_OF_EACH_BYTE: i64 = 0x8040_2010_0804_0201_u64.cast_signed();

/// Defines methods that are each one instruction.
macro_rules! instructions {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name($($argument: $type),*) -> $result {
            // SAFETY: `self` exists only where the processor has all that `Avx512::detect` asks for, and none of
            // these instructions touches memory.
            unsafe { $body }
        }
    )*};
}

impl Vector {
    instructions! {
        fn plus(self: Self, other: Self) -> Self = Self(_mm512_add_epi64(self.0, other.0));
        /// Wraps round.
        fn minus(self: Self, other: Self) -> Self = Self(_mm512_sub_epi64(self.0, other.0));
        /// For lanes below 256.
        fn max(self: Self, other: Self) -> Self = Self(_mm512_max_epu8(self.0, other.0));
        fn min(self: Self, other: Self) -> Self = Self(_mm512_min_epu64(self.0, other.0));
        fn count_ones(self: Self) -> Self = Self(_mm512_popcnt_epi64(self.0));
        fn leading_zeros(self: Self) -> Self = Self(_mm512_lzcnt_epi64(self.0));

        /// Those lanes of `set` that are at most `other`.
        fn at_most(self: Self, other: Self, set: Set) -> Set = _mm512_mask_cmple_epu64_mask(set, self.0, other.0);
        /// Those lanes of `set` that are not zero.
        fn has_any(self: Self, set: Set) -> Set = _mm512_mask_test_epi64_mask(set, self.0, self.0);
        /// Those lanes of `set` that are zero.
        fn is_zero(self: Self, set: Set) -> Set = _mm512_mask_testn_epi64_mask(set, self.0, self.0);

        /// Replaces each byte with the one that it numbers, of the 128 in `table`.
        fn pick_from(self: Self, table: [Self; 2]) -> Self =
            Self(_mm512_permutex2var_epi8(table[0].0, self.0, table[1].0));
        /// The same, of 64 bytes.
        fn pick_from_one(self: Self, table: Self) -> Self = Self(_mm512_permutexvar_epi8(self.0, table.0));
        /// Copies the lowest byte of each lane to the other seven.
        fn repeat_lowest_byte(self: Self) -> Self =
            Self(_mm512_shuffle_epi8(self.0, _mm512_set4_epi64(0x0808_0808_0808_0808, 0, 0x0808_0808_0808_0808, 0)));
        /// In each lane, bit `j` of byte `7 - i` becomes bit `i` of byte `j`.
        fn transpose_bits(self: Self) -> Self =
            Self(_mm512_gf2p8affine_epi64_epi8::<0>(_mm512_set1_epi64(BIT_OF_EACH_BYTE), self.0));
        /// The first halves of both vectors, and their second halves.
        fn pair_halves(self: Self, other: Self) -> [Self; 2] = [
            Self(_mm512_shuffle_i64x2::<0b01_00_01_00>(self.0, other.0)),
            Self(_mm512_shuffle_i64x2::<0b11_10_11_10>(self.0, other.0)),
        ];
    }

    /// Any bitwise function of three vectors. The compiler finds fewer of these by itself.
    #[inline(always)]
    pub(super) fn logic<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: a vector exists only where the processor has AVX-512.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}

impl Avx512 {
    instructions! {
        fn in_each_lane(self: Self, word: u64) -> Vector = Vector(_mm512_set1_epi64(word.cast_signed()));
    }

    /// The tags of the `chosen` among eight boards from `first` on, and then zeros.
    #[inline(always)]
    pub(super) fn tags(self, first: Tag, chosen: Set, by_white: Set) -> [Tag; 8] {
        // SAFETY: `self` proves AVX-512, and any sixteen bytes are eight tags.
        unsafe {
            let places = _mm_add_epi16(_mm_set1_epi16(first.cast_signed()), _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7));
            let tags = _mm_mask_add_epi16(places, by_white, places, _mm_set1_epi16(BY_WHITE.cast_signed()));
            std::mem::transmute::<__m128i, [Tag; 8]>(_mm_maskz_compress_epi16(chosen, tags))
        }
    }

    /// Writes eight verdicts, or as many as there are places. `check` counts only where a board is `valid`.
    #[inline(always)]
    pub(super) fn write_verdicts(self, valid: Set, check: Set, places: &mut [Verdict]) {
        // SAFETY: `self` proves AVX-512. Each byte is one of the three letters, which are the values of `Verdict`, and
        // the mask keeps the store within `places`.
        unsafe {
            let [invalid, safe, checked] = Verdict::ALL.map(|verdict| verdict.letter().cast_signed());
            let if_valid = _mm_mask_mov_epi8(_mm_set1_epi8(safe), check.into(), _mm_set1_epi8(checked));
            let letters = _mm_mask_mov_epi8(_mm_set1_epi8(invalid), valid.into(), if_valid);
            _mm_mask_storeu_epi8(places.as_mut_ptr().cast(), (1 << places.len().min(8)) - 1, letters);
        }
    }
}
