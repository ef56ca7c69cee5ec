//! Decides a tie by the speed round, comparing every pair of the tied entries.
//!
//! An entry loses one place for each entry that is surely faster by more than the margin. So noise splits no tie, and
//! whether one entry beats another does not depend on the times of a third.

use itertools::Itertools;

use super::heats::Times;
use super::standing::Place;
use crate::analysis::Difference;
use crate::record::Entry;

/// The place of each entry. They are in order of median time, and `risk` is that of one pair in a record that has no heats.
pub(super) fn places(entries: &[&Entry], margin_percent: f64, risk: f64) -> Vec<Place> {
    let times = entries.iter().map(|entry| Times::of(entry, risk)).collect_vec();
    let ratio = |old: usize, new: usize| times[new].against(&times[old]);
    // `beats[a][b]` is how many times as long `b` takes, if `a` is surely faster.
    let mut beats = vec![vec![None; entries.len()]; entries.len()];
    for (a, b) in (0..entries.len()).tuple_combinations() {
        let ratio = ratio(a, b);
        match ratio.difference(margin_percent) {
            Difference::Slower => beats[a][b] = Some(ratio.value),
            Difference::Faster => beats[b][a] = Some(ratio.value.recip()),
            Difference::Negligible | Difference::Undecided => {}
        }
    }
    let offsets = offsets(&beats);
    let place = |(own, &offset): (usize, &usize)| {
        let above = (0..entries.len()).filter(|&other| offsets[other] < offset);
        let faster = above.filter_map(|other| Some((other, beats[other][own]?)));
        let closest = faster.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other);
        let sharing = (0..entries.len()).find(|&other| other != own && offsets[other] == offset);
        Place { offset, against: closest.or(sharing).map(|other| (other, ratio(other, own))), apart: closest.is_some() }
    };
    offsets.iter().enumerate().map(place).collect()
}

/// Each entry's offset is the number that beat it, or more if that is needed to put it below all of them.
///
/// So an entry is placed after those that beat it. Paired ratios can, rarely, form a circle. It is broken at the entry
/// with the fewest losses, or else with the shortest median time.
fn offsets(beats: &[Vec<Option<f64>>]) -> Vec<usize> {
    let all = 0..beats.len();
    let winners = |own: usize| all.clone().filter(move |&other| beats[other][own].is_some());
    let mut waiting_for: Vec<usize> = all.clone().map(|own| winners(own).count()).collect();
    let mut offsets = vec![None; beats.len()];
    while let Some(next) = all.clone().filter(|&own| offsets[own].is_none()).min_by_key(|&own| waiting_for[own]) {
        let above: Vec<usize> = winners(next).filter_map(|other| offsets[other]).collect();
        offsets[next] = Some(above.iter().map(|offset| offset + 1).fold(above.len(), usize::max));
        all.clone().filter(|&other| beats[next][other].is_some()).for_each(|other| waiting_for[other] -= 1);
    }
    offsets.into_iter().flatten().collect()
}
