//! A contest with its ranking, which is worked out once for all of its pages.

use super::ranking::Standing;
use crate::record::{Class, Clock, Contest, Record};

pub(crate) struct Leaderboard<'a> {
    pub(crate) run: &'a Record,
    pub(crate) contest: &'a Contest,
    /// The host class, then the AVR class.
    pub(crate) standings: Vec<Standing<'a>>,
    /// The most that an entry could have earned.
    pub(crate) max_points: u64,
}

impl<'a> Leaderboard<'a> {
    pub(crate) fn of(run: &'a Record) -> Option<Self> {
        let contest = run.contest.as_ref()?;
        let max_points =
            contest.entries.iter().map(|entry| contest.scoring.max_points(&entry.tally)).max().unwrap_or(0);
        Some(Self { run, contest, standings: contest.all_standings(&run.extensions), max_points })
    }

    pub(crate) fn class(&self, class: Class) -> Vec<&Standing<'a>> {
        self.standings.iter().filter(|standing| standing.entry.class == class).collect()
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
