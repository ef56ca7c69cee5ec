//! Judges on bitboards the few boards that a kernel leaves open: surplus pieces, and checks that need a last move.
//!
//! Such boards wait in a [`Queue`], and are then read again and tested together. A test turns a verdict into `Invalid`
//! where it finds a fault, so the tests may run in any order.

use std::iter::zip;

use super::board::{bitboards, has_last_move};
use super::check::Check;
use super::codes::Code;
use super::vector::Cpu;
use crate::table::{bits, material};
use crate::{Rules, Verdict};

/// The most lines that one [`SecondLook`] can serve.
pub(super) const MOST_LINES: usize = BY_WHITE as usize;
/// The most boards that may be added in one batch.
pub(super) const LARGEST_BATCH: usize = 512;
/// How many boards are tested together.
const GROUP: usize = 64;

/// A board's place in the call. In a queue of checks, it may also have [`BY_WHITE`].
pub(super) type Tag = u16;
pub(super) const BY_WHITE: Tag = 1 << 15;

/// A set of boards has a byte for each eight lines, from the place `first` on. `verdicts` are those of the whole call.
pub(super) struct SecondLook<'a, C> {
    cpu: C,
    rules: Rules,
    lines: &'a [&'a [u8]],
    surplus: Queue<{ GROUP + 256 + 8 }>,
    checks: Queue<{ GROUP + LARGEST_BATCH + 8 }>,
    /// The checks that were found not to be ordinary.
    unusual: Queue<{ 2 * GROUP }>,
}

impl<'a, C: Cpu> SecondLook<'a, C> {
    #[inline(always)]
    pub(super) fn new(cpu: C, rules: Rules, lines: &'a [&'a [u8]]) -> Self {
        assert!(lines.len() <= MOST_LINES);
        Self { cpu, rules, lines, surplus: Queue::EMPTY, checks: Queue::EMPTY, unusual: Queue::EMPTY }
    }

    /// Adds up to 256 boards that would be invalid without promotion.
    #[inline(always)]
    pub(super) fn add_surplus(&mut self, set: &[u8], first: usize, verdicts: &mut [Verdict]) {
        self.surplus.add(set, first as Tag);
        while self.surplus.length >= GROUP {
            self.settle_surplus(verdicts);
        }
    }

    /// Adds the boards on which only White gives check, and those on which only Black does.
    #[inline(always)]
    pub(super) fn add_checks(&mut self, [by_white, by_black]: [&[u8]; 2], first: usize, verdicts: &mut [Verdict]) {
        self.checks.add(by_white, first as Tag | BY_WHITE);
        self.checks.add(by_black, first as Tag);
        self.add_tags_of_checks(0, verdicts);
    }

    /// Where a kernel may write the tags of a batch's checks itself. There are eight places to spare.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn room_for_checks(&mut self) -> &mut [Tag] {
        &mut self.checks.tags[self.checks.length..]
    }

    /// Adds so many tags, which have been written to that room.
    #[inline(always)]
    pub(super) fn add_tags_of_checks(&mut self, count: usize, verdicts: &mut [Verdict]) {
        self.checks.length += count;
        while self.checks.length >= GROUP {
            self.settle_checks(verdicts);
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
        if self.unusual.length > 0 {
            self.settle_unusual(verdicts);
        }
    }

    #[inline(never)]
    fn settle_surplus(&mut self, verdicts: &mut [Verdict]) {
        let (tags, rules) = (self.surplus.take_group(), self.rules);
        let [illegal] = test(
            self.cpu,
            self.lines,
            tags,
            #[inline(always)]
            move |code, _| [!material::is_legal_with_promotions(&bitboards(code), rules)],
        );
        chosen(tags, illegal).for_each(|tag| verdicts[place(tag)] = Verdict::Invalid);
    }

    #[inline(never)]
    fn settle_checks(&mut self, verdicts: &mut [Verdict]) {
        let (tags, rules) = (self.checks.take_group(), self.rules);
        let [unusual] = test(
            self.cpu,
            self.lines,
            tags,
            #[inline(always)]
            move |code, by_white| [!Check::new(code, by_white, rules).is_ordinary()],
        );
        chosen(tags, unusual).for_each(|tag| self.unusual.push(tag));
        if self.unusual.length >= GROUP {
            self.settle_unusual(verdicts);
        }
    }

    #[inline(never)]
    fn settle_unusual(&mut self, verdicts: &mut [Verdict]) {
        let Self { cpu, rules, lines, .. } = *self;
        let tags = self.unusual.take_group();
        // For a few boards the full search alone is quicker, and for more of them if the vectors are narrow.
        let [possible, impossible] = if tags.len() < 192 / C::BYTES {
            [0; 2]
        } else {
            test(
                cpu,
                lines,
                tags,
                #[inline(always)]
                move |code, by_white| {
                    let weighed = Check::new(code, by_white, rules).weigh();
                    [weighed.is_possible, weighed.is_impossible]
                },
            )
        };
        chosen(tags, impossible).for_each(|tag| verdicts[place(tag)] = Verdict::Invalid);
        for tag in chosen(tags, !(possible | impossible)) {
            if !has_last_move(cpu, lines[place(tag)], tag & BY_WHITE != 0, rules) {
                verdicts[place(tag)] = Verdict::Invalid;
            }
        }
    }
}

