//! Summarises each firmware measurement, and ranks the firmware on each chip by cycles.

use itertools::Itertools;

use crate::record::avr::{Avr, Measured, OK, PositionResult, Workload};

/// The clock of the Arduino boards that carry these chips.
const CLOCK_HZ: f64 = 16e6;

/// The cycles of some calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub(crate) calls: u64,
    pub(crate) total: u64,
    pub(crate) min: u64,
    pub(crate) median: f64,
    pub(crate) max: u64,
}

impl Spread {
    pub(crate) fn of(cycles: impl IntoIterator<Item = u64>) -> Option<Self> {
        let cycles: Vec<u64> = cycles.into_iter().sorted_unstable().collect();
        let (min, max, calls) = (*cycles.first()?, *cycles.last()?, cycles.len());
        let median = (cycles[(calls - 1) / 2] as f64).midpoint(cycles[calls / 2] as f64);
        let total = cycles.into_iter().fold(0, u64::saturating_add);
        Some(Self { calls: calls as u64, total, min, median, max })
    }

    /// The mean cycles of a call.
    pub(crate) fn mean(&self) -> f64 {
        self.total as f64 / self.calls as f64
    }

    pub(crate) fn calls_per_second(&self) -> f64 {
        CLOCK_HZ / self.mean()
    }
}

/// One row of `avr.csv`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Summary<'a> {
    pub(crate) measured: &'a Measured,
    /// `ok` if every item was answered, rightly or not. Otherwise the first fault or refusal.
    pub(crate) status: &'a str,
    /// The lines of the wrong answers.
    pub(crate) wrong: Vec<u64>,
    /// The cycles of the answered items. A validator with a fault has none, since a part would pass for the whole.
    pub(crate) cycles: Option<Spread>,
    /// Its place by cycles among the firmware on its chip that got every item right.
    pub(crate) rank: Option<usize>,
}

impl<'a> Summary<'a> {
    fn new(measured: &'a Measured, workload: &Workload) -> Self {
        let positions = || workload.positions().iter().zip(measured.positions());
        let refusal = measured.positions().iter().map(|result| result.status.as_str()).find(|&status| status != OK);
        let status = measured.failure.as_ref().map(|failure| failure.status.as_str()).or(refusal).unwrap_or(OK);

        let wrong_boards = measured.boards().zip(workload.key()).filter(|((_, answer, _), key)| answer != *key);
        let wrong_positions = positions().filter(|(_, result)| result.mistake.is_some());
        let wrong = wrong_boards.map(|((line, ..), _)| line).chain(wrong_positions.map(|(position, _)| position.line));

        let answered = positions().filter(|(_, result)| result.status == OK).filter_map(|(_, result)| result.cycles);
        let cycles = measured.boards().map(|(.., cycles)| cycles).chain(answered.map(|cycles| cycles.0));
        let cycles = Spread::of(cycles).filter(|_| measured.failure.is_none());
        Self { measured, status, wrong: wrong.collect(), cycles, rank: None }
    }

    pub(crate) fn total(&self) -> Cost {
        let nodes = self.measured.positions().iter().filter_map(|result| result.nodes).reduce(u64::saturating_add);
        Cost { nodes, cycles: self.cycles.map(|cycles| cycles.total) }
    }

    /// The line of the first of its slowest boards, and the cycles.
    pub(crate) fn worst_board(&self) -> Option<(u64, u64)> {
        let max = self.cycles?.max;
        self.measured.boards().find(|&(.., cycles)| cycles == max).map(|(line, ..)| (line, max))
    }

    fn ranked_cycles(&self) -> Option<u64> {
        self.cycles.filter(|_| self.status == OK && self.wrong.is_empty()).map(|cycles| cycles.total)
    }
}

impl Avr {
    /// The figures of each measurement, in the order of [`Avr::measured`].
    pub(crate) fn summaries(&self) -> Vec<Summary<'_>> {
        let mut summaries: Vec<_> = self.measured.iter().map(|one| Summary::new(one, &self.workload)).collect();
        let totals: Vec<_> = summaries.iter().filter_map(|s| Some((&s.measured.mcu, s.ranked_cycles()?))).collect();
        for summary in &mut summaries {
            let ahead =
                |own| totals.iter().filter(|&&(mcu, total)| *mcu == summary.measured.mcu && total < own).count();
            summary.rank = summary.ranked_cycles().map(|own| 1 + ahead(own));
        }
        summaries
    }
}

/// The summaries of each chip, best first. No list is empty.
pub(crate) fn by_chip<'a>(summaries: &'a [Summary<'a>]) -> Vec<Vec<&'a Summary<'a>>> {
    let ranked = |mcu: &String| {
        let on_chip = summaries.iter().filter(|summary| summary.measured.mcu == *mcu);
        on_chip.sorted_by_key(|summary| (summary.rank.is_none(), summary.rank, summary.status != OK)).collect()
    };
    summaries.iter().map(|summary| &summary.measured.mcu).unique().map(ranked).collect()
}

/// What an engine spent on some positions.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) nodes: Option<u64>,
    pub(crate) cycles: Option<u64>,
}

impl Cost {
    pub(crate) fn cycles_per_node(self) -> Option<f64> {
        Some(self.cycles? as f64 / self.nodes.filter(|&nodes| nodes > 0)? as f64)
    }

    pub(crate) fn seconds(self) -> Option<f64> {
        Some(self.cycles? as f64 / CLOCK_HZ)
    }
}

impl PositionResult {
    pub(crate) fn cost(&self) -> Cost {
        Cost { nodes: self.nodes, cycles: self.cycles.map(|cycles| cycles.0) }
    }
}

#[cfg(test)]
mod tests;
