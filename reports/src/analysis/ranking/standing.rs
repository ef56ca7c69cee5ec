//! The result of the ranking: an entry's place, and what decided it.

use crate::analysis::Estimate;
use crate::record::{Clock, Entry, Status};

/// An entry's place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing<'a> {
    pub(crate) entry: &'a Entry,
    /// From 1. An `unavailable` entry has none.
    pub(crate) rank: Option<usize>,
    pub(crate) points: u64,
    /// Its median time in the speed round, in nanoseconds.
    pub(crate) time: Option<Estimate>,
    /// The clock of that time.
    pub(crate) clock: Clock,
    /// Whether another entry has the same rank.
    pub(crate) shared: bool,
    /// The last step of the ranking that it took part in.
    pub(crate) decider: Decider,
    /// Its time as a multiple of the entry's that it was compared with in the speed round.
    pub(crate) against: Option<(&'a Entry, Estimate)>,
    /// Whether that comparison put it below the other entry.
    pub(crate) apart: bool,
}

/// An entry's place within its tie.
pub(super) struct Place {
    /// How many places it is below the first.
    pub(super) offset: usize,
    /// The index of the entry that explains the place, and this entry's time as a multiple of that one's.
    pub(super) against: Option<(usize, Estimate)>,
    /// Whether that entry is surely faster. If not, the two share the place.
    pub(super) apart: bool,
}

/// A step of the ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    Marks,
    Points,
    FalseChecks,
    Speed,
    /// In its tie, function entries come before whole programs, and no time put it lower than that.
    Clock,
    ClaimedTime,
    Cycles,
    /// It is tied, and has no time on the clock that counts.
    NoTime,
    Unranked,
}

/// How a place was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    /// This step gave the entry a rank of its own.
    By(Decider),
    /// This step could not separate it from another.
    Shared(Decider),
    /// The speed round put it below one entry, and could not separate it from another.
    SlowerThenShared,
}

impl Standing<'_> {
    pub(crate) fn decision(&self) -> Decision {
        match (self.shared, self.apart) {
            (false, _) => Decision::By(self.decider),
            (true, false) => Decision::Shared(self.decider),
            (true, true) => Decision::SlowerThenShared,
        }
    }

    /// The time of the scoring run, for an entry that ran well but was in no speed round.
    pub(crate) fn unranked_time(&self) -> Option<f64> {
        let shown = self.time.is_none() && self.entry.status == Status::Ok;
        self.entry.scoring_ns.filter(|_| shown).map(|time| time.0 as f64)
    }
}
