//! The run record, and everything computed from it: points, ranks, comparisons and pages.
//!
//! The crate has four layers:
//!
//! - [`record`] is what is stored in `run.json`: raw counts and times.
//! - [`analysis`] turns a record into typed values: intervals, ranks and comparisons.
//! - [`pages`] turns those values into documents, and is where their words are written.
//! - [`document`] renders a document as terminal text, Markdown, HTML or CSV.
//!
//! [`live`] is to a live contest what a record and its analysis are to a run.
//!
//! ```
//! use boardjudge_reports::{pages, record::Record};
//!
//! let record = Record::from_json(&std::fs::read_to_string("tests/fixtures/format-1/run.json")?)?;
//! assert_eq!(pages::json(&record)["leaderboard"][0]["rank"], 1);
//! print!("{}", pages::terminal(&record));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
pub mod document;
pub mod live;
pub mod pages;
pub mod record;

pub use document::{text, units};
