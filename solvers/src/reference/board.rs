//! The reference solver's board: parses a line, and says which pieces attack a square.

use std::ops::{Index, IndexMut};
use std::{array, iter};

use super::man::{Kind, Man, Side};
use crate::{Fault, Square};

/// The man that each byte stands for.
static MEN: [Option<Man>; 256] = {
    let mut men = [None; 256];
    let mut byte = 0;
    while byte < 256 {
        men[byte] = Man::from_letter(byte as u8);
        byte += 1;
    }
    men
};

#[derive(Clone, Copy)]
pub(super) struct Board([Option<Man>; 64]);

impl Board {
    /// Fails with one of the two faults after which nothing else is tested.
    pub(super) fn parse(line: &[u8]) -> Result<Self, Fault> {
        if line.len() != 64 {
            return Err(Fault::Length);
        }
        let board = Self(array::from_fn(|square| MEN[usize::from(line[square])]));
        let dots = line.iter().filter(|&&byte| byte == b'.').count();
        if board.0.iter().filter(|man| man.is_none()).count() == dots { Ok(board) } else { Err(Fault::Character) }
    }

    pub(super) fn men(&self) -> impl Iterator<Item = (Square, Man)> {
        Square::all_where(|square| self[square].is_some()).filter_map(|square| Some((square, self[square]?)))
    }

    pub(super) fn squares_of(&self, man: Man) -> impl Iterator<Item = Square> {
        Square::all().filter(move |&square| self[square] == Some(man))
    }

    /// Whether the man on `from` attacks `to`, whatever stands there. Pins do not matter.
    pub(super) fn attacks(&self, from: Square, to: Square) -> bool {
        let Some(man) = self[from] else { return false };
        let (files, ranks) = ((to.file() - from.file()).abs(), to.rank() - from.rank());
        let straight = (files == 0) != (ranks == 0);
        let diagonal = files == ranks.abs() && files != 0;
        let clear = || between(from, to).all(|square| self[square].is_none());
        match man.kind {
            Kind::King => files.max(ranks.abs()) == 1,
            Kind::Queen => (straight || diagonal) && clear(),
            Kind::Rook => straight && clear(),
            Kind::Bishop => diagonal && clear(),
            Kind::Knight => files * ranks.abs() == 2,
            Kind::Pawn => files == 1 && ranks == man.side.forward(),
        }
    }

    /// The men of `side` that attack `target`.
    pub(super) fn attackers(&self, side: Side, target: Square) -> impl Iterator<Item = (Square, Man)> {
        let own = Square::all_where(move |square| self[square].map(|man| man.side) == Some(side));
        own.filter(move |&square| self.attacks(square, target)).filter_map(|square| Some((square, self[square]?)))
    }

    /// The men other than a king that attack the king of `side`, which stands on `king`.
    pub(super) fn checkers(&self, side: Side, king: Square) -> impl Iterator<Item = (Square, Man)> {
        self.attackers(side.other(), king).filter(|(_, man)| man.kind != Kind::King)
    }
}

/// The squares strictly between two that share a rank, file or diagonal.
pub(super) fn between(from: Square, to: Square) -> impl Iterator<Item = Square> {
    let (files, ranks) = ((to.file() - from.file()).signum(), (to.rank() - from.rank()).signum());
    iter::successors(from.offset(files, ranks), move |square| square.offset(files, ranks))
        .take_while(move |&square| square != to)
}

impl Index<Square> for Board {
    type Output = Option<Man>;

    fn index(&self, square: Square) -> &Option<Man> {
        &self.0[square.index()]
    }
}

impl IndexMut<Square> for Board {
    fn index_mut(&mut self, square: Square) -> &mut Option<Man> {
        &mut self.0[square.index()]
    }
}
