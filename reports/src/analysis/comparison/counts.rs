//! The rows of instruction counts and simulated costs.

use itertools::Itertools;

use super::Comparison;
use super::grounds::Grounds;
use super::row::{Change, Note, Obstacle, Row};
use crate::analysis::Estimate;
use crate::analysis::subject::{Metric, Setting, Subject};
use crate::record::InstructionCount;

/// Why one side has no count.
#[derive(Clone, Debug)]
pub(crate) struct Uncounted {
    pub(crate) label: String,
    /// Absent if no count was tried.
    pub(crate) reason: Option<String>,
}

impl<'a> Comparison<'a> {
    /// The old and the new count of this name, or why they cannot be compared.
    fn counts(&self, name: &str) -> Result<[&'a InstructionCount; 2], Note> {
        let side = |side: usize| match self.runs[side].instructions.iter().find(|count| count.name == name) {
            Some(count @ InstructionCount { instructions: Some(1..), .. }) => Ok(count),
            other => Err(Note::Uncounted(Uncounted {
                label: self.labels[side].to_owned(),
                reason: other.and_then(|count| count.reason.clone()),
            })),
        };
        let new = side(1)?;
        let old = side(0)?;
        let is_debug = self.runs.map(|run| run.bench.as_ref().is_some_and(|bench| bench.debug_build));
        let obstacles = [
            (old.boards != new.boards, Obstacle::DifferentBoards),
            (old.whole_program != new.whole_program, Obstacle::OneWholeProgram),
            // The C library picks its string functions by the processor.
            (self.runs[0].machine.cpu != self.runs[1].machine.cpu, Obstacle::DifferentMachines),
            (is_debug[0] != is_debug[1] && boardjudge_solvers::by_name(name).is_ok(), Obstacle::OneDebugBuild),
        ];
        match obstacles.into_iter().find(|(holds, _)| *holds) {
            Some((_, obstacle)) => Err(Note::NoVerdict(obstacle)),
            None => Ok([old, new]),
        }
    }

    pub(super) fn grounds(&self, old: &Subject, new: &Subject) -> Grounds {
        let counts = self.counts(&old.name).ok().filter(|_| old.setting != Setting::Contest);
        let counts = counts.map_or([None; 2], |both| both.map(Some));
        let code = [old.code.as_deref(), new.code.as_deref()];
        Grounds::new(code, counts, self.standard.threshold, self.standard.counts_decide)
    }

    /// The rows of one name's counts. `time` is as much as its times surely show.
    pub(super) fn count_rows(&self, name: &str, grounds: Grounds, time: Option<Estimate>) -> Vec<Row> {
        let blank = |metric| Row::named(name.to_owned(), Setting::Counted, metric, Change::Inconclusive);
        let counts = match self.counts(name) {
            Ok(counts) => counts,
            Err(note) => {
                let was_tried = self.runs.iter().flat_map(|run| &run.instructions).any(|count| count.name == name);
                let row = Row { note, gates: false, ..blank(Metric::Instructions) };
                return Vec::from_iter((was_tried || self.standard.counts_decide).then_some(row));
            }
        };
        let row = |metric, figure: fn(&InstructionCount) -> Option<u64>, verdict: Option<Change>| {
            let figures = [figure(counts[0])? as f64, figure(counts[1])? as f64];
            let verdict = verdict?;
            let gates = verdict != Change::Slower || grounds.counts_fail(time);
            let ratio = Some(Estimate::exactly(figures[1] / figures[0]));
            Some(Row { figures: Some(figures), ratio, verdict, gates, ..blank(metric) })
        };
        let instructions = row(Metric::Instructions, |count| count.instructions, grounds.instructions_verdict());
        let cost = row(Metric::SimulatedCost, InstructionCount::simulated_cost, grounds.cost_verdict());
        let misses =
            counts[0].misses.zip(counts[1].misses).filter(|_| grounds.cost_verdict() != Some(Change::Unchanged));
        let note = misses.map_or(Note::None, |(old, new)| Note::Misses([old, new]));
        instructions.into_iter().chain(cost.map(|row| Row { note, ..row })).collect()
    }

    /// Each count of instructions with a time of the same thing that surely goes another way.
    pub(crate) fn disagreements(&self) -> impl Iterator<Item = (&Row, &Row)> {
        let counts = self.rows.iter().filter(|row| row.metric == Metric::Instructions && row.figures.is_some());
        let pairs = counts.cartesian_product(self.rows.iter().filter(|row| row.metric == Metric::Time));
        let disagree = |(count, time): &(&Row, &Row)| match (count.verdict, time.verdict) {
            _ if count.name != time.name => false,
            (Change::Slower, time) => matches!(time, Change::Faster | Change::Unchanged | Change::Acceptable),
            (_, time) => time == Change::Slower,
        };
        pairs.filter(disagree).unique_by(|(count, _)| &count.name)
    }
}
