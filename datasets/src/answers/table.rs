//! Recognises an answer file that is a table: one board to a row, with its number or the board beside its answer.

use boardjudge_solvers::Verdict;

const SEPARATORS: [char; 6] = [',', ';', '\t', '|', ':', ' '];
/// How many lines are looked at.
pub(super) const SAMPLE: usize = 40;
/// How far from either end of a row the answer is looked for.
const MOST_COLUMNS: usize = 4;
/// No row of such a table is longer.
pub(super) const LONGEST_ROW: usize = 400;

/// Where the rows of a table have their answers.
#[derive(Clone, Copy)]
pub(super) struct Column {
    separator: char,
    /// Counting from the end finds the answer even if a bad board before it holds the separator.
    from_end: bool,
    index: usize,
}

/// One row of such a table.
pub(super) struct Row {
    /// `None` if the cell is empty, or holds anything but one of the three letters.
    pub(super) answer: Option<Verdict>,
    /// The whole number in its first cell.
    pub(super) number: Option<u64>,
}

impl Column {
    /// The column in which most of these lines have their only answer, if there is one.
    pub(super) fn find(lines: &[String]) -> Option<Self> {
        let separators = SEPARATORS.into_iter().filter(|&separator| lines.iter().any(|line| line.contains(separator)));
        let columns = separators.flat_map(|separator| {
            (0..2 * MOST_COLUMNS).map(move |place| Self { separator, from_end: place % 2 == 0, index: place / 2 })
        });
        let rows = |column: &Self| lines.iter().filter(|line| column.is_plain_row(line)).count();
        // Of equally good columns the first is wanted, and this gives the last.
        columns.rev().max_by_key(rows).filter(|column| rows(column) > 0 && 2 * rows(column) >= lines.len())
    }

    fn is_plain_row(self, line: &str) -> bool {
        self.cell(line).and_then(letter).is_some()
            && self.cells(line).filter_map(letter).count() == 1
            && self.cells(line).any(is_label)
    }

    /// `None` for a line that is no row, such as the header.
    pub(super) fn row(self, line: &str) -> Option<Row> {
        let cell = self.cell(line).filter(|_| line.contains(self.separator))?;
        let (answer, first) = (letter(cell), self.cells(line).next()?);
        // Words with a number among them are a title or a time line, unless punctuation makes cells of them.
        let is_labelled = is_label(first) && (cell.chars().count() <= 1 || !matches!(self.separator, ' ' | ':'));
        (answer.is_some() || is_labelled).then(|| Row { answer, number: number(first) })
    }

    fn cell(self, line: &str) -> Option<&str> {
        if self.from_end { self.cells(line).nth_back(self.index) } else { self.cells(line).nth(self.index) }
    }

    fn cells(self, line: &str) -> impl DoubleEndedIterator<Item = &str> {
        let cells = line.split(self.separator).map(|cell| cell.trim_matches(|c: char| c.is_whitespace() || c == '"'));
        cells.filter(move |cell| self.separator != ' ' || !cell.is_empty())
    }
}

fn letter(cell: &str) -> Option<Verdict> {
    if let &[letter] = cell.as_bytes() { Verdict::from_letter(letter) } else { None }
}

fn number(cell: &str) -> Option<u64> {
    // A spreadsheet may write 1 as 1.0.
    cell.strip_suffix(".0").unwrap_or(cell).trim_end_matches(['.', ')', ':']).parse().ok()
}

/// A number, a board line or a FEN.
fn is_label(cell: &str) -> bool {
    number(cell).is_some() || crate::position::resembles_board(cell.as_bytes()) || cell.matches('/').count() == 7
}
