//! The record of a run: when, where and on which boards it was made, and what it measured.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use boardjudge_solvers::Rules;
use serde::{Deserialize, Serialize};

use super::avr::{Avr, Workload};
use super::games::Match;
use super::{
    Bench, Clock, Command, Contest, Course, FormerPlace, FunctionRound, InstructionCount, Method, Profile, StoredFile,
};

/// The version of the record format that this release writes.
pub const FORMAT: u32 = 3;

/// One run of a measuring command: all that `run.json` holds. Read it with [`Record::from_json`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Always [`FORMAT`], because an older record is migrated when it is read.
    pub format: u32,
    /// The command that wrote it.
    pub command: Command,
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
    /// How the speed round is ranked.
    #[serde(default)]
    pub method: Method,
    /// Where each entry stood before the latest rejudging.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_places: Vec<FormerPlace>,
    /// How many pairs of entries shared the risk in the speed round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed_round_pairs: Option<usize>,
    /// The clock on which a judged contest times function entries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
    /// How many cores one run of an entry could use, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cores: Option<usize>,
    /// The entries that the speed round timed on the function clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function_round: Option<FunctionRound>,
    /// Instruction counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instructions: Vec<InstructionCount>,
    /// Profiles of entries and firmware.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub profiles: Vec<Profile>,
    /// A judged contest's entrants, and the terms that apply to them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<Course>,
    /// The games of a match.
    #[serde(default, rename = "match", skip_serializing_if = "Option::is_none")]
    pub games: Option<Match>,
}

impl Record {
    /// A record with nothing measured yet. `created` is in RFC 3339.
    pub fn new(command: Command, created: String, machine: Machine, dataset: DatasetInfo, rules: Rules) -> Self {
        Self {
            format: FORMAT,
            command,
            created,
            machine,
            tools: BTreeMap::new(),
            dataset,
            rules,
            contest: None,
            bench: None,
            avr: None,
            method: Method::default(),
            former_places: Vec::new(),
            speed_round_pairs: None,
            clock: None,
            cores: None,
            function_round: None,
            instructions: Vec::new(),
            profiles: Vec::new(),
            course: None,
            games: None,
        }
    }

    /// The entries' answer files, and the boards of the required tests that they got wrong.
    pub fn answer_files(&self) -> impl Iterator<Item = &StoredFile> {
        self.contest.iter().flat_map(|contest| &contest.entries).flat_map(|entry| entry.stored_files())
    }

    /// Whether it is of perft, mate or a match. Those start from chess positions, to which the rules do not apply.
    pub(crate) fn is_on_positions(&self) -> bool {
        self.games.is_some() || self.avr.as_ref().is_some_and(|avr| !matches!(avr.workload, Workload::Validate { .. }))
    }

    pub(crate) fn contest_or_empty(&self) -> &Contest {
        static EMPTY: LazyLock<Contest> = LazyLock::new(|| Contest::new(""));
        self.contest.as_ref().unwrap_or(&EMPTY)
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
