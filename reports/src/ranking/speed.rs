//! The order of the speed round: noise never splits a tie.

use super::Standing;
use crate::record::{Entry, Status};
use crate::statistics::{self, Estimate};

impl Entry {
    /// The median of its speed rounds, in nanoseconds. An entry that failed has no time.
    pub fn round_time(&self) -> Option<Estimate> {
        statistics::median(&rounds(self)).filter(|_| self.status == Status::Ok)
    }

    /// How many times as long as `other` it takes, from the speed rounds that both ran.
    pub fn time_against(&self, other: &Self) -> Option<Estimate> {
        statistics::paired_ratio(&rounds(other), &rounds(self))
    }
}

/// Groups entries that are in order of time into shared places.
pub(super) fn places(timed: Vec<Standing<'_>>, margin_percent: f64) -> Vec<Vec<Standing<'_>>> {
    let entries: Vec<&Entry> = timed.iter().map(|standing| standing.entry).collect();
    let mut comparisons = comparisons(&entries, margin_percent).into_iter();
    let mut places: Vec<Vec<Standing>> = Vec::new();
    for standing in timed {
        let Some(place) = places.last_mut() else {
            places.push(vec![standing]);
            continue;
        };
        let comparison = comparisons.next().expect("every entry after the first is compared");
        let standing =
            Standing { against: Some((comparison.leader, comparison.ratio)), apart: comparison.apart, ..standing };
        if comparison.apart {
            places.push(vec![standing]);
        } else {
            place.push(standing);
        }
    }
    places
}

/// Whether more rounds are unlikely to change the places of these tied entries: each interval that the ranking
/// rests on lies wholly beyond the margin or wholly inside it. Entries that have failed are passed over.
pub fn settled(entries: &[&Entry], margin_percent: f64) -> bool {
    let running = entries.iter().filter(|entry| entry.status == Status::Ok);
    let timed: Option<Vec<_>> = running.map(|&entry| Some((entry.round_time()?.value as u64, entry))).collect();
    let Some(mut timed) = timed else { return false };
    timed.sort_by_key(|&(time, entry)| (time, &entry.name));
    let ordered: Vec<&Entry> = timed.into_iter().map(|(_, entry)| entry).collect();
    let limit = limit(margin_percent);
    let inside = |ratio: Estimate| ratio.high <= limit && ratio.low >= 1.0 / limit;
    comparisons(&ordered, margin_percent).iter().all(|comparison| comparison.apart || inside(comparison.ratio))
}

struct Comparison<'a> {
    leader: &'a Entry,
    ratio: Estimate,
    apart: bool,
}

/// Compares each entry after the first with the leader of the place before it. Comparing neighbours instead would
/// chain small differences into one large tie.
fn comparisons<'a>(ordered: &[&'a Entry], margin_percent: f64) -> Vec<Comparison<'a>> {
    let Some((&first, rest)) = ordered.split_first() else { return Vec::new() };
    let mut leader = first;
    let compare = |&entry: &&'a Entry| {
        let ratio = entry.time_against(leader).expect("timed entries have a round");
        let comparison = Comparison { leader, ratio, apart: ratio.low > limit(margin_percent) };
        if comparison.apart {
            leader = entry;
        }
        comparison
    };
    rest.iter().map(compare).collect()
}

fn limit(margin_percent: f64) -> f64 {
    1.0 + margin_percent / 100.0
}

fn rounds(entry: &Entry) -> Vec<f64> {
    entry.rounds_ns.iter().map(|time| time.0 as f64).collect()
}
