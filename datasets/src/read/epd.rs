//! Reads FEN and EPD, one record to a line.
//!
//! A record has one to six fields, and then any operations; a `;` may touch a field. Castling may use Shredder's file
//! letters. The opcodes `hmvc`, `fmvn` and `rc` set the counters. A no-break space is a space. Empty lines are ignored,
//! and so are lines that start with `#`, `;`, `%` or `//`.

use super::scanner::Scanner;
use super::{Parser, Problem, uci};
use crate::{Record, position, text};

pub(super) struct Epd(pub(super) Scanner);

impl Parser for Epd {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        while let Some((line, text)) = self.0.next_line()? {
            let text = text::unquoted(text::trimmed(text));
            if matches!(position::skip_blanks(text), [] | [b'#' | b';' | b'%', ..] | [b'/', b'/', ..]) {
                continue;
            }
            let (position, operations) = uci::position(text).map_err(|error| {
                let names_a_position = text.contains(&b'/') || memchr::memmem::find(text, b"startpos").is_some();
                if names_a_position || !position::looks_like_title(text) {
                    return Problem::at(line, error);
                }
                let words = text::excerpt(text);
                Problem::at(line, format!("{words} is not a FEN (a title or comment must start with #)"))
            })?;
            record.set_position(line, position, operations);
            return Ok(true);
        }
        Ok(false)
    }
}
