//! The times, wrong answers and failure of one series, as they are collected.

use std::collections::{BTreeMap, BTreeSet};

use boardjudge_reports::record::{self, Case, Clock, InProcessTime, ProcessTime, Role, Series, SeriesFailure, Wrong};
use boardjudge_solvers::Verdict;

use boardjudge_entry::Failure;

/// Wrong answers, by the position of their board. `None` is a missing or unreadable answer.
pub type Mistakes = BTreeMap<usize, Option<Verdict>>;

/// Says why a run's wrong answers, among so many boards, cost it its time, if they do.
pub type Tolerance<'a> = Box<dyn Fn(&Mistakes, usize) -> Option<Failure> + 'a>;

pub fn mistakes(key: &[Verdict], letters: &[Option<Verdict>]) -> Mistakes {
    let answers = (0..key.len()).map(|at| (at, letters.get(at).copied().flatten()));
    answers.filter(|&(at, answer)| answer != Some(key[at])).collect()
}

pub struct Samples {
    pub name: String,
    pub role: Role,
    pub clock: Clock,
    pub(crate) case: Case,
    pub(crate) threads: usize,
    /// A sample is `repeats` times this many boards.
    pub(crate) boards: usize,
    pub(crate) repeats: usize,
    pub ns: Vec<u64>,
    /// The positions of the boards that had a wrong answer in any round.
    pub(crate) wrong: BTreeSet<usize>,
    /// The round in which it failed, from 1, and how.
    pub failure: Option<(usize, Failure)>,
    /// Whether it still gets turns.
    pub(crate) running: bool,
}

impl Samples {
    /// A series on one thread, whose samples each cover the case's boards once.
    pub fn new(name: &str, role: Role, case: Case) -> Self {
        let (name, boards, ns, wrong) = (name.to_owned(), case.boards as usize, Vec::new(), BTreeSet::new());
        let clock = if role == Role::Program { Clock::Process } else { Clock::InProcess };
        Self { name, role, clock, case, threads: 1, boards, repeats: 1, ns, wrong, failure: None, running: true }
    }

    /// How many boards each sample covers.
    pub fn sample_boards(&self) -> usize {
        self.repeats * self.boards
    }

    pub fn has_wrong_answers(&self) -> bool {
        !self.wrong.is_empty()
    }

    /// What has failed once has no time, however well its other rounds went.
    pub(crate) fn fail(&mut self, failure: Failure) {
        self.failure.get_or_insert((self.ns.len() + 1, failure));
        self.ns.clear();
        self.running = false;
    }

    pub(crate) fn ns_per_board(&self) -> Vec<f64> {
        self.ns.iter().map(|&ns| ns.max(1) as f64 / self.sample_boards() as f64).collect()
    }

    /// The series as a record stores it.
    pub fn record(&self) -> Series {
        let ns = self.ns.iter().copied();
        Series {
            name: self.name.clone(),
            role: self.role,
            case: self.case.clone(),
            threads: self.threads,
            sample_boards: self.sample_boards() as u64,
            samples: match self.clock {
                Clock::InProcess => record::Samples::InProcessNs(ns.map(InProcessTime).collect()),
                _ => record::Samples::ProcessNs(ns.map(ProcessTime).collect()),
            },
            wrong: Wrong::at(self.wrong.iter().copied()),
            failure: self.failure.as_ref().map(|(_, Failure { status, reason, log })| SeriesFailure {
                status: status.name().to_owned(),
                reason: format!("{reason}\n{log}").trim().to_owned(),
            }),
            build: None,
            code_sha256: None,
            commit: None,
        }
    }
}
