//! A run: when, where and on which boards it was made, and what it measured.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Component::Normal;
use std::path::Path;

use boardjudge_solvers::Rules;
use serde::{Deserialize, Serialize};

use super::avr::{Avr, Workload};
use super::{Bench, Contest, Entry, StoredFile};

/// The version of the record format that this release writes.
pub const FORMAT: u32 = 2;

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

impl Run {
    /// Reads a record. The version is looked at first, so that a newer record is refused as such.
    pub fn from_json(json: &str) -> Result<Self, RecordError> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let Version { format } = serde_json::from_str(json)?;
        if format > FORMAT.into() {
            return Err(RecordError::Newer(format));
        }
        let run: Self = serde_json::from_str(json)?;
        run.contest.as_ref().map_or(Ok(()), |contest| check(contest, run.dataset.boards))?;
        Ok(run)
    }

    /// Whether it is of perft, mate or a match. Those start from chess positions, to which the rules do not apply.
    pub(crate) fn is_on_positions(&self) -> bool {
        self.command == "match"
            || self.avr.as_ref().is_some_and(|avr| !matches!(avr.workload, Workload::Validate { .. }))
    }

    /// The entries' answer files.
    pub fn answer_files(&self) -> impl Iterator<Item = &StoredFile> {
        self.contest.iter().flat_map(|contest| &contest.entries).filter_map(|entry| entry.answers.as_ref())
    }
}

/// A record may come from anyone, so what the reports and commands rely on is checked.
fn check(contest: &Contest, boards: u64) -> Result<(), RecordError> {
    let damaged = |what: String| Err(RecordError::Inconsistent(what));
    if !contest.unscored.is_sorted() {
        return damaged("the unscored lines are out of order".to_owned());
    }
    let mut names = BTreeSet::new();
    for Entry { name, answers, tally, .. } in &contest.entries {
        let inside = |file: &StoredFile| {
            let parts: Vec<_> = Path::new(&file.path).components().collect();
            matches!(parts[..], [Normal(folder), Normal(_)] if folder == "answers")
        };
        if !names.insert(name) {
            return damaged(format!("two entries are named {name:?}"));
        } else if !answers.iter().all(inside) {
            return damaged(format!("the answers of {name:?} lie outside the run folder's answers/"));
        } else if tally.0.as_flattened().iter().any(|&count| count > boards.min(u32::MAX.into())) {
            return damaged(format!("{name:?} has more answers than there are boards"));
        }
    }
    Ok(())
}

/// Why a record cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// A later release wrote it.
    #[error("it has record format {0}, and this boardjudge reads up to format {FORMAT}; install a newer one")]
    Newer(u64),
    /// It is not JSON of the right shape.
    #[error("it is damaged, or is no run record ({0}); restore it, or make the run again")]
    Malformed(String),
    /// Its parts contradict each other.
    #[error("it is damaged ({0}); restore it, or make the run again")]
    Inconsistent(String),
}

impl From<serde_json::Error> for RecordError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(error.to_string())
    }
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

impl Machine {
    /// Whether this is the same hardware. A new kernel does not make a new machine.
    pub(crate) fn is(&self, other: &Self) -> bool {
        (&self.id, &self.cpu, &self.arch, self.cores) == (&other.id, &other.cpu, &other.arch, other.cores)
    }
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
