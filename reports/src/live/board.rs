//! The live leaderboard. Entries were timed apart, so two share a rank unless their intervals are a margin apart.
//!
//! The final ranking compares every pair of entries. That would take too long to repeat after each upload.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Competitor, HandedIn, Results, Summary};
use crate::analysis::ranking::CLOSE_MARKS;
use crate::record::{Class, Clock, Contest, Tiebreak};

pub struct Board {
    /// With no entries.
    pub(crate) contest: Contest,
    /// The host class, and then the AVR class.
    pub(crate) rows: Vec<Row>,
}

/// It has no text of an entrant's own, and no name but the public one.
pub(crate) struct Row {
    pub(crate) rank: usize,
    pub(crate) name: String,
    /// Its place among the competitors. A pace-setter has none.
    pub(crate) competitor: Option<usize>,
    pub(crate) result: Arc<Summary>,
    pub(crate) versions: usize,
    /// When each correct version came, and its nanoseconds a board.
    pub(crate) progress: Vec<(i64, f64)>,
}

impl Board {
    /// With `freeze`, it knows only of the versions that came before that time.
    pub fn new(
        contest: Contest,
        competitors: &[Competitor],
        pace_setters: Vec<(String, Arc<Summary>)>,
        results: Results,
        freeze: Option<i64>,
    ) -> Self {
        let rows =
            competitors.iter().enumerate().filter_map(|(at, competitor)| Row::of(at, competitor, results, freeze));
        let pace_setter =
            |(name, result)| Row { rank: 0, name, competitor: None, result, versions: 0, progress: Vec::new() };
        let mut rows: Vec<Row> = rows.chain(pace_setters.into_iter().map(pace_setter)).collect();
        // Names come last, so that the order of the entrants' IDs does not show.
        rows.sort_by(|a, b| order(&contest, &a.result, &b.result).then_with(|| a.name.cmp(&b.name)));
        for class in rows.chunk_by_mut(|a, b| a.result.class == b.result.class) {
            let mut first = 0;
            for at in 0..class.len() {
                if !are_level(&contest, &class[first].result, &class[at].result) {
                    first = at;
                }
                class[at].rank = first + 1;
            }
        }
        Self { contest, rows }
    }

    /// A competitor's rank, and how many are ranked in its class.
    pub fn rank_of(&self, competitor: usize) -> Option<(usize, usize)> {
        let own = self.rows.iter().find(|row| row.competitor == Some(competitor))?;
        Some((own.rank, self.rows.iter().filter(|row| row.result.class == own.result.class).count()))
    }
}

impl Row {
    /// The version that counts stands on the board. Until that has a result, the one before it does.
    fn of(at: usize, competitor: &Competitor, results: Results, freeze: Option<i64>) -> Option<Self> {
        let is_known = |version: &&HandedIn| {
            !version.is_refused && freeze.is_none_or(|freeze| version.time.is_none_or(|time| time < freeze))
        };
        let known = competitor.versions.iter().filter(is_known);
        let counting = competitor.counting().filter(is_known);
        let result = counting.into_iter().chain(known.clone().rev()).find_map(results)?;
        let point =
            |version: &HandedIn| Some((version.time?, results(version).filter(|one| one.is_correct)?.ns_per_board?));
        (!competitor.is_disqualified() && result.marks.is_some()).then(|| Self {
            rank: 0,
            name: competitor.entrant.owner.clone(),
            competitor: Some(at),
            result,
            versions: known.clone().count(),
            progress: known.filter_map(point).collect(),
        })
    }
}

/// What counts before any clock is read. More is better.
fn merit(contest: &Contest, result: &Summary) -> (f64, i64) {
    if !contest.counts_points(result.class) {
        return (result.marks.unwrap_or(0.0), 0);
    }
    let false_checks = if contest.counts_false_checks(result.class) { result.tally.false_checks() } else { 0 };
    (contest.scoring.points(&result.tally) as f64, -(false_checks as i64))
}

/// Functions come before whole programs, and those before entries with no time.
fn cost(contest: &Contest, result: &Summary) -> (u8, f64) {
    let time = result.ns_per_board.filter(|_| contest.tiebreak == Tiebreak::Measured);
    match time.or(result.cycles_per_board) {
        Some(cost) => (u8::from(result.clock == Some(Clock::Process)), cost),
        None => (2, 0.0),
    }
}

