//! Transposes a batch of lines, so that bit `n` of every vector belongs to board `n`.

use super::bits::{Bits, reload};
use super::codes::{Grid, Nibble};
use super::prefetch::{self, Prefetcher};
use super::vector::{Transposer, board_or_stand_in};

/// Leaves a bit of the code in each of the first four planes. Where the batch is short, the other boards are
/// unspecified.
///
/// The boards go half way into the last four planes, and each plane is then finished into the one before it. Sharing
/// the room so leaves most of the first-level cache to the lines.
#[inline(always)]
pub(super) fn transpose<C: Transposer>(
    cpu: C,
    lines: &[&[u8]],
    planes: &mut [Grid<C::Vector>; 5],
    next: &mut impl Prefetcher,
) {
    let (whole, rest) = lines.as_chunks::<8>();
    let [_, half_way @ ..] = planes;
    for (group, lines) in whole.iter().take(C::BYTES).enumerate() {
        next.fetch_for_group();
        fill_group(cpu, lines, group, half_way);
    }
    if !rest.is_empty() {
        let mut padded = [&[][..]; 8];
        padded[..rest.len()].copy_from_slice(rest);
        fill_group(cpu, &padded, whole.len() % C::BYTES, half_way);
    }
    for bit in 0..4 {
        let (finished, half_way) = planes.split_at_mut(bit + 1);
        spread(cpu, &half_way[0], &mut finished[bit], next);
    }
}

/// Gives each square a byte in each plane, with a bit for each of eight boards. A plane has the first
/// `C::BYTES` squares of every group, then the next squares of every group, and so on.
#[inline(always)]
fn fill_group<C: Transposer>(cpu: C, lines: &[&[u8]; 8], group: usize, planes: &mut [Grid<C::Vector>; 4]) {
    let boards = lines.map(board_or_stand_in);
    boards.into_iter().for_each(prefetch::lines_after);
    for part in 0..64 / C::BYTES {
        let start = part * C::BYTES;
        let mut rows = [cpu.splat(0); 4];
        for (board, row) in rows.iter_mut().enumerate() {
            *row = cpu.classify(cpu.load(&boards[board][start..]), Nibble::Low)
                | cpu.classify(cpu.load(&boards[board + 4][start..]), Nibble::High);
        }
        for (plane, row) in planes.iter_mut().zip(transpose_nibbles(cpu, rows)) {
            plane.as_flattened_mut()[start + group % C::BYTES] = row;
        }
    }
}

/// Finishes one plane, sixteen squares at a time.
#[inline(always)]
fn spread<C: Transposer>(
    cpu: C,
    half_way: &Grid<C::Vector>,
    finished: &mut Grid<C::Vector>,
    next: &mut impl Prefetcher,
) {
    const { assert!(size_of::<C::Vector>() == C::BYTES) };
    let per_vector = C::BYTES / 16;
    // SAFETY: each of the 64 vectors is `C::BYTES` initialised bytes, and bytes need no alignment.
    let lanes: &[[u8; 16]] =
        unsafe { std::slice::from_raw_parts(std::ptr::from_ref(half_way).cast(), 64 * per_vector) };
    for (quarter, squares) in finished.as_flattened_mut().as_chunks_mut::<16>().0.iter_mut().enumerate() {
        next.fetch::<C::Vector>();
        let first = quarter / per_vector * C::BYTES * per_vector + quarter % per_vector;
        let lanes = &lanes[first..=first + (C::BYTES - 1) * per_vector];
        let (mut first_eight, mut second_eight) = ([cpu.splat(0); 8], [cpu.splat(0); 8]);
        for group in 0..8 {
            let early = cpu.load_lanes(|lane| &lanes[(16 * lane + group) * per_vector]);
            let late = cpu.load_lanes(|lane| &lanes[(16 * lane + group + 8) * per_vector]);
            let (first, second) = cpu.interleave(early, late);
            (first_eight[group], second_eight[group]) = (first.settled(), second.settled());
        }
        // One half is finished before the other is begun, since sixteen rows do not fit in sixteen registers.
        squares[..8].copy_from_slice(&riffle(cpu, riffle(cpu, riffle(cpu, first_eight))));
        reload();
        squares[8..].copy_from_slice(&riffle(cpu, riffle(cpu, riffle(cpu, second_eight))));
    }
}

/// Within each nibble, bit `i` of row `j` becomes bit `j` of row `i`.
#[inline(always)]
fn transpose_nibbles<C: Transposer>(cpu: C, [a, b, c, d]: [C::Vector; 4]) -> [C::Vector; 4] {
    let (a, b) = swap_bits::<C, 1>(cpu, a, b, 0b0101_0101);
    let (c, d) = swap_bits::<C, 1>(cpu, c, d, 0b0101_0101);
    let (a, c) = swap_bits::<C, 2>(cpu, a, c, 0b0011_0011);
    let (b, d) = swap_bits::<C, 2>(cpu, b, d, 0b0011_0011);
    [a, b, c, d]
}

/// Swaps the bits of `b` that are in `mask` with the bits of `a` that lie `BY` places higher.
#[inline(always)]
fn swap_bits<C: Transposer, const BY: i32>(cpu: C, a: C::Vector, b: C::Vector, mask: u8) -> (C::Vector, C::Vector) {
    let differing = (cpu.shift_right::<BY>(a) ^ b) & cpu.splat(mask);
    (a ^ cpu.shift_left::<BY>(differing), b ^ differing)
}

/// A perfect shuffle of the 128 bytes of each lane.
#[inline(always)]
fn riffle<C: Transposer>(cpu: C, rows: [C::Vector; 8]) -> [C::Vector; 8] {
    let mut shuffled = rows;
    for row in 0..4 {
        (shuffled[2 * row], shuffled[2 * row + 1]) = cpu.interleave(rows[row], rows[row + 4]);
    }
    shuffled
}
