//! The one way to time anything. The speed round, `bench` and `compare` all use the loop of [`measure`].
//!
//! A [`Target`] is something that can be timed, and each kind has a file in [`targets`]. The loop in `rounds` gives every
//! target a turn in each round, and `stopping` says when a series has enough samples, or `gate` for versions
//! of one program. Intervals come from the one
//! estimator, [`Estimate`](boardjudge_reports::analysis::Estimate), which the reports use too.

// Only the boardjudge binary uses this crate, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

mod answers;
mod board_file;
mod clock;
pub mod code;
mod feed;
mod gate;
pub mod instructions;
pub mod release;
mod rounds;
mod samples;
mod stopping;
pub mod summary;
pub mod targets;
mod unseen;

use anyhow::Result;

pub use answers::check_answers;
pub use board_file::{BoardFile, limits_for};
pub use clock::{Clock, Fake, Monotonic};
pub use feed::{BATCH, Feed, Pool};
pub use gate::Gate;
pub use rounds::{measure, measure_for_gate};
pub use samples::{Mistakes, Samples, Tolerance, mistakes};
pub use stopping::{Budget, MOST_ROUNDS, Question, Seconds};
pub use unseen::{CALL_BOARDS, FUNCTION_BOARDS, Unseen};

/// Something that can be timed.
pub trait Target {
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
pub type Preparation<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// Bounds on the repeats that make one sample.
#[derive(Clone, Copy)]
pub struct Repeats {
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
pub type Targets<'a> = Vec<Box<dyn Target + 'a>>;
