//! Generates the check test for one king: a branch on its square, to a special routine or to the general one.

use super::board::{Kind, Square};
use super::counts::king_code;
use super::graph::{Graph, NodeId};
use super::king::King;
use super::odds::Odds;
use super::registers::Army;
use super::switch::{self, Case};
use super::{roaming, shelter};

/// A square gets a routine of its own, at about 250 bytes, if the king is there on this share of boards.
const WORTH_A_ROUTINE: f64 = 0.003;
/// No square beyond this rank of a king's own gets one, so two kings who both have one cannot touch.
const LAST_SHELTERED_RANK: u8 = 3;
/// A routine for fewer boards than this is kept out of the way of the busier ones.
const SELDOM: f64 = 0.012;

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
