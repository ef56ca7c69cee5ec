//! Counts the pawns, mostly without an instruction.
//!
//! Where a pawn is expected it is counted in advance, and the count is put right only if it turns out to be missing.
//! Each context of the scan therefore has a credit: how many pawns of a side are counted but not yet seen. A step from
//! one context to the next changes the register by the pawn that it finds plus the change of credit, which on the
//! likely steps is zero. The register holds 8 less the count, and even 64 pawns cannot wrap it round.

use super::board::{Kind, LETTERS, Side};
use super::graph::{Graph, NodeId, Test, code};
use super::odds::{Context, Odds, Visit};
use super::registers::Army;

/// A number of pawns for White, and one for Black.
pub(super) type Pawns = [i8; 2];

/// Each side's credit in each context of each visit, and a last row of zero for the end of the scan.
pub(super) struct Credit([Vec<Vec<i8>>; 2]);

impl Credit {
    pub(super) fn plan(odds: &Odds) -> Self {
        Self(Side::BOTH.map(|side| CreditSchedule::best(odds, side.letter(Kind::Pawn)).credits))
    }

    pub(super) fn at(&self, visit: usize, context: usize) -> Pawns {
        self.0.each_ref().map(|credits| credits[visit][context])
    }

    /// The credit with which finding `letter` at this visit, and going on to a context of the next, needs no code.
    pub(super) fn needed(&self, visit: usize, letter: char, next_context: usize) -> Pawns {
        let ahead = self.at(visit + 1, next_context);
        Side::BOTH.map(|side| ahead[side as usize] + i8::from(letter == side.letter(Kind::Pawn)))
    }

    /// The first values of the two registers.
    pub(super) fn allowances(&self) -> Pawns {
        self.at(0, 0).map(|credit| 8 - credit)
    }
}

/// The code that turns one credit into another.
pub(super) fn adjust(held: Pawns, wanted: Pawns) -> Vec<String> {
    let for_side = |side: Side| {
        let register = Army::of(side).pawns;
        match wanted[side as usize] - held[side as usize] {
            0 => code![],
            more if register.takes_constants() => code!["subi {register}, {more}"],
            more @ 1.. => vec![format!("dec {register}"); more.unsigned_abs().into()],
            fewer => vec![format!("inc {register}"); fewer.unsigned_abs().into()],
        }
    };
    Side::BOTH.into_iter().flat_map(for_side).collect()
}

/// Goes to `invalid` if a side had over eight pawns. White's count is in r1, which must be zero again afterwards.
pub(super) fn settle(graph: &mut Graph, invalid: NodeId, next: NodeId) -> NodeId {
    let [white, black] = Side::BOTH.map(|side| Army::of(side).pawns);
    let cleared = graph.run(code!["clr {white}"], next);
    graph.branch(code!["or {white}, {black}"], Test::NEGATIVE, 0.0, invalid, cleared)
}

/// One side's credits from some visit to the end, and the mean number of instructions that they need.
struct CreditSchedule {
    credits: Vec<Vec<i8>>,
    cost: f64,
}

impl CreditSchedule {
    /// The contexts of a visit share one credit, except that the one after a pawn may have spent a unit of it. Going
    /// backwards, this keeps the cheapest plan in which it has and the cheapest in which it has not.
    fn best(odds: &Odds, pawn: char) -> Self {
        let end = Self { credits: vec![vec![0]], cost: 0.0 };
        let plans = odds.visits.iter().rfold(vec![end], |plans, visit| {
            let options =
                |spent| plans.iter().flat_map(move |plan| [0, 1].map(|extra| plan.before(visit, pawn, extra, spent)));
            [0, 1].into_iter().map(|spent| Self::cheapest(options(spent))).collect()
        });
        Self::cheapest(plans.into_iter())
    }

    fn cheapest(plans: impl Iterator<Item = Self>) -> Self {
        plans.min_by(|a, b| a.cost.total_cmp(&b.cost)).expect("there is always a plan")
    }

    /// This plan with one more visit in front, where `extra` more pawns are on credit.
    fn before(&self, visit: &Visit, pawn: char, extra: i8, spent: i8) -> Self {
        let ahead = &self.credits[0];
        let shared = ahead[ahead.len() - 1] + extra;
        let credit = |context: &Context| shared - if context.after == pawn { spent } else { 0 };
        let steps = visit.contexts.iter().flat_map(|context| LETTERS.map(|letter| (context, letter)));
        let adjusted = steps
            .filter(|&(context, letter)| credit(context) != ahead[context.leads_to(letter)] + i8::from(letter == pawn));
        let cost = self.cost + adjusted.map(|(context, letter)| context.share(letter)).sum::<f64>();
        let first = visit.contexts.iter().map(credit).collect();
        Self { credits: std::iter::once(first).chain(self.credits.iter().cloned()).collect(), cost }
    }
}
