//! Reads CSV and TSV files that have a column of FENs or boards. [`layout`] finds it, and [`rows`] splits the lines.
//!
//! The separator is a comma, a semicolon, a tab or `|`. Title rows, empty rows and quotes are allowed. Of several
//! columns with positions, the one with a known header is read. Otherwise `--column` must choose, by header or by
//! number from 1.

mod layout;
mod rows;

use std::collections::VecDeque;

use super::scanner::Scanner;
use super::{Parser, Problem, Stream, uci};
use crate::lines::LONGEST;
use crate::position::{Position, is_board};
use crate::{Record, text};
use layout::Layout;
use rows::{LineOutcome, Splitter};

/// How much is looked at to find the layout.
const SAMPLE_LINES: usize = 500;
const SAMPLE_BYTES: usize = 1 << 18;

pub(super) struct Table {
    scanner: Scanner,
    /// Lines that have been read ahead, or what was wrong with them.
    waiting: VecDeque<Result<(u64, Vec<u8>), Problem>>,
    layout: Layout,
    splitter: Splitter,
    /// Splits a line inside quotes on its own, to see whether a quote that was never closed has swallowed a row.
    probe: Splitter,
    text: Vec<u8>,
    asides: u64,
    bad_boards: u64,
}

impl Table {
    pub(super) fn new(stream: Stream, column: Option<&str>) -> Result<Self, Problem> {
        let mut scanner = Scanner::new(stream)?;
        let (mut lines, mut bytes, mut failure) = (Vec::new(), 0, None);
        while lines.len() < SAMPLE_LINES && bytes < SAMPLE_BYTES && failure.is_none() {
            match scanner.next_line() {
                Ok(None) => break,
                Ok(Some((line, text))) => {
                    bytes += text.len();
                    lines.push((line, text.to_vec()));
                }
                Err(problem) => failure = Some(problem),
            }
        }
        // If the sample was cut short, that is the likelier cause of its making no sense.
        let layout = Layout::find(&lines, column).map_err(|cause| match failure.take() {
            Some(Problem::Record { line, cause }) => Problem::File(format!("line {line}: {cause}")),
            other => other.unwrap_or(Problem::File(cause)),
        })?;
        let data = lines.into_iter().filter(|(line, _)| *line >= layout.first_line);
        let waiting = data.map(Ok).chain(failure.map(Err)).collect();
        let (splitter, probe) = (Splitter::new(layout.separator), Splitter::new(layout.separator));
        Ok(Self { scanner, waiting, layout, splitter, probe, text: Vec::new(), asides: 0, bad_boards: 0 })
    }

    /// Puts the next line in `self.text`, and gives its number.
    fn next_line(&mut self) -> Result<Option<u64>, Problem> {
        if let Some(waiting) = self.waiting.pop_front() {
            let line;
            (line, self.text) = waiting?;
            return Ok(Some(line));
        }
        Ok(self.scanner.next_line()?.map(|(line, text)| {
            text.clone_into(&mut self.text);
            line
        }))
    }

    /// Puts the next row in `self.splitter`, and gives the number of its first line.
    fn next_row(&mut self) -> Result<Option<u64>, Problem> {
        let Some(start) = self.next_line()? else { return Ok(None) };
        loop {
            match self.splitter.feed(&self.text) {
                LineOutcome::Row => return Ok(Some(start)),
                LineOutcome::Overlong => {
                    return Err(Problem::at(start, format!("the row is longer than the limit of {LONGEST} bytes")));
                }
                LineOutcome::Unfinished => {}
            }
            match self.next_line() {
                Ok(Some(_)) if !self.text_is_a_row() => continue,
                Ok(Some(line)) => self.waiting.push_front(Ok((line, self.text.clone()))),
                Ok(None) => {}
                Err(problem) => self.waiting.push_front(Err(problem)),
            }
            self.splitter.abandon();
            return Err(Problem::at(start, "a quote is opened and never closed"));
        }
    }

    /// A comment, the fence of a Markdown block, or the header again where two files were joined.
    fn is_aside(&self, cell: &[u8]) -> bool {
        let is_comment = self.text.starts_with(b"#") || self.text.starts_with(b"```");
        is_comment && !layout::resembles_position(cell)
            || !cell.is_empty() && cell.eq_ignore_ascii_case(&self.layout.header)
    }

    fn text_is_a_row(&mut self) -> bool {
        self.probe.abandon();
        let is_position = |cell: &[u8]| is_board(cell) || Position::from_fen(cell).is_ok();
        self.probe.feed(&self.text) == LineOutcome::Row
            && self.text.iter().filter(|&&byte| byte == b'"').count() % 2 == 0
            && self.probe.cell(self.layout.column).map(text::trimmed).is_some_and(is_position)
    }
}

impl Parser for Table {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        while let Some(line) = self.next_row()? {
            if self.splitter.cells().all(|cell| text::trimmed(cell).is_empty()) {
                continue;
            }
            let written = self.splitter.cell(self.layout.column);
            let cell = text::unquoted(text::trimmed(written.unwrap_or_default()));
            let column = self.layout.column + 1;
            match (uci::position(cell), written) {
                (Ok((position, operations)), _) => record.set_position(line, position, operations),
                _ if self.is_aside(cell) => {
                    self.asides += 1;
                    continue;
                }
                (_, None) => return Err(Problem::at(line, format!("the row has no column {column}"))),
                (_, Some(written)) if self.layout.boards && !written.contains(&b'\n') => {
                    record.set_board(line, if self.layout.padded { cell } else { written });
                    self.bad_boards += u64::from(!is_board(&record.board));
                }
                _ if is_board(cell) => record.set_board(line, cell),
                _ if cell.is_empty() => return Err(Problem::at(line, format!("column {column} is empty"))),
                (Err(error), _) => return Err(Problem::at(line, error)),
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = self.layout.notes.clone();
        notes.extend(text::passed_over(self.asides, "comment or header row"));
        notes.extend(text::kept_bad(self.bad_boards, "cell"));
        notes
    }
}
