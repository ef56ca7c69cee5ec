//! Works out a table's separator, header and column from its first lines.

use super::rows::{LineOutcome, Splitter};
use crate::position::{Position, is_board, is_square};
use crate::text::{self, trimmed, unquoted};

const SEPARATORS: [u8; 4] = *b",;\t|";
const HEADERS: [&str; 6] = ["fen", "epd", "board", "boards", "position", "line"];

pub(super) struct Layout {
    pub(super) separator: u8,
    pub(super) column: usize,
    /// The column's header, or nothing if the table has none.
    pub(super) header: Vec<u8>,
    /// The number of the first line that holds data.
    pub(super) first_line: u64,
    /// Whether the column holds board lines, among which a bad one is a test case and no error.
    pub(super) boards: bool,
    /// Whether spaces round the cells are the table's style rather than part of the boards.
    pub(super) padded: bool,
    pub(super) notes: Vec<String>,
}

struct Row {
    line: u64,
    cells: Vec<Vec<u8>>,
}

impl Row {
    fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| unquoted(trimmed(cell)))
    }

    fn is_named(&self, column: usize) -> bool {
        HEADERS.iter().any(|name| self.cell(column).eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// The first rows, as one separator splits them.
struct Sample {
    separator: u8,
    rows: Vec<Row>,
    /// How many rows come before the first that has a position in any column.
    heading_rows: usize,
    /// For each column, how strongly its cells look like positions.
    evidence: Vec<usize>,
}

impl Layout {
    pub(super) fn find(lines: &[(u64, Vec<u8>)], wanted: Option<&str>) -> Result<Self, String> {
        let samples = SEPARATORS.into_iter().rev().map(|separator| Sample::new(lines, separator));
        let sample = samples.max_by_key(Sample::merit).expect("there are separators");
        let mut notes = Vec::new();
        let column = match wanted {
            Some(wanted) => sample.named_column(wanted)?,
            None => sample.likely_column(&mut notes)?,
        };
        let start = sample.first_data_row(column, wanted);
        notes.extend(text::passed_over(start.saturating_sub(1) as u64, "title row"));
        let data = &sample.rows[start..];
        let count = |test: &dyn Fn(&Row) -> bool| data.iter().filter(|row| test(row)).count();
        let boards = count(&|row| is_board(row.cell(column)));
        Ok(Self {
            separator: sample.separator,
            column,
            header: start.checked_sub(1).map(|row| sample.rows[row].cell(column).to_vec()).unwrap_or_default(),
            first_line: data.first().map_or(lines.last().map_or(0, |(line, _)| line + 1), |row| row.line),
            boards: boards > count(&|row| Position::from_fen(row.cell(column)).is_ok()),
            padded: 2 * count(&|row| is_board(row.cell(column)) && row.cells[column].len() > 64) > boards,
            notes,
        })
    }
}

impl Sample {
    fn new(lines: &[(u64, Vec<u8>)], separator: u8) -> Self {
        let mut splitter = Splitter::new(separator);
        let (mut rows, mut start) = (Vec::new(), None);
        for (line, text) in lines {
            let line = *start.get_or_insert(*line);
            let fed = splitter.feed(text);
            if fed == LineOutcome::Row && splitter.cells().any(|cell| !trimmed(cell).is_empty()) {
                rows.push(Row { line, cells: splitter.cells().map(<[u8]>::to_vec).collect() });
            }
            start = start.filter(|_| fed == LineOutcome::Unfinished);
        }
        let mut evidence = vec![0; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
        for row in &rows {
            (0..row.cells.len()).for_each(|column| evidence[column] += weight(row.cell(column)));
        }
        let heading_rows = rows.iter().take_while(|row| !row.cells.iter().any(|cell| resembles_position(cell))).count();
        Self { separator, rows, heading_rows, evidence }
    }

    fn merit(&self) -> (usize, bool, usize) {
        let named = self.rows.iter().any(|row| (0..row.cells.len()).any(|column| row.is_named(column)));
        (self.evidence.iter().copied().max().unwrap_or(0), named, self.evidence.len())
    }

    fn heading(&self) -> &[Row] {
        &self.rows[..self.heading_rows]
    }

    fn has_name(&self, column: usize) -> bool {
        self.heading().iter().any(|row| row.is_named(column))
    }

    fn named_column(&self, wanted: &str) -> Result<usize, String> {
        let headed = |row: &Row| (0..row.cells.len()).find(|&column| is_called(row.cell(column), wanted));
        let numbered = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < self.evidence.len());
        let column = self.heading().iter().rev().find_map(headed).or_else(numbered);
        column.ok_or_else(|| {
            format!("it has no column {wanted:?}; --column takes {}", self.describe(0..self.evidence.len()))
        })
    }

    fn likely_column(&self, notes: &mut Vec<String>) -> Result<usize, String> {
        let all = 0..self.evidence.len();
        let most = self.evidence.iter().copied().max().unwrap_or(0);
        let likely: Vec<usize> = all.clone().filter(|&column| 2 * self.evidence[column] > most).collect();
        let among = if likely.is_empty() { all.collect() } else { likely.clone() };
        let named: Vec<usize> = among.into_iter().filter(|&column| self.has_name(column)).collect();
        match (&likely[..], &named[..]) {
            (&[only], _) | (&[], &[only]) => Ok(only),
            (_, &[chosen]) => {
                let (chosen_name, others) = (self.describe([chosen]), self.describe(likely));
                notes.push(format!("read column {chosen_name}; --column chooses among {others}"));
                Ok(chosen)
            }
            ([], _) => Err("no column of its first rows holds FENs or boards; name one with --column, \
                            or the true format with --from"
                .to_owned()),
            _ => Err(format!("several columns hold positions; choose with --column among {}", self.describe(likely))),
        }
    }

    fn describe(&self, columns: impl IntoIterator<Item = usize>) -> String {
        let describe = |column: usize| match self.heading().last().map(|row| row.cell(column)) {
            None | Some([]) => (column + 1).to_string(),
            Some(header) => format!("{} ({})", column + 1, text::excerpt(header)),
        };
        columns.into_iter().take(20).map(describe).collect::<Vec<_>>().join(", ")
    }

    /// Data starts below the header, which is known by its name or else as the first row of words that fills the table.
    fn first_data_row(&self, column: usize, wanted: Option<&str>) -> usize {
        let is_header =
            |row: &Row| row.is_named(column) || wanted.is_some_and(|name| is_called(row.cell(column), name));
        let is_full =
            |row: &Row| self.evidence.len() > 1 && (0..self.evidence.len()).all(|column| !row.cell(column).is_empty());
        let header = self.heading().iter().rposition(is_header).or_else(|| self.heading().iter().position(is_full));
        header.map_or(self.heading().len(), |header| header + 1)
    }
}

fn is_called(header: &[u8], name: &str) -> bool {
    text::utf8_or_latin1(header).to_lowercase() == name.trim().to_lowercase()
}

/// Split at the wrong separator, a row can pass for an EPD record, so a cell with operations counts for less.
fn weight(cell: &[u8]) -> usize {
    match Position::from_epd(cell) {
        Ok((_, [])) if !cell.contains(&b'\t') => 2,
        Ok(_) => 1,
        Err(_) => 2 * usize::from(is_board(cell)),
    }
}

/// A damaged position is still data, and must not be taken for a header.
pub(super) fn resembles_position(cell: &[u8]) -> bool {
    let word = unquoted(trimmed(cell)).split(|&byte| byte == b' ').next().unwrap_or_default();
    let fitting = word.iter().filter(|&&byte| is_square(byte) || matches!(byte, b'/' | b'1'..=b'8')).count();
    word.len() >= 13 && 10 * fitting >= 8 * word.len()
}
