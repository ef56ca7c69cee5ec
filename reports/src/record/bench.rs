//! The benchmark part of a record: raw times, and what was timed.

use serde::{Deserialize, Serialize};

use super::{Build, Clock, InProcessTime, ProcessTime, Status};

/// What `bench` measured, or one side of an interleaved `compare`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bench {
    /// The seed of the running order and of the shuffles.
    pub order_seed: u64,
    /// The name against which the others' speeds are stated.
    pub baseline: String,
    /// Whether the solvers ran in a debug build.
    pub debug_build: bool,
    /// A token shared by two records whose rounds were interleaved, so that equal positions in them are pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pairing: Option<String>,
    /// The range of commits, if the series are the versions of one entry in those commits, oldest first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commits: Option<String>,
    /// Fixed work, timed in the same rounds, which shows how fast the machine was.
    pub controls: Vec<Control>,
    /// The timings, with the whole dataset first.
    pub series: Vec<Series>,
}

/// The times of one piece of work that is the same in every release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Control {
    /// Its name, which is never given to different work.
    pub name: String,
    /// Its times.
    pub samples_ns: Vec<InProcessTime>,
}

/// The times of one solver or program on one set of boards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Series {
    /// What was timed. An entry's name is untrusted text.
    pub name: String,
    /// What kind of thing that is.
    pub role: Role,
    /// The boards.
    pub case: Case,
    /// How many threads shared the boards.
    pub threads: usize,
    /// How many boards each sample covers.
    pub sample_boards: u64,
    /// Its times, in the order of taking.
    pub samples: Samples,
    /// The boards that it got wrong in any round.
    #[serde(default)]
    pub wrong: Wrong,
    /// Why it could not be timed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<SeriesFailure>,
    /// For an entry, which of its programs was timed, and how that was compiled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<Build>,
    /// A digest of the code that ran. Two series with the same one are of the same program, whatever its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_sha256: Option<String>,
    /// Where the entry came from, if it was taken from git.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
}

/// An entry's place in a git repository. Its subject and path are untrusted text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// The full hash.
    pub hash: String,
    /// As git shortens it.
    pub short_hash: String,
    /// The first line of its message.
    pub subject: String,
    /// The entry's path from the top of the repository.
    pub path: String,
}

/// What a series is a timing of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// A validator: one inside boardjudge, or a function entry.
    Solver,
    /// The loop that only reads the bytes.
    Floor,
    /// Packing or unpacking `.p24` records.
    Codec,
    /// A whole program.
    Program,
}

/// A set of boards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// [`Case::WHOLE`], or a kind or size such as `play` or `out-of-cache`.
    pub name: String,
    /// The SHA-256 of the lines from which the boards were drawn.
    pub sha256: String,
    /// How many boards it has.
    pub boards: u64,
    /// How many bytes they have, without line endings.
    pub bytes: u64,
}

impl Case {
    /// The name of the run's own dataset, all of it.
    pub const WHOLE: &str = "whole";
    /// The names of the kinds of generated board.
    pub const KINDS: [&str; 3] = ["play", "scattered", "invalid"];
    /// The name of boards that come from main memory.
    pub const OUT_OF_CACHE: &str = "out-of-cache";
    /// The name of a single board, on which a program's time is that of starting it.
    pub const START_UP: &str = "start-up";
}

/// Times, by where they were read. [`Series::clock`] names their clock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Samples {
    /// Around a call.
    InProcessNs(Vec<InProcessTime>),
    /// Around a program, or around the calls of a function in another process.
    ProcessNs(Vec<ProcessTime>),
}

/// Wrong answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wrong {
    /// How many boards had one.
    pub count: u64,
    /// The first of those boards' line numbers, from 1 and in order.
    pub lines: Vec<u64>,
}

/// How a program failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeriesFailure {
    /// A leaderboard status, such as `crashed`.
    pub status: String,
    /// The cause, and the program's last words.
    pub reason: String,
}

impl Bench {
    /// Whether everything ran, and gave the right answers.
    pub fn is_sound(&self) -> bool {
        self.series.iter().all(Series::is_sound)
    }
}

impl Series {
    /// Whether it has no result because this machine lacks its compiler.
    pub fn is_unavailable(&self) -> bool {
        self.status() == Status::Unavailable.name()
    }

    /// Whether it has no result because it could not be built.
    pub fn is_unbuilt(&self) -> bool {
        self.is_unavailable() || self.status() == Status::BuildFailed.name()
    }

    /// Whether it ran, and gave the right answers.
    pub fn is_sound(&self) -> bool {
        self.wrong.count == 0 && self.failure.is_none()
    }

    /// The clock of its samples. A validator whose times were read from outside its process is on the function clock.
    pub fn clock(&self) -> Clock {
        match (&self.samples, self.role) {
            (Samples::InProcessNs(_), _) => Clock::InProcess,
            (Samples::ProcessNs(_), Role::Solver) => Clock::Function,
            (Samples::ProcessNs(_), _) => Clock::Process,
        }
    }

    pub(crate) fn status(&self) -> &str {
        match &self.failure {
            Some(failure) => &failure.status,
            None if self.wrong.count > 0 => "wrong",
            None => "ok",
        }
    }

    pub(crate) fn ns_per_board(&self) -> Vec<f64> {
        let each = |ns: u64| ns.max(1) as f64 / self.sample_boards.max(1) as f64;
        match &self.samples {
            Samples::InProcessNs(times) => times.iter().map(|time| each(time.0)).collect(),
            Samples::ProcessNs(times) => times.iter().map(|time| each(time.0)).collect(),
        }
    }
}

impl Control {
    pub(crate) fn ns(&self) -> Vec<f64> {
        self.samples_ns.iter().map(|time| time.0.max(1) as f64).collect()
    }
}

impl Wrong {
    /// Enough to follow single boards from run to run, while the record of a hopeless entry stays small.
    const LISTED: usize = 1000;

    /// From the positions of the wrong boards, counted from 0 and in order.
    pub fn at(positions: impl IntoIterator<Item = usize>) -> Self {
        let mut positions = positions.into_iter();
        let lines: Vec<u64> = positions.by_ref().take(Self::LISTED).map(|at| at as u64 + 1).collect();
        Self { count: (lines.len() + positions.count()) as u64, lines }
    }

    /// The first line that is wrong here and known to be right in `old`.
    pub(crate) fn first_beyond(&self, old: &Self) -> Option<u64> {
        let known_to = if old.lines.len() as u64 == old.count { u64::MAX } else { *old.lines.last()? };
        self.lines.iter().copied().find(|line| *line <= known_to && old.lines.binary_search(line).is_err())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_cut_but_still_counted() {
        let wrong = Wrong::at(0..5000);
        assert_eq!((wrong.count, wrong.lines.len(), wrong.lines[0]), (5000, Wrong::LISTED, 1));
    }

    #[test]
    fn a_new_mistake_is_found_even_when_there_are_fewer() {
        assert_eq!(Wrong::at([6]).first_beyond(&Wrong::at([1, 2, 3])), Some(7));
        assert_eq!(Wrong::at([2]).first_beyond(&Wrong::at([1, 2, 3])), None);
    }

    #[test]
    fn lines_past_the_end_of_a_cut_list_are_not_called_new() {
        assert_eq!(Wrong::at(10..5000).first_beyond(&Wrong::at(0..5000)), None);
    }
}
