//! The benchmark part of a run and its reports, the comparison of two runs, and the history of many.

mod cautions;
mod compare;
mod exports;
mod history;
mod interval;
mod record;
mod report;
mod speed;
mod subject;

pub use compare::{Comparison, Incomparable, Side, Threshold};
pub use exports::exports;
pub use history::history;
pub use record::{Bench, Case, Control, Failure, Role, Samples, Series, Wrong};
pub use speed::Speed;

#[cfg(test)]
mod tests;
