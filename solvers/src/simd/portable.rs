//! The portable back end: 128 boards at a time in ordinary integers, on any processor.

use super::bits::Bits;
use super::codes::{self, Nibble};
use super::vector::{Cpu, Transposer};
use crate::Verdict;

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Bits for u128 {
    fn without(self, other: Self) -> Self {
        self & !other
    }
}

impl Cpu for Portable {
    type Vector = u128;

    const BYTES: usize = 16;

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn splat(self, byte: u8) -> u128 {
        u128::from_le_bytes([byte; 16])
    }

    fn load(self, bytes: &[u8]) -> u128 {
        u128::from_le_bytes(bytes.as_chunks().0[0])
    }

    fn store(self, vector: u128, bytes: &mut [u8]) {
        bytes.as_chunks_mut().0[0] = vector.to_le_bytes();
    }

    fn classify(self, characters: u128, half: Nibble) -> u128 {
        let table = &codes::BY_CHARACTER[half as usize];
        u128::from_le_bytes(characters.to_le_bytes().map(|character| table[usize::from(character)]))
    }

    fn shift_left<const BY: i32>(self, vector: u128) -> u128 {
        vector << BY
    }

    fn shift_right<const BY: i32>(self, vector: u128) -> u128 {
        vector >> BY
    }

    fn top_bits(self, vector: u128) -> u64 {
        // The product has each byte's top bit in its highest byte, and no two of its terms meet.
        let of_eight = |bytes: u64| (bytes & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56;
        of_eight(vector as u64) | of_eight((vector >> 64) as u64) << 8
    }
}

impl Transposer for Portable {
    fn load_lanes<'a>(self, lane: impl Fn(usize) -> &'a [u8; 16]) -> u128 {
        self.load(lane(0))
    }

    fn letters(self, valid: u128, check: u128) -> [u8; 256] {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        // A byte of 0 or 1 for each bit.
        let expand = |bits: u8| ((((u64::from(bits) * ONES) & 0x8040_2010_0804_0201) + 0x7f * ONES) >> 7) & ONES;
        let [invalid, safe, checked] = Verdict::ALL.map(|verdict| u64::from(verdict.letter()));
        let mut letters = [0; 256];
        for ((eight, valid), check) in
            letters.as_chunks_mut().0.iter_mut().zip(valid.to_le_bytes()).zip(check.to_le_bytes())
        {
            let changes = (expand(valid) * (invalid ^ safe)) ^ (expand(valid & check) * (safe ^ checked));
            *eight = ((ONES * invalid) ^ changes).to_le_bytes();
        }
        letters
    }

    fn interleave(self, a: u128, b: u128) -> (u128, u128) {
        let from = |start: u32| {
            let eight = |start: u32| u128::from(spaced((a >> start) as u32) | spaced((b >> start) as u32) << 8);
            eight(start) | eight(start + 32) << 64
        };
        (from(0), from(64))
    }
}

/// Four bytes, with a zero byte after each.
fn spaced(bytes: u32) -> u64 {
    let pairs = (u64::from(bytes) | u64::from(bytes) << 16) & 0x0000_ffff_0000_ffff;
    (pairs | pairs << 8) & 0x00ff_00ff_00ff_00ff
}
