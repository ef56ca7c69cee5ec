//! Follows each figure through many runs, and finds its steps: the changes that `compare` would report between a run
//! and the last one that it can be compared with.

use std::collections::HashMap;

use itertools::Itertools;

use super::Estimate;
use super::comparison::{Change, Comparison, Row, Threshold};
use super::subject::{Metric, Setting, of_match, with_counts};
use crate::record::Record;

/// Counts have no noise, so a step in them can be far smaller than one in time.
const COUNT_STEP_PERCENT: f64 = 0.1;

/// One run of a history.
pub(crate) struct HistoryRun<'a> {
    pub(crate) label: &'a str,
    pub(crate) run: &'a Record,
    /// The index of the run that it was compared with.
    pub(crate) follows: Option<usize>,
    pub(crate) steps: Vec<Step>,
    pub(crate) change: Option<SetupChange>,
}

/// A change in one figure since the run before.
pub(crate) struct Step {
    pub(crate) row: Row,
    pub(crate) may_be_noise: bool,
}

/// Why a run's figures do not continue those of the run just before it.
#[derive(Clone, Copy)]
pub(crate) enum SetupChange {
    Boards,
    Rules,
    Machine,
}

/// One figure through the runs that have it.
pub(crate) struct TimeSeries {
    pub(crate) name: String,
    pub(crate) setting: Setting,
    pub(crate) metric: Metric,
    /// Each with the index of its run.
    pub(crate) points: Vec<(usize, Estimate)>,
}

/// The labelled records, oldest first.
pub(crate) fn in_order(records: &[(String, Record)]) -> Vec<HistoryRun<'_>> {
    let mut runs: Vec<HistoryRun> = Vec::new();
    for (label, run) in records.iter().sorted_by_key(|(_, run)| &run.created) {
        let compared = runs.iter().enumerate().rev().find_map(|(at, earlier)| {
            let sides = [(earlier.label, earlier.run), (label, run)];
            let mut comparison = Comparison::between(sides, None, Threshold::default()).ok()?;
            comparison.judge_counts(COUNT_STEP_PERCENT);
            Some((at, comparison.rows))
        });
        let (follows, rows) = compared.unzip();
        let mut steps = rows.unwrap_or_default();
        // Runs that only measured different things would otherwise be all steps.
        steps.retain(|row| row.verdict != Change::Vanished && (row.verdict.is_regression() || row.verdict.is_gain()));
        let is_noise = |row: &Row| follows.is_some_and(|at| super::noise::may_be_noise(row, [runs[at].run, run]));
        let steps = steps.into_iter().map(|row| Step { may_be_noise: is_noise(&row), row }).collect();
        let change = runs.last().and_then(|last| change(last.run, run));
        runs.push(HistoryRun { label, run, follows, steps, change });
    }
    runs
}

fn change(old: &Record, new: &Record) -> Option<SetupChange> {
    let changes = [
        (old.dataset.sha256 != new.dataset.sha256, SetupChange::Boards),
        (old.rules != new.rules, SetupChange::Rules),
        (!old.machine.is(&new.machine), SetupChange::Machine),
    ];
    changes.into_iter().find_map(|(changed, what)| changed.then_some(what))
}

impl TimeSeries {
    /// Every figure of these runs, in the order of first appearance.
    pub(crate) fn all(runs: &[HistoryRun]) -> Vec<Self> {
        let (mut all, mut indices) = (Vec::new(), HashMap::new());
        for (at, one) in runs.iter().enumerate() {
            for subject in with_counts(one.run).into_iter().chain(one.run.games.as_ref().map(of_match)) {
                for (metric, value) in &subject.figures {
                    let key = (subject.name.clone(), subject.setting.clone(), *metric);
                    let index = *indices.entry(key).or_insert_with_key(|(name, setting, _)| {
                        all.push(Self {
                            name: name.clone(),
                            setting: setting.clone(),
                            metric: *metric,
                            points: Vec::new(),
                        });
                        all.len() - 1
                    });
                    all[index].points.push((at, value.estimate()));
                }
            }
        }
        all
    }

    /// The step that this figure took in a run, if it took one.
    pub(crate) fn step<'a>(&self, run: &'a HistoryRun) -> Option<&'a Step> {
        run.steps
            .iter()
            .find(|Step { row, .. }| row.name == self.name && row.setting == self.setting && row.metric == self.metric)
    }
}
