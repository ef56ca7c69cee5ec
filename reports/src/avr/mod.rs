//! The AVR part of a run, and its reports.

mod boards;
mod charts;
mod files;
mod positions;
mod record;
mod report;
mod summary;

pub use record::{Avr, BoardResults, Failure, Measured, Memory, Position, PositionResult, Results, Workload};
pub(crate) use summary::{Spread, Summary};

/// The clock of the Arduino boards that carry these chips.
const CLOCK_HZ: f64 = 16e6;
/// The status of what ran to its end, rightly or not.
pub const OK: &str = "ok";

#[cfg(test)]
mod tests;
