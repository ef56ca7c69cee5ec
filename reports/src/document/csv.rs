//! Renders a table as CSV.

use super::{Cell, Table};

impl Table {
    /// Every column, with bare numbers, and with text that no spreadsheet takes for a formula.
    pub fn csv(&self) -> String {
        csv_of(self.columns.iter().map(|column| column.title.as_str()), &self.rows)
    }
}

/// The same for rows that are made one at a time.
pub(crate) fn csv_of<'a>(
    titles: impl Iterator<Item = &'a str>,
    rows: impl IntoIterator<Item = impl AsRef<[Cell]>>,
) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let rows = rows.into_iter().map(|row| row.as_ref().iter().map(field).collect::<Vec<_>>());
    for record in std::iter::once(titles.map(inert).collect()).chain(rows) {
        writer.write_record(record).expect("rows are of one length, and go to memory");
    }
    let bytes = writer.into_inner().expect("the rows go to memory");
    let text = String::from_utf8_lossy(&bytes);
    // Excel reads UTF-8 only after a byte-order mark, which some scripts trip on, so it is there only if needed.
    if text.is_ascii() { text.into_owned() } else { format!("\u{feff}{text}") }
}

fn field(cell: &Cell) -> String {
    cell.number.clone().unwrap_or_else(|| inert(&cell.text))
}

fn inert(text: &str) -> String {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if formula { format!("'{text}") } else { text.to_owned() }
}
