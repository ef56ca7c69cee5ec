//! Finds attacks on a king by sliding pieces, for every board of a batch at once.
//!
//! The king's vectors pick the four lines through it out of the grid, and only those are walked. A man on the last
//! square of a line blocks nothing, so there only sliders are looked for.

use super::bits::{Bits, reload};
use super::codes::Grid;
use super::king::King;
use super::prefetch::Prefetcher;

/// `straight` has the enemy's rooks and queens, and `diagonal` its bishops and queens.
#[inline(always)]
pub(super) fn by_sliders<V: Bits>(
    king: &King<V>,
    occupied: &Grid<V>,
    [straight, diagonal]: &[Grid<V>; 2],
    none: V,
    next: &mut impl Prefetcher,
) -> V {
    let start = Walk { slider_behind: none, king_behind: none, attacked: none };
    let mut lines = Lines { king, occupied, straight, diagonal, none, walks: [start; 4] };
    lines.along_file::<false>(0);
    for row in 1..7 {
        lines.along_file::<true>(row);
    }
    lines.along_file::<false>(7);
    reload();
    lines.along_rank::<false>(0);
    for file in 1..7 {
        next.fetch::<V>();
        lines.along_rank::<true>(file);
    }
    lines.along_rank::<false>(7);
    reload();
    lines.along_diagonals::<false>(0);
    for file in 1..7 {
        next.fetch::<V>();
        lines.along_diagonals::<true>(file);
    }
    lines.along_diagonals::<false>(7);
    let [file, rank, rising, falling] = lines.walks;
    file.attacked | rank.attacked | rising.attacked | falling.attacked
}

/// Each method takes one step along its lines. `INNER` is false for the first step and the last.
struct Lines<'a, V> {
    king: &'a King<V>,
    occupied: &'a Grid<V>,
    straight: &'a Grid<V>,
    diagonal: &'a Grid<V>,
    none: V,
    /// Along the file, the rank, the rising diagonal and the falling one.
    walks: [Walk<V>; 4],
}

impl<V: Bits> Lines<'_, V> {
    #[inline(always)]
    fn along_file<const INNER: bool>(&mut self, row: usize) {
        let mut spot = Spot { occupied: self.none, slider: self.none };
        for file in 0..8 {
            spot.gather(self.king.files[file], INNER, self.occupied[row][file], self.straight[row][file]);
        }
        self.walks[0].step(spot, self.king.rows[row]);
    }

    #[inline(always)]
    fn along_rank<const INNER: bool>(&mut self, file: usize) {
        let mut spot = Spot { occupied: self.none, slider: self.none };
        for row in 0..8 {
            spot.gather(self.king.rows[row], INNER, self.occupied[row][file], self.straight[row][file]);
        }
        self.walks[1].step(spot, self.king.files[file]);
    }

    #[inline(always)]
    fn along_diagonals<const INNER: bool>(&mut self, file: usize) {
        reload();
        let mut spots = [Spot { occupied: self.none, slider: self.none }; 2];
        for row in 0..8 {
            let can_block = INNER && row != 0 && row != 7;
            let (occupied, slider) = (self.occupied[row][file], self.diagonal[row][file]);
            spots[0].gather(self.king.rising[row + file], can_block, occupied, slider);
            spots[1].gather(self.king.falling[row + 7 - file], can_block, occupied, slider);
        }
        self.walks[2].step(spots[0], self.king.files[file]);
        self.walks[3].step(spots[1], self.king.files[file]);
    }
}

/// One square of a line through the king. Where a diagonal has left the board, it is empty.
#[derive(Clone, Copy)]
struct Spot<V> {
    occupied: V,
    /// An enemy that slides along this line.
    slider: V,
}

impl<V: Bits> Spot<V> {
    #[inline(always)]
    fn gather(&mut self, on_line: V, can_block: bool, occupied: V, slider: V) {
        if can_block {
            self.occupied = self.occupied | (occupied & on_line);
        }
        self.slider = self.slider | (slider & on_line);
    }
}

/// A walk along a line, looking for the king and a slider with nothing between them.
#[derive(Clone, Copy)]
struct Walk<V> {
    slider_behind: V,
    king_behind: V,
    attacked: V,
}

impl<V: Bits> Walk<V> {
    #[inline(always)]
    fn step(&mut self, spot: Spot<V>, king: V) {
        self.attacked = (self.attacked | (self.slider_behind & king) | (self.king_behind & spot.slider)).settled();
        self.slider_behind = spot.slider | self.slider_behind.without(spot.occupied);
        self.king_behind = king | self.king_behind.without(spot.occupied);
    }
}
