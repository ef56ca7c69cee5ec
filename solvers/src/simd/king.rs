//! Where one side's king stands on every board of a batch. Rows count down from rank 8, as the bytes of a line do.

use super::bits::Bits;
use super::codes::{Code, Grid};
use super::count::UpToOne;

/// Each row, file and diagonal has the boards whose king is on it. It means nothing without exactly one king.
pub(super) struct King<V> {
    pub(super) rows: [V; 8],
    pub(super) files: [V; 8],
    /// By `row + file`.
    pub(super) rising: [V; 16],
    /// By `row + 7 - file`.
    pub(super) falling: [V; 16],
    pub(super) on_dark: V,
    pub(super) is_single: V,
}

impl<V: Bits> King<V> {
    #[inline(always)]
    pub(super) fn find<const IS_WHITE: bool>(squares: &Grid<Code<V>>, kings: &Grid<V>, none: V, all: V) -> Self {
        let (mut rows, mut files) = ([none; 8], [none; 8]);
        for (row, in_row) in rows.iter_mut().enumerate() {
            for (file, in_file) in files.iter_mut().enumerate() {
                let here = squares[row][file].of_side::<IS_WHITE>(kings[row][file]);
                *in_row = *in_row | here;
                *in_file = *in_file | here;
            }
        }
        let (row, file) = (binary(&rows), binary(&files));
        let mirrored_file = [file[0] ^ all, file[1] ^ all, file[2] ^ all];
        Self {
            rows,
            files,
            rising: one_of_sixteen(sum(row, file), all),
            falling: one_of_sixteen(sum(row, mirrored_file), all),
            on_dark: row[0] ^ file[0],
            is_single: exactly_one(&rows, none) & exactly_one(&files, none),
        }
    }

    #[inline(always)]
    pub(super) fn touches(&self, other: &Self, none: V) -> V {
        within_one(&self.rows, &other.rows, none) & within_one(&self.files, &other.files, none)
    }
}

/// The boards whose king's row or file is `distance` away from `place`.
#[inline(always)]
pub(super) fn away<V: Bits>(places: &[V; 8], place: usize, distance: usize) -> V {
    match (place.checked_sub(distance), places.get(place + distance)) {
        (Some(before), Some(&after)) => places[before] | after,
        (Some(before), None) => places[before],
        (None, _) => places[place + distance],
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

#[inline(always)]
fn exactly_one<V: Bits>(places: &[V; 8], none: V) -> V {
    let mut count = UpToOne::new(none);
    for &place in places {
        count.add(place);
    }
    count.some.without(count.more)
}

/// The digits of the number of the one place that is set.
#[inline(always)]
fn binary<V: Bits>(&[_, p1, p2, p3, p4, p5, p6, p7]: &[V; 8]) -> [V; 3] {
    [p1 | p3 | p5 | p7, (p2 | p3) | (p6 | p7), (p4 | p5) | (p6 | p7)]
}

#[inline(always)]
fn sum<V: Bits>(a: [V; 3], b: [V; 3]) -> [V; 4] {
    let (twos, carry) = (a[0] & b[0]).add_three(a[1], b[1]);
    let (fours, eights) = carry.add_three(a[2], b[2]);
    [a[0] ^ b[0], twos, fours, eights]
}

/// The inverse of [`binary`], for four digits.
#[inline(always)]
fn one_of_sixteen<V: Bits>([ones, twos, fours, eights]: [V; 4], all: V) -> [V; 16] {
    let (low, high) = (one_of_four(ones, twos, all), one_of_four(fours, eights, all));
    let mut places = [all; 16];
    for (number, place) in places.iter_mut().enumerate() {
        *place = low[number % 4] & high[number / 4];
    }
    places
}

#[inline(always)]
fn one_of_four<V: Bits>(ones: V, twos: V, all: V) -> [V; 4] {
    [all ^ (ones | twos), ones.without(twos), twos.without(ones), ones & twos]
}
