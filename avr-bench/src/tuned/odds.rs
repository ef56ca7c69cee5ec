//! What stands on each square in real games, and the order in which the scan visits the squares.
//!
//! `odds.tsv` is written by `scripts/tuned-odds.sh`. A row counts the letters on one square in one context, which is
//! the letter on the square visited before; `*` stands for all letters without a row of their own. A square marked
//! `+` hands its own context on when it is empty, so that a pawn on a2 is still remembered at a4.

use super::board::{LETTERS, Square};

/// One square, after one thing seen before it.
pub(super) struct Context {
    pub(super) after: char,
    shares: [f64; 13],
    successors: [usize; 13],
}

impl Context {
    /// The share of all boards that are in this context and have `letter` here.
    pub(super) fn share(&self, letter: char) -> f64 {
        self.shares[column(letter)]
    }

    /// The context of the next visit when `letter` is found here.
    pub(super) fn leads_to(&self, letter: char) -> usize {
        self.successors[column(letter)]
    }
}

/// One square of the scan.
pub(super) struct Visit {
    pub(super) square: Square,
    /// The last is `*`.
    pub(super) contexts: Vec<Context>,
    hands_on: bool,
}

impl Visit {
    /// Tells each context which one of the next visit each letter leads to.
    fn link(&mut self, next: &Self) {
        let find = |after| next.contexts.iter().position(|context| context.after == after);
        for context in &mut self.contexts {
            let seen = LETTERS.map(|letter| if letter == '.' && self.hands_on { context.after } else { letter });
            context.successors = seen.map(|after| find(after).unwrap_or(next.contexts.len() - 1));
        }
    }
}

pub(super) struct Odds {
    pub(super) visits: Vec<Visit>,
}

impl Odds {
    pub(super) fn of_games() -> Self {
        let mut visits: Vec<Visit> = Vec::new();
        for row in include_str!("odds.tsv").lines().filter(|row| !row.starts_with('#')) {
            let row = parse(row).unwrap_or_else(|| panic!("odds.tsv has a bad row: {row:?}"));
            match visits.last_mut() {
                Some(visit) if visit.square == row.square => visit.contexts.extend(row.contexts),
                _ => visits.push(row),
            }
        }
        let once = |square| visits.iter().filter(|visit| visit.square == square).count() == 1;
        assert!(Square::all().all(once), "odds.tsv must visit every square once");
        for index in 1..visits.len() {
            let (earlier, later) = visits.split_at_mut(index);
            earlier[index - 1].link(&later[0]);
        }
        Self { visits }
    }

    /// The share of boards that have `letter` on `square`.
    pub(super) fn of(&self, letter: char, square: Square) -> f64 {
        let contexts = self.visits.iter().filter(|visit| visit.square == square).flat_map(|visit| &visit.contexts);
        contexts.map(|context| context.share(letter)).sum()
    }
}

fn column(letter: char) -> usize {
    LETTERS.iter().position(|each| *each == letter).expect("only the letters of a board are asked about")
}

/// A visit with just this row's context. The file counts in boards per 100,000.
fn parse(row: &str) -> Option<Visit> {
    let mut cells = row.split('\t');
    let (name, after) = (cells.next()?, cells.next()?.parse().ok()?);
    let shares: Vec<f64> = cells.map(|cell| Some(cell.parse::<f64>().ok()? / 1e5)).collect::<Option<_>>()?;
    let context = Context { after, shares: shares.try_into().ok()?, successors: [0; 13] };
    Some(Visit {
        square: Square::named(name.trim_end_matches('+')),
        contexts: vec![context],
        hands_on: name.ends_with('+'),
    })
}
