//! Decides a tie as format 1 did, so that the ranks of old records never move. New records use `sequential`.

use super::standing::Place;
use crate::analysis::{Difference, Estimate, bootstrap};
use crate::record::{Entry, Status};

impl Entry {
    /// The median of its speed rounds, in nanoseconds. An entry that failed has no time.
    pub(super) fn round_time(&self) -> Option<Estimate> {
        bootstrap::median(&self.rounds()).filter(|_| self.status == Status::Ok)
    }

    /// How many times as long as `other` it takes, from the speed rounds that both ran.
    fn time_against(&self, other: &Self) -> Option<Estimate> {
        bootstrap::paired_ratio(&other.rounds(), &self.rounds())
    }
}

/// The place of each entry. They are in order of median time, and each is compared with the leader of the place
/// before it. Comparing neighbours instead would chain small differences into one large tie.
pub(super) fn places(entries: &[&Entry], margin_percent: f64) -> Vec<Place> {
    let mut leader = 0;
    let place = |own: usize| {
        let against =
            (own > 0).then(|| (leader, entries[own].time_against(entries[leader]).expect("each has a round")));
        let apart = against.is_some_and(|(_, ratio)| ratio.difference(margin_percent) == Difference::Slower);
        if apart {
            leader = own;
        }
        Place { offset: leader, against, apart }
    };
    (0..entries.len()).map(place).collect()
}
