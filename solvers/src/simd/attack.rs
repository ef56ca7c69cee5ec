//! Finds attacks on a king by gathering the four lines through it, and then walking along those alone.

use super::codes::Men;
use super::king::{King, away};
use super::vector::Bits;

/// One square of a line through the king.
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

/// The enemy's men arrive a square at a time, file by file.
pub(super) struct Attack<'a, V> {
    king: &'a King<V>,
    /// For each row, the boards on which a pawn there is on the right rank to attack the king.
    pawn_rows: [V; 8],
    /// For even and odd files, and each row: one or two ranks from the king, and on the other square colour.
    knight_rows: [[V; 8]; 2],
    /// The king's file, by row.
    file: [Spot<V>; 8],
    /// What each file has shown.
    crossings: [Crossing<V>; 8],
}

/// What one file holds on the king's rank and diagonals, and on the ranks from which a pawn or a knight attacks.
#[derive(Clone, Copy)]
pub(super) struct Crossing<V> {
    lines: [Spot<V>; 3],
    pawn: V,
    knight: V,
}

impl<V: Bits> Crossing<V> {
    #[inline(always)]
    pub(super) fn empty(none: V) -> Self {
        Self { lines: [Spot { occupied: none, slider: none }; 3], pawn: none, knight: none }
    }
}

impl<'a, V: Bits> Attack<'a, V> {
    #[inline(always)]
    pub(super) fn on<const BY_WHITE: bool>(king: &'a King<V>, none: V) -> Self {
        let (mut pawn_rows, mut knight_rows) = ([none; 8], [[none; 8]; 2]);
        if BY_WHITE {
            pawn_rows[1..].copy_from_slice(&king.rows[..7]);
        } else {
            pawn_rows[..7].copy_from_slice(&king.rows[1..]);
        }
        for row in 0..8 {
            let near = away(&king.rows, row, 1) | away(&king.rows, row, 2);
            knight_rows[row % 2][row] = near & king.on_dark;
            knight_rows[1 - row % 2][row] = near.without(king.on_dark);
        }
        let file = [Spot { occupied: none, slider: none }; 8];
        Self { king, pawn_rows, knight_rows, file, crossings: [Crossing::empty(none); 8] }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, crossing: &mut Crossing<V>, row: usize, file: usize, occupied: V, men: &Men<V>) {
        self.file[row].gather(self.king.files[file], occupied, men.straight);
        crossing.lines[0].gather(self.king.rows[row], occupied, men.straight);
        crossing.lines[1].gather(self.king.rising[row + file], occupied, men.diagonal);
        crossing.lines[2].gather(self.king.falling[row + 7 - file], occupied, men.diagonal);
        crossing.pawn = crossing.pawn | (men.pawns & self.pawn_rows[row]);
        crossing.knight = crossing.knight | (men.knights & self.knight_rows[file % 2][row]);
    }

    #[inline(always)]
    pub(super) fn finish_file(&mut self, file: usize, crossing: Crossing<V>) {
        self.crossings[file] = crossing;
    }

    /// The boards on which the king is in check.
    #[inline(always)]
    pub(super) fn checks(&self, none: V) -> V {
        let mut checks = slides_to_king(&self.file, &self.king.rows, none);
        for line in 0..3 {
            let mut spots = self.file;
            for (spot, crossing) in spots.iter_mut().zip(&self.crossings) {
                *spot = crossing.lines[line];
            }
            checks = checks | slides_to_king(&spots, &self.king.files, none);
        }
        for (file, crossing) in self.crossings.iter().enumerate() {
            let (beside, two_away) = (away(&self.king.files, file, 1), away(&self.king.files, file, 2));
            checks = checks | (crossing.pawn & beside) | (crossing.knight & (beside | two_away));
        }
        checks
    }
}

/// Whether the first man on either side of the king is a slider.
#[inline(always)]
fn slides_to_king<V: Bits>(spots: &[Spot<V>; 8], king: &[V; 8], none: V) -> V {
    let mut visible = [none; 8];
    for place in 1..8 {
        visible[place] = king[place - 1] | visible[place - 1].without(spots[place - 1].occupied);
    }
    let (mut backwards, mut attacked) = (none, none);
    for place in (0..8).rev() {
        attacked = attacked | (spots[place].slider & (visible[place] | backwards));
        backwards = king[place] | backwards.without(spots[place].occupied);
    }
    attacked
}