/// Reads up to a [`GROUP`] of boards, and gives for each of the `tests` a bit for each board that passes it.
///
/// The tests get a board, which may be mirrored, and all ones if its tag has [`BY_WHITE`]. They must not branch, so
/// that the compiler puts several boards into a vector. Bits beyond the last tag mean nothing.
#[inline(always)]
fn test<C: Cpu, const N: usize>(
    cpu: C,
    lines: &[&[u8]],
    tags: &[Tag],
    tests: impl Fn(Code<u64>, u64) -> [bool; N],
) -> [u64; N] {
    cpu.run(
        #[inline(always)]
        move || {
            static NO_LINE: &[u8] = &[];
            let (whole, rest) = tags.as_chunks::<8>();
            let last = std::array::from_fn(|nth| rest.get(nth).copied().unwrap_or_default());
            let eighths = tags.len().div_ceil(8).min(GROUP / 8);
            let (mut codes, mut sides) = ([[[[0; 8]; 8]; GROUP / 8]; 4], [[0; 8]; GROUP / 8]);
            for eighth in 0..eighths {
                sides[eighth] = *whole.get(eighth).unwrap_or(&last);
                let mut eight = [&[][..]; 8];
                for (line, tag) in eight.iter_mut().zip(sides[eighth]) {
                    *line = lines.get(place(tag)).unwrap_or(&NO_LINE);
                }
                let [a, b, c, d] = &mut codes;
                cpu.read_eight(&eight, Code([&mut a[eighth], &mut b[eighth], &mut c[eighth], &mut d[eighth]]));
            }
            let [a, b, c, d] = codes.each_ref().map(|bitboards| bitboards[..eighths].as_flattened());
            let mut sets = [0; N];
            // With an index that might fail, the compiler would leave the last eight boards to scalar code.
            for (slot, ((((&a, &b), &c), &d), tag)) in zip(a, b).zip(c).zip(d).zip(sides.as_flattened()).enumerate() {
                let code = Code([a, b, c, d].map(u64::from_le_bytes));
                let by_white = (i64::from(tag.cast_signed()) >> 63).cast_unsigned();
                for (set, passes) in sets.iter_mut().zip(tests(code, by_white)) {
                    *set |= u64::from(passes) << slot;
                }
            }
            sets
        },
    )
}

#[inline(always)]
fn place(tag: Tag) -> usize {
    usize::from(tag & !BY_WHITE)
}

#[inline(always)]
fn chosen(tags: &[Tag], set: u64) -> impl Iterator<Item = Tag> {
    bits(set).map_while(|slot| tags.get(slot.trailing_zeros() as usize).copied())
}

/// It needs room for a group, all that is added at once, and the spare tags that [`Queue::add`] writes.
struct Queue<const ROOM: usize> {
    tags: [Tag; ROOM],
    length: usize,
}

impl<const ROOM: usize> Queue<ROOM> {
    const EMPTY: Self = Self { tags: [0; _], length: 0 };

    /// Writes eight tags for each byte, and keeps as many as it has bits, so that no branch depends on the set.
    #[inline(always)]
    fn add(&mut self, set: &[u8], first: Tag) {
        let (mut length, mut firsts) = (self.length, [first; 8]);
        for &byte in set {
            let members = &MEMBERS[usize::from(byte)];
            let tags: [Tag; 8] = std::array::from_fn(|nth| firsts[nth].wrapping_add(members[nth]));
            // The limit is never passed, and is cheaper than a check of the index.
            self.tags[length.min(ROOM - 8)..][..8].copy_from_slice(&tags);
            length += usize::from(SIZES[usize::from(byte)]);
            firsts = firsts.map(|first| first.wrapping_add(8));
        }
        self.length = length;
    }

    #[inline(always)]
    fn push(&mut self, tag: Tag) {
        self.tags[self.length] = tag;
        self.length += 1;
    }

    /// Takes out a group, or all if there are fewer.
    #[inline(always)]
    fn take_group(&mut self) -> &[Tag] {
        let end = self.length;
        self.length = end.saturating_sub(GROUP);
        &self.tags[self.length..end]
    }
}

/// For each byte, the numbers of its bits.
static MEMBERS: [[Tag; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (byte, bit) = (entry / 8, entry % 8);
        table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as Tag;
        entry += 1;
    }
    table
};

/// For each byte, how many bits it has. SSSE3 has no instruction for that.
static SIZES: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    table
};
