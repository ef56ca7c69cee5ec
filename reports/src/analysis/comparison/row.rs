//! One row of a comparison, and the verdicts on figures that have no noise.

use std::cmp::Ordering;

use serde::Serialize;

use crate::analysis::Estimate;
use crate::analysis::strength::score_change;
use crate::analysis::subject::{Metric, Setting, Subject};
use crate::record::{Misses, Wrong};

/// How a figure changed. The worst come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Change {
    Vanished,
    Worse,
    Slower,
    Larger,
    Inconclusive,
    Better,
    Faster,
    Smaller,
    New,
    /// A time that passes, though it is too rough to be called unchanged.
    Acceptable,
    Unchanged,
}

impl Change {
    pub(crate) fn is_regression(self) -> bool {
        matches!(self, Self::Vanished | Self::Worse | Self::Slower | Self::Larger)
    }

    pub(crate) fn is_gain(self) -> bool {
        matches!(self, Self::Better | Self::Faster | Self::Smaller)
    }
}

/// Why two times get no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Obstacle {
    #[serde(rename = "different machines")]
    DifferentMachines,
    #[serde(rename = "different boards")]
    DifferentBoards,
    #[serde(rename = "only one is a debug build")]
    OneDebugBuild,
    #[serde(rename = "only one is a whole program")]
    OneWholeProgram,
    #[serde(rename = "no control was timed")]
    NoControl,
    #[serde(rename = "too few rounds")]
    TooFewRounds,
    #[serde(rename = "the answers are not at hand")]
    NoAnswers,
}

/// What a reader needs to know beyond a row's figures.
#[derive(Clone, Debug)]
pub(crate) enum Note {
    None,
    NoVerdict(Obstacle),
    Uncounted(super::counts::Uncounted),
    /// The first line that is wrong now and was right before.
    NewlyWrong(u64),
    /// The old and the new failure.
    Statuses([Option<String>; 2]),
    NewAndFailed(String),
    NewAndWrong(Wrong),
    /// In percentage points.
    ScoreChange(Estimate),
    SameCode,
    /// What the times of two separate runs suggest, which is too little for a verdict.
    Seems(Change),
    /// The old program failed, so it has no time.
    NoBaseline,
    /// The old and the new.
    Misses([Misses; 2]),
    OverBudget(u64),
    WithinBudget(u64),
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) setting: Setting,
    pub(crate) metric: Metric,
    /// The old and the new figure.
    pub(crate) figures: Option<[f64; 2]>,
    /// New over old, after allowing for the machine's drift.
    pub(crate) ratio: Option<Estimate>,
    pub(crate) verdict: Change,
    pub(crate) note: Note,
    /// Whether its verdict bears on the outcome.
    pub(crate) gates: bool,
    /// Whether it is about the speed of a solver that only puts the entries in context.
    pub(crate) is_context: bool,
}

impl Row {
    pub(crate) fn new(subject: &Subject, metric: Metric, verdict: Change) -> Self {
        Self::named(subject.name.clone(), subject.setting.clone(), metric, verdict)
    }

    pub(crate) fn named(name: String, setting: Setting, metric: Metric, verdict: Change) -> Self {
        Self {
            name,
            setting,
            metric,
            figures: None,
            ratio: None,
            verdict,
            note: Note::None,
            gates: true,
            is_context: false,
        }
    }

    pub(crate) fn is_regression(&self) -> bool {
        self.gates && self.verdict.is_regression()
    }

    /// Compares two figures that have no noise, so that any difference counts.
    pub(crate) fn exact(subject: &Subject, metric: Metric, old: u64, new: u64) -> Self {
        let [less, more] = match metric {
            Metric::WrongAnswers | Metric::Forfeits => [Change::Better, Change::Worse],
            Metric::Points | Metric::Answered => [Change::Worse, Change::Better],
            Metric::Cycles | Metric::WorstBoard => [Change::Faster, Change::Slower],
            _ => [Change::Smaller, Change::Larger],
        };
        let verdict = match new.cmp(&old) {
            Ordering::Less => less,
            Ordering::Equal => Change::Unchanged,
            Ordering::Greater => more,
        };
        let ratio = (old > 0).then(|| Estimate::exactly(new as f64 / old as f64));
        Self { figures: Some([old as f64, new as f64]), ratio, ..Self::new(subject, metric, verdict) }
    }

    /// The scores of two matches differ only if the interval of the change leaves out 0.
    pub(crate) fn of_scores(subject: &Subject, old: Estimate, new: Estimate) -> Self {
        let change = score_change(old, new);
        let verdict = match change {
            _ if old == new => Change::Unchanged,
            Estimate { high, .. } if high < 0.0 => Change::Worse,
            Estimate { low, .. } if low > 0.0 => Change::Better,
            _ => Change::Inconclusive,
        };
        let (figures, note) = (Some([old.value, new.value]), Note::ScoreChange(change));
        Self { figures, note, ..Self::new(subject, Metric::Score, verdict) }
    }

    /// Mending ten boards does not excuse breaking one.
    pub(crate) fn of_answers(old: &Subject, new: &Subject) -> Self {
        let row = Self::exact(old, Metric::WrongAnswers, old.wrong.count, new.wrong.count);
        let is_same_code = old.code.is_some() && old.code == new.code;
        let is_unlisted = new.wrong.count > 0 && new.wrong.lines.is_empty();
        match new.wrong.first_beyond(&old.wrong) {
            // A slow function is checked on some of the boards, and two runs need not choose the same.
            _ if is_same_code && matches!(old.setting, Setting::Function { .. }) => {
                Self { verdict: Change::Unchanged, ..row }
            }
            None if is_unlisted && !is_same_code && row.verdict != Change::Worse => {
                Self { verdict: Change::Inconclusive, note: Note::NoVerdict(Obstacle::NoAnswers), ..row }
            }
            Some(line) => Self { verdict: Change::Worse, note: Note::NewlyWrong(line), ..row },
            None => row,
        }
    }

    /// A row only if either failed.
    pub(crate) fn of_statuses(old: &Subject, new: &Subject) -> Option<Self> {
        let verdict = match (&old.failure, &new.failure) {
            (None, None) => return None,
            (None, Some(_)) => Change::Worse,
            (Some(_), None) => Change::Better,
            (Some(old), Some(new)) if old == new => Change::Unchanged,
            (Some(_), Some(_)) => Change::Inconclusive,
        };
        let note = Note::Statuses([old.failure.clone(), new.failure.clone()]);
        Some(Self { note, ..Self::new(old, Metric::Status, verdict) })
    }

    /// A new contestant may be wrong. A new solver or firmware may not.
    pub(crate) fn of_newcomer(new: &Subject) -> Self {
        let wrong = (new.wrong.count > 0).then(|| Note::NewAndWrong(new.wrong.clone()));
        match new.failure.clone().map(Note::NewAndFailed).or(wrong).filter(|_| new.setting != Setting::Contest) {
            Some(note) => Self { note, ..Self::new(new, Metric::Presence, Change::Worse) },
            None => Self::new(new, Metric::Presence, Change::New),
        }
    }
}
