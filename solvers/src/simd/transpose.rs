//! Transposes a batch of lines, so that bit `n` of every vector belongs to board `n`.

use std::hint::select_unpredictable;

use super::codes::{Code, Nibble};
use super::vector::Cpu;

/// The most boards in a batch: the bits of the widest vector.
pub(super) const LARGEST_BATCH: usize = 512;

/// Boards half way through: for each group of eight boards and each bit of the code, a byte for each square.
#[repr(align(64))]
pub(super) struct Groups([[[u8; 64]; LARGEST_BATCH / 8]; 4]);

impl Groups {
    pub(super) const EMPTY: Self = Self([[[0; 64]; LARGEST_BATCH / 8]; 4]);

    /// Reads a batch. Where it is short, the remaining boards are unspecified.
    #[inline(always)]
    pub(super) fn fill<C: Cpu>(&mut self, cpu: C, lines: &[&[u8]]) {
        let (whole, rest) = lines.as_chunks::<8>();
        let mut padded = [&[][..]; 8];
        padded[..rest.len()].copy_from_slice(rest);
        for group in 0..lines.len().div_ceil(8).min(C::BYTES) {
            self.fill_group(cpu, group, whole.get(group).unwrap_or(&padded));
        }
    }

    #[inline(always)]
    fn fill_group<C: Cpu>(&mut self, cpu: C, group: usize, lines: &[&[u8]; 8]) {
        let boards = lines.map(board_or_stand_in);
        for part in 0..64 / C::BYTES {
            let start = part * C::BYTES;
            let mut rows = [cpu.splat(0); 4];
            for (board, row) in rows.iter_mut().enumerate() {
                *row = cpu.classify(cpu.load(&boards[board][start..]), Nibble::Low)
                    | cpu.classify(cpu.load(&boards[board + 4][start..]), Nibble::High);
            }
            for (plane, row) in self.0.iter_mut().zip(transpose_nibbles(cpu, rows)) {
                cpu.store(row, &mut plane[group][start..]);
            }
        }
    }

    /// Finishes the transposition.
    #[inline(always)]
    pub(super) fn spread<C: Cpu>(&self, cpu: C, squares: &mut [Code<C::Vector>]) {
        for (bit, plane) in self.0.iter().enumerate() {
            for (quarter, squares) in squares.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                let mut rows = [cpu.splat(0); 16];
                for (group, row) in rows.iter_mut().enumerate() {
                    *row = cpu.load_lanes(|lane| &plane[16 * lane + group].as_chunks().0[quarter]);
                }
                let columns = riffle(cpu, riffle(cpu, riffle(cpu, riffle(cpu, rows))));
                for (square, column) in squares.iter_mut().zip(columns) {
                    square.0[bit] = column;
                }
            }
        }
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

/// Within each nibble, bit `i` of row `j` becomes bit `j` of row `i`.
#[inline(always)]
fn transpose_nibbles<C: Cpu>(cpu: C, [a, b, c, d]: [C::Vector; 4]) -> [C::Vector; 4] {
    let (a, b) = swap_bits::<C, 1>(cpu, a, b, 0b0101_0101);
    let (c, d) = swap_bits::<C, 1>(cpu, c, d, 0b0101_0101);
    let (a, c) = swap_bits::<C, 2>(cpu, a, c, 0b0011_0011);
    let (b, d) = swap_bits::<C, 2>(cpu, b, d, 0b0011_0011);
    [a, b, c, d]
}

/// Swaps the bits of `b` that are in `mask` with the bits of `a` that lie `BY` places higher.
#[inline(always)]
fn swap_bits<C: Cpu, const BY: i32>(cpu: C, a: C::Vector, b: C::Vector, mask: u8) -> (C::Vector, C::Vector) {
    let differing = (cpu.shift_right::<BY>(a) ^ b) & cpu.splat(mask);
    (a ^ cpu.shift_left::<BY>(differing), b ^ differing)
}

/// A perfect shuffle of the 256 bytes of each lane. Four of them transpose it.
#[inline(always)]
fn riffle<C: Cpu>(cpu: C, rows: [C::Vector; 16]) -> [C::Vector; 16] {
    let mut shuffled = rows;
    for row in 0..8 {
        (shuffled[2 * row], shuffled[2 * row + 1]) = cpu.interleave(rows[row], rows[row + 8]);
    }
    shuffled
}
