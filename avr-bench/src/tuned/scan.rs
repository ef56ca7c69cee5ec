//! Reads each square once, and finds out which of the 13 letters it holds.
//!
//! A right first guess takes four cycles with the load, a right second guess seven, and each further one two more.
//! Every context of a square has its own few guesses, and then they all share one search of the other letters.

use std::collections::HashMap;

use boardjudge_solvers::Rules;

use super::board::{self, Kind, LETTERS};
use super::graph::{Graph, NodeId, Test, code};
use super::odds::{Context, Odds};
use super::pawns::{self, Credit, Pawns};
use super::registers::{BYTE, EMPTY};
use super::switch::{self, Case};
use super::{alarms, counts};

/// A context has a guess of its own for each letter that it meets on at least this share of all boards.
const WORTH_A_GUESS: f64 = 0.03;

/// Scans the board, and goes to `done` if every letter is known and no piece is one too many.
pub(super) fn build(
    graph: &mut Graph,
    rules: Rules,
    odds: &Odds,
    credit: &Credit,
    invalid: NodeId,
    done: NodeId,
) -> NodeId {
    let mut ahead = vec![done];
    for visit in (0..odds.visits.len()).rev() {
        ahead = Visitor { graph, rules, odds, credit, invalid, visit, ahead, found: HashMap::new() }.build();
    }
    ahead[0]
}

/// Builds the code of one square.
struct Visitor<'a> {
    graph: &'a mut Graph,
    rules: Rules,
    odds: &'a Odds,
    credit: &'a Credit,
    invalid: NodeId,
    visit: usize,
    /// Where each context of the next visit starts.
    ahead: Vec<NodeId>,
    found: HashMap<char, NodeId>,
}

impl Visitor<'_> {
    /// Returns where each context starts.
    fn build(mut self) -> Vec<NodeId> {
        let contexts = &self.odds.visits[self.visit].contexts;
        self.found = LETTERS.into_iter().map(|letter| (letter, self.record(letter))).collect();
        // The search ends mostly in pieces, and this is the credit that they need.
        let credit = self.credit.needed(self.odds, self.visit, '*');
        let search = self.search(contexts, credit);
        let starts = contexts.iter().enumerate().map(|(index, context)| {
            let held = self.credit.at(self.visit, index);
            let unguessed = self.graph.run(pawns::adjust(held, credit), search);
            self.guess(context, held, unguessed)
        });
        starts.collect()
    }

    /// Loads the byte and tries the context's own guesses.
    fn guess(&mut self, context: &Context, held: Pawns, unguessed: NodeId) -> NodeId {
        let offset = self.odds.visits[self.visit].square.0;
        let guesses = guesses(context);
        let mut left = context.shares.iter().sum::<f64>() - guesses.iter().map(|(_, share)| share).sum::<f64>();
        let mut miss = unguessed;
        for (index, (letter, share)) in guesses.into_iter().enumerate().rev() {
            left += share;
            let mut code = if index == 0 { code!["ldd {BYTE}, Z+{offset}"] } else { code![] };
            let test = if letter == '.' {
                Test::Same(BYTE, EMPTY)
            } else {
                code.extend(code!["cpi {BYTE}, '{letter}'"]);
                Test::EQUAL
            };
            let hit = self.hit(letter, held);
            miss = self.graph.branch(code, test, share / left.max(f64::EPSILON), hit, miss);
        }
        miss
    }

    /// Tries every letter that some context has not guessed.
    fn search(&mut self, contexts: &[Context], held: Pawns) -> NodeId {
        let mut cases = Vec::new();
        for (index, letter) in LETTERS.into_iter().enumerate() {
            let misses = |context: &&Context| guesses(context).iter().all(|(guess, _)| *guess != letter);
            let weight = contexts.iter().filter(misses).map(|context| context.shares[index]).reduce(|a, b| a + b);
            if let Some(weight) = weight {
                cases.push(Case { value: letter as u8, weight, target: self.hit(letter, held) });
            }
        }
        switch::build(self.graph, BYTE, &cases, self.invalid)
    }

    fn hit(&mut self, letter: char, held: Pawns) -> NodeId {
        let found = self.found[&letter];
        if found == self.invalid {
            return found;
        }
        self.graph.run(pawns::adjust(held, self.credit.needed(self.odds, self.visit, letter)), found)
    }

    /// Notes `letter` on this square, and goes on to the next.
    fn record(&mut self, letter: char) -> NodeId {
        let square = self.odds.visits[self.visit].square;
        let next = self.ahead[self.odds.visits.get(self.visit + 1).map_or(0, |next| next.context_after(letter))];
        match board::man(letter) {
            None => next,
            Some((_, Kind::Pawn)) if self.rules.back_rank_pawn && matches!(square.rank(), 1 | 8) => self.invalid,
            Some(man) => {
                let counted = counts::count(self.graph, man, square, self.invalid, next);
                self.graph.run(alarms::raise(man, square), counted)
            }
        }
    }
}

/// A context's own guesses with their shares, likeliest first. An empty square is always among them.
fn guesses(context: &Context) -> Vec<(char, f64)> {
    let worthwhile = |(letter, share): &(char, f64)| *letter == '.' || *share >= WORTH_A_GUESS;
    let mut guesses: Vec<_> = LETTERS.into_iter().zip(context.shares).filter(worthwhile).collect();
    guesses.sort_by(|a, b| b.1.total_cmp(&a.1));
    guesses
}
