//! One line of a comparison, and the verdicts that need no statistics.

use std::cmp::Ordering;

use serde::Serialize;

use crate::analysis::subject::{CONTEST, Subject, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Vanished,
    Worse,
    Slower,
    Larger,
    Inconclusive,
    Better,
    Faster,
    Smaller,
    New,
    Unchanged,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Vanished => "vanished",
            Self::Worse => "worse",
            Self::Slower => "slower",
            Self::Larger => "larger",
            Self::Inconclusive => "inconclusive",
            Self::Better => "better",
            Self::Faster => "faster",
            Self::Smaller => "smaller",
            Self::New => "new",
            Self::Unchanged => "unchanged",
        }
    }

    pub(crate) fn is_regression(self) -> bool {
        matches!(self, Self::Vanished | Self::Worse | Self::Slower | Self::Larger)
    }

    pub(crate) fn is_gain(self) -> bool {
        matches!(self, Self::Better | Self::Faster | Self::Smaller)
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    pub(crate) name: String,
    pub(crate) setting: String,
    pub(crate) metric: &'static str,
    pub(crate) unit: Option<Unit>,
    pub(crate) old: Option<f64>,
    pub(crate) new: Option<f64>,
    /// New over old, after allowing for the machine's drift.
    pub(crate) ratio: Option<f64>,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
    pub(crate) verdict: Verdict,
    pub(crate) note: String,
}

impl Row {
    pub(crate) fn new(subject: &Subject, metric: &'static str, verdict: Verdict) -> Self {
        Self {
            name: subject.name.clone(),
            setting: subject.setting.clone(),
            metric,
            unit: None,
            old: None,
            new: None,
            ratio: None,
            low: None,
            high: None,
            verdict,
            note: String::new(),
        }
    }

    pub(crate) fn noting(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Compares two figures that have no noise, so that any difference counts.
    pub(crate) fn exactly(self, old: u64, new: u64, less: Verdict, more: Verdict) -> Self {
        let verdict = match new.cmp(&old) {
            Ordering::Less => less,
            Ordering::Equal => Verdict::Unchanged,
            Ordering::Greater => more,
        };
        let ratio = (old > 0).then(|| new as f64 / old as f64);
        Self { old: Some(old as f64), new: Some(new as f64), ratio, low: ratio, high: ratio, verdict, ..self }
    }

    /// Mending ten boards does not excuse breaking one.
    pub(crate) fn of_answers(old: &Subject, new: &Subject) -> Self {
        let row = Self { unit: Some(Unit::Boards), ..Self::new(old, "wrong answers", Verdict::Unchanged) };
        let row = row.exactly(old.wrong.count, new.wrong.count, Verdict::Better, Verdict::Worse);
        match new.wrong.first_beyond(&old.wrong) {
            Some(line) => Self { verdict: Verdict::Worse, ..row }.noting(format!("line {line} is newly wrong")),
            None => row,
        }
    }

    /// A row only if either failed.
    pub(crate) fn of_statuses(old: &Subject, new: &Subject) -> Option<Self> {
        let verdict = match (&old.failure, &new.failure) {
            (None, None) => return None,
            (None, Some(_)) => Verdict::Worse,
            (Some(_), None) => Verdict::Better,
            (Some(old), Some(new)) if old == new => Verdict::Unchanged,
            (Some(_), Some(_)) => Verdict::Inconclusive,
        };
        let [before, after] = [old, new].map(|subject| subject.failure.as_deref().unwrap_or("ok"));
        Some(Self::new(old, "status", verdict).noting(format!("was {before}, is {after}")))
    }

    /// A new contestant may be wrong. A new solver or firmware may not.
    pub(crate) fn of_newcomer(new: &Subject) -> Self {
        let fault = new.failure.clone().or_else(|| (new.wrong.count > 0).then(|| new.wrong.describe()));
        match fault.filter(|_| new.setting != CONTEST) {
            Some(fault) => Self::new(new, "row", Verdict::Worse).noting(format!("new, and {fault}")),
            None => Self::new(new, "row", Verdict::New),
        }
    }
}
