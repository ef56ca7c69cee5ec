//! Splits PGN into tags and main-line words, skipping comments, variations and annotation glyphs.

use super::super::Problem;
use super::super::scanner::Scanner;
use super::boundary::ends_with_result;
use super::tag;
use crate::lines::LONGEST;
use crate::text;

const DEEPEST_VARIATION: u32 = 1000;
const LONGEST_COMMENT: usize = 1 << 20;

pub(super) enum Token<'a> {
    Tag { name: &'a [u8], value: &'a [u8] },
    Word(&'a [u8]),
}

pub(super) struct Tokens {
    scanner: Scanner,
    depth: u32,
    /// Where the outermost open variation began.
    variation_line: u64,
    at_line_start: bool,
    lost_result: bool,
}

impl Tokens {
    pub(super) fn new(scanner: Scanner) -> Self {
        Self { scanner, depth: 0, variation_line: 0, at_line_start: true, lost_result: false }
    }

    /// Whether the last error has swallowed the end of its game. What follows is then the next game.
    pub(super) fn take_lost_result(&mut self) -> bool {
        std::mem::take(&mut self.lost_result)
    }

    /// The next token with its line. After an error, it goes on from a later byte.
    pub(super) fn next(&mut self) -> Result<Option<(u64, Token<'_>)>, Problem> {
        loop {
            let line = self.scanner.line();
            let at_line_start = std::mem::take(&mut self.at_line_start);
            let ahead = self.scanner.ahead()?;
            match *ahead {
                [] if self.depth == 0 => return Ok(None),
                [] => return Err(self.unclosed_variation()),
                [b'\r' | b'\n', ..] => {
                    self.scanner.end_line()?;
                    self.at_line_start = true;
                }
                [0..=b' ' | 0xA0, ..] => drop(self.scanner.take(1)),
                [0xC2, 0xA0, ..] => drop(self.scanner.take(2)),
                // Files that are joined end to end keep their byte-order marks.
                [0xEF, 0xBB, 0xBF, ..] => drop(self.scanner.take(3)),
                [b'%' | b'#', ..] if at_line_start => self.skip_line_comment()?,
                [b';', ..] => self.skip_line_comment()?,
                [b'{', ..] => self.skip_comment()?,
                [b'(', ..] => self.open_variation()?,
                [b')', ..] if self.depth > 0 => {
                    self.scanner.take(1);
                    self.depth -= 1;
                }
                [stray @ (b')' | b'}' | b']'), ..] => {
                    self.scanner.take(1);
                    return Err(Problem::at(line, format!("'{}' closes nothing", char::from(stray))));
                }
                [b'[', ..] if self.depth > 0 => return Err(self.unclosed_variation()),
                [b'[', ..] => return self.tag().map(|tag| Some((line, tag))),
                [first, ..] => {
                    let length = 1 + ahead[1..].iter().take(LONGEST).take_while(|&&byte| !ends_word(byte)).count();
                    if length > LONGEST {
                        self.scanner.take(length);
                        return Err(Problem::at(line, format!("a word is longer than the limit of {LONGEST} bytes")));
                    }
                    if first != b'$' && self.depth == 0 {
                        return Ok(Some((line, Token::Word(self.scanner.take(length)))));
                    }
                    self.scanner.take(length);
                }
            }
        }
    }

    fn open_variation(&mut self) -> Result<(), Problem> {
        self.scanner.take(1);
        if self.depth == 0 {
            self.variation_line = self.scanner.line();
        }
        self.depth = self.depth.saturating_add(1);
        if self.depth == DEEPEST_VARIATION + 1 {
            let cause = format!("variations are nested deeper than the limit of {DEEPEST_VARIATION}");
            return Err(Problem::at(self.scanner.line(), cause));
        }
        Ok(())
    }

    fn unclosed_variation(&mut self) -> Problem {
        (self.depth, self.lost_result) = (0, true);
        Problem::at(self.variation_line, "a variation is opened with ( and never closed")
    }

    fn skip_line_comment(&mut self) -> Result<(), Problem> {
        if self.scanner.skip_to(b'\n', LONGEST_COMMENT)? > LONGEST_COMMENT {
            return Err(overlong_comment(self.scanner.line()));
        }
        Ok(())
    }

    fn skip_comment(&mut self) -> Result<(), Problem> {
        let (start, mut length) = (self.scanner.line(), 0);
        loop {
            length += 1 + self.scanner.skip_to(b'}', LONGEST_COMMENT)?;
            if length > LONGEST_COMMENT {
                return Err(overlong_comment(start));
            }
            if self.scanner.ahead()?.starts_with(b"}") {
                self.scanner.take(1);
                return Ok(());
            }
            self.scanner.end_line()?;
            // Otherwise the comment would quietly swallow games up to the next closing brace.
            let ahead = self.scanner.ahead()?;
            if ahead.is_empty() || ahead.starts_with(b"[Event \"") {
                return Err(Problem::at(start, "a comment is opened with { and never closed"));
            }
        }
    }

    fn tag(&mut self) -> Result<Token<'_>, Problem> {
        let line = self.scanner.line();
        let ahead = self.scanner.ahead()?;
        let ahead = &ahead[..ahead.len().min(LONGEST)];
        let Some((open, bracket)) = tag::find(ahead) else {
            let text = tag::first_line(ahead);
            let cause = format!(
                "the tag {} is not [Name \"value\"] on one line, within the limit of {LONGEST} bytes",
                text::excerpt(text)
            );
            let length = text.len();
            self.lost_result = ends_with_result(text);
            self.scanner.take(length);
            return Err(Problem::at(line, cause));
        };
        let text = self.scanner.take_lines(bracket + 1);
        Ok(Token::Tag { name: text[1..open].trim_ascii(), value: text::unquoted(text[open..bracket].trim_ascii_end()) })
    }
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b'{' | b'}' | b'(' | b')' | b'[' | b']' | b';' | b'$')
}

fn overlong_comment(line: u64) -> Problem {
    Problem::at(line, format!("a comment is longer than the limit of {LONGEST_COMMENT} bytes"))
}
