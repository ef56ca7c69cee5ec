//! The rules as a circuit, evaluated for every board of a batch at once. Nothing branches on what a line holds.

use super::attack::{Attack, Crossing};
use super::codes::Code;
use super::king::King;
use super::material::{Material, StartingSet, WithPromotion};
use super::transpose::Groups;
use super::vector::{Bits, Cpu};
use crate::{Rules, Verdict};

/// Every verdict, but for `impossible-check`. Each back end compiles this with its own instruction set.
#[inline(always)]
pub(super) fn solve<C: Cpu>(cpu: C, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]) {
    let (none, all) = (cpu.splat(0), cpu.splat(0xff));
    let mut groups = Groups::EMPTY;
    let mut batch = Batch { squares: [Code([none; 4]); 64], occupied: [none; 64], kings: [none; 64], none, all };
    for (lines, verdicts) in lines.chunks(8 * C::BYTES).zip(verdicts.chunks_mut(8 * C::BYTES)) {
        groups.fill(cpu, lines);
        groups.spread(cpu, &mut batch.squares);
        let (valid, check) = batch.judge(rules);
        write_verdicts(cpu, valid, check, verdicts);
    }
}

struct Batch<V> {
    squares: [Code<V>; 64],
    occupied: [V; 64],
    kings: [V; 64],
    none: V,
    all: V,
}

/// What one side's men show.
struct Army<V> {
    too_many: V,
    back_rank_pawn: V,
    gives_check: V,
}

impl<V: Bits> Batch<V> {
    /// The boards that are valid, and those on which a king is in check.
    #[inline(always)]
    fn judge(&mut self, rules: Rules) -> (V, V) {
        let mut readable = self.all;
        for (index, square) in self.squares.iter().enumerate() {
            readable = readable & square.is_square();
            self.occupied[index] = square.occupied();
            self.kings[index] = square.kings();
        }
        let white_king = King::find::<true>(&self.squares, &self.kings, self.none, self.all);
        let black_king = King::find::<false>(&self.squares, &self.kings, self.none, self.all);
        let (white, black) = if rules.promotion {
            (self.army::<true, WithPromotion<V>>(&black_king), self.army::<false, WithPromotion<V>>(&white_king))
        } else {
            (self.army::<true, StartingSet<V>>(&black_king), self.army::<false, StartingSet<V>>(&white_king))
        };
        let mut faulty = white.too_many | black.too_many | white_king.touches(&black_king, self.none);
        if rules.back_rank_pawn {
            faulty = faulty | white.back_rank_pawn | black.back_rank_pawn;
        }
        if rules.both_in_check {
            faulty = faulty | (white.gives_check & black.gives_check);
        }
        let valid = (readable & white_king.is_single & black_king.is_single).without(faulty);
        (valid, white.gives_check | black.gives_check)
    }

    /// Counting and attacks share one pass, so that a square is loaded and decoded once.
    #[inline(always)]
    fn army<const IS_WHITE: bool, M: Material<V>>(&self, enemy_king: &King<V>) -> Army<V> {
        let mut material = M::new(self.none, self.all);
        let mut attack = Attack::on::<IS_WHITE>(enemy_king, self.none);
        let mut back_rank_pawn = self.none;
        for file in 0..8 {
            let mut crossing = Crossing::empty(self.none);
            for pair in 0..4 {
                let (upper, lower) = (16 * pair + file, 16 * pair + 8 + file);
                let men = [self.squares[upper].men::<IS_WHITE>(), self.squares[lower].men::<IS_WHITE>()];
                attack.add(&mut crossing, 2 * pair, file, self.occupied[upper], &men[0]);
                attack.add(&mut crossing, 2 * pair + 1, file, self.occupied[lower], &men[1]);
                material.add(pair, [&men[0], &men[1]]);
                match pair {
                    0 => back_rank_pawn = back_rank_pawn | men[0].pawns,
                    3 => back_rank_pawn = back_rank_pawn | men[1].pawns,
                    _ => {}
                }
            }
            attack.finish_file(file, crossing);
            material.next_file();
        }
        Army { too_many: material.exceeded(), back_rank_pawn, gives_check: attack.checks(self.none) }
    }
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
