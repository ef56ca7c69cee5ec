//! Unpacks, builds and runs one entry.
//!
//! [`Submission`] is a private copy of the files handed in, and [`Kind`] says what they are. [`Runner`] builds them as
//! their [`Language`] prescribes, which gives a [`Program`]. Each run of that is an [`Attempt`]. A [`Failure`] is the
//! entry's fault and becomes its result; any other error is the judge's.
//!
//! A submission with a [`project`] file or with several programs has several [`candidates`], and [`trial`] chooses one.

mod advice;
pub(crate) mod archive;
mod attempt;
mod builds;
mod candidates;
mod clutter;
mod command;
mod csproj;
mod firmware;
pub(crate) mod function;
mod instrumented;
mod java;
mod kind;
mod language;
mod project;
mod runner;
mod skeletons;
mod sources;
mod submission;
mod toolchain;
mod trial;
mod unpack;

use boardjudge_reports::record::Status;

pub(crate) use attempt::{Attempt, Program};
pub(crate) use clutter::is_ignored;
pub(crate) use command::quoted;
pub(crate) use kind::Kind;
pub(crate) use language::{Language, Languages};
pub(crate) use runner::{Runner, Terms};
pub(crate) use skeletons::SKELETONS;
pub(crate) use submission::Submission;
pub(crate) use toolchain::further_tools;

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

    /// The reason is public, so what an entrant wrote goes in the log.
    fn logging(self, log: String) -> Self {
        Self { log, ..self }
    }

    fn unavailable(reason: impl Into<String>) -> Self {
        Self::new(Status::Unavailable, reason)
    }
}

/// Separates the entry's own failure from the judge's errors. Inside this module, `?` passes both on.
fn split_failure<T>(outcome: anyhow::Result<T>) -> anyhow::Result<Result<T, Failure>> {
    outcome.map(Ok).or_else(|error| error.downcast().map(Err))
}

/// The first few of these names, for a message.
fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    const SHOWN: usize = 5;
    let names: Vec<String> = names.into_iter().map(|name| format!("{name:.100}")).collect();
    match names.split_at(SHOWN.min(names.len())) {
        (all, []) => all.join(", "),
        (first, rest) => format!("{} and {} more", first.join(", "), rest.len()),
    }
}
