//! Follows each figure through many runs, and finds its steps: the changes that `compare` would report between a run
//! and the last one that it can be compared with.

use std::collections::HashMap;

use itertools::Itertools;

use super::Estimate;
use super::comparison::{Change, Comparison, Note, Row, Threshold};
use super::subject::{Metric, Setting, of_match, with_counts};
use crate::record::{Bench, Commit, InstructionCount, Record, Series};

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
    /// Whether the gate neither passes nor fails it.
    pub(crate) is_undecided: bool,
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

impl HistoryRun<'_> {
    fn first_series(&self) -> Option<&Series> {
        self.run.bench.as_ref()?.series.first()
    }

    /// Whether it is one of the records of [`by_commit`].
    pub(crate) fn is_of_range(&self) -> bool {
        self.run.bench.as_ref().is_some_and(|bench| bench.commits.is_some() && bench.series.len() == 1)
    }

    pub(crate) fn commit(&self) -> Option<&Commit> {
        self.run.bench.as_ref()?.series.iter().find_map(|series| series.commit.as_ref())
    }

    /// The status of a commit of a range that could not be built.
    pub(crate) fn skipped(&self) -> Option<&str> {
        self.first_series().filter(|series| self.is_of_range() && series.is_unbuilt()).map(Series::status)
    }

    /// A commit that has no time is no baseline for the next.
    fn is_baseline(&self) -> bool {
        !self.is_of_range() || self.first_series().is_some_and(|series| series.failure.is_none())
    }
}

/// A record for each commit of a run of `bench --commits`, labelled with its short hash. Their rounds are pairs.
pub(crate) fn by_commit(run: &Record) -> Vec<(String, Record)> {
    let Some(bench) = run.bench.as_ref().filter(|bench| bench.commits.is_some()) else { return Vec::new() };
    let blank = Record::new(run.command, run.created.clone(), run.machine.clone(), run.dataset.clone(), run.rules);
    let record = |series: &Series| {
        let commit = series.commit.as_ref()?;
        let name = &commit.path;
        let counts = run.instructions.iter().filter(|count| count.name == series.name);
        let instructions = counts.map(|count| InstructionCount { name: name.clone(), ..count.clone() }).collect();
        let bench = Bench {
            pairing: Some(run.created.clone()),
            commits: bench.commits.clone(),
            series: vec![Series { name: name.clone(), ..series.clone() }],
            ..Bench::default()
        };
        Some((commit.short_hash.clone(), Record { bench: Some(bench), instructions, ..blank.clone() }))
    };
    bench.series.iter().filter_map(record).collect()
}

impl Record {
    /// Whether it is a run of `bench --commits` in which some commit neither passes nor fails the gate.
    pub fn has_undecided_commit(&self) -> bool {
        in_order(&by_commit(self)).iter().any(|run| run.is_undecided)
    }
}

/// The labelled records, oldest first.
pub(crate) fn in_order(records: &[(String, Record)]) -> Vec<HistoryRun<'_>> {
    let mut runs: Vec<HistoryRun> = Vec::new();
    for (label, run) in records.iter().sorted_by_key(|(_, run)| &run.created) {
        let change = runs.last().and_then(|last| change(last.run, run));
        let mut this = HistoryRun { label, run, follows: None, steps: Vec::new(), change, is_undecided: false };
        let baselines = runs.iter().enumerate().rev().filter(|(_, earlier)| earlier.is_baseline());
        let compared = baselines.filter(|_| this.skipped().is_none()).find_map(|(at, earlier)| {
            let sides = [(earlier.label, earlier.run), (label, run)];
            Some((at, Comparison::between(sides, None, Threshold::default()).ok()?))
        });
        if let Some((at, comparison)) = compared {
            this.follows = Some(at);
            this.is_undecided = comparison.is_inconclusive();
            let rows = comparison.rows.into_iter();
            this.steps = match this.is_of_range() {
                true => rows.filter(|row| row.gates).map(|row| Step { row, may_be_noise: false }).collect(),
                false => rows.map(|row| step_between_runs(row, [runs[at].run, run])).collect(),
            };
            // Runs that only measured different things would otherwise be all steps.
            let is_step =
                |verdict: Change| verdict != Change::Vanished && (verdict.is_regression() || verdict.is_gain());
            this.steps.retain(|step| is_step(step.row.verdict));
        }
        runs.push(this);
    }
    runs
}

/// A history shows more than the gate decides on: any real change of a count, and what separate times suggest.
fn step_between_runs(mut row: Row, runs: [&Record; 2]) -> Step {
    row.gates = true;
    if let Note::Seems(change) = row.note {
        row.verdict = change;
        row.note = Note::None;
    }
    match row.ratio.filter(|_| row.metric == Metric::Instructions).map(|ratio| 100.0 * (ratio.value - 1.0)) {
        Some(change) if change > COUNT_STEP_PERCENT => row.verdict = Change::Slower,
        Some(change) if change < -COUNT_STEP_PERCENT => row.verdict = Change::Faster,
        _ => {}
    }
    let is_step = row.verdict.is_regression() || row.verdict.is_gain();
    Step { may_be_noise: is_step && super::noise::may_be_noise(&row, runs), row }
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
        run.steps.iter().find(|step| self.has(step))
    }

    pub(crate) fn has(&self, Step { row, .. }: &Step) -> bool {
        row.name == self.name && row.setting == self.setting && row.metric == self.metric
    }
}
