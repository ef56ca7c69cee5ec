//! Reads a CSV file so that single cells can be replaced and every other byte stays as it was.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge_datasets::text;
use csv_core::{ReadFieldResult, ReaderBuilder};

use super::spelling::composed;

/// Far above the gradebook of any class.
const MOST_MEGABYTES: u64 = 32;

/// A title and notes may stand above the header, within so many rows.
const HEADER_WITHIN: usize = 20;

pub(super) struct Sheet {
    name: String,
    bytes: Vec<u8>,
    delimiter: u8,
    pub(super) header: Row,
    /// Those below the header that are not blank.
    pub(super) rows: Vec<Row>,
}

pub(super) struct Row {
    pub(super) line: usize,
    /// Each cell's trimmed text, and where its bytes are.
    cells: Vec<(String, Range<usize>)>,
}

impl Row {
    /// Nothing, if there is no such column.
    pub(super) fn text(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", |(text, _)| text)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|(text, _)| text.as_str())
    }

    /// The column with the first of these titles that is there. Case, spaces and punctuation do not count.
    pub(super) fn column(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|title| self.texts().position(|text| letters(text) == letters(title)))
    }
}

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

impl Sheet {
    /// The header is the first row that passes `is_header`. `wanted` says what that needs.
    pub(super) fn read(path: &Path, is_header: impl Fn(&Row) -> bool, wanted: &str) -> Result<Self> {
        boardjudge_base::inputs::protect_input(path)?;
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        let read = File::open(path).and_then(|file| file.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes));
        read.with_context(|| format!("cannot read {name}"))?;
        ensure!(
            bytes.len() as u64 <= MOST_MEGABYTES << 20,
            "{name} is over {MOST_MEGABYTES} MB, so it is no class list"
        );
        ensure!(!bytes.starts_with(b"PK\x03\x04"), "{name} is a workbook or an archive; save the sheet as CSV");
        if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            bytes = format!("\u{feff}{}", text::decode(&bytes)).into_bytes();
        }
        let found = [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
            let above = rows(&bytes, delimiter).take(HEADER_WITHIN).position(|row| is_header(&row))?;
            Some((delimiter, above))
        });
        let (delimiter, above) = found.with_context(|| format!("{name} has no header with {wanted}"))?;
        let mut rows: Vec<Row> = rows(&bytes, delimiter).skip(above).collect();
        let header = rows.remove(0);
        rows.retain(|row| row.texts().any(|text| !text.is_empty()) && !row.texts().eq(header.texts()));
        let sheet = Self { name, bytes, delimiter, header, rows };
        [&sheet.header].into_iter().chain(&sheet.rows).try_for_each(|row| sheet.check(row))?;
        Ok(sheet)
    }

    fn check(&self, row: &Row) -> Result<()> {
        let is_open = |cell: &[u8]| {
            let are_paired = memchr::memchr_iter(b'"', cell).count().is_multiple_of(2);
            cell.starts_with(b"\"") && !(are_paired && cell.trim_ascii_end().ends_with(b"\""))
        };
        if row.cells.iter().any(|(_, place)| is_open(&self.bytes[place.clone()])) {
            bail!(self.error_at(row, "a quotation mark is not closed at the end of its cell; correct it"));
        } else if row.texts().skip(self.header.cells.len()).any(|text| !text.is_empty()) {
            let delimiter = char::from(self.delimiter);
            bail!(
                self.error_at(
                    row,
                    format!("it has more cells than the header; put quotes round any with {delimiter:?}")
                )
            );
        }
        Ok(())
    }

    pub(super) fn error_at(&self, row: &Row, message: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}, line {}: {message}", self.name, row.line)
    }

    /// Whether text can be added to it as UTF-8.
    pub(super) fn is_utf8(&self) -> bool {
        std::str::from_utf8(&self.bytes).is_ok()
    }

    /// The file with new text in these cells, each given by its row and its column.
    pub(super) fn with_cells(&self, mut changes: Vec<(&Row, usize, String)>) -> Vec<u8> {
        changes.sort_by_key(|(row, column, _)| (row.line, *column));
        let mut output = Vec::new();
        let mut copied = 0;
        for of_row in changes.chunk_by(|a, b| a.0.line == b.0.line) {
            let cells = &of_row[0].0.cells;
            let end = cells.last().map_or(0, |(_, place)| place.end);
            let mut width = cells.len();
            for (_, column, text) in of_row {
                let place = cells.get(*column).map_or(end..end, |(_, place)| place.clone());
                output.extend(&self.bytes[copied..place.start]);
                output.extend(std::iter::repeat_n(self.delimiter, (column + 1).saturating_sub(width)));
                width = width.max(column + 1);
                let needs_quotes = text.contains([char::from(self.delimiter), '"', '\r', '\n']);
                let quote = if needs_quotes { "\"" } else { "" };
                output.extend(format!("{quote}{}{quote}", text.replace('"', "\"\"")).bytes());
                copied = place.end;
            }
        }
        output.extend(&self.bytes[copied..]);
        output
    }
}

fn rows(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = Row> {
    let (mut reader, mut buffer) = (ReaderBuilder::new().delimiter(delimiter).build(), vec![0; bytes.len() + 1]);
    let (mut at, mut line, mut counted) = (if bytes.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 }, 1, 0);
    std::iter::from_fn(move || {
        let mut start = at + bytes[at..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        line += (counted..start).filter(ends_line).count();
        counted = start;
        let (mut cells, mut length) = (Vec::new(), 0);
        loop {
            let (result, read, written) = reader.read_field(&bytes[at..], &mut buffer[length..]);
            (at, length) = (at + read, length + written);
            match result {
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    // The last byte read ends the cell, unless the file ended it.
                    let place = start..at - usize::from(read > 0);
                    cells.push((composed(text::decode(&buffer[..length]).trim()), place));
                    if record_end {
                        return Some(Row { line, cells });
                    }
                    (start, length) = (at, 0);
                }
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    })
}
