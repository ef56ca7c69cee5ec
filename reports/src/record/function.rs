//! What a record holds about the function clock.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Clock, Entry, Record};

/// The part of a speed round that was on the function clock.
///
/// The times stand in each entry's `rounds_ns`. They are scaled to the speed round's number of boards, so that they
/// have the same unit as the times of whole programs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunctionRound {
    /// How many different boards there were to draw on.
    pub(crate) boards: u64,
    pub(crate) sha256: String,
    /// The entries that were timed, by name.
    pub(crate) entries: BTreeMap<String, FunctionSamples>,
}

/// How many boards each of one entry's processes got.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FunctionSamples {
    pub(crate) timed_boards: u64,
    pub(crate) warm_up_boards: u64,
}

impl FunctionRound {
    /// A round on so many different boards, from a set with this SHA-256.
    pub fn new(boards: u64, sha256: &str) -> Self {
        Self { boards, sha256: sha256.to_owned(), entries: BTreeMap::new() }
    }

    /// The same round with one entry alone, under another name, if that entry was in it.
    pub fn of_one(&self, entry: &str, name: &str) -> Option<Self> {
        let entries = [(name.to_owned(), *self.entries.get(entry)?)].into();
        Some(Self { boards: self.boards, sha256: self.sha256.clone(), entries })
    }

    /// Takes in the entries of another round on the same boards.
    pub fn join(mut self, other: Self) -> Self {
        self.entries.extend(other.entries);
        self
    }

    /// Notes that this entry's times are on the function clock.
    pub fn add(&mut self, entry: &str, timed_boards: u64, warm_up_boards: u64) {
        self.entries.insert(entry.to_owned(), FunctionSamples { timed_boards, warm_up_boards });
    }
}

impl Record {
    pub(crate) fn function_samples(&self, entry: &Entry) -> Option<FunctionSamples> {
        self.function_round.as_ref()?.entries.get(&entry.name).copied()
    }

    pub(crate) fn clock_of(&self, entry: &Entry) -> Clock {
        if self.function_samples(entry).is_some() { Clock::Function } else { Clock::Process }
    }
}
