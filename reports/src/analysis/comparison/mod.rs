//! The regression gate: compares two runs, and gives a verdict on each figure.
//!
//! `row` judges exact figures, and `budget` lets firmware's grow up to a limit. `grounds` has the rule that weighs code,
//! counts and times together, and `times` and `counts` make their rows by it. `lines` says where a slowdown lies.

mod budget;
mod counts;
mod grounds;
mod lines;
mod row;
mod threshold;
mod times;

use std::collections::BTreeMap;

use boardjudge_solvers::Rules;
pub use budget::Budget;
pub use grounds::{Grounds, Outlook};
pub(crate) use lines::GrownLine;
pub(crate) use row::{Change, Note, Obstacle, Row};
use serde::Serialize;
pub use threshold::Threshold;
pub(crate) use times::Basis;
pub use times::GATE_RISK;

use super::subject::{Metric, Setting, Subject, Timing, Unit, Value, of_match, subjects};
use crate::record::{Command, DatasetInfo, Record, Wrong};

/// The lines that each contest entry got wrong, by its name.
pub type WrongLines = BTreeMap<String, Wrong>;

/// Why two runs cannot be compared.
#[derive(Debug)]
pub struct Incomparable {
    pub(crate) labels: [String; 2],
    pub(crate) cause: Box<Mismatch>,
}

/// What makes two runs answers to different questions. Each pair is the old and the new.
#[derive(Debug)]
pub(crate) enum Mismatch {
    Commands([Command; 2]),
    /// Each dataset, with whether it holds positions for an engine.
    Datasets {
        datasets: [(DatasetInfo, bool); 2],
        of_firmware: bool,
    },
    Rules([Rules; 2]),
    Scoring,
    Openings,
}

