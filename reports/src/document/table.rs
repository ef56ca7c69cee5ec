//! Rows of cells, each with what people read and what machines read.

use crate::document::text::visible;
use crate::document::units;

/// Columns and rows.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Vec<Cell>>,
    pub(super) sortable: bool,
}

impl Table {
    /// A table with no rows yet. A plain string is a column of text.
    pub fn new(columns: impl IntoIterator<Item = impl Into<Column>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new(), sortable: true }
    }

    /// Keeps the rows in their order on the page, where sorting would make no sense.
    #[must_use]
    pub(crate) fn unsortable(self) -> Self {
        Self { sortable: false, ..self }
    }

    /// Adds a row.
    ///
    /// # Panics
    ///
    /// If there is not one cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> &mut Self {
        let cells: Vec<Cell> = cells.into_iter().collect();
        assert_eq!(cells.len(), self.columns.len(), "a row has one cell for each column");
        self.rows.push(cells);
        self
    }

    /// Whether it has no rows.
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Drops the columns in which every cell is empty.
    #[must_use]
    pub(crate) fn without_empty_columns(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if !self.is_empty() && self.rows.iter().all(|row| row[column].is_empty()) {
                self.columns.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    /// The columns that the terminal and Markdown show, with their positions.
    pub(super) fn plain_columns(&self) -> Vec<(usize, &Column)> {
        self.columns.iter().enumerate().filter(|(_, column)| !column.page_only).collect()
    }
}

/// A heading, and how its cells are set.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) title: String,
    pub(super) numeric: bool,
    pub(super) page_only: bool,
    pub(super) minor: bool,
}

impl Column {
    /// A column set to the left.
    pub fn text(title: impl AsRef<str>) -> Self {
        Self { title: visible(title.as_ref()), numeric: false, page_only: false, minor: false }
    }

    /// A column set to the right.
    pub fn number(title: impl AsRef<str>) -> Self {
        Self { numeric: true, ..Self::text(title) }
    }

    /// Leaves it out of the terminal and Markdown.
    #[must_use]
    pub(crate) fn page_only(self) -> Self {
        Self { page_only: true, ..self }
    }

    /// Hides it on a phone.
    #[must_use]
    pub(crate) fn minor(self) -> Self {
        Self { minor: true, ..self }
    }
}

impl From<&str> for Column {
    fn from(title: &str) -> Self {
        Self::text(title)
    }
}

/// The colouring of a cell on a page. The text must say the same, since colour is not always seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    /// As it should be.
    Good,
    /// Worth a look.
    Doubtful,
    /// Wrong or failed.
    Bad,
    /// Of little weight.
    Quiet,
    /// Of the most weight.
    Strong,
}

/// A small drawing under a cell's text. All figures are shares of its width.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gauge {
    Bar(f64),
    Interval { low: f64, value: f64, high: f64 },
}

/// One value. The default is an empty cell, which sorts last.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub(super) text: String,
    /// The bare number, for CSV and for sorting.
    pub(super) number: Option<String>,
    pub(super) note: String,
    pub(super) detail: String,
    pub(super) phone_detail: String,
    pub(super) link: Option<String>,
    pub(super) tone: Option<Tone>,
    pub(super) gauge: Option<Gauge>,
}

impl Cell {
    /// Text, which may be a stranger's.
    pub fn text(text: impl AsRef<str>) -> Self {
        Self { text: visible(text.as_ref()), ..Self::default() }
    }

    /// A whole number, shown with its thousands apart.
    pub fn count(number: u64) -> Self {
        Self { text: units::count(number), number: Some(number.to_string()), ..Self::default() }
    }

    /// A number that people read as `shown`. CSV has it to four decimals.
    pub fn number(value: f64, shown: impl AsRef<str>) -> Self {
        let number = value.is_finite().then(|| ((value * 1e4).round() / 1e4).to_string());
        Self { number, ..Self::text(shown) }
    }

    /// Nanoseconds, shown in the unit that suits them.
    pub(crate) fn duration(nanoseconds: f64) -> Self {
        Self::number(nanoseconds, units::duration(nanoseconds))
    }

    /// Adds a remark: a small second line on a page, and in brackets in the terminal and Markdown.
    #[must_use]
    pub fn note(self, note: impl AsRef<str>) -> Self {
        Self { note: visible(note.as_ref()), ..self }
    }

    /// Adds a small second line on the page alone, where the screen is wider than a phone's.
    #[must_use]
    pub(crate) fn detail(self, detail: impl AsRef<str>) -> Self {
        Self { detail: visible(detail.as_ref()), ..self }
    }

    /// Adds a small second line on a phone alone, in place of a column that is hidden there.
    pub(crate) fn phone_detail(self, detail: &str) -> Self {
        Self { phone_detail: visible(detail), ..self }
    }

    /// Links the text to a relative path.
    #[must_use]
    pub(crate) fn link(self, target: impl Into<String>) -> Self {
        Self { link: Some(target.into()), ..self }
    }

    /// Colours it.
    #[must_use]
    pub(crate) fn tone(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }

    /// Draws a bar of `value` out of `full`.
    #[must_use]
    pub(crate) fn bar(self, value: f64, full: f64) -> Self {
        Self { gauge: Some(Gauge::Bar(share(value, full))), ..self }
    }

    /// Draws a value and its interval on a scale from zero to `full`, if it has an interval.
    #[must_use]
    pub(crate) fn interval(self, estimate: crate::analysis::Estimate, full: f64) -> Self {
        let [low, value, high] = [estimate.low, estimate.value, estimate.high].map(|figure| share(figure, full));
        Self { gauge: estimate.bounded().map(|_| Gauge::Interval { low, value, high }), ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.note.is_empty() && self.gauge.is_none()
    }

    /// The text and the note on one line.
    pub(super) fn plain(&self) -> String {
        if self.note.is_empty() { self.text.clone() } else { format!("{} ({})", self.text, self.note) }
    }
}

fn share(value: f64, full: f64) -> f64 {
    let share = value / full;
    if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 }
}
