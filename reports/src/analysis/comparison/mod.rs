//! The regression gate: compares two runs, and gives a verdict on each figure.
//!
//! `row` judges exact figures, `times` judges wall times, and `counts` judges instruction counts.

mod counts;
mod row;
mod threshold;
mod times;

use std::collections::BTreeMap;

use boardjudge_solvers::Rules;
pub(crate) use row::{Change, Note, Row};
use serde::Serialize;
pub use threshold::Threshold;
pub(crate) use times::Basis;
pub use times::GATE_RISK;

use super::subject::{Metric, Setting, Subject, Value, of_match, subjects};
use crate::record::games::Match;
use crate::record::{DatasetInfo, InstructionCount, Record, Run, Wrong};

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

/// Why two runs cannot be compared.
#[derive(Debug)]
pub struct Incomparable {
    pub(crate) labels: [String; 2],
    pub(crate) cause: Box<Mismatch>,
}

/// What makes two runs answers to different questions. Each pair is the old and the new.
#[derive(Debug)]
pub(crate) enum Mismatch {
    Commands([String; 2]),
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
    pub(crate) threshold: Threshold,
    pub(crate) times: Basis,
    pub(crate) rows: Vec<Row>,
    pub(crate) runs: [&'a Run; 2],
    counts: [&'a [InstructionCount]; 2],
    pub(crate) by_counts: bool,
    pub(crate) fails_inconclusive: bool,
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

    fn subjects(&self, games: Option<&Match>) -> Vec<Subject> {
        let mut subjects = subjects(self.run);
        subjects.extend(games.map(of_match));
        for subject in subjects.iter_mut().filter(|subject| subject.setting == Setting::Contest) {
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
        let mut comparison = Self::with_matches(
            &side(old, old_wrong),
            &side(new, new_wrong),
            [old.1.games(), new.1.games()],
            threshold,
        )?;
        comparison.counts = [old.1.instructions(), new.1.instructions()];
        comparison.judge_counts(threshold.percent());
        Ok(comparison)
    }

    /// As [`Comparison::between`], for two runs.
    pub fn new(old: &Side<'a>, new: &Side<'a>, threshold: Threshold) -> Result<Self, Incomparable> {
        Self::with_matches(old, new, [None; 2], threshold)
    }

    fn with_matches(
        old: &Side<'a>,
        new: &Side<'a>,
        matches: [Option<&Match>; 2],
        threshold: Threshold,
    ) -> Result<Self, Incomparable> {
        if let Some(cause) = mismatch(old.run, new.run, matches.iter().all(Option::is_some)) {
            return Err(Incomparable { labels: [old.label, new.label].map(str::to_owned), cause: cause.into() });
        }
        let (before, after) = (old.subjects(matches[0]), new.subjects(matches[1]));
        let is_timed = |subject: &&Subject| subject.figure(Metric::Time).is_some();
        let timed =
            before.iter().filter(is_timed).filter(|old| after.iter().filter(is_timed).any(|new| new.is(old))).count();
        let mut comparison = Self {
            labels: [old.label, new.label],
            outcome: Outcome::NoRegression,
            threshold,
            times: Basis::between(old.run, new.run, timed),
            rows: Vec::new(),
            runs: [old.run, new.run],
            counts: [&[], &[]],
            by_counts: false,
            fails_inconclusive: false,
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
        comparison.conclude();
        Ok(comparison)
    }

    fn conclude(&mut self) {
        self.outcome = if self.rows.iter().any(Row::is_regression) {
            Outcome::Regression
        } else if self.undecided().next().is_some() {
            Outcome::Inconclusive
        } else {
            Outcome::NoRegression
        };
    }

    /// Whether anything is slower, larger or worse.
    pub fn has_regression(&self) -> bool {
        self.outcome == Outcome::Regression
    }

    /// The names in the rows that are inconclusive.
    pub fn undecided(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(|row| row.gates && row.verdict == Change::Inconclusive).map(|row| row.name.as_str())
    }

    /// The names in those inconclusive rows that lean towards a change, or could still hide a slowdown of twice the
    /// threshold. It takes less to lean towards `slower`, since missing that is the worse mistake.
    pub fn suspects(&self) -> impl Iterator<Item = &str> {
        let is_suspect = |row: &&Row| row.ratio.is_none_or(|ratio| ratio.is_suspect(self.threshold.percent()));
        let undecided = self.rows.iter().filter(|row| row.verdict == Change::Inconclusive);
        undecided.filter(is_suspect).map(|row| row.name.as_str())
    }

    fn add_pair(&mut self, old: &Subject, new: &Subject) {
        self.rows.extend(Row::of_statuses(old, new));
        // Outside a contest, what breaks down is not marked on the rest, and would seem to make fewer mistakes.
        if old.setting == Setting::Contest || new.failure.is_none() || old.failure == new.failure {
            self.rows.push(Row::of_answers(old, new));
        }
        // Cycles are a total, so refusing a position would otherwise be a speed-up.
        let [answered_before, answered_now] = [old, new].map(|one| one.figure(Metric::Answered).map(Value::estimate));
        for &(metric, ref before) in &old.figures {
            self.rows.push(match (before, new.figure(metric)) {
                (_, Some(_)) if metric == Metric::Cycles && answered_before != answered_now => continue,
                (&Value::Exact(before), Some(&Value::Exact(after))) => Row::exact(old, metric, before, after),
                (Value::Timed(before), Some(Value::Timed(after))) => {
                    self.times.judge(Row::new(old, metric, Change::Inconclusive), before, after, self.threshold)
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

fn mismatch(old: &Run, new: &Run, are_matches: bool) -> Option<Mismatch> {
    let parts = |run: &Run| [run.bench.is_some(), run.contest.is_some(), run.avr.is_some()];
    if are_matches {
        (old.dataset.sha256 != new.dataset.sha256).then_some(Mismatch::Openings)
    } else if !parts(old).into_iter().zip(parts(new)).any(|(old, new)| old && new) {
        Some(Mismatch::Commands([old.command.clone(), new.command.clone()]))
    } else if old.dataset.sha256 != new.dataset.sha256 {
        let datasets = [old, new].map(|run| (run.dataset.clone(), run.is_on_positions()));
        Some(Mismatch::Datasets { datasets, of_firmware: old.avr.is_some() })
    } else if old.rules != new.rules {
        Some(Mismatch::Rules([old.rules, new.rules]))
    } else {
        (old.contest.as_ref()?.scoring != new.contest.as_ref()?.scoring).then_some(Mismatch::Scoring)
    }
}
