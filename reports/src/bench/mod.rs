//! The benchmark part of a run, and its reports.

mod record;

pub use record::{Bench, Case, Control, Failure, Role, Samples, Series, Wrong};
