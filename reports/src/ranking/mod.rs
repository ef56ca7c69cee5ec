//! The one ranking, which every report shows.

mod speed;

use std::cmp::Reverse;

pub use speed::settled;

use crate::record::{Class, Contest, Entry, Status, Tiebreak};
use crate::statistics::Estimate;

/// An entry's place.
#[derive(Clone, Debug)]
pub(crate) struct Standing<'a> {
    /// The entry.
    pub(crate) entry: &'a Entry,
    /// One more than the number of entries that beat it. An `unavailable` entry has none.
    pub(crate) rank: Option<usize>,
    /// Its points.
    pub(crate) points: u64,
    /// Its median time in the speed round, in nanoseconds.
    pub(crate) time: Option<Estimate>,
    /// Whether another entry has the same rank.
    pub(crate) shared: bool,
    /// The last step of the ranking that it took part in.
    pub(crate) decider: Decider,
    /// Its time as a multiple of the entry's that it was compared with in the speed round.
    pub(crate) against: Option<(&'a Entry, Estimate)>,
    /// Whether that comparison put it below the other entry.
    pub(crate) apart: bool,
}

/// What settled a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    Points,
    FalseChecks,
    Speed,
    ClaimedTime,
    Cycles,
    /// It is tied, and has no time on the clock that counts.
    NoTime,
    Unranked,
}

impl Contest {
    /// The entries of one class, best first, with the unranked ones last.
    pub(crate) fn standings(&self, class: Class) -> Vec<Standing<'_>> {
        let groups = self.groups(class);
        let mut standings: Vec<Standing> = Vec::new();
        for group in &groups {
            let mut tied: Vec<Standing> = group.iter().map(|&index| self.unplaced(index)).collect();
            let places = if let [alone] = &mut tied[..] {
                let rivals = groups.iter().filter(|other| self.points(other[0]) == alone.points).count();
                alone.decider = if rivals > 1 { Decider::FalseChecks } else { Decider::Points };
                vec![tied]
            } else {
                self.split_by_time(class, tied)
            };
            for place in places {
                let (rank, shared) = (Some(standings.len() + 1), place.len() > 1);
                standings.extend(place.into_iter().map(|standing| Standing { rank, shared, ..standing }));
            }
        }
        standings.extend(self.members(class, false).into_iter().map(|index| self.unplaced(index)));
        standings
    }

    /// The standings of the host class, then those of the AVR class.
    pub(crate) fn all_standings(&self) -> Vec<Standing<'_>> {
        [Class::Host, Class::Avr].into_iter().flat_map(|class| self.standings(class)).collect()
    }

    /// The groups that a speed round would split, best first, as indices into the entries.
    pub fn tied(&self) -> Vec<Vec<usize>> {
        let mut groups = if self.tiebreak == Tiebreak::Measured { self.groups(Class::Host) } else { Vec::new() };
        groups.iter_mut().for_each(|group| group.retain(|&index| self.entries[index].status == Status::Ok));
        groups.retain(|group| group.len() > 1);
        groups
    }

    /// The most that an entry could have earned.
    pub(crate) fn max_points(&self) -> u64 {
        self.entries.iter().map(|entry| self.scoring.max_points(&entry.tally)).max().unwrap_or(0)
    }

    fn points(&self, index: usize) -> u64 {
        self.scoring.points(&self.entries[index].tally)
    }

    /// The ranked or the unranked entries of a class, by name.
    fn members(&self, class: Class, ranked: bool) -> Vec<usize> {
        let belongs = |entry: &Entry| entry.class == class && (entry.status != Status::Unavailable) == ranked;
        let mut members: Vec<usize> = (0..self.entries.len()).filter(|&index| belongs(&self.entries[index])).collect();
        members.sort_by_key(|&index| &self.entries[index].name);
        members
    }

    /// The entries that are level before any clock is read, best first.
    fn groups(&self, class: Class) -> Vec<Vec<usize>> {
        let false_checks_count = class == Class::Host && self.tiebreak != Tiebreak::Claimed;
        let merit = |index: usize| {
            (Reverse(self.points(index)), false_checks_count.then(|| self.entries[index].tally.false_checks()))
        };
        let mut members = self.members(class, true);
        members.sort_by_cached_key(|&index| merit(index));
        members.chunk_by(|&a, &b| merit(a) == merit(b)).map(<[usize]>::to_vec).collect()
    }

    fn unplaced(&self, index: usize) -> Standing<'_> {
        let entry = &self.entries[index];
        let (points, time) = (self.points(index), entry.round_time());
        Standing {
            entry,
            rank: None,
            points,
            time,
            shared: false,
            decider: Decider::Unranked,
            against: None,
            apart: false,
        }
    }

    /// Splits level entries into places on one clock. Those with no time on it share the last place.
    fn split_by_time<'a>(&self, class: Class, tied: Vec<Standing<'a>>) -> Vec<Vec<Standing<'a>>> {
        let clock = match (class, self.tiebreak) {
            (Class::Avr, _) => Decider::Cycles,
            (Class::Host, Tiebreak::Measured) => Decider::Speed,
            (Class::Host, Tiebreak::Claimed | Tiebreak::FalseChecksThenClaimed) => Decider::ClaimedTime,
        };
        let reading = |standing: &Standing| match clock {
            _ if standing.entry.status != Status::Ok => None,
            Decider::Cycles => standing.entry.cycles.map(|cycles| cycles.0),
            Decider::ClaimedTime => standing.entry.claimed_ns.map(|time| time.0),
            _ => standing.time.map(|time| time.value as u64),
        };
        let (mut timed, mut untimed): (Vec<_>, Vec<_>) = tied.into_iter().partition(|one| reading(one).is_some());
        timed.sort_by_key(reading);
        timed.iter_mut().for_each(|standing| standing.decider = clock);
        untimed.iter_mut().for_each(|standing| standing.decider = Decider::NoTime);
        let mut places = if clock == Decider::Speed {
            speed::places(timed, self.margin_percent)
        } else {
            timed.chunk_by(|a, b| reading(a) == reading(b)).map(<[Standing]>::to_vec).collect()
        };
        places.push(untimed);
        places
    }
}

#[cfg(test)]
mod tests;
