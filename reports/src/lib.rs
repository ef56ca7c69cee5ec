//! The run record, and everything computed from it: points, ranks, comparisons and pages.

pub mod avr;
pub mod bench;
pub mod record;
pub mod statistics;
