//! Table cells that several pages use. A missing figure gives an empty cell.

use serde_json::Value;

use crate::analysis::Estimate;
use crate::document::{Cell, Table, units};

pub(super) fn count(number: Option<u64>) -> Cell {
    number.map(Cell::count).unwrap_or_default()
}

pub(super) fn number(value: Option<f64>, show: impl Fn(f64) -> String) -> Cell {
    value.map(|value| Cell::number(value, show(value))).unwrap_or_default()
}

/// A percentage, with a bar.
pub(super) fn share(part: u64, whole: u64) -> Cell {
    Cell::number(part as f64, units::share(part, whole)).bar(part as f64, whole as f64)
}

/// A logarithmic scale for the intervals of one table, on which short times differ as clearly as long ones.
pub(super) struct TimeScale {
    shortest: f64,
    longest: f64,
}

impl TimeScale {
    /// It runs this far past the extremes, so that close times do not look far apart.
    const MARGIN: f64 = 1.25;

    pub(super) fn of(times: impl IntoIterator<Item = Estimate>) -> Self {
        let intervals = times.into_iter().filter_map(Estimate::bounded).filter(|time| time.low > 0.0);
        let (low, high) = intervals.fold((f64::MAX, 0.0), |(low, high), time| (time.low.min(low), time.high.max(high)));
        Self { shortest: low / Self::MARGIN, longest: high * Self::MARGIN }
    }

    /// Draws the time in the cell, if it has an interval.
    pub(super) fn draw(&self, cell: Cell, time: Option<Estimate>) -> Cell {
        let position = |time: f64| (time / self.shortest).ln();
        let figures = time.and_then(Estimate::bounded).map(|time| [time.low, time.value, time.high].map(position));
        cell.interval(figures, position(self.longest))
    }
}

/// These fields of each JSON object as CSV, so that the two forms cannot disagree.
pub(super) fn csv(columns: &str, rows: impl IntoIterator<Item = Value>) -> String {
    let mut table = Table::new(columns.split_whitespace());
    for row in rows {
        table.row(columns.split_whitespace().map(|column| match &row[column] {
            Value::String(text) => Cell::text(text),
            other => other.as_u64().map_or_else(|| number(other.as_f64(), |_| String::new()), Cell::count),
        }));
    }
    table.csv()
}
