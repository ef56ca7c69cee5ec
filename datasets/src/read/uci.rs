//! Reads a position as UCI states it: a FEN or `startpos`, and then perhaps `moves` and the moves played from there.

use super::pgn::{game_from, illegal, legal_move};
use crate::position::{self, FenError, Position};
use crate::text;

const START: &[u8] = b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

impl Position {
    /// As [`Position::from_fen`], but also takes the arguments of UCI's `position` command, and plays their moves.
    ///
    /// ```
    /// use boardjudge_datasets::Position;
    ///
    /// let position = Position::from_uci(b"position startpos moves e2e4")?;
    /// assert_eq!(position.to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1");
    /// # Ok::<(), boardjudge_datasets::FenError>(())
    /// ```
    pub fn from_uci(text: &[u8]) -> Result<Self, FenError> {
        position(text).map(|(position, _)| position)
    }
}

/// The position after any moves, and the EPD operations that follow.
pub(super) fn position(text: &[u8]) -> Result<(Position, &[u8]), FenError> {
    let text = after_word(text, b"position").unwrap_or(text);
    let (start, rest) = match after_word(text, b"startpos") {
        Some(rest) => (start_position(rest)?, rest),
        None => Position::from_epd(after_word(text, b"fen").unwrap_or(text))?,
    };
    // Taken for an opcode, it would be lost without a word.
    if rest.contains(&b'/') && position::operations(rest).any(|(opcode, _)| Position::from_fen(opcode).is_ok()) {
        return Err(FenError("a second position follows the first, and needs a line of its own".to_owned()));
    }
    let Some(rest) = after_moves(rest) else { return Ok((start, rest)) };
    let (moves, operations) = rest.split_at(rest.iter().position(|byte| b";#".contains(byte)).unwrap_or(rest.len()));
    let mut game = game_from(&start).ok_or_else(|| FenError("moves follow an illegal position".to_owned()))?;
    for (count, word) in text::utf8_or_latin1(moves).split_whitespace().enumerate() {
        let played = match word {
            "0000" => game.pass(),
            _ => legal_move(game.board(), word).map(|legal| game.play(legal)),
        };
        played.ok_or_else(|| FenError(format!("word {} after `moves`: {}", count + 1, illegal(&game, word))))?;
    }
    let mut end = game.position();
    end.read_counters(operations)?;
    Ok((end, operations))
}

/// Refuses other words after `startpos`, since moves among them would be lost.
fn start_position(rest: &[u8]) -> Result<Position, FenError> {
    if !matches!(rest, [] | b"moves" | [b';' | b'#', ..]) && after_moves(rest).is_none() {
        return Err(FenError(format!("{} follows `startpos`, where `moves e2e4 ...` belongs", text::excerpt(rest))));
    }
    let mut start = Position::from_fen(START)?;
    start.read_counters(rest)?;
    Ok(start)
}

/// In EPD, an opcode of the same name can have a number or a string as its operand.
fn after_moves(text: &[u8]) -> Option<&[u8]> {
    after_word(text, b"moves").filter(|rest| rest.first().is_some_and(u8::is_ascii_alphabetic))
}

/// What follows `word`, if the text starts with it.
fn after_word<'a>(text: &'a [u8], word: &[u8]) -> Option<&'a [u8]> {
    let rest = text.strip_prefix(word)?;
    rest.first().is_none_or(|&byte| position::is_blank(byte)).then(|| position::skip_blanks(rest))
}
