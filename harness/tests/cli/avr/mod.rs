//! Tests of the `avr` command, and of a contest's AVR class.

mod class;
mod engines;
mod refusals;
mod validators;

use std::collections::BTreeMap;

type Row = BTreeMap<String, String>;

/// The named columns of each row, with spaces between.
fn columns(rows: &[Row], names: &[&str]) -> Vec<String> {
    rows.iter().map(|row| names.iter().map(|name| row[*name].as_str()).collect::<Vec<_>>().join(" ")).collect()
}
