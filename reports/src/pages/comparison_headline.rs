//! The sentences with which a comparison opens: what changed and by how much, and what is still unknown.

use itertools::Itertools;

use super::labels::{amount, name, note_in_words};
use crate::analysis::comparison::{Basis, Change, Comparison, Note, Obstacle, Outcome, Row};
use crate::analysis::subject::{Metric, Setting};
use crate::document::{text, units};

/// The headline speaks of at most this many things.
const MOST_NAMED: usize = 3;

impl Comparison<'_> {
    pub(super) fn headline(&self) -> String {
        let gating = || self.rows.iter().filter(|row| row.gates);
        match self.outcome {
            Outcome::Regression => {
                format!("Regression: {}.", phrases(gating().filter(|row| row.verdict.is_regression())))
            }
            Outcome::Inconclusive => {
                let ending = if self.standard.fails_inconclusive { ", so the gate fails" } else { "" };
                let open = phrases(gating().filter(|row| row.verdict == Change::Inconclusive));
                format!("Inconclusive{ending}: {open}. {}", self.remedy())
            }
            Outcome::NoRegression => format!("No regression: {}.{}", self.good_news(), self.what_could_hide()),
        }
    }

    fn good_news(&self) -> String {
        let rows = self.rows.iter().filter(|row| !row.is_context).collect_vec();
        // A gain in a count is no news beside a time that did not follow it.
        let gains = rows.iter().copied().filter(|row| row.verdict.is_gain() && row.setting != Setting::Counted);
        let budgeted = rows.iter().copied().filter(|row| matches!(row.note, Note::WithinBudget(_)));
        let times = rows.iter().copied().filter(|row| row.metric == Metric::Time);
        match phrases(gains.chain(budgeted).chain(times)) {
            news if news.is_empty() => "nothing is slower, larger or more wrong".to_owned(),
            news => news,
        }
    }

    fn what_could_hide(&self) -> String {
        let is_unbounded = |row: &Row| row.gates && row.verdict == Change::Acceptable && row.ratio.is_none();
        match self.hidden_percent() {
            _ if self.rows.iter().any(is_unbounded) => " A slowdown that no count shows could still be hidden.".into(),
            Some(percent) if percent > 0.0 => format!(" A slowdown of up to {percent:.1}% could still be hidden."),
            _ => String::new(),
        }
    }

    fn remedy(&self) -> &'static str {
        let open = || self.rows.iter().filter(|row| row.gates && row.verdict == Change::Inconclusive);
        if open().any(|row| matches!(row.note, Note::NoBaseline)) {
            "Compare with an earlier version that works."
        } else if open().any(|row| matches!(row.note, Note::NoVerdict(Obstacle::NoAnswers))) {
            "Give both run folders whole, with their boards and answers."
        } else if open().any(|row| row.metric == Metric::Score) {
            "More --games in both matches would settle it."
        } else if open().all(|row| row.metric != Metric::Time) {
            "Mend the failure, and compare again."
        } else if matches!(self.times, Basis::Interleaved { .. }) {
            "More --seconds or a quieter machine would settle it."
        } else {
            "To settle it, give `compare` the two programs, which it times by turns."
        }
    }
}

/// One phrase for each name, from its first row. Firmware has one for each figure, since they are independent.
fn phrases<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let own_figure = |row: &Row| matches!(row.setting, Setting::Firmware { .. }).then_some(row.metric);
    let rows = rows.unique_by(|row| (&row.name, own_figure(row))).collect_vec();
    let more = rows.len().checked_sub(MOST_NAMED).filter(|&more| more > 0);
    let phrases = rows.into_iter().take(MOST_NAMED).map(phrase);
    text::listed(phrases.chain(more.map(|more| format!("the table has {more} more"))))
}

fn phrase(row: &Row) -> String {
    let subject = &row.name;
    let metric = name(row.metric);
    let note = note_in_words(&row.note);
    match (row.metric, row.figures, row.ratio) {
        (Metric::Time, ..) if matches!(row.note, Note::SameCode) => format!("{subject} has the same code"),
        (Metric::Time, _, Some(ratio)) => {
            let interval = format!("{} to {}", units::change(ratio.low), units::change(ratio.high));
            match row.verdict {
                Change::Slower => format!("{subject} is {:.1}% slower ({interval})", 100.0 * (ratio.value - 1.0)),
                Change::Faster => format!("{subject} takes {:.1}% less time ({interval})", 100.0 * (1.0 - ratio.value)),
                _ => format!("the time of {subject} changed by {} ({interval})", units::change(ratio.value)),
            }
        }
        (Metric::Time, ..) if row.verdict == Change::Acceptable => format!("the counts of {subject} did not grow"),
        (Metric::Instructions, _, Some(ratio)) => {
            format!("{subject} runs {:.1}% more instructions", 100.0 * (ratio.value - 1.0))
        }
        (Metric::SimulatedCost, _, Some(ratio)) => {
            format!("the simulated cost of {subject} grew by {:.1}% ({note})", 100.0 * (ratio.value - 1.0))
        }
        (Metric::Status, ..) => format!("{subject} {note}"),
        (Metric::Presence, ..) if row.verdict == Change::Vanished => format!("{subject} has vanished"),
        (Metric::Presence, ..) => format!("{subject} is {note}"),
        (_, Some([old, new]), ratio) if row.metric != Metric::Time => {
            let change = ratio.map(|ratio| units::change(ratio.value));
            let details = change.into_iter().chain((!note.is_empty()).then_some(note)).join("; ");
            let [old, new] = [old, new].map(|figure| amount(row.metric, figure));
            let details = if details.is_empty() { details } else { format!(" ({details})") };
            format!("the {metric} of {subject} went from {old} to {new}{details}")
        }
        _ if row.verdict == Change::Vanished => format!("{subject} has no {metric} any more"),
        _ => format!("the {metric} of {subject} has no verdict ({note})"),
    }
}
