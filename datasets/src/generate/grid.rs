//! A board that the generator is filling. Its attack test only guides the filling; the reference judges the result.

use crate::random::Random;

/// Squares are numbered as in a board line, and a set of them is the bits of a `u64`.
pub(super) type Squares = u64;

pub(super) const BACK_RANKS: Squares = 0xFF00_0000_0000_00FF;
pub(super) const EDGE_FILES: Squares = 0x8181_8181_8181_8181;
const LIGHT: Squares = 0xAA55_AA55_AA55_AA55;

/// The men of one side other than its king, as White's letters.
pub(super) const ARMY: [u8; 15] = *b"PPPPPPPPNNBBRRQ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    White,
    Black,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub(super) fn of(man: u8) -> Self {
        if man.is_ascii_uppercase() { Self::White } else { Self::Black }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::White { Self::Black } else { Self::White }
    }

    /// This side's man of the same kind.
    pub(super) fn man(self, kind: u8) -> u8 {
        if self == Self::White { kind.to_ascii_uppercase() } else { kind.to_ascii_lowercase() }
    }
}

/// How many men of a kind a side starts with.
pub(super) fn allowance(man: u8) -> u32 {
    match man.to_ascii_uppercase() {
        b'P' => 8,
        b'K' | b'Q' => 1,
        _ => 2,
    }
}

/// The squares of the same colour as this one.
pub(super) fn shade(square: usize) -> Squares {
    if LIGHT >> square & 1 == 1 { LIGHT } else { !LIGHT }
}

/// The squares on which a man can stand in a game.
pub(super) fn habitat(man: u8) -> Squares {
    if man.eq_ignore_ascii_case(&b'P') { !BACK_RANKS } else { !0 }
}

/// The squares from which `man` attacks `target`, when `occupied` are in the way.
pub(super) fn posts(man: u8, target: usize, occupied: Squares) -> Squares {
    // The library numbers ranks the other way up, which matters to pawns alone.
    let (square, occupied) = (cozy_chess::Square::index(target), cozy_chess::BitBoard(occupied));
    let posts = match man {
        b'P' => cozy_chess::get_pawn_attacks(square, cozy_chess::Color::White),
        b'p' => cozy_chess::get_pawn_attacks(square, cozy_chess::Color::Black),
        b'N' | b'n' => cozy_chess::get_knight_moves(square),
        b'B' | b'b' => cozy_chess::get_bishop_moves(square, occupied),
        b'R' | b'r' => cozy_chess::get_rook_moves(square, occupied),
        b'Q' | b'q' => cozy_chess::get_bishop_moves(square, occupied) | cozy_chess::get_rook_moves(square, occupied),
        _ => cozy_chess::get_king_moves(square),
    };
    posts.0
}

/// The squares strictly between two on one line.
pub(super) fn between(from: usize, to: usize) -> Squares {
    cozy_chess::get_between_rays(cozy_chess::Square::index(from), cozy_chess::Square::index(to)).0
}

/// Whether a side has pieces that it cannot have started with.
pub(crate) fn has_extra_pieces(board: [u8; 64]) -> bool {
    let grid = Grid { line: board, ..Grid::EMPTY };
    let on_one_colour = |bishops: Squares| (bishops & LIGHT).count_ones() > 1 || (bishops & !LIGHT).count_ones() > 1;
    b"QRNqrn".iter().any(|&man| grid.squares_of(man).count_ones() > allowance(man))
        || b"Bb".iter().any(|&man| on_one_colour(grid.squares_of(man)))
}

#[derive(Clone, Copy)]
pub(super) struct Grid {
    line: [u8; 64],
    occupied: Squares,
    /// Squares that must stay empty, such as those on the line of a check.
    reserved: Squares,
}

impl Grid {
    pub(super) const EMPTY: Self = Self { line: [b'.'; 64], occupied: 0, reserved: 0 };

