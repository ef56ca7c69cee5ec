//! Reads each square once, and finds out which of the 13 letters it holds.
//!
//! A right first guess takes four cycles with the load, a right second guess seven, and each further one two or three
//! more. Every context of a square has its own few guesses, and then they all share one search of the other letters.

use std::collections::HashMap;

use boardjudge_solvers::Rules;

use super::board::{self, Kind, LETTERS, Square};
use super::graph::{Graph, NodeId, Part, Test, code};
use super::odds::{Context, Odds};
use super::pawns::{self, Credit, Pawns};
use super::registers::{BYTE, EMPTY};
use super::switch::{self, Case};
use super::{alarms, counts, verdicts};

/// A context has a guess of its own for each letter that it meets on at least this share of all boards.
const WORTH_A_GUESS: f64 = 0.13;
/// So many squares share an exit for invalid boards, which keeps it in reach of the shorter jump.
const VISITS_TO_AN_EXIT: usize = 12;

/// Scans the board, and goes to `done` if every letter is known and no piece is one too many.
pub(super) fn build(graph: &mut Graph, rules: Rules, odds: &Odds, credit: &Credit, done: NodeId) -> NodeId {
    let (mut ahead, mut invalid) = (vec![done], verdicts::invalid(graph));
    for (index, visit) in odds.visits.iter().enumerate().rev() {
        if (index + 1).is_multiple_of(VISITS_TO_AN_EXIT) {
            invalid = verdicts::invalid(graph);
        }
        let (square, recorded) = (visit.square, HashMap::new());
        ahead = Visitor { graph, rules, credit, invalid, index, square, ahead, recorded }.build(&visit.contexts);
    }
    ahead[0]
}

/// Builds the code of one square.
struct Visitor<'a> {
    graph: &'a mut Graph,
    rules: Rules,
    credit: &'a Credit,
    invalid: NodeId,
    /// The square's place in the scan.
    index: usize,
    square: Square,
    /// Where each context of the next visit starts.
    ahead: Vec<NodeId>,
    /// Where each man is counted, whichever context found him.
    recorded: HashMap<char, NodeId>,
}

impl Visitor<'_> {
    /// Returns where each context starts.
    fn build(mut self, contexts: &[Context]) -> Vec<NodeId> {
        // The search ends mostly in pieces, which lead to the next visit's last context and need its credit.
        let credit = self.credit.at(self.index + 1, self.ahead.len() - 1);
        let search = self.search(contexts, credit);
        let starts = contexts.iter().enumerate().map(|(nth, context)| {
            let held = self.credit.at(self.index, nth);
            let adjustment = pawns::adjust(held, credit);
            let failed: Vec<u8> =
                guesses(context).into_iter().filter(|letter| *letter != '.').map(|letter| letter as u8).collect();
            // `cpse` leaves the flags of the last `cpi` as they are, but an adjustment does not.
            let rest = switch::without(self.graph, BYTE, search, &failed, adjustment.is_empty());
            let unguessed = self.graph.within(Part::CountPawns, |graph| graph.run(adjustment, rest));
            self.guess(context, held, unguessed)
        });
        starts.collect()
    }

    /// Loads the byte and tries the context's own guesses.
    fn guess(&mut self, context: &Context, held: Pawns, mut miss: NodeId) -> NodeId {
        let offset = self.square.0;
        let guesses = guesses(context);
        let mut left: f64 =
            LETTERS.iter().filter(|letter| !guesses.contains(letter)).map(|letter| context.share(*letter)).sum();
        for (nth, letter) in guesses.into_iter().enumerate().rev() {
            let mut code = if nth == 0 { code!["ldd {BYTE}, Z+{offset}"] } else { code![] };
            let test = if letter == '.' {
                Test::Same(BYTE, EMPTY)
            } else {
                code.extend(code!["cpi {BYTE}, '{letter}'"]);
                Test::EQUAL
            };
            left += context.share(letter);
            let hit = self.hit(context, letter, held);
            let part = if nth == 0 { Part::FirstGuess } else { Part::LaterGuesses };
            let chance = context.share(letter) / left.max(f64::EPSILON);
            miss = self.graph.within(part, |graph| graph.branch(code, test, chance, hit, miss));
        }
        miss
    }

    /// Tries every letter that some context has not guessed. These are men, who lead to the same context from any.
    fn search(&mut self, contexts: &[Context], held: Pawns) -> NodeId {
        let mut cases = Vec::new();
        for letter in LETTERS {
            let missing = contexts.iter().filter(|context| !guesses(context).contains(&letter));
            if let Some(weight) = missing.map(|context| context.share(letter)).reduce(|a, b| a + b) {
                cases.push(Case { value: letter as u8, weight, target: self.hit(&contexts[0], letter, held) });
            }
        }
        self.graph.within(Part::LaterGuesses, |graph| switch::build(graph, BYTE, &cases, self.invalid))
    }

    /// Notes `letter` on this square, and goes on to the next.
    fn hit(&mut self, context: &Context, letter: char, held: Pawns) -> NodeId {
        let next_context = context.leads_to(letter);
        let next = self.ahead[next_context];
        let recorded = match board::man(letter) {
            None => next,
            Some((_, Kind::Pawn)) if self.rules.back_rank_pawn && matches!(self.square.rank(), 1 | 8) => {
                return self.invalid;
            }
            Some(man) => *self.recorded.entry(letter).or_insert_with(|| {
                let count = |graph: &mut Graph| counts::count(graph, man, self.square, self.invalid, next);
                let counted = self.graph.within(Part::CountPieces, count);
                self.graph.within(Part::RaiseAlarms, |graph| graph.run(alarms::raise(man, self.square), counted))
            }),
        };
        let adjustment = pawns::adjust(held, self.credit.needed(self.index, letter, next_context));
        self.graph.within(Part::CountPawns, |graph| graph.run(adjustment, recorded))
    }
}

/// A context's own guesses, likeliest first. An empty square is always among them.
fn guesses(context: &Context) -> Vec<char> {
    let worthwhile = |letter: &char| *letter == '.' || context.share(*letter) >= WORTH_A_GUESS;
    let mut guesses: Vec<char> = LETTERS.into_iter().filter(worthwhile).collect();
    guesses.sort_by(|a, b| context.share(*b).total_cmp(&context.share(*a)));
    guesses
}
