//! The contest part of a record: the terms on which entries are ranked.

use std::fmt;
use std::str::FromStr;

use boardjudge_solvers::{Rules, Verdict};
use serde::{Deserialize, Serialize};

use super::{Class, Entry, Scoring, Tally};

/// Entries and the terms on which they are ranked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    /// The heading of the leaderboard.
    pub title: String,
    /// The points for each kind of answer.
    pub scoring: Scoring,
    /// What splits equal points.
    pub tiebreak: Tiebreak,
    /// Whether false checks split equal points in the AVR class, as in the host class. Before format 3 they did not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub avr_false_checks: bool,
    /// What puts the entries in order.
    #[serde(default)]
    pub rank_by: RankBy,
    /// How much slower than another an entry must surely be to rank below it.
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
    /// The lines that earn nobody anything, counted from 1, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unscored: Vec<u64>,
    /// Each rejudging that led to this record, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<Revision>,
    /// If this is the copy that `report --reveal` makes, the SHA-256 of the organiser's own `run.json`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub public_copy_of: Option<String>,
    /// The entries, by name.
    pub entries: Vec<Entry>,
}

impl Contest {
    /// A contest on the default terms, with secret boards and no entries yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            scoring: Scoring::default(),
            tiebreak: Tiebreak::default(),
            avr_false_checks: true,
            rank_by: RankBy::default(),
            margin_percent: 2.0,
            secret: true,
            confinement: Confinement::NothingRun,
            limits: None,
            speed: None,
            shard: None,
            unscored: Vec::new(),
            revisions: Vec::new(),
            public_copy_of: None,
            entries: Vec::new(),
        }
    }

    /// Whether points rank this class. Firmware is ranked by them even where marks rank the others.
    pub(crate) fn counts_points(&self, class: Class) -> bool {
        self.rank_by != RankBy::Grade || class != Class::Host
    }

    /// Whether fewer false checks rank higher among this class's entries with equal points.
    pub fn counts_false_checks(&self, class: Class) -> bool {
        self.tiebreak != Tiebreak::Claimed && (class == Class::Host || self.avr_false_checks)
    }

    /// Whether the line at this index, counted from 0, earns points.
    pub(crate) fn scores(&self, index: usize) -> bool {
        self.unscored.binary_search(&(index as u64 + 1)).is_err()
    }

    /// Counts the answers to the lines that earn points.
    pub fn tally(&self, key: &[Verdict], answers: &[Option<Verdict>]) -> Tally {
        Tally::of_lines(key, answers, |index| self.scores(index))
    }

    /// Counts each entry's saved answers again, after a change of the key or of the unscored lines.
    pub fn recount<E>(
        &mut self,
        key: &[Verdict],
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<(), E> {
        for index in 0..self.entries.len() {
            self.entries[index].tally = self.tally(key, &answers(&self.entries[index])?);
        }
        Ok(())
    }
}

/// What puts the leaderboard in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RankBy {
    /// The points, and then the tiebreak.
    #[default]
    Points,
    /// The marks that an entry earns, before any penalty or adjustment.
    Grade,
}

/// How the times of a speed round become ranks. A record names its method, so that a published rank never moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Format 1's: each entry is compared with the leader of the place before it, by a bootstrap interval.
    Bootstrap,
    /// The current one: every pair of tied entries is compared, by an interval that allows for repeated looks.
    #[default]
    Sequential,
}

/// An entry's place before the latest rejudging.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormerPlace {
    pub(crate) entry: String,
    pub(crate) rank: Option<usize>,
    pub(crate) points: u64,
    /// What changed for it, in the words that `rejudge` printed. It is empty if nothing did.
    pub(crate) why: String,
}

/// One rejudging.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    /// When it was made, in RFC 3339.
    pub created: String,
    /// What was changed, such as `rules from challenge to literal`.
    pub changes: Vec<String>,
    /// Why, in the organiser's words.
    pub reason: String,
    /// The SHA-256 of the `run.json` that it started from.
    pub previous_sha256: String,
    /// The rules of that record.
    pub previous_rules: Rules,
    /// The boards whose verdict it changed. A record before format 3 does not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_boards: Vec<ChangedBoards>,
}

/// Boards whose verdict a rejudging changed in one way, and for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedBoards {
    /// The faults that they gained or lost.
    pub(crate) faults: Vec<String>,
    pub(crate) was: Verdict,
    pub(crate) now: Verdict,
    pub(crate) boards: u64,
    /// The first few, counted from 1.
    pub(crate) lines: Vec<u64>,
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
    /// Fewer false checks, then the entry's own time line: for answer files, which have no other time.
    FalseChecksThenClaimed,
}

impl fmt::Display for Tiebreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Tiebreak {
    type Err = UnknownTiebreak;

    fn from_str(text: &str) -> Result<Self, UnknownTiebreak> {
        let all = [Self::Measured, Self::Claimed, Self::FalseChecksThenClaimed];
        let found = all.into_iter().find(|tiebreak| tiebreak.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| UnknownTiebreak(text.to_owned()))
    }
}

/// A name that is not one of the tiebreaks.
#[derive(Debug, thiserror::Error)]
#[error("unknown tiebreak {0:?}; choose measured, claimed or false-checks-then-claimed")]
pub struct UnknownTiebreak(String);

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
