//! The regression gate: what changed between two runs.

mod row;
mod times;

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Serialize;

use super::Estimate;
use super::subject::{Bound, CONTEST, Figure, Subject, Unit, Value, subjects};
use crate::document::units;
use crate::record::avr::Workload;
use crate::record::{Record, Run, Wrong};
pub(crate) use row::{Row, Verdict};
pub(crate) use times::Footing;
pub use times::GATE_RISK;

/// The lines that each contest entry got wrong, by its name.
pub type WrongLines = BTreeMap<String, Wrong>;

/// One of the two runs.
pub struct Side<'a> {
    /// What the user called it.
    pub label: &'a str,
    /// Its record.
    pub run: &'a Run,
    /// The lines that each contest entry got wrong, by its name. Without them, only the numbers are compared.
    pub wrong: BTreeMap<String, Wrong>,
}

/// The change of time, in percent, that is too small to matter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threshold(f64);

/// Why two runs cannot be compared.
#[derive(Debug, thiserror::Error)]
#[error("{old} and {new} cannot be compared: {cause}")]
pub struct Incomparable {
    old: String,
    new: String,
    cause: String,
}

/// A verdict on each figure of two runs.
#[derive(Serialize)]
pub struct Comparison<'a> {
    pub(crate) old: &'a str,
    pub(crate) new: &'a str,
    pub(crate) outcome: Outcome,
    pub(crate) threshold_percent: Threshold,
    pub(crate) times: Footing,
    pub(crate) rows: Vec<Row>,
    #[serde(skip)]
    pub(crate) runs: [&'a Run; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Regression,
    Inconclusive,
    NoRegression,
}

impl<'a> Side<'a> {
    /// A record by itself.
    pub fn new(label: &'a str, run: &'a Run) -> Self {
        Self { label, run, wrong: BTreeMap::new() }
    }

    fn subjects(&self) -> Vec<Subject> {
        let mut subjects = subjects(self.run);
        for subject in subjects.iter_mut().filter(|subject| subject.setting == CONTEST) {
            if let Some(wrong) = self.wrong.get(&subject.name) {
                subject.wrong = wrong.clone();
            }
        }
        subjects
    }
}

impl<'a> Comparison<'a> {
    /// Compares two labelled records, the old one first. They must be of the same boards under the same rules.
    ///
    /// Without `wrong`, contest entries are compared by the number of their wrong answers alone.
    pub fn between(
        [old, new]: [(&'a str, &'a Record); 2],
        wrong: Option<[WrongLines; 2]>,
        threshold: Threshold,
    ) -> Result<Self, Incomparable> {
        let [old_wrong, new_wrong] = wrong.unwrap_or_default();
        let side = |(label, run): (&'a str, &'a Record), wrong| Side { label, run, wrong };
        Self::new(&side(old, old_wrong), &side(new, new_wrong), threshold)
    }

    /// As [`Comparison::between`], for two runs.
    pub fn new(old: &Side<'a>, new: &Side<'a>, threshold: Threshold) -> Result<Self, Incomparable> {
        if let Some(cause) = mismatch(old.run, new.run) {
            return Err(Incomparable { old: old.label.to_owned(), new: new.label.to_owned(), cause });
        }
        let (before, after) = (old.subjects(), new.subjects());
        let is_timed = |subject: &&Subject| subject.figure("time").is_some();
        let timed =
            before.iter().filter(is_timed).filter(|old| after.iter().filter(is_timed).any(|new| new.is(old))).count();
        let mut comparison = Self {
            old: old.label,
            new: new.label,
            outcome: Outcome::NoRegression,
            threshold_percent: threshold,
            times: Footing::between(old.run, new.run, timed),
            rows: Vec::new(),
            runs: [old.run, new.run],
        };
        for old in &before {
            match after.iter().find(|new| new.is(old)) {
                Some(new) => comparison.add_pair(old, new),
                None => comparison.rows.push(Row::new(old, "row", Verdict::Vanished)),
            }
        }
        for new in after.iter().filter(|new| !before.iter().any(|old| old.is(new))) {
            comparison.rows.push(Row::of_newcomer(new));
        }
        if comparison.rows.iter().any(|row| row.verdict.is_regression()) {
            comparison.outcome = Outcome::Regression;
        } else if comparison.undecided().next().is_some() {
            comparison.outcome = Outcome::Inconclusive;
        }
        Ok(comparison)
    }

    /// Whether the gate fails.
    pub fn has_regression(&self) -> bool {
        self.outcome == Outcome::Regression
    }

