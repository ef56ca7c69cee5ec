//! Finds attacks on a king by knights, pawns and sliding pieces, for every board of a batch at once.

use super::bits::Bits;
use super::codes::Grid;
use super::king::{King, away};

/// Where one side's men that slide along each kind of line stand. Queens are in both.
pub(super) struct Sliders<V> {
    pub(super) straight: Grid<V>,
    pub(super) diagonal: Grid<V>,
}

/// The squares from which knights and pawns attack a king, each as a condition on the row and one on the file.
pub(super) struct Leaps<V> {
    /// For even and for odd files: one or two rows from the king, and on the other square colour.
    knight_rows: [[V; 8]; 2],
    knight_files: [V; 8],
    pawn_rows: [V; 8],
    pawn_files: [V; 8],
}

impl<V: Bits> Leaps<V> {
    #[inline(always)]
    pub(super) fn at<const BY_WHITE: bool>(king: &King<V>, none: V) -> Self {
        let nowhere = [none; 8];
        let mut leaps =
            Self { knight_rows: [nowhere; 2], knight_files: nowhere, pawn_rows: nowhere, pawn_files: nowhere };
        for place in 0..8 {
            let near = away(&king.rows, place, 1) | away(&king.rows, place, 2);
            leaps.knight_rows[place % 2][place] = near & king.on_dark;
            leaps.knight_rows[1 - place % 2][place] = near.without(king.on_dark);
            leaps.pawn_files[place] = away(&king.files, place, 1);
            leaps.knight_files[place] = leaps.pawn_files[place] | away(&king.files, place, 2);
            let attacked_row = if BY_WHITE { place.wrapping_sub(1) } else { place + 1 };
            leaps.pawn_rows[place] = king.rows.get(attacked_row).copied().unwrap_or(none);
        }
        leaps
    }

    /// Notes a knight or a pawn that is on the right row.
    #[inline(always)]
    pub(super) fn gather(&self, in_range: &mut [V; 2], row: usize, file: usize, knights: V, pawns: V) {
        in_range[0] = in_range[0] | (knights & self.knight_rows[file % 2][row]);
        in_range[1] = in_range[1] | (pawns & self.pawn_rows[row]);
    }

    /// Those of the gathered men that are on the right file as well.
    #[inline(always)]
    pub(super) fn checks(&self, [knights, pawns]: [V; 2], file: usize) -> V {
        (knights & self.knight_files[file]) | (pawns & self.pawn_files[file])
    }
}

/// Gathers the four lines through the king, and walks along those alone.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "rows and files are coordinates in several grids")]
pub(super) fn by_sliders<V: Bits>(king: &King<V>, occupied: &Grid<V>, sliders: &Sliders<V>, none: V) -> V {
    let start = Walk { slider_behind: none, king_behind: none, attacked: none };
    let (mut along_file, mut along_rank, mut rising, mut falling) = (start, start, start, start);
    for row in 0..8 {
        let mut spot = Spot { occupied: none, slider: none };
        for file in 0..8 {
            spot.gather(king.files[file], occupied[row][file], sliders.straight[row][file]);
        }
        along_file.step(spot, king.rows[row]);
    }
    for file in 0..8 {
        let mut spot = Spot { occupied: none, slider: none };
        for row in 0..8 {
            spot.gather(king.rows[row], occupied[row][file], sliders.straight[row][file]);
        }
        along_rank.step(spot, king.files[file]);
    }
    for file in 0..8 {
        let mut spots = [Spot { occupied: none, slider: none }; 2];
        for row in 0..8 {
            spots[0].gather(king.rising[row + file], occupied[row][file], sliders.diagonal[row][file]);
            spots[1].gather(king.falling[row + 7 - file], occupied[row][file], sliders.diagonal[row][file]);
        }
        rising.step(spots[0], king.files[file]);
        falling.step(spots[1], king.files[file]);
    }
    along_file.attacked | along_rank.attacked | rising.attacked | falling.attacked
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
    fn gather(&mut self, on_line: V, occupied: V, slider: V) {
        self.occupied = self.occupied | (occupied & on_line);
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
        self.attacked = self.attacked | (self.slider_behind & king) | (self.king_behind & spot.slider);
        self.slider_behind = spot.slider | self.slider_behind.without(spot.occupied);
        self.king_behind = king | self.king_behind.without(spot.occupied);
    }
}
