//! Decides a tie as format 1 did, so that the ranks of old records never move. New records use `sequential`.

use super::standing::Place;
use crate::analysis::{Difference, Estimate, bootstrap};
use crate::record::{Entry, Status};

impl Entry {
    /// The median of its speed rounds, in nanoseconds. An entry that failed has no time.
    pub fn round_time(&self) -> Option<Estimate> {
        bootstrap::median(&self.rounds()).filter(|_| self.status == Status::Ok)
    }

    /// How many times as long as `other` it takes, from the speed rounds that both ran.
    pub fn time_against(&self, other: &Self) -> Option<Estimate> {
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

/// Whether more rounds are unlikely to change the places of these tied entries: each interval that the ranking
/// rests on lies wholly beyond the margin or wholly inside it. Entries that have failed are passed over.
pub fn settled(entries: &[&Entry], margin_percent: f64) -> bool {
    let running = entries.iter().filter(|entry| entry.status == Status::Ok);
    let timed: Option<Vec<_>> = running.map(|&entry| Some((entry.round_time()?.value as u64, entry))).collect();
    let Some(mut timed) = timed else { return false };
    timed.sort_by_key(|&(time, entry)| (time, &entry.name));
    let ordered: Vec<&Entry> = timed.into_iter().map(|(_, entry)| entry).collect();
    let mut ratios = places(&ordered, margin_percent).into_iter().filter_map(|place| place.against);
    ratios.all(|(_, ratio)| matches!(ratio.difference(margin_percent), Difference::Slower | Difference::Negligible))
}
