//! Where one side's king stands on every board of a batch. Rows count down from rank 8, as the bytes of a line do.

use super::bits::{Bits, reload};
use super::codes::{Code, Grid};
use super::prefetch::Prefetcher;

/// Each row, file and diagonal has the boards whose king is on it. It means nothing without exactly one king.
#[derive(Clone, Copy)]
pub(super) struct King<V> {
    pub(super) rows: [V; 8],
    pub(super) files: [V; 8],
    /// One file away.
    pub(super) beside: [V; 8],
    /// One or two rows away.
    pub(super) near_rows: [V; 8],
    /// One or two files away.
    pub(super) near_files: [V; 8],
    /// By `row + file`.
    pub(super) rising: [V; 15],
    /// By `row + 7 - file`.
    pub(super) falling: [V; 15],
    pub(super) on_dark: V,
    /// The boards with an odd number of kings.
    pub(super) is_odd: V,
}

impl<V: Bits> King<V> {
    #[inline(always)]
    pub(super) fn nowhere(none: V) -> Self {
        let (eight, fifteen) = ([none; 8], [none; 15]);
        Self {
            rows: eight,
            files: eight,
            beside: eight,
            near_rows: eight,
            near_files: eight,
            rising: fifteen,
            falling: fifteen,
            on_dark: none,
            is_odd: none,
        }
    }

    /// Finds White's king and Black's.
    ///
    /// Everything is summed by exclusive or. So Black's follows from both kings and White's, which saves an operation.
    #[inline(always)]
    pub(super) fn find_both(
        planes: &[Grid<V>; 4],
        kings: &mut [Self; 2],
        [none, all]: [V; 2],
        next: &mut impl Prefetcher,
    ) {
        let (mut either, mut white) = (Place::new(none), Place::new(none));
        for row in 0..8 {
            next.fetch::<V>();
            (either.is_odd, white.is_odd) = (none, none);
            for pair in 0..4 {
                let (left, right) = (Code::at(planes, row, 2 * pair), Code::at(planes, row, 2 * pair + 1));
                either.add(pair, left.kings(), right.kings());
                white.add(pair, left.by_side(left.kings())[0], right.by_side(right.kings())[0]);
            }
            (kings[0].rows[row], kings[1].rows[row]) = (white.is_odd, white.is_odd ^ either.is_odd);
        }
        let ([a, b, c], [x, y, z]) = (white.digits, either.digits);
        reload();
        kings[0].complete([a, b, c], none, all);
        reload();
        kings[1].complete([a ^ x, b ^ y, c ^ z], none, all);
        reload();
    }

    /// Fills in the rest, from the rows and the binary digits of the file.
    #[inline(always)]
    fn complete(&mut self, file: [V; 3], none: V, all: V) {
        let mut row = Place::new(none);
        for pair in 0..4 {
            row.add(pair, self.rows[2 * pair], self.rows[2 * pair + 1]);
        }
        (self.is_odd, self.on_dark) = (row.is_odd, row.digits[0] ^ file[0]);
        near(&self.rows, &mut self.near_rows);
        for (place, in_half) in one_of_four(file[0], file[1], all).into_iter().enumerate() {
            (self.files[place], self.files[place + 4]) = (in_half.without(file[2]), in_half & file[2]);
        }
        for (place, beside) in self.beside.iter_mut().enumerate() {
            *beside = away(&self.files, place, 1);
        }
        near(&self.files, &mut self.near_files);
        one_of_fifteen(sum(row.digits, file), all, &mut self.rising);
        one_of_fifteen(sum(row.digits, [file[0] ^ all, file[1] ^ all, file[2] ^ all]), all, &mut self.falling);
    }

    #[inline(always)]
    pub(super) fn touches(&self, other: &Self, none: V) -> V {
        within_one(&self.rows, &other.rows, none) & within_one(&self.files, &other.files, none)
    }
}

/// The boards whose king's row or file is `distance` away from `place`.
#[inline(always)]
fn away<V: Bits>(places: &[V; 8], place: usize, distance: usize) -> V {
    match (place.checked_sub(distance), places.get(place + distance)) {
        (Some(before), Some(&after)) => places[before] | after,
        (Some(before), None) => places[before],
        (None, _) => places[place + distance],
    }
}

#[inline(always)]
fn near<V: Bits>(places: &[V; 8], near: &mut [V; 8]) {
    for (place, near) in near.iter_mut().enumerate() {
        *near = away(places, place, 1) | away(places, place, 2);
    }
}

#[inline(always)]
fn within_one<V: Bits>(ours: &[V; 8], theirs: &[V; 8], none: V) -> V {
    let mut near = none;
    for place in 0..8 {
        near = near | (ours[place] & (theirs[place] | away(theirs, place, 1)));
    }
    near
}

/// The binary number of the one place of eight that is set.
struct Place<V> {
    digits: [V; 3],
    /// Whether an odd number of places are set.
    is_odd: V,
}

impl<V: Bits> Place<V> {
    #[inline(always)]
    fn new(none: V) -> Self {
        Self { digits: [none; 3], is_odd: none }
    }

    /// Notes the places `2 * pair` and `2 * pair + 1`.
    #[inline(always)]
    fn add(&mut self, pair: usize, even: V, odd: V) {
        let either = (even ^ odd).settled();
        for (digit, bit) in
            self.digits.iter_mut().zip([Some(odd), (pair % 2 == 1).then_some(either), (pair >= 2).then_some(either)])
        {
            if let Some(bit) = bit {
                *digit = (*digit ^ bit).settled();
            }
        }
        self.is_odd = self.is_odd ^ either;
    }
}

#[inline(always)]
fn sum<V: Bits>(a: [V; 3], b: [V; 3]) -> [V; 4] {
    let (twos, carry) = (a[0] & b[0]).add_three(a[1], b[1]);
    let (fours, eights) = carry.add_three(a[2], b[2]);
    [a[0] ^ b[0], twos, fours, eights]
}

/// Sets the one place that has this binary number.
#[inline(always)]
fn one_of_fifteen<V: Bits>([ones, twos, fours, eights]: [V; 4], all: V, places: &mut [V; 15]) {
    let (low, high) = (one_of_four(ones, twos, all), one_of_four(fours, eights, all));
    for (number, place) in places.iter_mut().enumerate() {
        *place = low[number % 4] & high[number / 4];
    }
}

#[inline(always)]
fn one_of_four<V: Bits>(ones: V, twos: V, all: V) -> [V; 4] {
    [all ^ (ones | twos), ones.without(twos), twos.without(ones), ones & twos]
}
