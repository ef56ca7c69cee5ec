//! Reads PGN, giving the position after each main-line move. A game with an error gives no positions at all.
//!
//! [`tokens`] splits the text, [`words`] interprets each word, and [`setup`] finds the starting position.

mod setup;
mod tokens;
mod words;

use std::collections::{BTreeMap, VecDeque};
use std::io;

use cozy_chess::{Board, Color};

use super::scanner::Scanner;
use super::{Parser, Problem, Stream};
use crate::game::Game;
use crate::{Position, Record, text};
use tokens::{Token, Tokens};
use words::Word;

/// The 75-move rule ends every game within 17,697 half-moves.
const LONGEST_GAME: usize = 20_000;
/// How many other variants are counted by name.
const NAMED_VARIANTS: usize = 20;

pub(super) struct Pgn {
    tokens: Tokens,
    games: Games,
    ended: bool,
}

impl Pgn {
    pub(super) fn new(stream: Stream) -> io::Result<Self> {
        Ok(Self { tokens: Tokens::new(Scanner::new(stream)?), games: Games::default(), ended: false })
    }
}

impl Parser for Pgn {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        loop {
            if let Some((line, position)) = self.games.ready.pop_front() {
                record.set_position(line, position, &[]);
                return Ok(true);
            }
            if self.ended {
                return Ok(false);
            }
            let outcome = self.tokens.next().and_then(|token| {
                match token {
                    Some((line, Token::Tag { name, value })) => self.games.tag(line, name, value),
                    Some((line, Token::Word(word))) => self.games.word(line, word)?,
                    None => {
                        self.ended = true;
                        self.games.finish();
                    }
                }
                Ok(())
            });
            match outcome {
                // A game counts as one bad record, however much is wrong with it.
                Err(Problem::Record { .. }) if self.games.current.failed || self.games.current.variant.is_some() => {}
                Err(problem) => {
                    self.games.current.failed = true;
                    return Err(problem);
                }
                Ok(()) => {}
            }
        }
    }

    fn notes(&self) -> Vec<String> {
        let games = |count| text::counted(count, "game");
        let variants = self.games.variants.iter();
        let mut notes: Vec<_> =
            variants.map(|(name, &count)| format!("skipped {} of the variant {name}", games(count))).collect();
        notes.extend((self.games.moveless > 0).then(|| format!("found {} with no moves", games(self.games.moveless))));
        notes
    }
}

/// What is known of the game being read.
#[derive(Default)]
struct CurrentGame {
    first_tag: Option<Vec<u8>>,
    fen: Option<(u64, Vec<u8>)>,
    /// The name of a variant that is not chess.
    variant: Option<String>,
    in_moves: bool,
    game: Option<Game>,
    failed: bool,
}

#[derive(Default)]
struct Games {
    current: CurrentGame,
    positions: Vec<(u64, Position)>,
    /// The positions of a finished game.
    ready: VecDeque<(u64, Position)>,
    spelling: String,
    variants: BTreeMap<String, u64>,
    moveless: u64,
}

impl Games {
    fn tag(&mut self, line: u64, name: &[u8], value: &[u8]) {
        // The game before this one had no result.
        if self.current.in_moves || self.current.first_tag.as_deref() == Some(name) {
            self.finish();
        }
        self.current.first_tag.get_or_insert_with(|| name.to_vec());
        if name.eq_ignore_ascii_case(b"FEN") && !value.trim_ascii().is_empty() {
            self.current.fen = Some((line, value.to_vec()));
        } else if name.eq_ignore_ascii_case(b"Variant") && !setup::is_chess(value) {
            self.current.variant = Some(text::excerpt(value));
        }
    }

    fn word(&mut self, line: u64, written: &[u8]) -> Result<(), Problem> {
        let mut spelling = std::mem::take(&mut self.spelling);
        words::spell(written, &mut spelling);
        // Without tags or a result, only the numbering shows that another game has begun.
        let is_first_number = spelling == "1" || spelling.starts_with("1.");
        if is_first_number && self.positions.len() > 1 && self.current.fen.is_none() {
            self.finish();
        }
        for word in spelling.split(' ') {
            self.current.in_moves = true;
            match words::classify(word) {
                Word::Aside => {}
                Word::Result => self.finish(),
                _ if self.current.failed || self.current.variant.is_some() => {}
                Word::NullMove => self.play(line, None)?,
                Word::Move(san) => self.play(line, Some(san))?,
            }
        }
        self.spelling = spelling;
        Ok(())
    }

    fn play(&mut self, line: u64, san: Option<&str>) -> Result<(), Problem> {
        if self.positions.len() == LONGEST_GAME {
            return Err(Problem::at(line, format!("the game is longer than the limit of {LONGEST_GAME} half-moves")));
        }
        let game = match (&mut self.current.game, &self.current.fen) {
            (Some(game), _) => game,
            (game, None) => game.insert(Game::new(Board::startpos(), 0, 1)),
            (game, Some((line, fen))) => game.insert(setup::game_from(fen).map_err(|cause| Problem::at(*line, cause))?),
        };
        match san {
            None => game.pass().ok_or_else(|| Problem::at(line, "a null move is illegal when in check"))?,
            Some(san) => {
                let legal = words::legal_move(game.board(), san);
                game.play(legal.ok_or_else(|| Problem::at(line, illegal(game, san)))?);
            }
        }
        self.positions.push((line, game.position()));
        Ok(())
    }

    fn finish(&mut self) {
        let current = std::mem::take(&mut self.current);
        if let Some(name) = current.variant {
            let named = self.variants.len() < NAMED_VARIANTS || self.variants.contains_key(&name);
            *self.variants.entry(if named { name } else { "(others)".to_owned() }).or_default() += 1;
        } else if !current.failed {
            self.moveless += u64::from(self.positions.is_empty() && current.first_tag.is_some());
            self.ready.extend(&self.positions);
        }
        self.positions.clear();
    }
}

fn illegal(game: &Game, san: &str) -> String {
    let word = text::excerpt(san.as_bytes());
    if !san.starts_with("O-O") && !san.contains(|c| ('1'..='8').contains(&c)) {
        return format!("{word} is not a move (titles and remarks belong in {{braces}})");
    }
    let side = if game.board().side_to_move() == Color::White { "White" } else { "Black" };
    format!("{word} is an illegal or ambiguous move for {side} at move {}", game.move_number())
}
