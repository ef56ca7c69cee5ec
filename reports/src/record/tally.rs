//! Counts an entry's answers against the true verdicts.

use boardjudge_solvers::Verdict;
use serde::{Deserialize, Serialize};

/// Answers counted against the key: a row for each true verdict (I, V, C), and a column for each answer
/// (I, V, C, then missing or unreadable).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally(pub [[u64; 4]; 3]);

impl Tally {
    /// Counts one answer for each verdict of the key. Those that are lacking are missing, and extra ones are ignored.
    pub fn of(key: &[Verdict], answers: &[Option<Verdict>]) -> Self {
        Self::of_lines(key, answers, |_| true)
    }

    /// As [`Tally::of`], for the lines whose index is `scored`.
    pub(super) fn of_lines(key: &[Verdict], answers: &[Option<Verdict>], scored: impl Fn(usize) -> bool) -> Self {
        let mut tally = Self::default();
        for (index, truth) in key.iter().enumerate().filter(|&(index, _)| scored(index)) {
            tally.0[truth.index()][column(answers.get(index).copied().flatten())] += 1;
        }
        tally
    }

    /// Counts one answer, which was counted before, against a new true verdict.
    pub(crate) fn correct_key(&mut self, was: Verdict, now: Verdict, answer: Option<Verdict>) {
        self.0[was.index()][column(answer)] -= 1;
        self.0[now.index()][column(answer)] += 1;
    }

    /// How many boards with this true verdict got this answer.
    pub(crate) fn count(&self, truth: Verdict, answer: Option<Verdict>) -> u64 {
        self.0[truth.index()][column(answer)]
    }

    /// How many boards have this true verdict.
    pub(crate) fn boards_with(&self, truth: Verdict) -> u64 {
        self.0[truth.index()].iter().sum()
    }

    /// How many boards were scored.
    pub fn boards(&self) -> u64 {
        self.0.as_flattened().iter().sum()
    }

    /// The answers that are the key's very letter.
    pub fn correct(&self) -> u64 {
        Verdict::ALL.into_iter().map(|verdict| self.count(verdict, Some(verdict))).sum()
    }

    /// The answers that are not the key's letter, missing ones included.
    pub fn wrong(&self) -> u64 {
        self.boards() - self.correct()
    }

    /// The answers `C` on a check.
    pub(crate) fn checks_found(&self) -> u64 {
        self.count(Verdict::Check, Some(Verdict::Check))
    }

    /// The answers `C` on a valid board with no check.
    pub(crate) fn false_checks(&self) -> u64 {
        self.count(Verdict::Valid, Some(Verdict::Check))
    }
}

fn column(answer: Option<Verdict>) -> usize {
    answer.map_or(3, Verdict::index)
}
