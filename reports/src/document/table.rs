//! Tables. Each cell has the text that people read, and the bare number for CSV and for sorting.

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

    /// Starts a table that has a row for each item, to be filled in column by column.
    pub(crate) fn of<T>(items: &[T]) -> TableBuilder<'_, T> {
        TableBuilder { items, table: Self { columns: Vec::new(), rows: vec![Vec::new(); items.len()], sortable: true } }
    }

    /// Keeps the rows in their order on the page, where sorting would make no sense.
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

    /// The columns that the terminal and Markdown show, with their positions.
    pub(super) fn plain_columns(&self) -> Vec<(usize, &Column)> {
        self.columns.iter().enumerate().filter(|(_, column)| !column.page_only).collect()
    }
}

/// Builds a table from columns, each given with the way to make its cell from a row's item.
pub(crate) struct TableBuilder<'a, T> {
    items: &'a [T],
    table: Table,
}

impl<T> TableBuilder<'_, T> {
    /// Adds a column, unless there are rows and it would be empty in all of them.
    pub(crate) fn column(mut self, column: impl Into<Column>, cell: impl FnMut(&T) -> Cell) -> Self {
        let cells: Vec<Cell> = self.items.iter().map(cell).collect();
        if cells.is_empty() || !cells.iter().all(Cell::is_empty) {
            self.table.columns.push(column.into());
            self.table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
        self
    }

    pub(crate) fn number(self, title: impl AsRef<str>, cell: impl FnMut(&T) -> Cell) -> Self {
        self.column(Column::number(title), cell)
    }

    pub(crate) fn minor_number(self, title: &str, cell: impl FnMut(&T) -> Cell) -> Self {
        self.column(Column::number(title).minor(), cell)
    }

    pub(crate) fn build(self) -> Table {
        self.table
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
    pub(crate) fn page_only(self) -> Self {
        Self { page_only: true, ..self }
    }

    /// Hides it where the table would not fit, until the reader asks for all columns.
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
    Good,
    Doubtful,
    Bad,
    Quiet,
    Strong,
}

/// A small drawing under a cell's text. All figures are shares of its width.
#[derive(Clone, Copy, Debug)]
pub(super) enum Gauge {
    Bar(f64),
    Interval([f64; 3]),
}

/// One value. The default is an empty cell, which sorts last.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub(super) text: String,
    /// The bare number, for CSV and for sorting.
    pub(super) number: Option<String>,
    pub(super) note: String,
    pub(super) reason: String,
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

    /// Adds a small second line on the page alone, at every width.
    pub(crate) fn reason(self, reason: impl AsRef<str>) -> Self {
        Self { reason: visible(reason.as_ref()), ..self }
    }

    /// Adds a small second line on the page alone. It is hidden with the minor columns.
    pub(crate) fn detail(self, detail: impl AsRef<str>) -> Self {
        Self { detail: visible(detail.as_ref()), ..self }
    }

    /// Adds a small second line that stands in for a minor column while that is hidden.
    pub(crate) fn phone_detail(self, detail: &str) -> Self {
        Self { phone_detail: visible(detail), ..self }
    }

    /// Links the text to a relative path.
    pub(crate) fn link(self, target: impl Into<String>) -> Self {
        Self { link: Some(target.into()), ..self }
    }

    /// Colours it.
    pub(crate) fn tone(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }

    /// Draws a bar of `value` out of `full`.
    pub(crate) fn bar(self, value: f64, full: f64) -> Self {
        Self { gauge: Some(Gauge::Bar(share(value, full))), ..self }
    }

    /// Draws a value in its interval, given as low, value and high, on a scale from zero to `full`.
    pub(crate) fn interval(self, figures: Option<[f64; 3]>, full: f64) -> Self {
        Self { gauge: figures.map(|figures| Gauge::Interval(figures.map(|figure| share(figure, full)))), ..self }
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
