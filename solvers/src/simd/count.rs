//! Small counters built from bitwise operations, so that one vector holds a separate count for each board.

use super::bits::Bits;

/// Counts as far as "more than one".
#[derive(Clone, Copy)]
pub(super) struct UpToOne<V> {
    pub(super) some: V,
    pub(super) more: V,
}

impl<V: Bits> UpToOne<V> {
    #[inline(always)]
    pub(super) fn new(none: V) -> Self {
        Self { some: none, more: none }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, bit: V) {
        self.more = self.more | (self.some & bit);
        self.some = self.some | bit;
    }
}

/// Counts as far as "more than two".
#[derive(Clone, Copy)]
pub(super) struct UpToTwo<V> {
    odd: V,
    pairs: UpToOne<V>,
}

impl<V: Bits> UpToTwo<V> {
    #[inline(always)]
    pub(super) fn new(none: V) -> Self {
        Self { odd: none, pairs: UpToOne::new(none) }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, a: V, b: V) {
        self.pairs.add(add_to(&mut self.odd, a, b));
    }

    /// Whether there is a first, and whether there is a second.
    #[inline(always)]
    pub(super) fn present(self) -> [V; 2] {
        [self.odd | self.pairs.some, self.pairs.some]
    }

    #[inline(always)]
    pub(super) fn more(self) -> V {
        self.pairs.more | (self.pairs.some & self.odd)
    }
}

/// Counts as far as "more than fifteen", by carry-save addition.
#[derive(Clone, Copy)]
pub(super) struct UpToFifteen<V> {
    /// Ones, twos and fours.
    digits: [V; 3],
    eights: UpToOne<V>,
}

impl<V: Bits> UpToFifteen<V> {
    #[inline(always)]
    pub(super) fn new(none: V) -> Self {
        Self { digits: [none; 3], eights: UpToOne::new(none) }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, [a, b, c, d, e, f, g, h]: [V; 8]) {
        let [ones, twos, fours] = &mut self.digits;
        let first_four = add_to(twos, add_to(ones, a, b), add_to(ones, c, d));
        let second_four = add_to(twos, add_to(ones, e, f), add_to(ones, g, h));
        self.eights.add(add_to(fours, first_four, second_four));
    }

    #[inline(always)]
    pub(super) fn more_than_eight(self) -> V {
        let [ones, twos, fours] = self.digits;
        self.eights.more | (self.eights.some & (ones | twos | fours))
    }

    #[inline(always)]
    pub(super) fn more(self) -> V {
        self.eights.more
    }
}

/// Adds two bits to a digit, and returns the carry.
#[inline(always)]
fn add_to<V: Bits>(digit: &mut V, a: V, b: V) -> V {
    let (sum, carry) = digit.add_three(a, b);
    *digit = sum;
    carry
}
