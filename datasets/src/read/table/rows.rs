//! Splits the lines of a table into cells.

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use crate::lines::LONGEST;

/// What became of a line.
#[derive(PartialEq, Eq)]
pub(super) enum LineOutcome {
    Row,
    /// The line ends inside quotes, so the row goes on.
    Unfinished,
    Overlong,
}

pub(super) struct Splitter {
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    written: usize,
    cells: usize,
    unfinished: bool,
}

impl Splitter {
    pub(super) fn new(separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\n')).build();
        let room = LONGEST + 2;
        Self { reader, bytes: vec![0; room], ends: vec![0; room], written: 0, cells: 0, unfinished: false }
    }

    pub(super) fn feed(&mut self, line: &[u8]) -> LineOutcome {
        if !self.unfinished {
            (self.written, self.cells) = (0, 0);
            if line.is_empty() {
                return LineOutcome::Row;
            }
        }
        // An empty slice would tell the library that the file has ended.
        for input in [line, b"\n"].into_iter().filter(|input| !input.is_empty()) {
            let (result, _, written, cells) =
                self.reader.read_record(input, &mut self.bytes[self.written..], &mut self.ends[self.cells..]);
            self.written += written;
            self.cells += cells;
            self.unfinished = result == ReadRecordResult::InputEmpty;
            if !self.unfinished && result != ReadRecordResult::Record {
                self.abandon();
                return LineOutcome::Overlong;
            }
        }
        if self.unfinished { LineOutcome::Unfinished } else { LineOutcome::Row }
    }

    /// Forgets an unfinished row.
    pub(super) fn abandon(&mut self) {
        self.reader.reset();
        self.unfinished = false;
    }

    pub(super) fn cell(&self, column: usize) -> Option<&[u8]> {
        let end = *self.ends[..self.cells].get(column)?;
        Some(&self.bytes[column.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.cells).filter_map(|column| self.cell(column))
    }
}
