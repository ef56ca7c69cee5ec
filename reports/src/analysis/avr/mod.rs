//! The figures of each measurement, and their order.

use std::collections::{BTreeMap, BTreeSet};

use crate::record::avr::{Avr, Measured, OK, Workload};

/// How many wrong answers of each firmware are quoted.
pub(crate) const QUOTED_MISTAKES: usize = 5;

/// The cycles of some calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    /// How many calls there were.
    pub(crate) calls: u64,
    /// All their cycles.
    pub(crate) total: u64,
    /// The cheapest call.
    pub(crate) min: u64,
    /// The middle call, or the mean of the middle two.
    pub(crate) median: f64,
    /// The dearest call.
    pub(crate) max: u64,
}

impl Spread {
    pub(crate) fn of(cycles: impl IntoIterator<Item = u64>) -> Option<Self> {
        let mut cycles: Vec<u64> = cycles.into_iter().collect();
        cycles.sort_unstable();
        let (min, max, calls) = (*cycles.first()?, *cycles.last()?, cycles.len());
        let median = (cycles[(calls - 1) / 2] as f64).midpoint(cycles[calls / 2] as f64);
        let total = cycles.into_iter().fold(0, u64::saturating_add);
        Some(Self { calls: calls as u64, total, min, median, max })
    }

    /// The mean cycles of a call.
    pub(crate) fn mean(&self) -> f64 {
        self.total as f64 / self.calls as f64
    }
}

/// One row of `avr.csv`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Summary<'a> {
    /// What was measured.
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

    /// Whether it answered every item, and rightly.
    pub(crate) fn is_right(&self) -> bool {
        self.status == OK && self.wrong.is_empty()
    }

    /// The line of the first of its dearest boards, and the cycles.
    pub(crate) fn worst_board(&self) -> Option<(u64, u64)> {
        let max = self.cycles?.max;
        self.measured.boards().find(|&(.., cycles)| cycles == max).map(|(line, ..)| (line, max))
    }

    fn ranked_cycles(&self) -> Option<u64> {
        self.cycles.filter(|_| self.is_right()).map(|cycles| cycles.total)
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

    /// Keeps the text of the boards that the reports quote: the dearest, the first wrong ones, and those with a fault.
    pub fn quote_boards(&mut self, lines: &[&[u8]]) {
        let mut wanted = BTreeSet::new();
        for summary in self.summaries() {
            wanted.extend(summary.worst_board().map(|(line, _)| line));
            wanted.extend(summary.wrong.iter().take(QUOTED_MISTAKES));
            wanted.extend(summary.measured.failure.as_ref().and_then(|failure| failure.line));
        }
        let quote = |line: u64| Some((line.to_string(), spelt_out(lines.get((line as usize).checked_sub(1)?)?)));
        if let Workload::Validate { quoted, .. } = &mut self.workload {
            *quoted = wanted.into_iter().filter_map(quote).collect::<BTreeMap<_, _>>();
        }
    }
}

fn spelt_out(line: &[u8]) -> String {
    match line.split_at_checked(80) {
        Some((start, [_, ..])) => format!("{}... ({} bytes)", start.escape_ascii(), line.len()),
        _ if line.is_empty() => "(an empty line)".to_owned(),
        _ => line.escape_ascii().to_string(),
    }
}

#[cfg(test)]
mod tests;
