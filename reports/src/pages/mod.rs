//! Turns the results of [`analysis`](crate::analysis) into documents. All of a report's words are written here.
//!
//! There is a module for each kind of page. [`files`] gives all the files of a run folder, and [`terminal`] and
//! [`json`] give what a command prints.

mod assembly;
mod audit;
mod avr;
mod bench;
mod cells;
mod commits;
mod comparison;
mod comparison_headline;
mod entrant;
mod explain;
mod exports;
mod fastest;
mod feedback;
mod findings;
mod folder;
mod games;
mod grades;
mod history;
mod instructions;
mod labels;
mod layout;
mod leaderboard;
mod leads;
pub mod live;
mod marks;
mod method;
mod own_grade;
mod profile;
mod rejudge;
mod season;
mod separate;
mod standing;

pub use exports::exports;
pub use folder::{files, index_with, json, terminal};
pub use history::history;
pub use layout::{EXPORTS, PUBLIC, Part, is_page};
pub use season::standings;
pub use separate::Separate;
