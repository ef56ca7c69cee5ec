//! Ranks a contest's entries: by points, then by false checks, and then by time. Within a tie, entries on the function
//! clock come before those on the process clock.
//!
//! A tie on measured time is decided in `sequential`, or in `bootstrap` for a record of format 1. In a course, `by_grade`
//! then puts the entries in the order of their marks.

mod bootstrap;
mod by_grade;
mod heats;
mod sequential;
mod standing;

use std::cmp::Reverse;

pub(crate) use by_grade::CLOSE_MARKS;
use itertools::Itertools;
use standing::Place;
pub(crate) use standing::{Decider, Decision, Standing};

use super::{Estimate, RISK};
use crate::record::{Class, Clock, Contest, Entry, Method, Record, Status, Tiebreak};

impl Record {
    /// The entries of one class, best first, with the unranked ones last.
    pub(crate) fn standings(&self, class: Class) -> Vec<Standing<'_>> {
        // Firmware earns nothing for speed, so its own table goes by points and cycles.
        let by_points = self.standings_by_points(class);
        if class == Class::Host { self.by_grade(by_points) } else { by_points }
    }

    /// The standings as they are in a contest that is not ranked by grade.
    pub(crate) fn standings_by_points(&self, class: Class) -> Vec<Standing<'_>> {
        let contest = self.contest_or_empty();
        let unplaced = |&index: &usize| self.unplaced(index);
        let groups = contest.groups(class);
        let mut standings: Vec<Standing> = Vec::new();
        for group in &groups {
            let mut tied: Vec<Standing> = group.iter().map(unplaced).collect();
            let first_rank = standings.len() + 1;
            if let [alone] = &mut tied[..] {
                let with_its_points = groups.iter().filter(|other| contest.points(other[0]) == alone.points).count();
                alone.decider = if with_its_points > 1 { Decider::FalseChecks } else { Decider::Points };
                alone.rank = Some(first_rank);
            } else {
                tied.sort_by_key(|standing| standing.clock != Clock::Function);
                let split = tied.partition_point(|standing| standing.clock == Clock::Function);
                let (functions, programs) = tied.split_at_mut(split);
                self.rank_by_time(functions, first_rank);
                self.rank_by_time(programs, first_rank + split);
                if split > 0 && programs.iter().any(|standing| standing.decider == Decider::Speed) {
                    let first_programs = programs.iter_mut().filter(|one| one.decider == Decider::Speed && !one.apart);
                    first_programs
                        .chain(functions.iter_mut().filter(|_| split == 1))
                        .for_each(|one| one.decider = Decider::Clock);
                }
            }
            for sharing in tied.chunk_by(|a, b| a.rank == b.rank) {
                standings.extend(sharing.iter().map(|&standing| Standing { shared: sharing.len() > 1, ..standing }));
            }
        }
        standings.extend(contest.members(class, false).iter().map(unplaced));
        standings
    }

    /// The standings of the host class, then those of the AVR class.
    pub(crate) fn all_standings(&self) -> Vec<Standing<'_>> {
        [Class::Host, Class::Avr].into_iter().flat_map(|class| self.standings(class)).collect()
    }

    fn unplaced(&self, index: usize) -> Standing<'_> {
        let contest = self.contest_or_empty();
        let entry = &contest.entries[index];
        let time = match self.method {
            Method::Bootstrap => entry.round_time(),
            Method::Sequential => Estimate::median(&entry.steadied(), RISK).filter(|_| entry.status == Status::Ok),
        };
        Standing {
            entry,
            rank: None,
            points: contest.points(index),
            time,
            clock: self.clock_of(entry),
            shared: false,
            decider: Decider::Unranked,
            against: None,
            apart: false,
        }
    }

    /// The risk that one pair of timed entries may take. Dropping an entry after the round does not raise it.
    fn risk_per_pair(&self) -> f64 {
        let contest = self.contest_or_empty();
        let on_each_clock = |tie: Vec<usize>| {
            let timed =
                tie.into_iter().map(|index| &contest.entries[index]).filter(|entry| !entry.rounds_ns.is_empty());
            timed.counts_by(|entry| self.clock_of(entry)).into_values()
        };
        let pairs: usize =
            contest.tied().into_iter().flat_map(on_each_clock).map(|timed| timed * (timed - 1) / 2).sum();
        RISK / pairs.max(self.speed_round_pairs.unwrap_or(0)).max(1) as f64
    }

    /// Ranks and sorts tied entries by one clock. Those with no time on it share the last place.
    fn rank_by_time(&self, tied: &mut [Standing], first_rank: usize) {
        let contest = self.contest_or_empty();
        let Some(first) = tied.first() else { return };
        let clock = match (first.entry.class, contest.tiebreak) {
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
        tied.sort_by_key(|standing| (reading(standing).is_none(), reading(standing)));
        let readings: Vec<u64> = tied.iter().filter_map(reading).collect();
        let entries: Vec<&Entry> = tied[..readings.len()].iter().map(|standing| standing.entry).collect();
        let exactly =
            |own| Place { offset: readings.partition_point(|other| other < own), against: None, apart: false };
        let places = match (clock, self.method) {
            (Decider::Speed, Method::Bootstrap) => bootstrap::places(&entries, contest.margin_percent),
            (Decider::Speed, Method::Sequential) => {
                sequential::places(&entries, contest.margin_percent, self.risk_per_pair())
            }
            _ => readings.iter().map(exactly).collect(),
        };
        for standing in &mut tied[entries.len()..] {
            (standing.rank, standing.decider) = (Some(first_rank + entries.len()), Decider::NoTime);
        }
        for (standing, Place { offset, against, apart }) in tied.iter_mut().zip(places) {
            let against = against.map(|(other, ratio)| (entries[other], ratio));
            *standing = Standing { rank: Some(first_rank + offset), decider: clock, against, apart, ..*standing };
        }
        tied.sort_by_key(|standing| standing.rank);
    }
}

impl Contest {
    /// The groups that a speed round would split, best first, as indices into the entries.
    pub fn tied(&self) -> Vec<Vec<usize>> {
        let mut groups = if self.tiebreak == Tiebreak::Measured { self.groups(Class::Host) } else { Vec::new() };
        groups.iter_mut().for_each(|group| group.retain(|&index| self.entries[index].status == Status::Ok));
        groups.retain(|group| group.len() > 1);
        groups
    }

    fn points(&self, index: usize) -> u64 {
        self.scoring.points(&self.entries[index].tally)
    }

    /// The ranked or the unranked entries of a class, by name.
    fn members(&self, class: Class, ranked: bool) -> Vec<usize> {
        let belongs = |entry: &Entry| entry.class == class && (entry.status != Status::Unavailable) == ranked;
        self.entries.iter().positions(belongs).sorted_by_key(|&index| &self.entries[index].name).collect()
    }

    /// The entries that are level before any clock is read, best first.
    fn groups(&self, class: Class) -> Vec<Vec<usize>> {
        let false_checks_count = self.counts_false_checks(class);
        let merit = |index: usize| {
            (Reverse(self.points(index)), false_checks_count.then(|| self.entries[index].tally.false_checks()))
        };
        let mut members = self.members(class, true);
        members.sort_by_cached_key(|&index| merit(index));
        members.chunk_by(|&a, &b| merit(a) == merit(b)).map(<[usize]>::to_vec).collect()
    }
}

#[cfg(test)]
mod tests;
