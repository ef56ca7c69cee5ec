//! A series in the making, for work that runs in other processes.

use std::collections::BTreeSet;

use boardjudge_datasets::answers::Answers;
use boardjudge_reports::bench::{Case, Failure, Role, Samples, Series, Wrong};
use boardjudge_reports::record::{InProcessTime, ProcessTime};
use boardjudge_solvers::Verdict;

pub(super) struct Timesheet {
    pub(super) name: String,
    role: Role,
    case: Case,
    /// How many times over a sample covers the case's boards.
    copies: usize,
    ns: Vec<u64>,
    wrong: BTreeSet<usize>,
    failure: Option<Failure>,
}

impl Timesheet {
    pub(super) fn new(name: &str, role: Role, case: Case, copies: usize) -> Self {
        Self { name: name.to_owned(), role, case, copies, ns: Vec::new(), wrong: BTreeSet::new(), failure: None }
    }

    pub(super) fn sample_boards(&self) -> usize {
        self.case.boards as usize * self.copies
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn add(&mut self, ns: u64) {
        self.ns.push(ns);
    }

    pub(super) fn add_wrong(&mut self, positions: impl IntoIterator<Item = usize>) {
        self.wrong.extend(positions);
    }

    /// Checks an answer file for `copies` of the boards whose key this is.
    pub(super) fn check(&mut self, answer_file: &[u8], key: &[Verdict], copies: usize) {
        let letters = Answers::read(answer_file, key.len() * copies).letters;
        self.add_wrong(wrong_positions(key, &letters, copies));
    }

    /// What has failed once has no time, however well its other rounds went.
    pub(super) fn fail(&mut self, failure: Failure) {
        self.ns.clear();
        self.failure.get_or_insert(failure);
    }

    pub(super) fn series(&self) -> Series {
        let ns = self.ns.iter().copied();
        Series {
            name: self.name.clone(),
            role: self.role,
            case: self.case.clone(),
            threads: 1,
            sample_boards: self.sample_boards() as u64,
            samples: match self.role {
                Role::Program => Samples::ProcessNs(ns.map(ProcessTime).collect()),
                _ => Samples::InProcessNs(ns.map(InProcessTime).collect()),
            },
            wrong: Wrong::at(self.wrong.iter().copied()),
            failure: self.failure.clone(),
        }
    }
}

/// The positions in the key that have a wrong or missing answer in some copy.
pub(crate) fn wrong_positions(
    key: &[Verdict],
    letters: &[Option<Verdict>],
    copies: usize,
) -> impl Iterator<Item = usize> {
    let is_wrong = move |at: usize, copy: usize| letters.get(copy * key.len() + at) != Some(&Some(key[at]));
    (0..key.len()).filter(move |&at| (0..copies).any(|copy| is_wrong(at, copy)))
}
