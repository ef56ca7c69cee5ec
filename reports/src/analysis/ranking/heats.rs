//! Compares the times of two entries, whether or not they were timed in the same heat.
//!
//! Within a heat, their rounds pair, which tells small differences apart. Between heats nothing pairs, so one entry is
//! surely faster only if nearly all its steadied times are below nearly all of the other's.

use crate::analysis::estimate::quantile;
use crate::analysis::{Estimate, RISK};
use crate::record::Entry;

/// The share of the steadied times that is left out at each end.
const TAIL: f64 = 0.15;
const ENOUGH: usize = 20;

/// The times of one entry that has some.
pub(super) struct Times<'a> {
    heat: Option<&'a str>,
    rounds: Vec<f64>,
    /// The risk of one pair in its heat.
    risk: f64,
    steadied: Estimate,
    /// Whether it has so many steadied times that they may decide within its own heat too.
    has_enough: bool,
}

impl<'a> Times<'a> {
    /// `risk` is for an entry whose record has no heats.
    pub(super) fn of(entry: &'a Entry, risk: f64) -> Self {
        let timing = entry.timing.as_ref();
        let steadied = entry.steadied();
        let [low, value, high] = [TAIL, 0.5, 1.0 - TAIL].map(|share| quantile(&steadied, share));
        Self {
            heat: timing.map(|timing| timing.heat.as_str()),
            rounds: entry.rounds(),
            risk: timing.map_or(risk, |timing| RISK / timing.pairs.max(1) as f64),
            steadied: Estimate { value, low, high },
            has_enough: timing.is_some_and(|timing| timing.steadied_ns.len() >= ENOUGH),
        }
    }

    /// How many times as long it takes as the other.
    pub(super) fn against(&self, other: &Self) -> Estimate {
        let paired = (self.heat == other.heat).then(|| Estimate::ratio(&other.rounds, &self.rounds, self.risk));
        let unpaired = Estimate {
            value: self.steadied.value / other.steadied.value,
            low: self.steadied.low / other.steadied.high,
            high: self.steadied.high / other.steadied.low,
        };
        // In a large heat, one disturbed round can leave the paired interval wide. Entries from other heats would then be
        // told apart, and these two not.
        let is_wider = |paired: &Estimate| paired.high / paired.low > unpaired.high / unpaired.low;
        paired.flatten().filter(|paired| !(self.has_enough && other.has_enough && is_wider(paired))).unwrap_or(unpaired)
    }
}
