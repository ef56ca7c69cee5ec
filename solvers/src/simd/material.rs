//! Counts one side's men with adders made of bitwise operations.

use super::codes::Men;
use super::vector::Bits;

/// The limits on material. Men arrive a file at a time, in four pairs of neighbours.
pub(super) trait Material<V> {
    fn new(none: V, all: V) -> Self;

    /// Adds pair `nth` of the current file.
    fn add(&mut self, nth: usize, pair: [&Men<V>; 2]);

    fn next_file(&mut self);

    /// The boards on which a limit is broken.
    fn exceeded(self) -> V;
}

/// No more than a side starts with.
pub(super) struct StartingSet<V> {
    queen: V,
    /// For the square colour of the first of a pair, then for the other.
    bishops: [V; 2],
    /// Binary digits.
    rooks: [V; 2],
    knights: [V; 2],
    pawns: Counter<V>,
    exceeded: V,
}

impl<V: Bits> Material<V> for StartingSet<V> {
    #[inline(always)]
    fn new(none: V, all: V) -> Self {
        // Starting from 7, the ninth pawn overflows.
        let pawns = Counter { digits: [all, all, all, none], waiting: [none; 2] };
        Self { queen: none, bishops: [none; 2], rooks: [none; 2], knights: [none; 2], pawns, exceeded: none }
    }

    #[inline(always)]
    fn add(&mut self, nth: usize, [a, b]: [&Men<V>; 2]) {
        let too_many = note(&mut self.queen, a.queens())
            | note(&mut self.queen, b.queens())
            | note(&mut self.bishops[0], a.bishops())
            | note(&mut self.bishops[1], b.bishops())
            | add_pair(&mut self.rooks, a.rooks(), b.rooks())
            | add_pair(&mut self.knights, a.knights, b.knights);
        self.exceeded = self.exceeded | too_many;
        self.pawns.add(nth, a.pawns, b.pawns, &mut self.exceeded);
    }

    #[inline(always)]
    fn next_file(&mut self) {
        self.bishops.swap(0, 1);
    }

    #[inline(always)]
    fn exceeded(self) -> V {
        self.exceeded | (self.rooks[0] & self.rooks[1]) | (self.knights[0] & self.knights[1])
    }
}

/// Pawns and promoted pieces are at most 8. Put otherwise, the men besides the king, plus those of the seven starting
/// pieces that are missing, are at most 15.
pub(super) struct WithPromotion<V> {
    queen: V,
    /// For the square colour of the first of a pair, then for the other.
    bishops: [V; 2],
    /// Whether there is one, and whether there is a second.
    rooks: [V; 2],
    knights: [V; 2],
    men: Counter<V>,
    exceeded: V,
    all: V,
}

impl<V: Bits> Material<V> for WithPromotion<V> {
    #[inline(always)]
    fn new(none: V, all: V) -> Self {
        let men = Counter { digits: [none; 4], waiting: [none; 2] };
        Self { queen: none, bishops: [none; 2], rooks: [none; 2], knights: [none; 2], men, exceeded: none, all }
    }

    #[inline(always)]
    fn add(&mut self, nth: usize, pair: [&Men<V>; 2]) {
        for (men, bishop) in pair.into_iter().zip(&mut self.bishops) {
            self.queen = self.queen | men.queens();
            *bishop = *bishop | men.bishops();
            self.rooks[1] = self.rooks[1] | note(&mut self.rooks[0], men.rooks());
            self.knights[1] = self.knights[1] | note(&mut self.knights[0], men.knights);
        }
        self.men.add(nth, pair[0].any(), pair[1].any(), &mut self.exceeded);
    }

    #[inline(always)]
    fn next_file(&mut self) {
        self.bishops.swap(0, 1);
    }

    #[inline(always)]
    fn exceeded(mut self) -> V {
        let present = [[self.queen, self.all], self.bishops, self.rooks, self.knights];
        for (nth, [a, b]) in present.into_iter().enumerate() {
            self.men.add(nth, self.all ^ a, self.all ^ b, &mut self.exceeded);
        }
        self.exceeded
    }
}

/// Counts to 15 by carry-save addition, which moves a carry up only once it has a partner.
struct Counter<V> {
    digits: [V; 4],
    /// A carry worth two and a carry worth four.
    waiting: [V; 2],
}

impl<V: Bits> Counter<V> {
    /// Adds pair `nth` of four. After the last, boards that have passed 15 are in `overflow`.
    #[inline(always)]
    fn add(&mut self, nth: usize, a: V, b: V, overflow: &mut V) {
        let [ones, twos, fours, eights] = &mut self.digits;
        let two = add_to(ones, a, b);
        if nth.is_multiple_of(2) {
            self.waiting[0] = two;
            return;
        }
        let four = add_to(twos, self.waiting[0], two);
        if nth == 1 {
            self.waiting[1] = four;
            return;
        }
        *overflow = *overflow | note(eights, add_to(fours, self.waiting[1], four));
    }
}

/// Adds two bits to a number of two digits, and returns where it passes 3.
#[inline(always)]
fn add_pair<V: Bits>([ones, twos]: &mut [V; 2], a: V, b: V) -> V {
    note(twos, add_to(ones, a, b))
}

/// Adds two bits to a digit, and returns the carry.
#[inline(always)]
fn add_to<V: Bits>(digit: &mut V, a: V, b: V) -> V {
    let (sum, carry) = digit.add_three(a, b);
    *digit = sum;
    carry
}

/// Notes `more` in `seen`, and returns where there already was one.
#[inline(always)]
pub(super) fn note<V: Bits>(seen: &mut V, more: V) -> V {
    let again = *seen & more;
    *seen = *seen | more;
    again
}
