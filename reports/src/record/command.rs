//! The commands that write a record.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A command that writes a record. It is stored and displayed as the user types it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Also `merge`, which finishes a sharded `judge`.
    Judge,
    /// Ranks answer files.
    Score,
    /// Judges the sample contest, and measures the built-in firmware.
    Demo,
    /// Scores an earlier run again.
    Rejudge,
    /// Times solvers and entries.
    Bench,
    /// Writes one record for each side.
    Compare,
    /// Measures firmware.
    Avr,
    /// Plays games.
    Match,
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
