//! Lookup tables of the squares from which a king can be attacked, for each square that it may stand on.

use std::hint::select_unpredictable;

use super::classes::Bitboards;

// Each step is of rows and files.
pub(crate) const KING_STEPS: [(i8, i8); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
pub(crate) const KNIGHT_STEPS: [(i8, i8); 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
/// From White's king to a pawn that attacks him, and from Black's.
pub(crate) const PAWN_STEPS: [[(i8, i8); 2]; 2] = [[(-1, -1), (-1, 1)], [(1, -1), (1, 1)]];

/// Bitboards of the squares around one square.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    pub(super) neighbours: u64,
    pub(super) knights: u64,
    /// Where a black pawn and where a white pawn attacks from.
    pub(super) pawns: [u64; 2],
    /// Two straight lines and two diagonal ones, each as its ray over lower bits and its ray over higher bits.
    lines: [[[u64; 2]; 2]; 2],
}

static SURROUNDINGS: [Surroundings; 64] = {
    let mut table = [Surroundings::of(0); 64];
    let mut square = 1;
    while square < 64 {
        table[square] = Surroundings::of(square as i8);
        square += 1;
    }
    table
};

impl Surroundings {
    const fn of(square: i8) -> Self {
        Self {
            neighbours: reach(square, &KING_STEPS, 1),
            knights: reach(square, &KNIGHT_STEPS, 1),
            pawns: [reach(square, &PAWN_STEPS[0], 1), reach(square, &PAWN_STEPS[1], 1)],
            lines: [[line(square, 0, 1), line(square, 1, 0)], [line(square, 1, 1), line(square, 1, -1)]],
        }
    }

    /// The surroundings of the one square in a bitboard.
    #[inline(always)]
    pub(super) fn around(man: u64) -> &'static Self {
        &SURROUNDINGS[man.trailing_zeros() as usize % 64]
    }

    /// One side's men, other than its king, that attack this square.
    #[inline(always)]
    pub(super) fn attackers(&self, men: &Bitboards, by_white: bool) -> u64 {
        let [straight, diagonal] = self.slides(men.occupied);
        let leapers = (men.knights & self.knights) | (men.pawns & self.pawns[usize::from(by_white)]);
        let attackers = leapers | (men.straight & straight) | (men.diagonal & diagonal);
        attackers & men.side(by_white)
    }

    /// The squares that a rook and that a bishop attacks from here.
    #[inline(always)]
    pub(super) fn slides(&self, occupied: u64) -> [u64; 2] {
        let along = |&[downward, upward]: &[u64; 2]| {
            // Subtracting the nearest man below from the men above flips every bit from the one to the nearest other.
            let (below, above) = (1 << ((occupied & downward) | 1).ilog2(), occupied & upward);
            (above ^ above.wrapping_sub(below)) & (downward | upward)
        };
        let [[rank, file], [falling, rising]] = &self.lines;
        [along(rank) | along(file), along(falling) | along(rising)]
    }

    /// The whole ray from here that passes through `square`, or nothing.
    pub(super) fn ray_through(&self, square: u64) -> u64 {
        let rays = self.lines.as_flattened().as_flattened();
        rays.iter().fold(0, |found, &ray| found | select_unpredictable(ray & square == 0, 0, ray))
    }
}

const fn line(square: i8, rows: i8, files: i8) -> [u64; 2] {
    [reach(square, &[(-rows, -files)], 7), reach(square, &[(rows, files)], 7)]
}

/// The squares reached by repeating any one of `steps`, each of rows and files, up to `times` times.
pub(crate) const fn reach(square: i8, steps: &[(i8, i8)], times: i8) -> u64 {
    let [(rows, files), others @ ..] = steps else { return 0 };
    let mut reached = reach(square, others, times);
    let mut distance = 1;
    while distance <= times {
        if let (row @ 0..8, file @ 0..8) = (square / 8 + *rows * distance, square % 8 + *files * distance) {
            reached |= 1 << (8 * row + file);
        }
        distance += 1;
    }
    reached
}
