//! The contest part of a record: the terms, and what each entry did.

use serde::{Deserialize, Serialize};

use super::{ClaimedTime, Cycles, ProcessTime};

/// Entries and the terms on which they are ranked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    /// The heading of the leaderboard.
    pub title: String,
    /// The points for each kind of answer.
    pub scoring: Scoring,
    /// What splits equal points.
    pub tiebreak: Tiebreak,
    /// How much slower than its group's leader an entry must surely be to rank below it.
    pub margin_percent: f64,
    /// Whether public pages must hide the boards and the seed.
    pub secret: bool,
    /// How the entries were run.
    pub confinement: Confinement,
    /// The limits on each run of an entry, if any was run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Limits>,
    /// The speed round, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<SpeedRound>,
    /// Which share of the entries this is, if it is not all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The entries, by name.
    pub entries: Vec<Entry>,
}

/// Points. A wrong answer about validity always earns 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scoring {
    /// For `I` on an invalid board, or `V` on a valid one.
    pub correct: u32,
    /// In all, for `C` on a check.
    pub check: u32,
    /// For `C` on a valid board with no check.
    pub false_check: u32,
    /// For `V` on a check.
    pub missed_check: u32,
}

/// What splits equal points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tiebreak {
    /// Fewer false checks, then the speed round.
    #[default]
    Measured,
    /// The entry's own time line and nothing else.
    Claimed,
}

/// How entries were kept from the machine and from each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Confinement {
    /// In bubblewrap.
    Bubblewrap,
    /// With no sandbox.
    Unconfined,
    /// Nothing was run: there were only answer files.
    NothingRun,
}

/// The limits on one run of an entry's whole process tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Time on the wall clock.
    pub wall_seconds: f64,
    /// Processor time.
    pub cpu_seconds: f64,
    /// Resident memory.
    pub memory_mb: u64,
    /// Standard output, standard error and files together.
    pub output_mb: u64,
    /// Processes and threads at one time.
    pub processes: u64,
}

/// The round in which tied entries were timed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeedRound {
    /// How many boards each timed run had.
    pub boards: u64,
    /// The SHA-256 of those boards.
    pub sha256: String,
    /// The seed of the running order.
    pub order_seed: u64,
}

/// One share of a contest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which share, from 1.
    pub index: u32,
    /// How many shares there are.
    pub of: u32,
    /// A digest of the terms, the boards and all the entries, equal in the shards of one contest.
    pub contest_sha256: String,
}

/// The table in which an entry is ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// Programs for the judge's machine, and answer files.
    #[default]
    Host,
    /// Firmware, ranked by points and then cycles.
    Avr,
}

/// How an entry's judging ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It ran to the end and gave answers.
    #[default]
    Ok,
    /// It could not be unpacked or compiled.
    BuildFailed,
    /// It ended with a signal or a non-zero exit code.
    Crashed,
    /// It ran out of wall or processor time.
    TimeLimit,
    /// It used too much memory.
    MemoryLimit,
    /// It wrote too much.
    OutputLimit,
    /// It ended normally without answering.
    NoAnswers,
    /// The judge lacks its toolchain, so it is unranked.
    Unavailable,
}

/// Answers counted against the key: a row for each true verdict (I, V, C), and a column for each answer
/// (I, V, C, then missing or unreadable).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally(pub [[u64; 4]; 3]);

/// A file kept in the run folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredFile {
    /// Its path inside the run folder.
    pub path: String,
    /// The SHA-256 of its bytes.
    pub sha256: String,
}

/// What one entry did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// Its name, which is a stranger's text.
    pub name: String,
    /// Its language; `answers` for a bare answer file, `built-in` for a pace-setter.
    pub language: String,
    /// The table in which it is ranked.
    pub class: Class,
    /// How its judging ended.
    pub status: Status,
    /// The judge's sentence on a status other than `ok`, with the remedy where there is one.
    pub reason: String,
    /// The compiler's or the program's last words. An entry can print secret boards here.
    pub log: String,
    /// The judge's remarks on its answers, such as how many are missing.
    pub warnings: Vec<String>,
    /// Its answers against the key.
    pub tally: Tally,
    /// Its answer file, byte for byte.
    pub answers: Option<StoredFile>,
    /// A digest of what was submitted.
    pub source_sha256: Option<String>,
    /// The time that it claimed.
    pub claimed_ns: Option<ClaimedTime>,
    /// The time of the scoring run, which may have shared the machine. It is shown, and never ranked.
    pub scoring_ns: Option<ProcessTime>,
    /// Its time in each speed round from the first, so that equal positions in two entries are a pair.
    pub rounds_ns: Vec<ProcessTime>,
    /// Its time on a single board.
    pub startup_ns: Option<ProcessTime>,
    /// The most memory that its processes held together.
    pub peak_memory_bytes: Option<u64>,
    /// For firmware, the cycles of all boards together.
    pub cycles: Option<Cycles>,
}
