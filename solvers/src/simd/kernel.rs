//! Applies the rules to a whole batch with bitwise operations. No branch of that work depends on what a line holds.

use std::hint::black_box;
use std::marker::PhantomData;

use super::army::{Knights, Pawns, Sliders};
use super::attack;
use super::bits::Bits;
use super::census::{self, EmptySquares};
use super::codes::Grid;
use super::king::King;
use super::prefetch::Prefetcher;
use super::second_look::SecondLook;
use super::transpose::transpose;
use super::vector::{Cpu, VectorTask};
use crate::{Rules, Verdict};

/// However short a batch is, it costs nearly as much as `table` takes for this many lines.
pub(super) const SMALLEST_BATCH: usize = 24;

/// Writes every verdict, a batch at a time.
pub(super) struct Solve<'a, P> {
    pub(super) rules: Rules,
    pub(super) lines: &'a [&'a [u8]],
    pub(super) verdicts: &'a mut [Verdict],
    pub(super) prefetcher: PhantomData<P>,
}

impl<P: Prefetcher> VectorTask for Solve<'_, P> {
    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let (rules, none, all) = (self.rules, cpu.splat(0), cpu.splat(0xff));
        let (mut planes, mut kings) = ([[[none; 8]; 8]; 5], [King::nowhere(none); 2]);
        // `reload` acts only on memory that the compiler has lost sight of.
        let (planes, kings) = (black_box(&mut planes), black_box(&mut kings));
        let mut second_look = SecondLook::new(rules);
        for (number, batch) in self.lines.chunks(8 * C::BYTES).enumerate() {
            let next = &mut P::after(batch);
            transpose(cpu, batch, planes, next);
            let findings = judge(planes, kings, rules, [none, all], next);
            let (first, [by_white, by_black]) = (number * 8 * C::BYTES, findings.gives_check);
            write_verdicts(cpu, findings.valid, by_white | by_black, &mut self.verdicts[first..][..batch.len()]);
            second_look.add(cpu, &findings, batch, first, self.verdicts);
        }
        second_look.finish(self.verdicts);
    }
}

/// Sets of the boards of a batch.
pub(super) struct Findings<V> {
    /// Those without a fault, but for the faults that [`SecondLook`] finds.
    pub(super) valid: V,
    /// See [`census::adds_up`].
    pub(super) adds_up: V,
    /// Those on which White gives check, and those on which Black does.
    pub(super) gives_check: [V; 2],
}

#[inline(always)]
fn judge<V: Bits>(
    [planes @ .., occupied]: &mut [Grid<V>; 5],
    kings: &mut [King<V>; 2],
    rules: Rules,
    [none, all]: [V; 2],
    next: &mut impl Prefetcher,
) -> Findings<V> {
    King::find_both(planes, kings, [none, all], next);
    let empty = EmptySquares::count(planes, occupied, none, next);
    let pawns = [
        Pawns::find::<0>(planes, &kings[1], rules, none, next),
        Pawns::find::<1>(planes, &kings[0], rules, none, next),
    ];
    let knights = Knights::find(planes, kings, none, next);
    let sliders = Sliders::find(planes, none, next);
    let adds_up = census::adds_up(&empty, kings, &pawns, &knights, &sliders, none);

    let mut gives_check = [pawns[0].give_check | knights.give_check[0], pawns[1].give_check | knights.give_check[1]];
    for (side, sliders) in planes.as_chunks().0.iter().enumerate() {
        gives_check[side] = gives_check[side] | attack::by_sliders(&kings[1 - side], occupied, sliders, none, next);
    }
    let mut valid = (kings[0].is_odd & kings[1].is_odd).without(kings[0].touches(&kings[1], none));
    // No legal move leaves the mover's own king attacked.
    if rules.both_in_check || rules.impossible_check {
        valid = valid.without(gives_check[0] & gives_check[1]);
    }
    Findings { valid: if rules.promotion { valid } else { valid & adds_up }, adds_up, gives_check }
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
