//! What stands on each square in real games, and the order in which the scan visits the squares.
//!
//! `odds.tsv` is written by `scripts/tuned-odds.sh`. A row counts the letters on one square, among the boards that
//! have a given letter on the square visited just before; `*` stands for all letters without a row of their own.

use super::board::{LETTERS, Square};

/// One square, after one thing seen on the square before.
pub(super) struct Context {
    after: char,
    /// The share of all boards that are in this context and have each of [`LETTERS`] here.
    pub(super) shares: [f64; 13],
}

/// One square of the scan.
pub(super) struct Visit {
    pub(super) square: Square,
    /// The last is `*`.
    pub(super) contexts: Vec<Context>,
}

impl Visit {
    /// The context that applies when the square before held `letter`.
    pub(super) fn context_after(&self, letter: char) -> usize {
        self.contexts.iter().position(|context| context.after == letter).unwrap_or(self.contexts.len() - 1)
    }
}

pub(super) struct Odds {
    pub(super) visits: Vec<Visit>,
}

impl Odds {
    pub(super) fn of_games() -> Self {
        let mut visits: Vec<Visit> = Vec::new();
        for row in include_str!("odds.tsv").lines().filter(|row| !row.starts_with('#')) {
            let (square, context) = parse(row).unwrap_or_else(|| panic!("odds.tsv has a bad row: {row:?}"));
            match visits.last_mut() {
                Some(visit) if visit.square == square => visit.contexts.push(context),
                _ => visits.push(Visit { square, contexts: vec![context] }),
            }
        }
        let once = |square| visits.iter().filter(|visit| visit.square == square).count() == 1;
        assert!(Square::all().all(once), "odds.tsv must visit every square once");
        Self { visits }
    }

    /// The share of boards that have `letter` on `square`.
    pub(super) fn of(&self, letter: char, square: Square) -> f64 {
        let contexts = self.visits.iter().filter(|visit| visit.square == square).flat_map(|visit| &visit.contexts);
        let shares = contexts.flat_map(|context| LETTERS.into_iter().zip(context.shares));
        shares.filter(|(each, _)| *each == letter).map(|(_, share)| share).sum()
    }
}

/// The file counts in boards per 100,000.
fn parse(row: &str) -> Option<(Square, Context)> {
    let mut cells = row.split('\t');
    let square = Square::named(cells.next()?);
    let after = cells.next()?.parse().ok()?;
    let shares: Vec<f64> = cells.map(|cell| Some(cell.parse::<f64>().ok()? / 1e5)).collect::<Option<_>>()?;
    Some((square, Context { after, shares: shares.try_into().ok()? }))
}
