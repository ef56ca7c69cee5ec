//! Where a game starts: a line of the built-in list, or a position.

use std::fmt;

use cozy_chess::util::parse_san_move;
use cozy_chess::{Board, Move};

use super::referee::Referee;
use crate::chess::why_illegal;

/// Fifty common openings, one to a line, in SAN.
const LINES: &str = include_str!("openings.txt");

/// A position, and the moves that are made from it before the players take over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub(super) start: Board,
    pub(super) moves: Vec<Move>,
}

impl Opening {
    /// The built-in openings. They are moves from the usual start, since small engines often cannot read a FEN.
    pub fn built_in() -> Vec<Self> {
        let opening = |line: &str| {
            let mut board = Board::default();
            let play = |san| {
                let legal_move = parse_san_move(&board, san).expect("the built-in openings are legal");
                board.play(legal_move);
                legal_move
            };
            Self { moves: line.split(' ').map(play).collect(), start: Board::default() }
        };
        LINES.lines().map(opening).collect()
    }

    /// A position with all six fields, or why no game can start from it.
    pub fn from_fen(fen: &str) -> Result<Self, String> {
        why_illegal(fen).map_or(Ok(()), Err)?;
        let opening = Self { start: fen.parse().map_err(|error| format!("{error}"))?, moves: Vec::new() };
        let ending = Referee::new(&opening).ending();
        ending.map_or(Ok(opening), |ending| Err(format!("the game is over already ({})", ending.name())))
    }

    /// The position before its moves, unless that is the usual start.
    pub fn fen(&self) -> Option<String> {
        (self.start != Board::default()).then(|| self.start.to_string())
    }

    /// How many plies it plays.
    pub fn plies(&self) -> usize {
        self.moves.len()
    }
}

/// UCI's `position` command.
impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Referee::new(self).position_command())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_built_in_openings_lead_to_fifty_different_positions() {
        let end = |mut opening: Opening| {
            opening.moves.iter().for_each(|&legal_move| opening.start.play(legal_move));
            opening.start.hash_without_ep()
        };
        assert_eq!(Opening::built_in().into_iter().map(end).collect::<HashSet<_>>().len(), 50);
    }
}