/// A verdict on each figure of two runs.
///
/// ```
/// use boardjudge_reports::analysis::{Comparison, Threshold};
/// use boardjudge_reports::record::Record;
///
/// let record = Record::from_json(&std::fs::read_to_string("tests/fixtures/format-1/run.json")?)?;
/// let comparison = Comparison::between([("old", &record), ("new", &record)], None, Threshold::default())?;
/// assert!(!comparison.has_regression());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Comparison<'a> {
    pub(crate) labels: [&'a str; 2],
    pub(crate) outcome: Outcome,
    pub(crate) standard: Standard,
    pub(crate) times: Basis,
    pub(crate) rows: Vec<Row>,
    pub(crate) runs: [&'a Record; 2],
}

/// What the user asks of the gate.
#[derive(Clone, Debug, Default)]
pub struct Standard {
    /// The change of a time or a count that is too small to matter.
    pub threshold: Threshold,
    /// Whether more instructions fail even if the time contradicts them.
    pub counts_decide: bool,
    /// Whether a comparison that cannot be decided fails.
    pub fails_inconclusive: bool,
    /// Limits for firmware.
    pub budgets: Vec<Budget>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Regression,
    Inconclusive,
    NoRegression,
}

impl<'a> Comparison<'a> {
    /// Compares two labelled records, the old one first. They must be of the same boards under the same rules.
    ///
    /// Without `wrong`, a contest entry fails if it has more wrong answers, and passes only if it has none.
    pub fn between(
        sides: [(&'a str, &'a Record); 2],
        wrong: Option<[WrongLines; 2]>,
        threshold: Threshold,
    ) -> Result<Self, Incomparable> {
        Self::by(Standard { threshold, ..Standard::default() }, sides, wrong)
    }

    /// The same, with every setting of the gate.
    pub fn by(
        standard: Standard,
        [(old_label, old), (new_label, new)]: [(&'a str, &'a Record); 2],
        wrong: Option<[WrongLines; 2]>,
    ) -> Result<Self, Incomparable> {
        let labels = [old_label, new_label];
        if let Some(cause) = mismatch(old, new) {
            return Err(Incomparable { labels: labels.map(str::to_owned), cause: cause.into() });
        }
        let [old_wrong, new_wrong] = wrong.unwrap_or_default();
        let before = compared_subjects(old, old_wrong);
        let after = compared_subjects(new, new_wrong);
        let is_timed = |subject: &&Subject| subject.figure(Metric::Time).is_some();
        let timed =
            before.iter().filter(is_timed).filter(|old| after.iter().filter(is_timed).any(|new| new.is(old))).count();
        let mut comparison = Self {
            labels,
            outcome: Outcome::NoRegression,
            standard,
            times: Basis::between(old, new, timed),
            rows: Vec::new(),
            runs: [old, new],
        };
        for old in &before {
            match after.iter().find(|new| new.is(old)) {
                Some(new) => comparison.add_pair(old, new),
                None => comparison.rows.push(Row::new(old, Metric::Presence, Change::Vanished)),
            }
        }
        for new in after.iter().filter(|new| !before.iter().any(|old| old.is(new))) {
            comparison.rows.push(Row::of_newcomer(new));
        }
        for budget in &comparison.standard.budgets {
            let rows = comparison.rows.iter_mut().filter(|row| row.metric == budget.metric);
            rows.for_each(|row| budget.apply(row, new.dataset.boards));
        }
        comparison.conclude();
        Ok(comparison)
    }

    fn conclude(&mut self) {
        self.outcome = if self.rows.iter().any(Row::is_regression) {
            Outcome::Regression
        } else if self.rows.iter().any(|row| row.gates && row.verdict == Change::Inconclusive) {
            Outcome::Inconclusive
        } else {
            Outcome::NoRegression
        };
    }

    /// Whether anything is slower, larger or worse.
    pub fn has_regression(&self) -> bool {
        self.outcome == Outcome::Regression
    }

    /// Whether the evidence neither passes nor fails the new version.
    pub fn is_inconclusive(&self) -> bool {
        self.outcome == Outcome::Inconclusive
    }

    /// Whether the gate fails.
    pub fn fails(&self) -> bool {
        self.has_regression() || (self.standard.fails_inconclusive && self.is_inconclusive())
    }

    /// Whether the thing of this name fails the gate by its speed.
    pub fn is_slower(&self, name: &str) -> bool {
        let is_of_speed = |row: &Row| row.verdict == Change::Slower || row.metric.unit() == Some(Unit::Cycles);
        self.rows.iter().any(|row| row.name == name && row.is_regression() && is_of_speed(row))
    }

    /// A budget for a figure that neither run has.
    pub fn unused_budget(&self) -> Option<Budget> {
        self.standard
            .budgets
            .iter()
            .copied()
            .find(|budget| self.rows.iter().all(|row| row.metric != budget.metric) && !self.has_regression())
    }

    /// The largest slowdown, in percent, that the times do not rule out. There is none where the code is the same.
    pub(crate) fn hidden_percent(&self) -> Option<f64> {
        let times = self.rows.iter().filter(|row| row.gates && row.metric == Metric::Time);
        let highs = times.filter(|row| !matches!(row.note, Note::SameCode)).filter_map(|row| Some(row.ratio?.high));
        highs.reduce(f64::max).map(|high| 100.0 * (high - 1.0).max(0.0))
    }

    /// Adds the row of a time and, after the first time of each name, the rows of its counts.
    fn add_times(&mut self, old: &Subject, new: &Subject, times: [&Timing; 2]) {
        let grounds = self.grounds(old, new);
        let blank = Row::new(old, Metric::Time, Change::Inconclusive);
        let (time, sure) = self.times.judge(blank, times[0], times[1], grounds);
        let mut rows = vec![time];
        let has_counts = self.rows.iter().any(|row| row.name == old.name && row.setting == Setting::Counted);
        if !has_counts && old.setting != Setting::Contest {
            rows.extend(self.count_rows(&old.name, grounds, sure));
        }
        let is_context = old.is_context && new.is_context;
        self.rows.extend(rows.into_iter().map(|row| Row { gates: row.gates && !is_context, is_context, ..row }));
    }

    fn add_pair(&mut self, old: &Subject, new: &Subject) {
        self.rows.extend(Row::of_statuses(old, new));
        // Outside a contest, what breaks down is not marked on the rest, and would seem to make fewer mistakes.
        if old.setting == Setting::Contest || new.failure.is_none() || old.failure == new.failure {
            self.rows.push(Row::of_answers(old, new));
        }
        let is_entry = matches!(old.setting, Setting::Function { .. } | Setting::Program { .. });
        if is_entry && old.failure.is_some() && new.failure.is_none() {
            self.rows.push(Row { note: Note::NoBaseline, ..Row::new(old, Metric::Time, Change::Inconclusive) });
        }
        // Cycles are a total, so refusing a position would otherwise be a speed-up.
        let [answered_before, answered_now] = [old, new].map(|one| one.figure(Metric::Answered).map(Value::estimate));
        for &(metric, ref before) in &old.figures {
            self.rows.push(match (before, new.figure(metric)) {
                (_, Some(_)) if metric == Metric::Cycles && answered_before != answered_now => continue,
                (&Value::Exact(before), Some(&Value::Exact(after))) => Row::exact(old, metric, before, after),
                (Value::Timed(before), Some(Value::Timed(after))) => {
                    self.add_times(old, new, [before, after]);
                    continue;
                }
                (&Value::Scored(before), Some(&Value::Scored(after))) => Row::of_scores(old, before, after),
                // A contest times only the entries that tie.
                (Value::Timed(_), _) if old.setting == Setting::Contest => continue,
                _ if old.failure != new.failure => continue,
                _ => Row::new(old, metric, Change::Vanished),
            });
        }
    }
}

/// The subjects of one side. A contest entry gets its wrong lines, if they are known.
fn compared_subjects(record: &Record, mut wrong: WrongLines) -> Vec<Subject> {
    let mut subjects = subjects(record);
    subjects.extend(record.games.as_ref().map(of_match));
    for subject in subjects.iter_mut().filter(|subject| subject.setting == Setting::Contest) {
        if let Some(wrong) = wrong.remove(&subject.name) {
            subject.wrong = wrong;
        }
    }
    subjects
}

fn mismatch(old: &Record, new: &Record) -> Option<Mismatch> {
    let parts = |run: &Record| [run.bench.is_some(), run.contest.is_some(), run.avr.is_some()];
    if old.games.is_some() && new.games.is_some() {
        (old.dataset.sha256 != new.dataset.sha256).then_some(Mismatch::Openings)
    } else if !parts(old).into_iter().zip(parts(new)).any(|(old, new)| old && new) {
        Some(Mismatch::Commands([old.command, new.command]))
    } else if old.dataset.sha256 != new.dataset.sha256 {
        let datasets = [old, new].map(|run| (run.dataset.clone(), run.is_on_positions()));
        Some(Mismatch::Datasets { datasets, of_firmware: old.avr.is_some() })
    } else if old.rules != new.rules {
        Some(Mismatch::Rules([old.rules, new.rules]))
    } else {
        (old.contest.as_ref()?.scoring != new.contest.as_ref()?.scoring).then_some(Mismatch::Scoring)
    }
}
