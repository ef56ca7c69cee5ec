//! Where a game starts: a line of the built-in list, or a position.

use std::fmt;

use cozy_chess::util::parse_san_move;
use cozy_chess::{Board, BoardBuilder, Move};

use super::referee::Referee;
use crate::chess::why_illegal;

/// One to a line, in SAN: fifty common openings, and then those of `scripts/make-openings.py`.
const LINES: &str = include_str!("openings.txt");

/// A position, and the moves that are made from it before the players take over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub(super) start: Board,
    pub(super) moves: Vec<Move>,
}

impl Opening {
    /// The built-in openings. They are moves from the usual start, since small engines often cannot read a FEN.
    pub fn built_in() -> impl Iterator<Item = Self> {
        let opening = |line: &str| {
            let mut board = Board::default();
            let play = |san| {
                let legal_move = parse_san_move(&board, san).expect("the built-in openings are legal");
                board.play(legal_move);
                legal_move
            };
            Self { moves: line.split(' ').map(play).collect(), start: Board::default() }
        };
        LINES.lines().map(opening)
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

    /// The same for two openings that end in the same position, whatever their moves and counters.
    pub fn key(&self) -> u64 {
        let mut end = self.start.clone();
        self.moves.iter().for_each(|&legal_move| end.play_unchecked(legal_move));
        // An en-passant square makes a difference only if the capture is legal.
        let bare = BoardBuilder { en_passant: None, ..BoardBuilder::from_board(&end) }.build();
        if bare.is_ok_and(|bare| bare.same_position(&end)) { end.hash_without_ep() } else { end.hash() }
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
    fn the_built_in_openings_lead_to_different_positions() {
        let keys: HashSet<u64> = Opening::built_in().map(|opening| opening.key()).collect();
        assert_eq!([keys.len(), Opening::built_in().count()], [2000; 2]);
    }

    #[test]
    fn only_rights_that_can_be_used_make_another_position() {
        let key = |rest: &str| Opening::from_fen(&format!("4k3/8/8/8/Pp5P/8/8/R3K3 b {rest}")).unwrap().key();
        assert_eq!([key("- - 7 30"), key("- h3 0 1")], [key("- - 0 1"); 2]);
        assert!(![key("- a3 0 1"), key("Q - 0 1")].contains(&key("- - 0 1")));
    }
}
