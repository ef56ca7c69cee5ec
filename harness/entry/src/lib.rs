//! Turns a submission into the one program that is scored, checked, timed and profiled.
//!
//! A [`Submission`] is a private copy of the files handed in. [`Runner::build`] gives its [`Built`] in three steps:
//!
//! 1. `candidates` and `project` list the programs that it holds.
//! 2. `compile` builds each in the sandbox, or `firmware` for the AVR. `compilers` adds the [`BuildOptions`].
//! 3. If there are several, `choice` runs them on `samples` and takes the best.
//!
//! A [`Failure`] is the entry's fault and becomes its result. Any other error is the judge's.

// Only the boardjudge binary uses this crate, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

mod advice;
pub mod archive;
mod beside;
mod built;
mod cache;
mod calls;
mod candidates;
mod choice;
mod clutter;
mod command;
mod compile;
mod compilers;
mod csproj;
mod firmware;
pub mod function;
mod java;
mod kind;
mod kit;
mod language;
mod launcher;
pub mod names;
mod offered;
mod options;
mod program;
mod project;
mod replay;
mod runner;
mod samples;
mod sources;
mod submission;
mod toolchain;
mod unpack;

use boardjudge_reports::record::Status;

pub use beside::is_includable;
pub use built::{Artifact, Built, Function, Rival};
pub use clutter::is_ignored;
pub use command::quoted;
pub use firmware::Simulation;
pub use kind::Kind;
pub use kit::{MAKEFILE, STARTERS, Starter, TESTS, c_starter, with_switches};
pub use language::{Language, Languages};
pub use launcher::Confined;
pub use offered::Offered;
pub use options::{BuildOptions, Instrumentation};
pub use program::{Attempt, Program};
pub use runner::{Conditions, Runner};
pub use submission::Submission;
pub use toolchain::further_tools;

/// The name of the boards in an entry's working folder.
pub const BOARDS: &str = "boards.txt";

/// Why an entry's status is not `ok`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Failure {
    pub status: Status,
    /// The judge's sentence, with the remedy where there is one.
    pub reason: String,
    /// What the compiler or the program printed.
    pub log: String,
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

/// Separates the entry's own failure from the judge's errors. Inside this crate, `?` passes both on.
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
