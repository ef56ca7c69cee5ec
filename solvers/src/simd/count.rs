//! Small counters built from bitwise operations, so that one vector holds a separate count for each board.

use super::bits::Bits;

/// Counts exactly as far as two. A greater number counts as one or as two.
#[derive(Clone, Copy)]
pub(super) struct UpToTwo<V> {
    pub(super) odd: V,
    pub(super) some: V,
}

impl<V: Bits> UpToTwo<V> {
    #[inline(always)]
    pub(super) fn new(none: V) -> Self {
        Self { odd: none, some: none }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, bit: V) {
        self.odd = (self.odd ^ bit).settled();
        self.some = (self.some | bit).settled();
    }

    #[inline(always)]
    pub(super) fn two(self) -> V {
        self.some.without(self.odd)
    }
}

/// The ones, twos and fours of a count, kept by carry-save addition.
#[derive(Clone, Copy)]
pub(super) struct Digits<V>(pub(super) [V; 3]);

impl<V: Bits> Digits<V> {
    /// Adds a bit for each file, and returns the carry into the eights. Each bit is asked for only when it is needed.
    #[inline(always)]
    pub(super) fn add(&mut self, mut bit: impl FnMut(usize) -> V) -> V {
        let [ones, twos, fours] = &mut self.0;
        let mut four_carries = [*ones; 2];
        for (half, four_carry) in four_carries.iter_mut().enumerate() {
            let first = add_to(ones, bit(4 * half), bit(4 * half + 1)).settled();
            let second = add_to(ones, bit(4 * half + 2), bit(4 * half + 3));
            *four_carry = add_to(twos, first, second).settled();
        }
        add_to(fours, four_carries[0], four_carries[1])
    }
}

/// Adds up one column of a sum, and returns its carries into the next.
#[inline(always)]
pub(super) fn carries<V: Bits, const PAIRS: usize>(mut digit: V, pairs: [[V; 2]; PAIRS]) -> [V; PAIRS] {
    let mut carries = [digit; PAIRS];
    for (carry, [a, b]) in carries.iter_mut().zip(pairs) {
        *carry = add_to(&mut digit, a, b);
    }
    carries
}

/// Adds two bits to a digit, and returns the carry.
#[inline(always)]
fn add_to<V: Bits>(digit: &mut V, a: V, b: V) -> V {
    let (sum, carry) = digit.add_three(a, b);
    *digit = sum;
    carry
}
