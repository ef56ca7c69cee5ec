//! A square of the board: its file, its rank, and its place in a line.

use std::fmt;

use serde::{Serialize, Serializer};

/// A square, numbered as the bytes of a line are: a8 is 0, h8 is 7 and h1 is 63.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The position of this square's byte in a line.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..64).map(Self)
    }

    /// As filtering [`Square::all`], but the tests are all made first, which spares a mispredicted branch for each.
    pub(crate) fn all_where(test: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let (mut chosen, mut count) = ([Self(0); 64], 0);
        for square in Self::all() {
            chosen[count] = square;
            count += usize::from(test(square));
        }
        chosen.into_iter().take(count)
    }

    /// The square on a file and a rank, each counted from 1.
    pub(crate) const fn at(file: i8, rank: i8) -> Option<Self> {
        match (file, rank) {
            (1..=8, 1..=8) => Some(Self(((8 - rank) * 8 + file - 1) as u8)),
            _ => None,
        }
    }

    /// 1 for the a-file, 8 for the h-file.
    pub(crate) const fn file(self) -> i8 {
        (self.0 % 8) as i8 + 1
    }

    pub(crate) const fn rank(self) -> i8 {
        8 - (self.0 / 8) as i8
    }

    pub(crate) const fn is_light(self) -> bool {
        (self.file() + self.rank()) % 2 == 1
    }

    pub(crate) const fn is_on_back_rank(self) -> bool {
        matches!(self.rank(), 1 | 8)
    }

    pub(crate) const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        Self::at(self.file() + files, self.rank() + ranks)
    }
}

/// The algebraic name, such as `e4`.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % 8), self.rank())
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
