//! The verdicts on instruction counts, and the gate's two stricter settings.

use itertools::Itertools;

use super::row::{Change, Note, Obstacle, Row};
use super::{Comparison, Outcome};
use crate::analysis::Estimate;
use crate::analysis::subject::{Metric, Setting};
use crate::record::InstructionCount;

/// Why one side has no count.
#[derive(Clone, Debug)]
pub(crate) struct Uncounted {
    pub(crate) label: String,
    /// Absent if no count was tried.
    pub(crate) reason: Option<String>,
}

impl Comparison<'_> {
    /// Lets the counts decide. A time then only stands beside its count, and what has no count is inconclusive.
    pub fn gate_on_instructions(&mut self) {
        self.by_counts = true;
        self.judge_counts(self.threshold.percent());
    }

    /// Makes an inconclusive comparison fail.
    pub fn fail_if_inconclusive(&mut self) {
        self.fails_inconclusive = true;
    }

    /// Whether the gate fails, on its present settings.
    pub fn fails(&self) -> bool {
        self.has_regression() || (self.fails_inconclusive && self.outcome == Outcome::Inconclusive)
    }

    /// Makes the rows of counts afresh. A change of at most `percent` is no change.
    pub(crate) fn judge_counts(&mut self, percent: f64) {
        self.rows.retain(|row| row.metric != Metric::Instructions);
        let mut names =
            self.runs.iter().flat_map(|run| &run.instructions).map(|count| count.name.clone()).unique().collect_vec();
        if names.is_empty() && self.by_counts {
            names = self
                .rows
                .iter()
                .filter(|row| row.metric == Metric::Time)
                .map(|row| row.name.clone())
                .unique()
                .collect();
        }
        for name in names {
            // What has come or gone has a row that says so.
            let is_one_sided =
                self.rows.iter().filter(|row| row.name == name).all(|row| row.metric == Metric::Presence);
            let row = self.count_row(name, percent);
            if !is_one_sided && (row.figures.is_some() || self.by_counts) {
                let after =
                    self.rows.iter().rposition(|other| other.name == row.name).map_or(self.rows.len(), |at| at + 1);
                self.rows.insert(after, row);
            }
        }
        if self.by_counts {
            let is_counted = |row: &&Row| row.metric == Metric::Instructions && row.verdict != Change::Inconclusive;
            let counted = self.rows.iter().filter(is_counted).map(|row| row.name.clone()).collect_vec();
            // With no count beside it, a time that is surely slower still fails.
            for row in self.rows.iter_mut().filter(|row| row.metric == Metric::Time && row.figures.is_some()) {
                row.gates = !counted.contains(&row.name) && (counted.is_empty() || row.verdict != Change::Inconclusive);
            }
        }
        self.conclude();
    }

    fn count_row(&self, name: String, percent: f64) -> Row {
        let found = self.runs.map(|run| run.instructions.iter().find(|count| count.name == name));
        let side = |side: usize| match found[side] {
            Some(&InstructionCount { instructions: Some(count @ 1..), boards, .. }) => Ok((count as f64, boards)),
            other => Err(Uncounted {
                label: self.labels[side].to_owned(),
                reason: other.and_then(|count| count.reason.clone()),
            }),
        };
        let row = Row::named(name.clone(), Setting::Counted, Metric::Instructions, Change::Inconclusive);
        let ((old, old_boards), (new, new_boards)) = match side(1).and_then(|new| Ok((side(0)?, new))) {
            Ok(both) => both,
            Err(uncounted) => return Row { note: Note::Uncounted(uncounted), ..row },
        };
        let row = Row { figures: Some([old, new]), ..row };
        let [old_run, new_run] = self.runs;
        let is_debug = self.runs.map(|run| run.bench.as_ref().is_some_and(|bench| bench.debug_build));
        let obstacles = [
            (old_boards != new_boards, Obstacle::DifferentBoards),
            // The C library picks its string functions by the processor.
            (old_run.machine.cpu != new_run.machine.cpu, Obstacle::DifferentMachines),
            (is_debug[0] != is_debug[1] && boardjudge_solvers::by_name(&name).is_ok(), Obstacle::OneDebugBuild),
        ];
        if let Some(&(_, obstacle)) = obstacles.iter().find(|(holds, _)| *holds) {
            return Row { note: Note::NoVerdict(obstacle), ..row };
        }
        let verdict = match 100.0 * (new - old) / old {
            change if change > percent => Change::Slower,
            change if change < -percent => Change::Faster,
            _ => Change::Unchanged,
        };
        Row { ratio: Some(Estimate::exactly(new / old)), verdict, ..row }
    }

    /// Each count with a time of the same thing that tells another story: by its verdict, or by surely going the other way.
    pub(crate) fn disagreements(&self) -> impl Iterator<Item = (&Row, &Row)> {
        let decided = |row: &&Row| row.metric == Metric::Instructions && row.verdict != Change::Inconclusive;
        self.rows.iter().filter(decided).filter_map(|count| {
            let disagrees = |time: &&Row| match (count.verdict, time.verdict, time.ratio) {
                (Change::Slower, Change::Inconclusive, Some(ratio)) => ratio.high < 1.0,
                (Change::Faster, Change::Inconclusive, Some(ratio)) => ratio.low > 1.0,
                (count, time, ratio) => time != Change::Inconclusive && ratio.is_some() && time != count,
            };
            let mut times = self.rows.iter().filter(|row| row.metric == Metric::Time && row.name == count.name);
            Some((count, times.find(disagrees)?))
        })
    }
}
