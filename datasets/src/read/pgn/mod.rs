//! Reads PGN, giving the position after each main-line move. A game with an error gives no positions at all.
//!
//! [`tokens`] splits the text, with the help of [`tag`], and [`games`] plays it. [`words`] interprets each word, and
//! [`setup`] makes the starting position. [`boundary`] finds where a file can be cut for several threads.
//!
//! Comments, variations and annotations are skipped. FEN tags, Chess960, `0-0`, `10....Qd4`, long notation (`Ng1-f3` or
//! `g1f3`), figurines and a missing result are all read. A null move, `--` or `Z0`, repeats the board. Games of other
//! variants are skipped, and counted by name.
//!
//! A game with a FEN tag and no move gives that position. If the Result tag is `0-0`, a double forfeit, a `0-0` that
//! ends the game is its result and not castling.

mod boundary;
mod games;
mod setup;
mod tag;
mod tokens;
mod words;

use super::scanner::Scanner;
use super::{Parser, Problem, Remarks};
use crate::Record;
pub(super) use boundary::last_game_start;
use games::{Games, Step};
pub(super) use setup::game_from;
use tokens::{Token, Tokens};
pub(super) use words::{illegal, legal_move};

pub(super) struct Pgn {
    tokens: Tokens,
    games: Games,
    ended: bool,
}

impl Pgn {
    pub(super) fn new(scanner: Scanner) -> Self {
        Self { tokens: Tokens::new(scanner), games: Games::default(), ended: false }
    }

    fn take_token(&mut self) -> Result<(), Problem> {
        match self.tokens.next()? {
            Some((line, Token::Tag { name, value })) => self.games.tag(line, name, value),
            Some((line, Token::Word(word))) => self.games.word(line, word)?,
            None => {
                self.ended = true;
                self.games.finish();
            }
        }
        Ok(())
    }
}

impl Parser for Pgn {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        loop {
            if let Some(Step { line, position, .. }) = self.games.ready.pop_front() {
                record.set_position(line, position, &[]);
                return Ok(true);
            }
            if let Some(problem) = self.games.bad_setup.take() {
                return Err(problem);
            }
            if self.ended {
                return Ok(false);
            }
            if let Err(problem) = self.take_token() {
                let is_news = self.games.fail();
                if self.tokens.take_lost_result() {
                    self.games.finish();
                }
                if is_news || matches!(problem, Problem::File(_)) {
                    return Err(problem);
                }
            }
        }
    }

    fn game_goes_on(&self) -> bool {
        self.games.ready.front().is_some_and(|step| !step.is_first)
    }

    fn remarks(&self) -> Remarks {
        self.games.remarks.clone()
    }
}