fn order(contest: &Contest, a: &Summary, b: &Summary) -> Ordering {
    let key = |one: &Summary| {
        let (main, tie) = merit(contest, one);
        (one.class == Class::Avr, -main, -tie, cost(contest, one))
    };
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

/// Whether `other`, which is placed after `first`, shares its rank.
fn are_level(contest: &Contest, first: &Summary, other: &Summary) -> bool {
    let [ours, theirs] = [first, other].map(|one| merit(contest, one));
    let have_close_marks = [first, other].iter().all(|one| one.is_correct && !contest.counts_points(one.class))
        && ours.0 - theirs.0 <= CLOSE_MARKS;
    let overlap =
        |((_, high), (low, _)): ((f64, f64), (f64, f64))| low <= high * (1.0 + contest.margin_percent / 100.0);
    let have_like_times = first.clock == other.clock && first.interval_ns.zip(other.interval_ns).is_some_and(overlap);
    (ours == theirs || have_close_marks) && (cost(contest, first) == cost(contest, other) || have_like_times)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Entrant, Participation, Tally};

    /// Its time of arrival, its wrong answers and its nanoseconds. One of 0 ns has no result yet.
    type Version = (i64, u64, f64);

    fn ranks(field: &[(&str, &[Version])], freeze: Option<i64>) -> Vec<(usize, String)> {
        let mut results = Vec::new();
        let mut competitors = Vec::new();
        for &(name, versions) in field {
            let mut version = |&(time, wrong, ns): &Version| {
                let tally = Tally([[100 - wrong, wrong, 0, 0], [0; 4], [0; 4]]);
                let (ns_per_board, interval_ns) = (Some(ns), Some((ns - 1.0, ns + 1.0)));
                let result = Summary { tally, marks: Some(0.0), ns_per_board, interval_ns, ..Summary::default() };
                results.push((ns > 0.0).then(|| Arc::new(result)));
                HandedIn {
                    id: results.len() - 1,
                    number: 1,
                    first_copy: 0,
                    sha256: String::new(),
                    path: "".into(),
                    sender: String::new(),
                    time: Some(time),
                    days_late: 0,
                    is_upload: true,
                    is_refused: false,
                }
            };
            let mut entrant = Entrant::new(name, name, Vec::new());
            if name == "cheat" {
                entrant.participation = Participation::Disqualified(String::new());
            }
            let counts = Some(versions.len() - 1);
            competitors.push(Competitor { entrant, versions: versions.iter().map(&mut version).collect(), counts });
        }
        let board = Board::new(Contest::new(""), &competitors, Vec::new(), &|one| results[one.id].clone(), freeze);
        board.rows.into_iter().map(|row| (row.rank, row.name)).collect()
    }

    fn owned<const N: usize>(rows: [(usize, &str); N]) -> [(usize, String); N] {
        rows.map(|(rank, name)| (rank, name.to_owned()))
    }

    #[test]
    fn points_come_first_and_like_times_share_a_rank() {
        let field: [(_, &[_]); 5] = [
            ("wrong", &[(0, 1, 5.0)]),
            ("slow", &[(0, 0, 120.0)]),
            ("close", &[(0, 0, 103.0)]),
            ("fast", &[(0, 0, 100.0)]),
            ("cheat", &[(0, 0, 2.0)]),
        ];
        assert_eq!(ranks(&field, None), owned([(1, "fast"), (1, "close"), (3, "slow"), (4, "wrong")]));
    }

    #[test]
    fn a_frozen_board_and_a_waiting_version_keep_the_earlier_result() {
        let field: [(_, &[_]); 3] = [
            ("improves", &[(1, 0, 300.0), (10, 0, 50.0)]),
            ("waits", &[(1, 0, 200.0), (2, 0, 0.0)]),
            ("newcomer", &[(11, 0, 10.0)]),
        ];
        assert_eq!(ranks(&field, None), owned([(1, "newcomer"), (2, "improves"), (3, "waits")]));
        assert_eq!(ranks(&field, Some(10)), owned([(1, "waits"), (2, "improves")]));
    }
}
