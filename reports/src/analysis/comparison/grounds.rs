//! The gate's rule for one pair of programs: what their code, their counts and their times together show.
//!
//! The measuring loop asks it when to stop, and the report asks it for the verdict, so the two cannot disagree.

use super::row::Change;
use super::threshold::Threshold;
use crate::analysis::{Difference, Estimate};
use crate::record::InstructionCount;

/// A time alone passes if it rules out a slowdown of this share, or of the threshold if that is more.
const MOST_HIDDEN: f64 = 0.10;
/// Simulated misses change a little with the addresses of code and data, so their cost must grow by at least this share.
const LEAST_COST_GROWTH: f64 = 0.03;
/// Measuring ends early on a time that leans towards no change, once it rules out this many times the threshold.
const EARLY_THRESHOLDS: f64 = 2.5;

/// What is known about an old and a new program apart from their times.
#[derive(Clone, Copy, Debug)]
pub struct Grounds {
    pub(super) same_code: bool,
    /// New over old, if both were counted.
    pub(super) instructions: Option<f64>,
    /// The same for the instructions and the simulated misses together.
    pub(super) cost: Option<f64>,
    /// As a share.
    threshold: f64,
    /// Whether more instructions fail even if the time contradicts them.
    counts_decide: bool,
}

/// How a pair stands while it is being timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// More rounds would not save it.
    Fails,
    /// Its counts grew, and its time leans the same way.
    LikelyFails,
    /// More rounds may take it either way.
    Open,
    /// It would pass now and its time leans towards no slowdown, but a small one could still be hidden.
    LikelyPasses,
    /// More rounds would not fail it.
    Passes,
}

impl Grounds {
    /// `code` has the digests of the old and the new program, and `counts` their counts on the same boards.
    pub fn new(
        code: [Option<&str>; 2],
        counts: [Option<&InstructionCount>; 2],
        threshold: Threshold,
        counts_decide: bool,
    ) -> Self {
        let ratio = |figure: fn(&InstructionCount) -> Option<u64>| {
            let old = figure(counts[0]?).filter(|&old| old > 0)?;
            Some(figure(counts[1]?)? as f64 / old as f64)
        };
        Self {
            same_code: code[0].is_some() && code[0] == code[1],
            instructions: ratio(|count| count.instructions),
            cost: ratio(InstructionCount::simulated_cost),
            threshold: threshold.percent() / 100.0,
            counts_decide,
        }
    }

    pub(super) fn instructions_verdict(self) -> Option<Change> {
        self.instructions.map(|ratio| self.count_verdict(ratio, self.threshold))
    }

    pub(super) fn cost_verdict(self) -> Option<Change> {
        self.cost.map(|ratio| self.count_verdict(ratio, self.threshold.max(LEAST_COST_GROWTH)))
    }

    /// The same code can count differently only by chance, as with a randomly seeded hash table.
    fn count_verdict(self, ratio: f64, margin: f64) -> Change {
        match ratio - 1.0 {
            _ if self.same_code => Change::Unchanged,
            change if change > margin => Change::Slower,
            change if change < -margin => Change::Faster,
            _ => Change::Unchanged,
        }
    }

    /// The larger ratio of those that grew. More instructions are no growth if they save more than that in misses.
    fn growth(self) -> Option<f64> {
        let is_repaid = self.cost.is_some_and(|cost| cost < 1.0);
        let instructions = self.instructions.filter(|_| self.instructions_verdict() == Some(Change::Slower));
        let cost = self.cost.filter(|_| self.cost_verdict() == Some(Change::Slower));
        instructions.filter(|_| !is_repaid).into_iter().chain(cost).reduce(f64::max)
    }

    /// A time contradicts counts that grew if it is surely below this: within the threshold, and within a quarter of
    /// their growth.
    fn contradicted_below(self, growth: f64) -> f64 {
        1.0 + self.threshold.min((growth - 1.0) / 4.0)
    }

    fn fails_whatever_the_time(self) -> bool {
        self.counts_decide && self.instructions_verdict() == Some(Change::Slower)
    }

    /// Whether the counts fail the gate, given this ratio of the times.
    pub(super) fn counts_fail(self, time: Option<Estimate>) -> bool {
        let stands = |growth| time.is_none_or(|time| time.high > self.contradicted_below(growth));
        self.fails_whatever_the_time() || self.growth().is_some_and(stands)
    }

    pub(super) fn counts_show_no_growth(self) -> bool {
        self.instructions.is_some() && !self.counts_fail(None)
    }

    /// The verdict on a ratio of times. `agrees` says whether it leans towards no slowdown.
    pub(super) fn time_verdict(self, time: Estimate, agrees: bool) -> Change {
        let is_probably_slower = time.low > 1.0 + self.threshold / 2.0 && time.value > 1.0 + self.threshold;
        match time.difference(100.0 * self.threshold) {
            _ if self.same_code => Change::Unchanged,
            Difference::Slower => Change::Slower,
            Difference::Faster => Change::Faster,
            Difference::Negligible => Change::Unchanged,
            Difference::Undecided if is_probably_slower => Change::Slower,
            Difference::Undecided if self.counts_fail(Some(time)) => Change::Inconclusive,
            Difference::Undecided if time.high <= 1.0 + self.threshold.max(MOST_HIDDEN) => Change::Acceptable,
            Difference::Undecided if agrees && self.counts_show_no_growth() => Change::Acceptable,
            Difference::Undecided => Change::Inconclusive,
        }
    }

    pub(super) fn is_within_threshold(self, ratio: f64) -> bool {
        ratio <= 1.0 + self.threshold
    }

    /// How the pair stands with this ratio of paired times, which is absent while the rounds are too few for one.
    pub fn outlook(self, time: Option<Estimate>) -> Outlook {
        if self.same_code {
            return Outlook::Passes;
        }
        let Some(time) = time else { return Outlook::Open };
        if !self.is_within_threshold(time.low) || self.fails_whatever_the_time() {
            return Outlook::Fails;
        }
        if let Some(bound) = self.growth().map(|growth| self.contradicted_below(growth)) {
            return match time {
                _ if time.low > bound => Outlook::Fails,
                _ if time.high <= bound => Outlook::Passes,
                _ if time.value > bound => Outlook::LikelyFails,
                _ => Outlook::Open,
            };
        }
        let leans_to_no_change = time.value <= 1.0 + self.threshold / 2.0;
        let is_narrow = time.high <= 1.0 + (EARLY_THRESHOLDS * self.threshold).min(MOST_HIDDEN);
        match leans_to_no_change {
            _ if self.is_within_threshold(time.high) => Outlook::Passes,
            true if is_narrow => Outlook::Passes,
            true if self.time_verdict(time, true) != Change::Inconclusive => Outlook::LikelyPasses,
            _ => Outlook::Open,
        }
    }
}
