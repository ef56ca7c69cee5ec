//! The reference solver's types for a piece: its side and its kind.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    White,
    Black,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub(super) fn other(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    /// The change of rank when one of this side's pawns advances.
    pub(super) fn forward(self) -> i8 {
        match self {
            Self::White => 1,
            Self::Black => -1,
        }
    }

    /// The rank that this side calls its `nth`.
    pub(super) fn rank(self, nth: i8) -> i8 {
        match self {
            Self::White => nth,
            Self::Black => 9 - nth,
        }
    }

    pub(super) const fn man(self, kind: Kind) -> Man {
        Man { side: self, kind }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::White => "White",
            Self::Black => "Black",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    King,
    Queen,
    Rook,
    Bishop,
    Knight,
    Pawn,
}

impl Kind {
    pub(super) const CAPTURABLE: [Self; 5] = [Self::Queen, Self::Rook, Self::Bishop, Self::Knight, Self::Pawn];

    /// How many a side has when a game starts.
    pub(super) fn starting_count(self) -> u8 {
        match self {
            Self::King | Self::Queen => 1,
            Self::Rook | Self::Bishop | Self::Knight => 2,
            Self::Pawn => 8,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::King => "king",
            Self::Queen => "queen",
            Self::Rook => "rook",
            Self::Bishop => "bishop",
            Self::Knight => "knight",
            Self::Pawn => "pawn",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Man {
    pub(super) side: Side,
    pub(super) kind: Kind,
}

impl Man {
    pub(super) const fn from_letter(letter: u8) -> Option<Self> {
        let kind = match letter {
            b'K' | b'k' => Kind::King,
            b'Q' | b'q' => Kind::Queen,
            b'R' | b'r' => Kind::Rook,
            b'B' | b'b' => Kind::Bishop,
            b'N' | b'n' => Kind::Knight,
            b'P' | b'p' => Kind::Pawn,
            _ => return None,
        };
        let side = if letter.is_ascii_uppercase() { Side::White } else { Side::Black };
        Some(side.man(kind))
    }
}

/// As in "white rook".
impl fmt::Display for Man {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.side.to_string().to_lowercase(), self.kind)
    }
}
