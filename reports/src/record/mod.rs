//! `run.json`: what was measured, as raw integers. Every report is a function of it.

mod clock;
mod contest;

use std::collections::BTreeMap;

use boardjudge_solvers::Rules;
use serde::{Deserialize, Serialize};

pub use clock::{ClaimedTime, Cycles, InProcessTime, ProcessTime};
pub use contest::{
    Class, Confinement, Contest, Entry, Limits, Scoring, Shard, SpeedRound, Status, StoredFile, Tally, Tiebreak,
};

use crate::avr::Avr;
use crate::bench::Bench;

/// The version of the record format that this release writes.
pub const FORMAT: u32 = 1;

/// One run of a measuring command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The version of this format.
    pub format: u32,
    /// The command that wrote it, such as `judge`.
    pub command: String,
    /// When it was written, in RFC 3339.
    pub created: String,
    /// Where it ran.
    pub machine: Machine,
    /// The versions of boardjudge and of each tool that took part.
    pub tools: BTreeMap<String, String>,
    /// The boards.
    pub dataset: DatasetInfo,
    /// The rules that gave the key.
    pub rules: Rules,
    /// Scored entries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<Contest>,
    /// Solver timings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bench: Option<Bench>,
    /// Firmware measurements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub avr: Option<Avr>,
}

/// The machine that took the times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's model name.
    pub cpu: String,
    /// How many threads can run at once.
    pub cores: usize,
    /// The instruction set, such as `x86_64`.
    pub arch: String,
    /// The system and its kernel release.
    pub os: String,
    /// A digest of the host's identity, which tells machines of one model apart without naming them.
    pub id: String,
}

/// What identifies a dataset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatasetInfo {
    /// The file's name without its folder, or `generated`.
    pub name: String,
    /// How many lines it has.
    pub boards: u64,
    /// The SHA-256 of the lines, each ended by CR LF.
    pub sha256: String,
    /// The seed, if the boards were generated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The generator's version, if the boards were generated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<u32>,
}
