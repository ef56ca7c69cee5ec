//! Turns eight lines into bitboards, with a lane for each line.

use super::{Avx512, Vector};
use crate::simd::bits::opaque;
use crate::simd::codes::{Code, Nibble};
use crate::simd::prefetch;
use crate::simd::vector::{Cpu, board_or_stand_in};

/// Eight boards, two to a vector. Each row has a lane, with a byte for each bit of the code: four for one board, and
/// then four for the other.
#[derive(Clone, Copy)]
pub(super) struct Rows([[Vector; 2]; 2]);

impl Rows {
    #[inline(always)]
    pub(super) fn read(cpu: Avx512, &[a, b, c, d, e, f, g, h]: &[&[u8]; 8]) -> Self {
        Self([[two(cpu, a, b), two(cpu, c, d)], [two(cpu, e, f), two(cpu, g, h)]])
    }

    /// The boards come out mirrored: bit 0 is h8, bit 7 is a8 and bit 63 is a1. Only castling can tell.
    #[inline(always)]
    pub(super) fn bitboards(self, cpu: Avx512) -> Code<Vector> {
        let Self([first, second]) = self;
        let (low, high) = (cpu.load(&GATHER[0]), cpu.load(&GATHER[1]));
        let [a, b] = low.pick_from(first).pair_halves(low.pick_from(second));
        let [c, d] = high.pick_from(first).pair_halves(high.pick_from(second));
        Code([a, b, c, d])
    }
}

#[inline(always)]
fn two(cpu: Avx512, first: &[u8], second: &[u8]) -> Vector {
    (cpu.classify(load(cpu, first), Nibble::Low) | cpu.classify(load(cpu, second), Nibble::High)).transpose_bits()
}

/// Hides the length from the compiler. Left alone, it compares all eight in a vector, and the loads wait long for that.
#[inline(always)]
fn load(cpu: Avx512, line: &[u8]) -> Vector {
    // SAFETY: the length is still that of the line.
    let line = unsafe { std::slice::from_raw_parts(line.as_ptr(), opaque(line.len() as u64) as usize) };
    let board = board_or_stand_in(line);
    prefetch::lines_after(board);
    cpu.load(board)
}

/// From two vectors of [`Rows`], picks the bitboards of four boards for one bit of the code, and then for the next.
/// The first table is for the two low bits, and the second for the others.
static GATHER: [[u8; 64]; 2] = {
    let mut tables = [[0; 64]; 2];
    let mut entry = 0;
    while entry < 128 {
        let (bit, board, row) = (entry / 32, entry / 8 % 4, entry % 8);
        tables[entry / 64][entry % 64] = (64 * (board / 2) + 8 * row + 4 * (board % 2) + bit) as u8;
        entry += 1;
    }
    tables
};
