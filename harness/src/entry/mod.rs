//! From what a contestant handed in to its answers: unpacking, building and running one entry.
//!
//! An entry's own failure is a [`Failure`], which is data. An `Err` is always the judge's.

mod attempt;
mod builds;
mod command;
mod firmware;
mod java;
mod kind;
mod language;
mod runner;
mod sources;
mod submission;
mod toolchain;
mod unpack;

use boardjudge_reports::record::Status;

pub(crate) use attempt::{Attempt, Program};
pub(crate) use command::quoted;
pub(crate) use kind::Kind;
pub(crate) use language::{Language, Languages};
pub(crate) use runner::Runner;
pub(crate) use submission::Submission;
pub(crate) use unpack::is_litter;

/// The name of the boards in an entry's working folder.
const BOARDS: &str = "boards.txt";

/// Why an entry's status is not `ok`.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    /// The judge's sentence, with the remedy where there is one.
    pub(crate) reason: String,
    /// The compiler's or the program's last words.
    pub(crate) log: String,
}

impl Failure {
    fn new(status: Status, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into(), log: String::new() }
    }

    fn build(reason: impl Into<String>) -> Self {
        Self::new(Status::BuildFailed, reason)
    }

    fn unavailable(reason: impl Into<String>) -> Self {
        Self::new(Status::Unavailable, reason)
    }
}
