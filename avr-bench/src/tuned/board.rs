//! The squares, pieces and attack directions that the code generator works with.

/// A move in files to the right and rows down, as the line is written.
pub(super) type Step = (i8, i8);

/// One direction of each line through a square, and the piece that moves along it.
pub(super) const LINES: [(Kind, Step); 4] =
    [(Kind::Rook, (0, 1)), (Kind::Rook, (1, 0)), (Kind::Bishop, (1, -1)), (Kind::Bishop, (1, 1))];
pub(super) const KNIGHT: [Step; 8] = [(-1, -2), (1, -2), (-2, -1), (2, -1), (-2, 1), (2, 1), (-1, 2), (1, 2)];

/// Every byte that a board may hold.
pub(super) const LETTERS: [char; 13] = ['.', 'P', 'N', 'B', 'R', 'Q', 'K', 'p', 'n', 'b', 'r', 'q', 'k'];

/// A position in the line: 0 is a8 and 63 is h1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square(pub(super) u8);

impl Square {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self)
    }

    pub(super) fn named(name: &str) -> Self {
        let &[file @ b'a'..=b'h', rank @ b'1'..=b'8'] = name.as_bytes() else { panic!("{name:?} is no square") };
        Self((b'8' - rank) * 8 + (file - b'a'))
    }

    /// From 0 on the a-file.
    pub(super) fn file(self) -> u8 {
        self.0 % 8
    }

    pub(super) fn rank(self) -> u8 {
        8 - self.0 / 8
    }

    pub(super) fn is_light(self) -> bool {
        (self.0 / 8 + self.0 % 8).is_multiple_of(2)
    }

    /// The square that is to White as this one is to `side`, and the other way round.
    pub(super) fn seen_by(self, side: Side) -> Self {
        side.pick(self, Self(self.0 ^ 56))
    }

    pub(super) fn step(self, (files, rows): Step) -> Option<Self> {
        let file = (self.0 % 8).checked_add_signed(files)?;
        let row = (self.0 / 8).checked_add_signed(rows)?;
        (file < 8 && row < 8).then(|| Self(row * 8 + file))
    }

    /// The squares from here to the edge, without this one.
    pub(super) fn ray(self, step: Step) -> Vec<Self> {
        std::iter::successors(self.step(step), |square| square.step(step)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    White,
    Black,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub(super) fn pick<T>(self, white: T, black: T) -> T {
        match self {
            Self::White => white,
            Self::Black => black,
        }
    }

    pub(super) fn enemy(self) -> Self {
        self.pick(Self::Black, Self::White)
    }

    pub(super) fn letter(self, kind: Kind) -> char {
        let capital = kind as u8;
        self.pick(capital, capital.to_ascii_lowercase()).into()
    }

    /// The steps on which this side's pawns capture, and so those that lead from its king to a checking pawn.
    pub(super) fn pawn_captures(self) -> [Step; 2] {
        let ahead = self.pick(-1, 1);
        [(-1, ahead), (1, ahead)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Kind {
    Pawn = b'P',
    Knight = b'N',
    Bishop = b'B',
    Rook = b'R',
    Queen = b'Q',
    King = b'K',
}

impl Kind {
    pub(super) const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    /// Whether it has all the moves of `other`.
    pub(super) fn moves_like(self, other: Self) -> bool {
        self == other || (self == Self::Queen && matches!(other, Self::Rook | Self::Bishop))
    }
}

/// The man that a letter stands for.
pub(super) fn man(letter: char) -> Option<(Side, Kind)> {
    let mut men = Side::BOTH.into_iter().flat_map(|side| Kind::ALL.map(|kind| (side, kind)));
    men.find(|(side, kind)| side.letter(*kind) == letter)
}
