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

/// The figures for [`Cell::interval`], if the estimate has an interval.
pub(super) fn gauge(estimate: Estimate) -> Option<[f64; 3]> {
    estimate.bounded().map(|Estimate { low, value, high }| [low, value, high])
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
