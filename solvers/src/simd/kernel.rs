//! Applies the rules to a whole batch with bitwise operations only. No branch depends on what a line holds.

use super::army::Army;
use super::attack::Sliders;
use super::bits::Bits;
use super::codes::{Code, Grid};
use super::king::King;
use super::prefetch::Prefetcher;
use super::transpose::Groups;
use super::vector::{Cpu, VectorTask};
use crate::{Rules, Verdict};

/// Writes every verdict, but for `impossible-check`.
pub(super) struct Solve<'a> {
    pub(super) rules: Rules,
    pub(super) lines: &'a [&'a [u8]],
    pub(super) verdicts: &'a mut [Verdict],
}

impl VectorTask for Solve<'_> {
    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let (none, all) = (cpu.splat(0), cpu.splat(0xff));
        let mut groups = Groups::EMPTY;
        let mut squares = [[Code([none; 4]); 8]; 8];
        let mut scratch = Scratch {
            occupied: [[none; 8]; 8],
            sliders: Sliders { straight: [[none; 8]; 8], diagonal: [[none; 8]; 8] },
        };
        let mut batches = self.lines.chunks(8 * C::BYTES).peekable();
        for verdicts in self.verdicts.chunks_mut(8 * C::BYTES) {
            let Some(lines) = batches.next() else { break };
            let mut prefetch = Prefetcher::new(batches.peek().copied().unwrap_or_default());
            groups.fill(cpu, lines);
            groups.spread(cpu, squares.as_flattened_mut());
            let (valid, check) = judge(&squares, self.rules, &mut scratch, &mut prefetch, none, all);
            write_verdicts(cpu, valid, check, verdicts);
        }
    }
}

/// Kept from batch to batch, so that it is cleared only once.
struct Scratch<V> {
    occupied: Grid<V>,
    sliders: Sliders<V>,
}

/// The boards that are valid, and those on which a king is in check.
#[inline(always)]
fn judge<V: Bits>(
    squares: &Grid<Code<V>>,
    rules: Rules,
    scratch: &mut Scratch<V>,
    prefetch: &mut Prefetcher,
    none: V,
    all: V,
) -> (V, V) {
    let Scratch { occupied, sliders } = scratch;
    // The sliders' room is free until the kings are found.
    let kings = &mut sliders.straight;
    let mut readable = all;
    for row in 0..8 {
        for (file, square) in squares[row].iter().enumerate() {
            readable = readable & square.is_square();
            occupied[row][file] = square.occupied();
            kings[row][file] = square.kings();
        }
    }
    let white_king = King::find::<true>(squares, kings, none, all);
    let black_king = King::find::<false>(squares, kings, none, all);
    let white =
        Army::<V, true> { squares, occupied, enemy_king: &black_king, none, all }.review(rules, sliders, prefetch);
    let black =
        Army::<V, false> { squares, occupied, enemy_king: &white_king, none, all }.review(rules, sliders, prefetch);

    let mut faulty = white.faulty | black.faulty | white_king.touches(&black_king, none);
    if rules.both_in_check {
        faulty = faulty | (white.gives_check & black.gives_check);
    }
    let valid = (readable & white_king.is_single & black_king.is_single).without(faulty);
    (valid, white.gives_check | black.gives_check)
}

/// Four verdicts, by their valid bits in the low nibble and their check bits in the high one.
static FOUR_VERDICTS: [[Verdict; 4]; 256] = {
    let mut table = [[Verdict::Invalid; 4]; 256];
    let mut entry = 0;
    while entry < 256 * 4 {
        let (bits, board) = (entry / 4, entry % 4);
        if bits >> board & 1 == 1 {
            table[bits][board] = if bits >> (board + 4) & 1 == 1 { Verdict::Check } else { Verdict::Valid };
        }
        entry += 1;
    }
    table
};

#[inline(always)]
fn write_verdicts<C: Cpu>(cpu: C, valid: C::Vector, check: C::Vector, verdicts: &mut [Verdict]) {
    let low = cpu.splat(0x0f);
    let (mut first_fours, mut second_fours) = ([0; 64], [0; 64]);
    cpu.store((valid & low) | cpu.shift_left::<4>(check).without(low), &mut first_fours);
    cpu.store((cpu.shift_right::<4>(valid) & low) | check.without(low), &mut second_fours);
    let fours =
        |group: usize| [first_fours[group % 64], second_fours[group % 64]].map(|bits| FOUR_VERDICTS[usize::from(bits)]);
    let (whole, rest) = verdicts.as_chunks_mut::<8>();
    for (group, eight) in whole.iter_mut().enumerate() {
        eight.copy_from_slice(fours(group).as_flattened());
    }
    rest.copy_from_slice(&fours(whole.len()).as_flattened()[..rest.len()]);
}