    pub(super) fn new(line: [u8; 64]) -> Self {
        let grid = Self { line, ..Self::EMPTY };
        Self { occupied: !grid.squares_of(b'.'), ..grid }
    }

    pub(super) fn line(&self) -> [u8; 64] {
        self.line
    }

    pub(super) fn occupied(&self) -> Squares {
        self.occupied
    }

    pub(super) fn free(&self) -> Squares {
        !(self.occupied | self.reserved)
    }

    pub(super) fn reserve(&mut self, squares: Squares) {
        self.reserved |= squares;
    }

    pub(super) fn squares_of(&self, man: u8) -> Squares {
        // Eight squares at a time: mark the bytes that equal `man`, and gather the marks with one multiplication.
        const LOW: u64 = 0x7F7F_7F7F_7F7F_7F7F;
        self.line.as_chunks().0.iter().rev().fold(0, |squares, &rank| {
            let different = u64::from_le_bytes(rank) ^ u64::from_le_bytes([man; 8]);
            let marks = !(((different & LOW) + LOW) | different | LOW) >> 7;
            squares << 8 | marks.wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    pub(super) fn king(&self, side: Side) -> Option<usize> {
        let kings = self.squares_of(side.man(b'K'));
        (kings != 0).then(|| kings.trailing_zeros() as usize)
    }

    pub(super) fn set(&mut self, square: usize, man: u8) {
        self.line[square] = man;
        self.occupied = self.occupied & !(1 << square) | u64::from(man != b'.') << square;
    }

    /// Adds a man on a free one of `squares`, and says where.
    pub(super) fn add(&mut self, random: &mut Random, man: u8, squares: Squares) -> Option<usize> {
        let square = random.bit(squares & self.free())?;
        self.set(square, man);
        Some(square)
    }

    /// Takes away one such man, and says from where.
    pub(super) fn remove(&mut self, random: &mut Random, man: u8) -> Option<usize> {
        let square = random.bit(self.squares_of(man))?;
        self.set(square, b'.');
        Some(square)
    }

    /// As [`Grid::add`], but moves a man already on the board where one more would be too many.
    pub(super) fn bring(&mut self, random: &mut Random, man: u8, squares: Squares) -> Option<usize> {
        let square = random.bit(squares & self.free())?;
        let others = self.squares_of(man);
        let rivals = match man {
            b'B' | b'b' => others & shade(square),
            _ if others.count_ones() >= allowance(man) => others,
            _ => 0,
        };
        if let Some(rival) = random.bit(rivals) {
            self.set(rival, b'.');
        }
        self.set(square, man);
        Some(square)
    }

    /// Brings a man to give check and keeps its line clear. Far posts are favoured, being otherwise rare.
    pub(super) fn give_check(&mut self, random: &mut Random, man: u8) -> Option<usize> {
        let king = self.king(Side::of(man).other())?;
        let posts = posts(man, king, self.occupied) & habitat(man);
        let rim = posts & (BACK_RANKS | EDGE_FILES) & self.free();
        let posts = if rim != 0 && random.one_in(4) { rim } else { posts };
        let square = self.bring(random, man, posts)?;
        self.reserve(between(square, king));
        Some(square)
    }

    /// The board seen in a mirror, with the colours changed over, or both, or neither.
    pub(super) fn turned(&self, random: &mut Random) -> [u8; 64] {
        let mirror = random.pick(&[0, 7]);
        if random.one_in(2) {
            return std::array::from_fn(|square| self.line[square ^ mirror]);
        }
        self.recoloured(mirror)
    }

    /// The board with the colours changed over. A `mirror` of 7 also swaps left and right, and 0 does not.
    pub(super) fn recoloured(&self, mirror: usize) -> [u8; 64] {
        std::array::from_fn(|square| {
            let man = self.line[square ^ mirror ^ 56];
            Side::of(man).other().man(man)
        })
    }
}
