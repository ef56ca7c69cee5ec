//! Follows each entrant through the rounds of a season.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::leaderboard::Leaderboard;
use crate::record::Record;

/// One entrant's result in each round.
pub(crate) struct SeasonRow {
    /// As in the latest round that knows the entrant.
    pub(crate) owner: String,
    pub(crate) results: Vec<Option<RoundResult>>,
}

/// Rounds have different boards, so their points do not compare. Ranks and shares of right answers do.
#[derive(Clone, Copy)]
pub(crate) struct RoundResult {
    pub(crate) rank: usize,
    pub(crate) points: u64,
    pub(crate) correct: u64,
    pub(crate) boards: u64,
    /// Its time in the speed round, if it was in one.
    pub(crate) ns_per_board: Option<f64>,
}

impl SeasonRow {
    /// Everyone who was ranked in some round, in the order of the last round that ranked them.
    pub(crate) fn all(rounds: &[&Record]) -> Vec<Self> {
        let mut rows: BTreeMap<String, Self> = BTreeMap::new();
        for (round, record) in rounds.iter().enumerate() {
            let Some(board) = Leaderboard::of(record) else { continue };
            for entrant in record.entrants() {
                let standing = board.standings.iter().find(|standing| entrant.entry() == Some(&standing.entry.name));
                let blank = || Self { owner: String::new(), results: vec![None; rounds.len()] };
                let row = rows.entry(entrant.id).or_insert_with(blank);
                row.owner = entrant.owner;
                row.results[round] = standing.and_then(|standing| {
                    let (rank, points, tally) = (standing.rank?, standing.points, standing.entry.tally);
                    let ns_per_board = standing.time.map(|time| time.value / board.timed_boards(standing));
                    Some(RoundResult { rank, points, correct: tally.correct(), boards: tally.boards(), ns_per_board })
                });
            }
        }
        let latest = |row: &Self| {
            row.results.iter().enumerate().rev().find_map(|(round, result)| Some((Reverse(round), (*result)?.rank)))
        };
        rows.into_values()
            .filter(|row| latest(row).is_some())
            .sorted_by_key(|row| (latest(row), row.owner.clone()))
            .collect()
    }

    /// The places gained from its first result to its last.
    pub(crate) fn places_gained(&self) -> Option<i64> {
        let mut results = self.results.iter().flatten();
        Some(results.next()?.rank as i64 - results.last()?.rank as i64)
    }
}
