//! The moves of the men, as shifts of whole bitboards.
//!
//! There is no branch and no table, so the compiler puts several boards into each vector.

use super::bits::Bits;

const NOT_A: u64 = !0x0101_0101_0101_0101;
const NOT_H: u64 = !0x8080_8080_8080_8080;

/// The squares that rooks on `from` attack, for each of the four directions.
#[inline(always)]
pub(super) fn straight_rays(from: u64, empty: u64) -> [[u64; 2]; 2] {
    [slide::<1>(from, empty, NOT_A, NOT_H), slide::<8>(from, empty, !0, !0)]
}

/// The same for bishops.
#[inline(always)]
pub(super) fn diagonal_rays(from: u64, empty: u64) -> [[u64; 2]; 2] {
    [slide::<9>(from, empty, NOT_A, NOT_H), slide::<7>(from, empty, NOT_H, NOT_A)]
}

#[inline(always)]
pub(super) fn together([[a, b], [c, d]]: [[u64; 2]; 2]) -> u64 {
    a | b | c | d
}

/// The squares attacked along one line, each way, by doubling the distance three times. A step to a higher bit
/// must land in `higher`, and one to a lower bit in `lower`, or it has gone round the edge.
#[inline(always)]
fn slide<const STEP: u32>(from: u64, empty: u64, higher: u64, lower: u64) -> [u64; 2] {
    let (mut up, mut down, mut open_up, mut open_down) = (from, from, empty & higher, empty & lower);
    for distance in [STEP, 2 * STEP, 4 * STEP] {
        up |= up << distance & open_up;
        down |= down >> distance & open_down;
        open_up &= open_up << distance;
        open_down &= open_down >> distance;
    }
    [up << STEP & higher, down >> STEP & lower]
}

#[inline(always)]
pub(super) fn beside(squares: u64) -> u64 {
    (squares << 1 & NOT_A) | (squares >> 1 & NOT_H)
}

#[inline(always)]
pub(super) fn above_and_below(squares: u64) -> u64 {
    squares << 8 | squares >> 8
}

/// One rank nearer to a side's home. `is_white` is all ones or all zeros.
#[inline(always)]
pub(super) fn behind(squares: u64, is_white: u64) -> u64 {
    (squares << 8 & is_white) | (squares >> 8).without(is_white)
}

#[inline(always)]
pub(super) fn jumps(knights: u64) -> u64 {
    let one_file = beside(knights);
    let two_files = (knights << 2 & NOT_A & NOT_A << 1) | (knights >> 2 & NOT_H & NOT_H >> 1);
    one_file << 16 | one_file >> 16 | above_and_below(two_files)
}

#[inline(always)]
pub(super) fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}
