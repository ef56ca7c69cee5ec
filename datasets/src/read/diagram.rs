//! Reads diagrams of eight rows, with or without spaces, coordinates, a frame, captions and empty lines between them.

use std::io;

use super::scanner::Scanner;
use super::{Parser, Problem, Stream};
use crate::position::{is_board, looks_like_title};
use crate::{Record, text};

pub(super) struct Diagrams {
    scanner: Scanner,
    captions: u64,
    bad_boards: u64,
}

impl Diagrams {
    pub(super) fn new(stream: Stream) -> io::Result<Self> {
        Ok(Self { scanner: Scanner::new(stream)?, captions: 0, bad_boards: 0 })
    }
}

impl Parser for Diagrams {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        let (mut board, mut rows, mut start) = (Vec::with_capacity(64), 0, 0);
        let mut bad_row = None;
        while rows < 8 {
            let Some((line, text)) = self.scanner.next_line()? else { break };
            let text = text::trimmed(text);
            let marks: Vec<u8> = text.iter().copied().filter(|byte| !b" \t|".contains(byte)).collect();
            match squares(&marks, b'8' - rows) {
                _ if marks.is_empty() && rows > 0 => break,
                _ if marks.eq_ignore_ascii_case(b"abcdefgh") => continue,
                _ if marks.iter().all(|byte| b"+-=".contains(byte)) && (rows == 0 || marks.len() != 8) => continue,
                _ if rows == 0 && is_caption(text, &marks) => {
                    self.captions += 1;
                    continue;
                }
                // A byte that is no man makes the board a test case, as it would in a board line.
                row if row.len() == 8 => board.extend_from_slice(row),
                row => {
                    let cause = format!("the row {} has {} squares instead of 8", text::excerpt(text), row.len());
                    bad_row.get_or_insert(Problem::at(line, cause));
                }
            }
            if rows == 0 {
                start = line;
            }
            rows += 1;
        }
        match (bad_row, rows) {
            (Some(problem), _) => Err(problem),
            (None, 0) => Ok(false),
            (None, 8) => {
                record.set_board(start, &board);
                self.bad_boards += u64::from(!is_board(&board));
                Ok(true)
            }
            (None, _) => Err(Problem::at(start, format!("the diagram ends after {rows} of its 8 rows"))),
        }
    }

    fn notes(&self) -> Vec<String> {
        text::passed_over(self.captions, "caption")
            .into_iter()
            .chain(text::kept_bad(self.bad_boards, "diagram"))
            .collect()
    }
}

/// A row without the number of its rank on either side.
fn squares(mut marks: &[u8], rank: u8) -> &[u8] {
    if marks.len() > 8 {
        marks = marks.strip_prefix(&[rank]).unwrap_or(marks);
    }
    if marks.len() > 8 {
        marks = marks.strip_suffix(&[rank]).unwrap_or(marks);
    }
    marks
}

fn is_caption(text: &[u8], marks: &[u8]) -> bool {
    let words = looks_like_title(marks);
    // Eight marks are a row, unless they are grouped as words are.
    if marks.len() == 8 { words && (9..15).contains(&text.len()) } else { words || marks.starts_with(b"#") }
}
