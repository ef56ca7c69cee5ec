//! A contest entry's part of a record: its status, its answers and its times.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::timing::nanoseconds;
use super::{Build, ClaimedTime, Correctness, Cycles, Pace, ProcessTime, Tally, Timing};

/// The table in which an entry is ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// Programs for the judge's machine, and answer files.
    #[default]
    Host,
    /// Firmware, whose ties are split by cycles.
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
    /// Its language or its kind is not in the contest's offer, so it was not built.
    NotOffered,
}

impl Status {
    /// The name used in files and tables.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::BuildFailed => "build-failed",
            Self::Crashed => "crashed",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::NoAnswers => "no-answers",
            Self::Unavailable => "unavailable",
            Self::NotOffered => "not-offered",
        }
    }

    /// What is true of every entry with this status, as it follows "It".
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Ok => "ran to the end",
            Self::BuildFailed => "could not be built",
            Self::Crashed => "stopped with an error",
            Self::TimeLimit => "ran out of time",
            Self::MemoryLimit => "used too much memory",
            Self::OutputLimit => "wrote too much",
            Self::NoAnswers => "gave no answers",
            Self::Unavailable => "needs a tool that the judge's machine lacks",
            Self::NotOffered => "is of a language or a kind that this contest does not take",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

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
    /// Its name, which is untrusted text.
    pub name: String,
    /// Its language; `answers` for a bare answer file, `built-in` for one of boardjudge's own solvers.
    pub language: String,
    /// Whether it is a function entry. A record before format 3 does not say.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_function: bool,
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
    /// Its answers by kind of board, if the contest is graded so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correctness: Option<Correctness>,
    /// Its answer file, byte for byte.
    pub answers: Option<StoredFile>,
    /// A digest of what was submitted.
    pub source_sha256: Option<String>,
    /// For a submission of one file, the digest of its bytes alone. It is the same work under any name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work_sha256: Option<String>,
    /// Which of its programs was judged, and how that was compiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<Build>,
    /// The time that it claimed.
    pub claimed_ns: Option<ClaimedTime>,
    /// The time of the scoring run, which may have shared the machine. It is shown, and never ranked.
    pub scoring_ns: Option<ProcessTime>,
    /// Its time in each speed round from the first, so that equal positions in two entries of one heat are a pair.
    pub rounds_ns: Vec<ProcessTime>,
    /// Its heat. Before format 3, all entries were in the same one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// The pace-setters' times in its rounds, if its speed is graded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    /// Its time on a single board.
    pub startup_ns: Option<ProcessTime>,
    /// The most memory that its processes held together.
    pub peak_memory_bytes: Option<u64>,
    /// For firmware, the cycles of all boards together.
    pub cycles: Option<Cycles>,
}

impl Entry {
    /// Its times in the speed round, in nanoseconds. None is 0, so that any two have a ratio.
    pub(crate) fn rounds(&self) -> Vec<f64> {
        nanoseconds(&self.rounds_ns)
    }

    /// Its files in the run folder.
    pub fn stored_files(&self) -> impl Iterator<Item = &StoredFile> {
        self.answers.iter().chain(self.tested().and_then(|tested| tested.wrong_boards.as_ref()))
    }
}

/// A stem for an entry's files that is safe in any path or link, and differs for any two names, even on a file
/// system that ignores case. A plain name is kept; any other gets a digest after a dot, which no plain name has.
pub fn file_stem(name: &str) -> String {
    const LONGEST: usize = 40;
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c.to_ascii_lowercase() } else { '-' };
    let stem: String = name.chars().take(LONGEST).map(plain).collect();
    let stem = Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("entry");
    if stem == name {
        return stem.to_owned();
    }
    let digest: String = Sha256::digest(name)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{stem}.{digest}")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn stems_are_safe_and_distinct() {
        let long = "x".repeat(300);
        let names = ["ann", "Ann", "a/b", "a b", "a-b", "../..", "", "entry", "-rf", "名", &long, &long[1..]];
        let stems: BTreeSet<String> = names.iter().map(|name| file_stem(name)).collect();
        assert_eq!(stems.len(), names.len());
        assert!(stems.contains("ann") && stems.contains("a-b"));
        for stem in stems {
            assert!(stem.len() < 60 && !stem.starts_with(['.', '-']) && !stem.contains(['/', ' ']), "{stem}");
        }
    }
}
