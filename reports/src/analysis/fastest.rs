//! Finds the fastest of a benchmark's rows. There is a winner only if its interval is clear of all the others.

use super::{Estimate, Speed};
use crate::record::Role;

/// The rows with right answers that may be the fastest, best first, and how many rows they were chosen from.
pub(crate) fn contenders<'a, 'b>(speeds: &[&'a Speed<'b>]) -> (Vec<(&'a Speed<'b>, Estimate)>, usize) {
    let sound = speeds.iter().filter(|speed| speed.series.role != Role::Floor && speed.series.is_sound());
    let mut timed: Vec<_> = sound.filter_map(|&speed| Some((speed, speed.time?))).collect();
    timed.sort_by(|(_, a), (_, b)| a.value.total_cmp(&b.value));
    let (all, reach) = (timed.len(), timed.first().map_or(0.0, |(_, best)| best.high));
    timed.retain(|(_, time)| time.low <= reach);
    (timed, all)
}

/// Fastest first, then the rows with wrong answers or no time, and last the floor, which is no competitor.
pub(crate) fn in_order<'a, 'b>(speeds: &[&'a Speed<'b>]) -> Vec<&'a Speed<'b>> {
    let group = |speed: &Speed| (speed.series.role == Role::Floor, !speed.series.is_sound());
    let time = |speed: &Speed| speed.time.map_or(f64::INFINITY, |time| time.value);
    let mut speeds = speeds.to_vec();
    speeds.sort_by(|a, b| group(a).cmp(&group(b)).then(time(a).total_cmp(&time(b))));
    speeds
}
