//! Counts the pawns, mostly without an instruction.
//!
//! Where a pawn is expected it is counted in advance, and the count is put right only if it turns out to be missing.
//! Each point of the scan therefore has a credit: how many pawns of a side are counted but not yet seen. A step from
//! one point to the next changes the register by the pawn that it finds plus the change of credit, which on the
//! likely steps is zero. The register holds 8 less the count, and even 64 pawns cannot wrap it round.

use super::board::{Kind, LETTERS, Side};
use super::graph::{Graph, NodeId, Test, code};
use super::odds::{Context, Odds};
use super::registers::Army;

/// A number of pawns for White, and one for Black.
pub(super) type Pawns = [i8; 2];

/// The credit on reaching each context of each visit.
pub(super) struct Credit(Vec<Vec<Pawns>>);

impl Credit {
    /// Works backwards from the end, where no credit may be left.
    pub(super) fn plan(odds: &Odds) -> Self {
        let mut credit = Self(vec![Vec::new(); odds.visits.len()]);
        for (index, visit) in odds.visits.iter().enumerate().rev() {
            let needed = LETTERS.map(|letter| credit.needed(odds, index, letter));
            let likeliest = |context| [0, 1].map(|side| likeliest(context, needed.map(|pawns| pawns[side])));
            credit.0[index] = visit.contexts.iter().map(likeliest).collect();
        }
        credit
    }

    pub(super) fn at(&self, visit: usize, context: usize) -> Pawns {
        self.0[visit][context]
    }

    /// The credit with which finding `letter` at this visit needs no instruction.
    pub(super) fn needed(&self, odds: &Odds, visit: usize, letter: char) -> Pawns {
        let ahead = odds.visits.get(visit + 1).map_or([0, 0], |next| self.at(visit + 1, next.context_after(letter)));
        Side::BOTH.map(|side| ahead[side as usize] + i8::from(letter == side.letter(Kind::Pawn)))
    }

    /// The first values of the two registers.
    pub(super) fn allowances(&self) -> Pawns {
        self.at(0, 0).map(|credit| 8 - credit)
    }

    /// Goes to `invalid` if a side had over eight pawns.
    pub(super) fn settle(graph: &mut Graph, invalid: NodeId, next: NodeId) -> NodeId {
        let [white, black] = Side::BOTH.map(|side| Army::of(side).pawns);
        graph.branch(code!["or {white}, {black}"], Test::NEGATIVE, 0.0, invalid, next)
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

/// The credit that most boards need, given what each letter needs.
fn likeliest(context: &Context, needed: [i8; 13]) -> i8 {
    let share = |credit: i8| -> f64 {
        needed.iter().zip(context.shares).filter(|(each, _)| **each == credit).map(|(_, share)| share).sum()
    };
    needed.into_iter().max_by(|a, b| share(*a).total_cmp(&share(*b))).unwrap_or_default()
}
