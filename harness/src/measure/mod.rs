//! The one way to time anything. The speed round, `bench` and `compare` all call [`measure`].
//!
//! A [`Target`] is something that can be timed, and each kind has a file in [`targets`]. The loop in `rounds` gives every
//! target a turn in each round, and `stopping` says when a series has enough samples. Intervals come from the one
//! estimator, [`Estimate`](boardjudge_reports::analysis::Estimate), which the reports use too.

mod board_file;
mod clock;
mod feed;
mod rounds;
mod samples;
mod stopping;
pub(crate) mod summary;
pub(crate) mod targets;
mod unseen;

use anyhow::Result;

pub(crate) use board_file::{BoardFile, limits_for};
pub(crate) use clock::{Clock, Monotonic};
pub(crate) use feed::{BATCH, Feed, Pool};
pub(crate) use rounds::measure;
pub(crate) use samples::{Mistakes, Samples, Tolerance, mistakes};
pub(crate) use stopping::{Budget, MOST_ROUNDS, Question, Seconds};
pub(crate) use unseen::{CALL_BOARDS, FUNCTION_BOARDS, Unseen};

#[cfg(test)]
pub(crate) use clock::Fake;

/// Something that can be timed.
pub(crate) trait Target {
    /// Untimed work that must come before its next sample. That of several targets is done side by side.
    fn preparation(&mut self) -> Option<Preparation<'_>> {
        None
    }

    /// Adds one sample to each of its series that is still running, and checks the answers.
    /// Its own failure goes into the series. An `Err` is the judge's.
    fn sample(&mut self, clock: &dyn Clock) -> Result<()>;

    /// How many times [`Target::sample`] must be called to complete its next sample. Others run between those steps.
    fn steps(&self) -> usize {
        1
    }

    /// Its series. Most targets have one.
    fn series(&mut self) -> &mut [Samples];

    /// How far its work may be repeated to make one sample long enough. `None` runs it as it is, once in each round.
    fn repeats(&self) -> Option<Repeats> {
        None
    }
}

/// An `Err` is the judge's, as in [`Target::sample`].
pub(crate) type Preparation<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Bounds on the repeats that make one sample.
#[derive(Clone, Copy)]
pub(crate) struct Repeats {
    /// The shortest sample that means something, however fine the clock.
    shortest_ns: u64,
    most: usize,
}

impl Default for Repeats {
    fn default() -> Self {
        Self { shortest_ns: 100_000, most: 1 << 16 }
    }
}

/// The targets of one measurement.
pub(crate) type Targets<'a> = Vec<Box<dyn Target + 'a>>;
