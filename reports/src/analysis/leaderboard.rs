//! A contest with its ranking, which is worked out once for all of its pages.

use std::collections::BTreeMap;

use super::ranking::{Decider, Standing};
use crate::record::{ClaimedTime, Class, Clock, Contest, Entry, FormerPlace, RankBy, Record, Tiebreak};

pub(crate) struct Leaderboard<'a> {
    pub(crate) run: &'a Record,
    pub(crate) contest: &'a Contest,
    /// The host class, then the AVR class.
    pub(crate) standings: Vec<Standing<'a>>,
    /// The most that an entry could have earned.
    pub(crate) max_points: u64,
}

/// What puts an entry below the row above it. Each number is the difference between the two.
#[derive(Clone, Copy)]
pub(crate) enum Gap {
    /// They share a rank.
    None,
    /// It earns fewer marks, and is not correct.
    Correctness,
    /// It is correct, and earns fewer marks.
    MarksForSpeed,
    Points(u64),
    FalseChecks(u64),
    /// It is a whole program, and the other is a function.
    Clock,
    NoTime,
    ClaimedTime(u64),
    Cycles(u64),
    /// It is surely slower than an entry of the rank above.
    Speed,
    /// It is surely slower than an entry further up, and that costs it more places than the row above lost.
    SpeedOfOthers,
}

impl<'a> Leaderboard<'a> {
    pub(crate) fn of(run: &'a Record) -> Option<Self> {
        let contest = run.contest.as_ref()?;
        let max_points =
            contest.entries.iter().map(|entry| contest.scoring.max_points(&entry.tally)).max().unwrap_or(0);
        Some(Self { run, contest, standings: run.all_standings(), max_points })
    }

    /// The same ranking for a copy of the record, which has the same entries in the same order.
    pub(crate) fn for_copy<'b>(&self, run: &'b Record) -> Leaderboard<'b> {
        let contest = run.contest_or_empty();
        let copies: BTreeMap<&str, &Entry> =
            self.contest.entries.iter().map(|entry| entry.name.as_str()).zip(&contest.entries).collect();
        let copy = |standing: &Standing| Standing {
            entry: copies[standing.entry.name.as_str()],
            against: standing.against.map(|(other, ratio)| (copies[other.name.as_str()], ratio)),
            rank: standing.rank,
            points: standing.points,
            time: standing.time,
            clock: standing.clock,
            shared: standing.shared,
            decider: standing.decider,
            apart: standing.apart,
        };
        Leaderboard { run, contest, standings: self.standings.iter().map(copy).collect(), max_points: self.max_points }
    }

    pub(crate) fn is_by_grade(&self) -> bool {
        self.contest.rank_by == RankBy::Grade
    }

    pub(crate) fn class(&self, class: Class) -> Vec<&Standing<'a>> {
        self.standings.iter().filter(|standing| standing.entry.class == class).collect()
    }

    /// The row above a ranked entry in its class, and what separates the two.
    pub(crate) fn gap_above(&self, own: &Standing) -> Option<(&Standing<'a>, Gap)> {
        self.gap(own, &self.standings[self.position(own.entry)?.checked_sub(1)?])
    }

    /// The nearest entry of its class with a better rank, and what separates the two.
    pub(crate) fn gap_to_next_rank(&self, own: &Standing) -> Option<(&Standing<'a>, Gap)> {
        self.gap(own, self.standings[..self.position(own.entry)?].iter().rfind(|above| above.rank != own.rank)?)
    }

    fn position(&self, entry: &Entry) -> Option<usize> {
        self.standings.iter().position(|one| std::ptr::eq(one.entry, entry))
    }

    fn gap<'s>(&self, own: &Standing, above: &'s Standing<'a>) -> Option<(&'s Standing<'a>, Gap)> {
        if own.rank.is_none() || above.entry.class != own.entry.class {
            return None;
        }
        let more =
            |figure: fn(&Standing) -> Option<u64>| figure(own).unwrap_or(0).saturating_sub(figure(above).unwrap_or(0));
        let false_checks = more(|one| Some(one.entry.tally.false_checks()));
        let false_checks_count = self.contest.counts_false_checks(own.entry.class);
        let faster = own.against.and_then(|(entry, _)| self.standings[self.position(entry)?].rank);
        let earned = [own, above].map(|one| self.run.earned(one.entry).filter(|_| one.entry.class == Class::Host));
        let gap = match own.decider {
            _ if own.rank == above.rank => Gap::None,
            _ if earned[0].is_some_and(|own| !own.is_correct) => Gap::Correctness,
            _ if earned[0] != earned[1] => Gap::MarksForSpeed,
            _ if own.points < above.points => Gap::Points(above.points - own.points),
            _ if false_checks_count && false_checks > 0 => Gap::FalseChecks(false_checks),
            _ if own.clock != above.clock => Gap::Clock,
            Decider::NoTime => Gap::NoTime,
            Decider::ClaimedTime => Gap::ClaimedTime(more(|one| one.entry.claimed_ns.map(|time| time.0))),
            Decider::Cycles => Gap::Cycles(more(|one| one.entry.cycles.map(|cycles| cycles.0))),
            _ if faster == above.rank => Gap::Speed,
            _ => Gap::SpeedOfOthers,
        };
        Some((above, gap))
    }

    /// The time that an entry claimed. The time line of a function or a pace-setter is written by boardjudge, so it is
    /// shown only where it decides ties.
    pub(crate) fn claim(&self, entry: &Entry) -> Option<ClaimedTime> {
        let is_ours = entry.is_function || entry.is_pace_setter() || self.run.function_samples(entry).is_some();
        entry.claimed_ns.filter(|_| !is_ours || self.contest.tiebreak != Tiebreak::Measured)
    }

    /// One for each entry, or none: older records have none, and those of one shard say nothing of a merged run.
    pub(crate) fn former_places(&self) -> &'a [FormerPlace] {
        let places = &self.run.former_places;
        if places.len() == self.contest.entries.len() && !self.contest.revisions.is_empty() { places } else { &[] }
    }

    /// Where an entry stood before the run was rejudged.
    pub(crate) fn former_place(&self, standing: &Standing) -> Option<&'a FormerPlace> {
        self.former_places().iter().find(|former| former.entry == standing.entry.name)
    }

    /// How many boards an entry's measured time is for: those of the speed round, or else those of its scoring run.
    pub(crate) fn timed_boards(&self, standing: &Standing) -> f64 {
        let round = self.contest.speed.as_ref().filter(|_| standing.time.is_some());
        round.map_or(self.run.dataset.boards, |round| round.boards).max(1) as f64
    }

    /// Whether any entry was timed on this clock in the speed round.
    pub(crate) fn has_times_on(&self, clock: Clock) -> bool {
        self.standings.iter().any(|standing| standing.time.is_some() && standing.clock == clock)
    }

    /// How many ranked entries have every scored board right.
    pub(crate) fn flawless(&self) -> usize {
        let scored = self.run.dataset.boards.saturating_sub(self.contest.unscored.len() as u64);
        self.standings.iter().filter(|one| one.rank.is_some() && one.entry.tally.correct() == scored).count()
    }
}
