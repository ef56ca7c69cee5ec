//! Reads text and counts its lines, for the formats in which any CR or LF ends a line.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memchr2, memchr3};

use super::{Problem, Stream};
use crate::lines::LONGEST;
use crate::text;

pub(super) struct Scanner {
    stream: Stream,
    buffer: Vec<u8>,
    at: usize,
    ended: bool,
    line: u64,
    /// The rest of an overlong line is passed over only if reading goes on, so that the refusal comes at once.
    overlong: bool,
}

impl Scanner {
    pub(super) fn new(stream: Stream) -> io::Result<Self> {
        Ok(Self::of_decoded(text::without_mark(stream), 1))
    }

    /// Reads text that needs no decoding, and whose first line has the number `line`.
    pub(super) fn of_decoded(stream: Stream, line: u64) -> Self {
        Self { stream, buffer: Vec::new(), at: 0, ended: false, line, overlong: false }
    }

    /// As [`Scanner::of_decoded`], for text that is already in memory.
    pub(super) fn of_text(text: Vec<u8>, line: u64) -> Self {
        Self { buffer: text, ended: true, ..Self::of_decoded(Box::new(io::empty()), line) }
    }

    /// The number of the line on which the next byte stands.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// The bytes to come: more than [`LONGEST`] of them, unless the text ends sooner.
    #[inline]
    pub(super) fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.buffer.len() - self.at <= LONGEST && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.at..])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        const STEP: usize = 1 << 19;
        self.buffer.drain(..self.at);
        self.at = 0;
        self.ended = self.stream.by_ref().take(STEP as u64).read_to_end(&mut self.buffer)? < STEP;
        Ok(())
    }

    /// Takes bytes that [`Scanner::ahead`] has shown, and that hold no line ending.
    pub(super) fn take(&mut self, count: usize) -> &[u8] {
        self.at += count;
        &self.buffer[self.at - count..self.at]
    }

    /// As [`Scanner::take`], for bytes that may hold line endings, though not at their end.
    pub(super) fn take_lines(&mut self, count: usize) -> &[u8] {
        self.line += count_lines(&self.buffer[self.at..self.at + count]);
        self.take(count)
    }

    /// Takes a line ending, if one is next.
    pub(super) fn end_line(&mut self) -> io::Result<()> {
        let length = ending_length(self.ahead()?);
        self.at += length;
        self.line += u64::from(length > 0);
        Ok(())
    }

    /// Passes over bytes up to `stop` or a line ending, and says how many. It gives up soon after `limit`.
    pub(super) fn skip_to(&mut self, stop: u8, limit: usize) -> io::Result<usize> {
        let mut skipped = 0;
        loop {
            let ahead = self.ahead()?;
            let found = memchr3(stop, b'\r', b'\n', ahead);
            let count = found.unwrap_or(ahead.len());
            self.at += count;
            skipped += count;
            if found.is_some() || count == 0 || skipped > limit {
                return Ok(skipped);
            }
        }
    }

    /// The next line with its number, and without its ending.
    pub(super) fn next_line(&mut self) -> Result<Option<(u64, &[u8])>, Problem> {
        if std::mem::take(&mut self.overlong) {
            self.skip_to(b'\n', usize::MAX)?;
            self.end_line()?;
        }
        let line = self.line;
        let ahead = self.ahead()?;
        let length = memchr2(b'\r', b'\n', ahead).unwrap_or(ahead.len());
        if ahead.is_empty() {
            return Ok(None);
        }
        if length > LONGEST {
            self.overlong = true;
            return Err(Problem::at(line, format!("the line is longer than the limit of {LONGEST} bytes")));
        }
        if self.at + length + LONGEST >= self.buffer.len() && !self.ended {
            // Taking the ending must not move the buffer from under the line.
            self.refill()?;
        }
        let start = self.at;
        self.at += length;
        self.end_line()?;
        Ok(Some((line, &self.buffer[start..start + length])))
    }
}

/// The length of the line ending with which `text` starts, or 0.
fn ending_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// How many line endings a scanner would find in `text`.
pub(super) fn count_lines(mut text: &[u8]) -> u64 {
    if memchr(b'\r', text).is_none() {
        return memchr_iter(b'\n', text).count() as u64;
    }
    let mut lines = 0;
    while let Some(at) = memchr2(b'\r', b'\n', text) {
        text = &text[at + ending_length(&text[at..])..];
        lines += 1;
    }
    lines
}
