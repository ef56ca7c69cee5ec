//! Plays the tags and words of PGN into positions, and decides where one game ends and the next begins.

use std::collections::VecDeque;

use cozy_chess::Board;

use super::super::{Problem, Remarks};
use super::setup;
use super::words::{self, Word};
use crate::game::Game;
use crate::{Position, text};

/// The 75-move rule ends every game within 17,697 half-moves.
const LONGEST_GAME: usize = 20_000;

/// The result of a game that both players forfeit. It is also a spelling of castling.
const DOUBLE_FORFEIT: &str = "0-0";

/// What is known of the game being read.
#[derive(Default)]
struct CurrentGame {
    first_tag: Option<Vec<u8>>,
    fen: Option<(u64, Vec<u8>)>,
    /// The name of a variant that is not chess.
    variant: Option<String>,
    is_double_forfeit: bool,
    /// The line of a `0-0` that is the result, unless a move or another result follows it.
    held_castling: Option<u64>,
    in_moves: bool,
    game: Option<Game>,
    failed: bool,
}

/// One position of a game.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) line: u64,
    pub(super) position: Position,
    pub(super) is_first: bool,
}

#[derive(Default)]
pub(super) struct Games {
    current: CurrentGame,
    positions: Vec<Step>,
    /// The positions of finished games.
    pub(super) ready: VecDeque<Step>,
    /// The fault of a finished game that has only a FEN tag.
    pub(super) bad_setup: Option<Problem>,
    spelling: String,
    pub(super) remarks: Remarks,
}

impl Games {
    pub(super) fn tag(&mut self, line: u64, name: &[u8], value: &[u8]) {
        // The game before this one had no result.
        if self.current.in_moves || self.current.first_tag.as_deref() == Some(name) {
            self.finish();
        }
        self.current.first_tag.get_or_insert_with(|| name.to_vec());
        if name.eq_ignore_ascii_case(b"FEN") && !value.trim_ascii().is_empty() {
            self.current.fen = Some((line, value.to_vec()));
        } else if name.eq_ignore_ascii_case(b"Variant") && !setup::is_chess(value) {
            self.current.variant = Some(text::excerpt(value));
        } else if name.eq_ignore_ascii_case(b"Result") {
            self.current.is_double_forfeit = value.trim_ascii() == DOUBLE_FORFEIT.as_bytes();
        }
    }

    pub(super) fn word(&mut self, line: u64, written: &[u8]) -> Result<(), Problem> {
        let mut spelling = std::mem::take(&mut self.spelling);
        words::spell(written, &mut spelling);
        // Without tags or a result, only the numbering shows that another game has begun.
        let is_first_number = spelling == "1" || spelling.starts_with("1.");
        if is_first_number && self.positions.len() > 1 && self.current.fen.is_none() {
            self.finish();
        }
        for word in spelling.split(' ') {
            self.current.in_moves = true;
            let meaning = words::classify(word);
            // If it is no legal move, it was the result after all, or the next move shows the mistake.
            if meaning != Word::Aside
                && let Some(line) = self.current.held_castling.take()
                && let Err(problem) = self.play(line, Some("O-O"))
                && meaning != Word::Result
            {
                return Err(problem);
            }
            match meaning {
                Word::Aside => {}
                Word::Result => self.finish(),
                _ if self.is_left_out() => {}
                _ if self.current.is_double_forfeit && word == DOUBLE_FORFEIT => {
                    self.current.held_castling = Some(line)
                }
                Word::NullMove => self.play(line, None)?,
                Word::Move(san) => self.play(line, Some(san))?,
            }
        }
        self.spelling = spelling;
        Ok(())
    }

    /// Leaves the current game out. Returns whether that is news, since a game is one bad record at most.
    pub(super) fn fail(&mut self) -> bool {
        let is_news = !self.is_left_out();
        (self.current.failed, self.current.held_castling) = (true, None);
        is_news
    }

    fn is_left_out(&self) -> bool {
        self.current.failed || self.current.variant.is_some()
    }

    fn play(&mut self, line: u64, san: Option<&str>) -> Result<(), Problem> {
        if self.positions.len() == LONGEST_GAME {
            return Err(Problem::at(line, format!("the game is longer than the limit of {LONGEST_GAME} half-moves")));
        }
        let game = match (&mut self.current.game, &self.current.fen) {
            (Some(game), _) => game,
            (game, None) => game.insert(Game::new(Board::startpos(), 0, 1)),
            (game, Some((line, fen))) => {
                let unplayable = "the FEN tag holds an illegal position, from which no game can be played";
                game.insert(setup::game_from(&tagged(*line, fen)?).ok_or_else(|| Problem::at(*line, unplayable))?)
            }
        };
        match san {
            None => game.pass().ok_or_else(|| Problem::at(line, "a null move is illegal when in check"))?,
            Some(san) => {
                let legal = words::legal_move(game.board(), san);
                game.play(legal.ok_or_else(|| Problem::at(line, words::illegal(game, san)))?);
            }
        }
        self.positions.push(Step { line, position: game.position(), is_first: self.positions.is_empty() });
        Ok(())
    }

    pub(super) fn finish(&mut self) {
        match std::mem::take(&mut self.current) {
            CurrentGame { variant: Some(name), .. } => self.remarks.add_variant(&name, 1),
            CurrentGame { failed: true, .. } => {}
            _ if !self.positions.is_empty() => self.ready.extend(&self.positions),
            // Opening books and collections of problems hold such games.
            CurrentGame { fen: Some((line, fen)), .. } => match tagged(line, &fen) {
                Ok(position) => self.ready.push_back(Step { line, position, is_first: true }),
                Err(problem) => self.bad_setup = Some(problem),
            },
            CurrentGame { first_tag, .. } => self.remarks.moveless += u64::from(first_tag.is_some()),
        }
        self.positions.clear();
    }
}

fn tagged(line: u64, fen: &[u8]) -> Result<Position, Problem> {
    Position::from_fen(fen).map_err(|error| Problem::at(line, format!("in the FEN tag, {error}")))
}
