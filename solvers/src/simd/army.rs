//! Counts the pawns, knights and sliders, and finds checks by the first two. Each pass fits in sixteen registers.
//!
//! Arrays of two hold White's value and then Black's.

use super::bits::{Bits, reload};
use super::codes::{Code, Grid};
use super::count::{Digits, UpToTwo};
use super::king::King;
use super::prefetch::Prefetcher;
use crate::Rules;

/// One side's pawns. More than fifteen count as too few.
pub(super) struct Pawns<V> {
    pub(super) digits: Digits<V>,
    pub(super) eight: V,
    pub(super) give_check: V,
}

impl<V: Bits> Pawns<V> {
    /// Where a pawn on a back rank is a fault, it is not counted.
    #[inline(always)]
    pub(super) fn find<const SIDE: usize>(
        planes: &[Grid<V>; 4],
        enemy_king: &King<V>,
        rules: Rules,
        none: V,
        next: &mut impl Prefetcher,
    ) -> Self {
        let mut pawns = Self { digits: Digits([none; 3]), eight: none, give_check: none };
        for row in if rules.back_rank_pawn { 1..7 } else { 0..8 } {
            reload();
            next.fetch::<V>();
            let mut on_right_file = none;
            let eight = pawns.digits.add(
                #[inline(always)]
                |file| {
                    let square = Code::at(planes, row, file);
                    let pawn = square.by_side(square.pawns())[SIDE];
                    on_right_file = (on_right_file | (pawn & enemy_king.beside[file])).settled();
                    pawn
                },
            );
            pawns.eight = pawns.eight | eight;
            if let Some(&king_ahead) = enemy_king.rows.get(if SIDE == 0 { row.wrapping_sub(1) } else { row + 1 }) {
                pawns.give_check = pawns.give_check | (on_right_file & king_ahead);
            }
        }
        pawns
    }

    #[inline(always)]
    pub(super) fn nine_to_fifteen(&self) -> V {
        let [ones, twos, fours] = self.digits.0;
        self.eight & (ones | twos | fours)
    }
}

pub(super) struct Knights<V> {
    pub(super) counts: [UpToTwo<V>; 2],
    pub(super) give_check: [V; 2],
}

impl<V: Bits> Knights<V> {
    /// A knight gives check from one or two rows away, one or two files away, and the other square colour.
    #[inline(always)]
    pub(super) fn find(planes: &[Grid<V>; 4], kings: &[King<V>; 2], none: V, next: &mut impl Prefetcher) -> Self {
        let mut counts = [UpToTwo::new(none); 2];
        // For each side, on the colour of the row's first square and on the other.
        let mut near = [[none; 2]; 2];
        for row in 0..8 {
            reload();
            next.fetch::<V>();
            let mut on_right_file = [[none; 2]; 2];
            each_of_four(
                #[inline(always)]
                |pair| {
                    for (nth, file) in [2 * pair, 2 * pair + 1].into_iter().enumerate() {
                        let square = Code::at(planes, row, file);
                        for (side, knight) in square.by_side(square.knights()).into_iter().enumerate() {
                            counts[side].add(knight);
                            let found = &mut on_right_file[side][nth];
                            *found = (*found | (knight & kings[1 - side].near_files[file])).settled();
                        }
                    }
                },
            );
            for (side, [first, second]) in on_right_file.into_iter().enumerate() {
                let on_right_row = kings[1 - side].near_rows[row];
                // The next row starts on the other colour.
                near[side] = [near[side][1] | (second & on_right_row), near[side][0] | (first & on_right_row)];
            }
        }
        let checks = |[light, dark]: [V; 2], king: &King<V>| (light & king.on_dark) | dark.without(king.on_dark);
        Self { counts, give_check: [checks(near[0], &kings[1]), checks(near[1], &kings[0])] }
    }
}

pub(super) struct Sliders<V> {
    pub(super) rooks: [UpToTwo<V>; 2],
    pub(super) odd_queens: [V; 2],
    /// On light squares, and on dark ones.
    pub(super) odd_bishops: [[V; 2]; 2],
}

impl<V: Bits> Sliders<V> {
    /// The last pass that reads the codes. It overwrites them with White's men that slide straight, those that slide
    /// diagonally, and the same two of Black's.
    #[inline(always)]
    pub(super) fn find(planes: &mut [Grid<V>; 4], none: V, next: &mut impl Prefetcher) -> Self {
        let mut found = Self { rooks: [UpToTwo::new(none); 2], odd_queens: [none; 2], odd_bishops: [[none; 2]; 2] };
        for (colour, odd_bishops) in found.odd_bishops.iter_mut().enumerate() {
            // Whether these are odd tells the same of the queens and the bishops, which need not be picked out.
            let (mut odd_straight, mut odd_diagonal) = ([none; 2], [none; 2]);
            let earlier_rooks = found.rooks;
            for row in 0..8 {
                next.fetch::<V>();
                for pair in 0..4 {
                    let file = 2 * pair + (row + colour) % 2;
                    let square = Code::at(planes, row, file);
                    let (straight, diagonal) = square.sliders();
                    let (straight, diagonal) = (square.by_side(straight), square.by_side(diagonal));
                    for side in 0..2 {
                        planes[2 * side][row][file] = straight[side];
                        planes[2 * side + 1][row][file] = diagonal[side];
                        odd_straight[side] = (odd_straight[side] ^ straight[side]).settled();
                        odd_diagonal[side] = (odd_diagonal[side] ^ diagonal[side]).settled();
                        found.rooks[side].add(straight[side].without(diagonal[side]));
                    }
                }
            }
            for side in 0..2 {
                let odd_queens = odd_straight[side] ^ found.rooks[side].odd ^ earlier_rooks[side].odd;
                found.odd_queens[side] = found.odd_queens[side] ^ odd_queens;
                odd_bishops[side] = odd_diagonal[side] ^ odd_queens;
            }
        }
        found
    }
}

/// A loop that is sure to be unrolled.
#[inline(always)]
fn each_of_four(mut step: impl FnMut(usize)) {
    step(0);
    step(1);
    step(2);
    step(3);
}
