//! Unpacks, builds and runs one entry.
//!
//! [`Submission`] is a private copy of the files handed in, and [`Kind`] says what they are. [`Runner`] builds them as
//! their [`Language`] prescribes, which gives a [`Program`]. Each run of that is an [`Attempt`]. A [`Failure`] is the
//! entry's fault and becomes its result; any other error is the judge's.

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
pub(crate) use unpack::is_ignored;

/// The name of the boards in an entry's working folder.
const BOARDS: &str = "boards.txt";

/// Why an entry's status is not `ok`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub(crate) struct Failure {
    pub(crate) status: Status,
    /// The judge's sentence, with the remedy where there is one.
    pub(crate) reason: String,
    /// What the compiler or the program printed.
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

/// Separates the entry's own failure from the judge's errors. Inside this module, `?` passes both on.
fn split_failure<T>(outcome: anyhow::Result<T>) -> anyhow::Result<Result<T, Failure>> {
    outcome.map(Ok).or_else(|error| error.downcast().map(Err))
}
