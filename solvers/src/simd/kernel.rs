//! Applies the rules to a whole batch with bitwise operations. No branch of that work depends on what a line holds.
//!
//! 1. **Classify.** Two byte shuffles and a subtraction turn each character into a four-bit code, with 0 for a stray
//!    byte.
//! 2. **Transpose.** Bit swaps and byte interleaves leave four vectors for each square.
//! 3. **Find the kings,** as a vector for each row, file and diagonal.
//! 4. **Count,** with adders made of bitwise operations. Each kind of piece is counted only as far as its limit.
//!    If the empty squares and the counted pieces come to 64, there is no stray byte and no piece too many.
//! 5. **Find checks.** The king's vectors pick the four lines through it out of the grid, and only those are walked.

use std::hint::black_box;

use super::army::{Knights, Pawns, Sliders};
use super::attack;
use super::bits::Bits;
use super::census::{self, EmptySquares};
use super::codes::Grid;
use super::king::King;
use super::prefetch::{self, Prefetcher};
use super::second_look::SecondLook;
use super::transpose::transpose;
use super::vector::{Cpu, Transposer};
use crate::{Rules, Verdict};

/// Writes every verdict, a batch at a time.
pub(super) fn solve<C: Transposer>(cpu: C, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
    // Narrow vectors take so long over a batch that fetching the next one costs more than it gains.
    if const { C::BYTES < 32 } || lines.len() < prefetch::LARGE_CALL {
        batches::<C, ()>(cpu, rules, lines, verdicts);
    } else {
        batches::<C, prefetch::NextBatch>(cpu, rules, lines, verdicts);
    }
}

#[inline(always)]
fn batches<C: Transposer, P: Prefetcher>(cpu: C, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
    cpu.run(
        #[inline(always)]
        || {
            let (none, all) = (cpu.splat(0), cpu.splat(0xff));
            let (mut planes, mut kings) = ([[[none; 8]; 8]; 5], [King::nowhere(none); 2]);
            // `reload` acts only on memory that the compiler has lost sight of.
            let (planes, kings) = (black_box(&mut planes), black_box(&mut kings));
            let mut second_look = None;
            if rules.promotion || rules.impossible_check {
                second_look = Some(SecondLook::new(cpu, rules, lines));
            }
            for (number, batch) in lines.chunks(8 * C::BYTES).enumerate() {
                let next = &mut P::after(batch);
                transpose(cpu, batch, planes, next);
                let findings = judge(planes, kings, rules, [none, all], next);
                let (first, [by_white, by_black]) = (number * 8 * C::BYTES, findings.gives_check);
                write_verdicts(cpu, findings.valid, by_white | by_black, &mut verdicts[first..][..batch.len()]);
                if let Some(second_look) = &mut second_look {
                    if rules.promotion {
                        let surplus = members(cpu, findings.valid.without(findings.adds_up), batch.len());
                        second_look.add_surplus(&surplus[..C::BYTES], first, verdicts);
                    }
                    if rules.impossible_check {
                        let checks = [
                            members(cpu, findings.valid & by_white, batch.len()),
                            members(cpu, findings.valid & by_black, batch.len()),
                        ];
                        second_look.add_checks([&checks[0][..C::BYTES], &checks[1][..C::BYTES]], first, verdicts);
                    }
                }
            }
            if let Some(second_look) = &mut second_look {
                second_look.finish(verdicts);
            }
        },
    );
}

/// The bytes of a set, without the boards beyond the first `count`.
#[inline(always)]
fn members<C: Cpu>(cpu: C, set: C::Vector, count: usize) -> [u8; 64] {
    let mut bytes = [0; 64];
    cpu.store(set, &mut bytes);
    if let [partial, beyond @ ..] = &mut bytes[count / 8..C::BYTES] {
        *partial &= (1 << (count % 8)) - 1;
        beyond.fill(0);
    }
    bytes
}

/// Sets of the boards of a batch.
struct Findings<V> {
    /// Those without a fault, but for the faults that [`SecondLook`] finds.
    valid: V,
    /// See [`census::adds_up`].
    adds_up: V,
    /// Those on which White gives check, and those on which Black does.
    gives_check: [V; 2],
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

#[inline(always)]
fn write_verdicts<C: Transposer>(cpu: C, valid: C::Vector, check: C::Vector, verdicts: &mut [Verdict]) {
    let letters = cpu.letters(valid, check);
    // SAFETY: a verdict is its letter, and those of the batch are each one of the three.
    let batch: &[Verdict] = unsafe { std::slice::from_raw_parts(letters.as_ptr().cast(), 8 * C::BYTES) };
    match verdicts.get_mut(..batch.len()) {
        Some(whole) => whole.copy_from_slice(batch),
        None => verdicts.copy_from_slice(&batch[..verdicts.len()]),
    }
}
