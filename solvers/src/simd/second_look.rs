//! Judges on bitboards the few boards that the kernel leaves open: surplus pieces, and checks that need a last move.

use super::bits::Bits;
use super::codes::{Code, Nibble};
use super::kernel::Findings;
use super::ordinary::is_ordinary;
use super::transpose::board_or_stand_in;
use super::vector::Cpu;
use crate::table::{Bitboards, bits, last_move, material};
use crate::{Rules, Verdict};

/// How many boards are collected before they are looked at together.
const QUEUE: usize = 32;

/// Turns a verdict into `Invalid` where a closer look finds a fault. The two tests may do so in either order.
pub(super) struct SecondLook {
    rules: Rules,
    /// Boards that would be invalid without promotion.
    surplus: Queue,
    checks: Queue,
    /// For each of the `checks`, all ones if White gives it.
    by_white: [u64; QUEUE],
}

impl SecondLook {
    #[inline(always)]
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, surplus: Queue::EMPTY, checks: Queue::EMPTY, by_white: [0; QUEUE] }
    }

    /// `batch` starts at the place `first` of the call, and `verdicts` are those of the whole call.
    #[inline(always)]
    pub(super) fn add<C: Cpu>(
        &mut self,
        cpu: C,
        findings: &Findings<C::Vector>,
        batch: &[&[u8]],
        first: usize,
        verdicts: &mut [Verdict],
    ) {
        if self.rules.promotion {
            for board in Boards::new(cpu, findings.valid.without(findings.adds_up), batch.len()) {
                if self.surplus.push(read(cpu, batch[board]), first + board) == QUEUE - 1 {
                    self.settle_surplus(verdicts);
                }
            }
        }
        if self.rules.impossible_check {
            let [by_white, by_black] = findings.gives_check;
            let by_white_words = words(cpu, by_white);
            for board in Boards::new(cpu, findings.valid & (by_white | by_black), batch.len()) {
                let slot = self.checks.push(read(cpu, batch[board]), first + board);
                self.by_white[slot] = (by_white_words[board / 64 % 8] >> (board % 64) & 1).wrapping_neg();
                if slot == QUEUE - 1 {
                    self.settle_checks(verdicts);
                }
            }
        }
    }

    /// Settles the boards that still wait after the last batch.
    #[inline(always)]
    pub(super) fn finish(&mut self, verdicts: &mut [Verdict]) {
        if self.surplus.length > 0 {
            self.settle_surplus(verdicts);
        }
        if self.checks.length > 0 {
            self.settle_checks(verdicts);
        }
    }

    #[inline(always)]
    fn settle_surplus(&mut self, verdicts: &mut [Verdict]) {
        let mut illegal = 0;
        for slot in 0..QUEUE {
            let is_legal = material::is_legal_with_promotions(&bitboards(self.surplus.code(slot)), self.rules);
            illegal |= u64::from(!is_legal) << slot;
        }
        for slot in self.surplus.drain(illegal) {
            verdicts[self.surplus.places[slot]] = Verdict::Invalid;
        }
    }

    #[inline(always)]
    fn settle_checks(&mut self, verdicts: &mut [Verdict]) {
        let mut unusual = 0;
        for slot in 0..QUEUE {
            unusual |= u64::from(!is_ordinary(self.checks.code(slot), self.by_white[slot])) << slot;
        }
        for slot in self.checks.drain(unusual) {
            let men = bitboards(self.checks.code(slot));
            if !last_move::is_possible(&men, self.by_white[slot] != 0, self.rules) {
                verdicts[self.checks.places[slot]] = Verdict::Invalid;
            }
        }
    }
}

/// Boards laid out so that the compiler can put several into a vector. A test runs on all slots, the unused ones too.
struct Queue {
    /// A bitboard for each bit of the code.
    codes: [[u64; QUEUE]; 4],
    /// Where each board is in the call.
    places: [usize; QUEUE],
    length: usize,
}

impl Queue {
    const EMPTY: Self = Self { codes: [[0; QUEUE]; 4], places: [0; QUEUE], length: 0 };

    /// Returns the board's slot.
    #[inline(always)]
    fn push(&mut self, code: Code<u64>, place: usize) -> usize {
        let slot = self.length % QUEUE;
        for (slots, bitboard) in self.codes.iter_mut().zip(code.0) {
            slots[slot] = bitboard;
        }
        (self.places[slot], self.length) = (place, slot + 1);
        slot
    }

    #[inline(always)]
    fn code(&self, slot: usize) -> Code<u64> {
        Code([self.codes[0][slot], self.codes[1][slot], self.codes[2][slot], self.codes[3][slot]])
    }

    /// Empties the queue, and gives those of the `chosen` slots that were in use.
    #[inline(always)]
    fn drain(&mut self, chosen: u64) -> impl Iterator<Item = usize> + use<> {
        let in_use = (1 << std::mem::take(&mut self.length)) - 1;
        bits(chosen & in_use).map(|slot| slot.trailing_zeros() as usize % QUEUE)
    }
}

/// The numbers of the boards in a set.
struct Boards {
    words: [u64; 8],
    /// A bit for each word that is not zero. Going by it leaves one unpredictable branch for the whole set.
    left: u32,
}

impl Boards {
    /// Leaves out the boards beyond the first `count`.
    #[inline(always)]
    fn new<C: Cpu>(cpu: C, set: C::Vector, count: usize) -> Self {
        let (mut words, mut left) = (words(cpu, set), 0);
        if let Some(last) = words.get_mut(count / 64) {
            *last &= (1 << (count % 64)) - 1;
        }
        for (index, &word) in words[..C::BYTES / 8].iter().enumerate() {
            left |= u32::from(word != 0) << index;
        }
        Self { words, left: left & ((1 << count.div_ceil(64)) - 1) }
    }
}

impl Iterator for Boards {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.left == 0 {
            return None;
        }
        let index = self.left.trailing_zeros() as usize % 8;
        let word = self.words[index];
        self.words[index] &= word.wrapping_sub(1);
        self.left ^= u32::from(self.words[index] == 0) << index;
        Some(64 * index + word.trailing_zeros() as usize)
    }
}

#[inline(always)]
fn words<C: Cpu>(cpu: C, set: C::Vector) -> [u64; 8] {
    let mut bytes = [[0; 8]; 8];
    cpu.store(set, bytes.as_flattened_mut());
    bytes.map(u64::from_le_bytes)
}

#[inline(always)]
pub(super) fn read<C: Cpu>(cpu: C, line: &[u8]) -> Code<u64> {
    let mut code = [0; 4];
    for (part, characters) in board_or_stand_in(line).chunks_exact(C::BYTES).enumerate() {
        let codes = cpu.classify(cpu.load(characters), Nibble::High);
        let on_top = [cpu.shift_left::<3>(codes), cpu.shift_left::<2>(codes), cpu.shift_left::<1>(codes), codes];
        for (bit, vector) in code.iter_mut().zip(on_top) {
            *bit |= cpu.top_bits(vector) << (part * C::BYTES);
        }
    }
    Code(code)
}

#[inline(always)]
fn bitboards(code: Code<u64>) -> Bitboards {
    let (occupied, (straight, diagonal)) = (code.occupied(), code.sliders());
    let [white, _] = code.by_side(occupied);
    let (kings, knights, pawns) = (code.kings(), code.knights(), code.pawns());
    Bitboards { occupied, white, kings, straight, diagonal, knights, pawns, strays: !(occupied | code.empty()) }
}
