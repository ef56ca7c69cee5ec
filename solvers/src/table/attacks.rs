//! The squares from which a king can be attacked, for each square that it may stand on.

use super::classes::Bitboards;

/// Bitboards of the squares around one square.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    pub(super) neighbours: u64,
    knights: u64,
    /// Where a black pawn and where a white pawn attacks from.
    pawns: [u64; 2],
    /// Straight, then diagonal: two rays each towards a8, over the lower bits.
    downward: [[u64; 2]; 2],
    /// The opposite rays.
    upward: [[u64; 2]; 2],
}

pub(super) static SURROUNDINGS: [Surroundings; 64] = {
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
            neighbours: reach(square, &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)], 1),
            knights: reach(square, &[(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)], 1),
            pawns: [reach(square, &[(-1, -1), (-1, 1)], 1), reach(square, &[(1, -1), (1, 1)], 1)],
            downward: [[ray(square, 0, -1), ray(square, -1, 0)], [ray(square, -1, -1), ray(square, -1, 1)]],
            upward: [[ray(square, 0, 1), ray(square, 1, 0)], [ray(square, 1, 1), ray(square, 1, -1)]],
        }
    }

    pub(super) fn is_attacked(&self, men: &Bitboards, by_white: bool) -> bool {
        let enemy = if by_white { men.white } else { !men.white };
        let mut attackers = enemy & ((men.knights & self.knights) | (men.pawns & self.pawns[usize::from(by_white)]));
        let mut attacked = false;
        for (kind, sliders) in [men.straight & enemy, men.diagonal & enemy].into_iter().enumerate() {
            let blockers = men.occupied ^ sliders;
            for (upward, downward) in self.upward[kind].into_iter().zip(self.downward[kind]) {
                // Subtracting 1 sets the bits below the nearest blocker, and leaves no other slider's bit set.
                attackers |= (blockers & upward).wrapping_sub(1) & sliders & upward;
                // The nearest man is the highest bit, so it is in the greater number.
                attacked |= sliders & downward > blockers & downward;
            }
        }
        attacked | (attackers != 0)
    }
}

const fn ray(square: i8, rows: i8, files: i8) -> u64 {
    reach(square, &[(rows, files)], 7)
}

/// The squares reached by repeating any one of `steps`, each of rows and files, up to `times` times.
const fn reach(square: i8, steps: &[(i8, i8)], times: i8) -> u64 {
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
