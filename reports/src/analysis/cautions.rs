//! Finds reasons to doubt a benchmark's times. The benchmark page gives each one its remedy.

use itertools::chain;

use super::estimate::quantile;
use crate::record::{Bench, Case, Clock, Role, Series};

/// On a quiet machine the middle half of a fixed loop's times lies within about 1%.
pub(super) const NOISY_SPREAD: f64 = 0.05;
/// Below this, a branch predictor recognises single boards in whatever order they come.
const FEW_BOARDS: u64 = 1000;
/// Stopping and waking a process costs 10 to 20 µs, which can be taken off only a call that is longer than this.
const SHORT_CALL_NS: f64 = 20_000.0;

/// Something that may make a benchmark's times misleading.
pub(crate) enum Caution {
    DebugBuild,
    /// A control's times spread over this share of their median.
    Noisy(f64),
    FewBoards(u64),
    /// A function's time on all of so many boards is too near the cost of a call.
    ShortCalls(u64),
}

impl Caution {
    pub(crate) fn all(bench: &Bench) -> impl Iterator<Item = Self> {
        let whole = bench.series.iter().find(|series| series.role == Role::Solver && series.case.name == Case::WHOLE);
        let is_short = |series: &&Series| {
            let best = series.ns_per_board().into_iter().reduce(f64::min);
            series.clock() == Clock::Function
                && best.is_some_and(|ns| ns * (series.sample_boards as f64) < SHORT_CALL_NS)
        };
        chain!(
            bench.debug_build.then_some(Self::DebugBuild),
            bench.noise().filter(|&spread| spread > NOISY_SPREAD).map(Self::Noisy),
            whole.map(|series| series.case.boards).filter(|&boards| boards < FEW_BOARDS).map(Self::FewBoards),
            bench.series.iter().find(is_short).map(|series| Self::ShortCalls(series.sample_boards)),
        )
    }
}

impl Bench {
    /// The spread of the least steady control's times.
    pub(super) fn noise(&self) -> Option<f64> {
        let times = self.controls.iter().map(|control| control.ns()).filter(|times| !times.is_empty());
        times.map(|ns| spread(&ns)).reduce(f64::max)
    }
}

/// The range of the middle half of some times, as a share of their median.
pub(super) fn spread(times: &[f64]) -> f64 {
    (quantile(times, 0.75) - quantile(times, 0.25)) / quantile(times, 0.5)
}
