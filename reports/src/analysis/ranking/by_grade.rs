//! Puts a leaderboard in the order of the marks, so that no entry ranks above one that earns more.

use itertools::Itertools;

use super::{Decider, Standing};
use crate::analysis::marks::Marks;
use crate::record::{Entry, RankBy, Record};

/// Entries whose times are too close to call share a rank, if their marks are also this close.
pub(crate) const CLOSE_MARKS: f64 = 1.0;

/// What an entry earns. Penalties and adjustments are private, and are left out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Earned {
    pub(crate) marks: f64,
    pub(crate) is_correct: bool,
}

/// An entry's place by points and time, and what it earns.
struct Row<'a> {
    standing: Standing<'a>,
    earned: Earned,
}

impl Record {
    /// What an entry earns, if entries are ranked by that.
    pub(crate) fn earned(&self, entry: &Entry) -> Option<Earned> {
        let course = self.course.as_ref().filter(|_| self.contest_or_empty().rank_by == RankBy::Grade)?;
        let scheme = &course.terms.grading;
        let marks = Marks::of(entry, scheme);
        let total =
            scheme.marks_of_pace_setter(&entry.name).filter(|_| entry.is_pace_setter()).unwrap_or(marks.total());
        Some(Earned { marks: total, is_correct: marks.losses.is_empty() })
    }

    /// Takes the standings by points and time. Among correct entries with equal marks, that order stays.
    pub(super) fn by_grade<'a>(&self, standings: Vec<Standing<'a>>) -> Vec<Standing<'a>> {
        let row = |standing: &Standing<'a>| Some(Row { standing: *standing, earned: self.earned(standing.entry)? });
        let (ranked, unranked) = standings.split_at(standings.partition_point(|standing| standing.rank.is_some()));
        let Some(mut rows) = ranked.iter().map(row).collect::<Option<Vec<Row>>>() else { return standings };
        rows.sort_by(|a, b| b.earned.marks.total_cmp(&a.earned.marks));

        let mut placed = Vec::new();
        while let Some(first) = rows.get(placed.len()) {
            let sharing = rows[placed.len()..].iter().take_while(|row| row.shares_rank_with(first)).collect_vec();
            let rank = Some(placed.len() + 1);
            let shared = sharing.len() > 1;
            for row in sharing {
                let has_equals = rows.iter().filter(|other| other.earned == row.earned).count() > 1;
                let is_by_time = row.earned.is_correct && (shared || has_equals);
                let by_marks = Standing { decider: Decider::Marks, against: None, apart: false, ..row.standing };
                placed.push(Standing { rank, shared, ..if is_by_time { row.standing } else { by_marks } });
            }
        }
        placed.extend(unranked);
        placed
    }
}

impl Row<'_> {
    fn shares_rank_with(&self, first: &Self) -> bool {
        if self.earned.is_correct && first.earned.is_correct {
            self.standing.rank == first.standing.rank && first.earned.marks - self.earned.marks <= CLOSE_MARKS
        } else {
            self.earned == first.earned
        }
    }
}
