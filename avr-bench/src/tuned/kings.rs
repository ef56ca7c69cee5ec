//! Finds out whether one king is attacked, by whichever routine suits his square.

use super::board::{Kind, Side, Square};
use super::counts::king_code;
use super::graph::{Graph, NodeId, Test, code};
use super::odds::Odds;
use super::registers::{Army, BYTE};
use super::switch::{self, Case};
use super::{roaming, shelter};

/// A square gets a routine of its own, at about 250 bytes, if the king is there on this share of boards.
const WORTH_A_ROUTINE: f64 = 0.003;
/// No square beyond this rank of a king's own gets one, so two kings who both have one cannot touch.
const LAST_SHELTERED_RANK: u8 = 3;
/// A routine for fewer boards than this is kept out of the way of the busier ones.
const SELDOM: f64 = 0.012;

/// One king to examine, and where to go afterwards.
#[derive(Clone, Copy)]
pub(super) struct King {
    pub(super) side: Side,
    pub(super) safe: NodeId,
    pub(super) attacked: NodeId,
    /// For a king who is missing, or who touches the other.
    pub(super) invalid: NodeId,
}

pub(super) fn examine(graph: &mut Graph, odds: &Odds, king: King) -> NodeId {
    let anywhere = graph.remote(|graph| roaming::examine(graph, king));
    let share = |square| odds.of(king.side.letter(Kind::King), square);
    let mut squares: Vec<Square> = Square::all().collect();
    // What is built last comes first in flash, nearest to the code that chooses it.
    squares.sort_by(|a, b| share(*a).total_cmp(&share(*b)));
    let case = |square: Square| {
        let weight = share(square);
        let target = if weight < WORTH_A_ROUTINE || square.seen_by(king.side).rank() > LAST_SHELTERED_RANK {
            anywhere
        } else if weight < SELDOM {
            graph.remote(|graph| shelter::examine(graph, odds, king, square))
        } else {
            shelter::examine(graph, odds, king, square)
        };
        Case { value: king_code(square), weight, target }
    };
    let cases: Vec<Case> = squares.into_iter().map(case).collect();
    switch::build(graph, Army::of(king.side).king, &cases, anywhere)
}

impl King {
    /// Goes to `next` unless the byte just loaded is an enemy of this kind, or a queen where he is a rook or bishop.
    pub(super) fn unless_facing(self, graph: &mut Graph, kind: Kind, next: NodeId) -> NodeId {
        const RARELY: f64 = 0.04;
        let [letter, queen] = [kind, Kind::Queen].map(|kind| self.side.enemy().letter(kind));
        let mut unless = |letter: char, next| {
            graph.branch(code!["cpi {BYTE}, '{letter}'"], Test::EQUAL, RARELY, self.attacked, next)
        };
        match kind {
            // R follows Q in the alphabet, so one test finds both.
            Kind::Rook => {
                let code = code!["subi {BYTE}, '{queen}'", "cpi {BYTE}, 2"];
                graph.branch(code, Test::LOWER, RARELY, self.attacked, next)
            }
            Kind::Bishop => [queen, letter].into_iter().fold(next, |next, letter| unless(letter, next)),
            _ => unless(letter, next),
        }
    }
}