    /// The names in the rows that are inconclusive.
    pub fn undecided(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|row| row.verdict == Verdict::Inconclusive).map(|row| row.name.as_str())
    }

    /// The names in those inconclusive rows that lean towards a change, or could still hide a slowdown of twice the
    /// threshold. It takes less to lean towards `slower`, since missing that is the worse mistake.
    pub fn suspects(&self) -> impl Iterator<Item = &str> {
        let is_cleared = |row: &Row| match (row.ratio, row.low, row.high) {
            (Some(value), Some(low), Some(high)) => !Estimate { value, low, high }.is_suspect(self.threshold_percent.0),
            _ => false,
        };
        let undecided = self.rows.iter().filter(|row| row.verdict == Verdict::Inconclusive);
        undecided.filter(move |row| !is_cleared(row)).map(|row| row.name.as_str())
    }

    fn add_pair(&mut self, old: &Subject, new: &Subject) {
        self.rows.extend(Row::of_statuses(old, new));
        // Outside a contest, what breaks down is not marked on the rest, and would seem to make fewer mistakes.
        if old.setting == CONTEST || new.failure.is_none() || old.failure == new.failure {
            self.rows.push(Row::of_answers(old, new));
        }
        for before in &old.figures {
            match new.figure(before.metric) {
                Some(_) if before.unit == Unit::Cycles && !old.answered_as_many_as(new) => {}
                Some(after) => self.rows.push(self.of_figures(old, before, after)),
                // A contest times only the entries that tie.
                None if matches!(&before.value, Value::Timed(timing) if timing.bound == Bound::Unknown) => {}
                None if old.failure != new.failure => {}
                None => self.rows.push(Row::new(old, before.metric, Verdict::Vanished)),
            }
        }
    }

    fn of_figures(&self, subject: &Subject, old: &Figure, new: &Figure) -> Row {
        let row = Row { unit: Some(old.unit), ..Row::new(subject, old.metric, Verdict::Inconclusive) };
        match (&old.value, &new.value) {
            (Value::Timed(old), Value::Timed(new)) => self.times.judge(row, old, new, self.threshold_percent),
            (&Value::Exact(before), &Value::Exact(after)) => {
                let [less, more] = match old.unit {
                    Unit::Points | Unit::Boards => [Verdict::Worse, Verdict::Better],
                    Unit::Bytes => [Verdict::Smaller, Verdict::Larger],
                    Unit::Cycles | Unit::NsPerBoard => [Verdict::Faster, Verdict::Slower],
                };
                row.exactly(before, after, less, more)
            }
            _ => row,
        }
    }
}

pub(crate) fn is_of_engines(run: &Run) -> bool {
    run.avr.as_ref().is_some_and(|avr| !matches!(avr.workload, Workload::Validate { .. }))
}

/// Such as `10,000 boards`.
pub(crate) fn items(run: &Run) -> String {
    units::counted(run.dataset.boards, if is_of_engines(run) { "position" } else { "board" })
}

/// What makes two runs answers to different questions.
fn mismatch(old: &Run, new: &Run) -> Option<String> {
    let parts = |run: &Run| [run.bench.is_some(), run.contest.is_some(), run.avr.is_some()];
    if !parts(old).into_iter().zip(parts(new)).any(|(old, new)| old && new) {
        return Some(format!("one is a run of `{}` and the other of `{}`", old.command, new.command));
    }
    if old.dataset.sha256 != new.dataset.sha256 {
        let flags = if old.avr.is_some() { "--dataset, --workload and --depth" } else { "--dataset or --seed" };
        let [old, new] =
            [old, new].map(|run| format!("{}, {}, SHA-256 {:.12}", run.dataset.name, items(run), run.dataset.sha256));
        return Some(format!("their datasets differ ({old}; {new}); make both with the same {flags}"));
    }
    if old.rules != new.rules {
        return Some(format!("their rules differ ({}; {}); make both with the same --rules", old.rules, new.rules));
    }
    let (old, new) = old.contest.as_ref().zip(new.contest.as_ref())?;
    (old.scoring != new.scoring).then(|| "their scoring differs; use `rejudge --scoring` on one of them".to_owned())
}

impl Threshold {
    /// The change, in percent.
    pub fn percent(self) -> f64 {
        self.0
    }
}

impl Default for Threshold {
    fn default() -> Self {
        Self(2.0)
    }
}

impl std::fmt::Display for Threshold {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}%", self.0)
    }
}

/// Reads `5` or `5%`.
impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent = text.trim_end_matches('%').trim().parse::<f64>().ok();
        let percent = percent.filter(|percent| percent.is_finite() && *percent >= 0.0);
        percent.map(Self).ok_or("give a percentage of 0 or more, such as 2 or 0.5")
    }
}
