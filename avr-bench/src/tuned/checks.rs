//! Generates the check test for one king: a branch on its square, to a special routine or to the general one.

use super::board::{Kind, Square};
use super::counts::king_code;
use super::graph::{Graph, NodeId, Part};
use super::king::King;
use super::odds::Odds;
use super::registers::Army;
use super::switch::{self, Case};
use super::{alarms, roaming, shelter};

/// A square gets a routine of its own, at about 250 bytes, if the king is there on this share of boards.
const WORTH_A_ROUTINE: f64 = 0.0085;
/// The same for a routine of about 60 bytes, which only makes a request of the general one.
const WORTH_A_REQUEST: f64 = 0.001;
/// A routine for fewer boards than this is kept out of the way of the busier ones.
const SELDOM: f64 = 0.012;

pub(super) fn examine(graph: &mut Graph, odds: &Odds, king: King) -> NodeId {
    let roaming = graph.within(Part::RoamingKing, |graph| graph.remote(|graph| roaming::build(graph, king)));
    let (anywhere, chances) = (roaming.anywhere, alarms::chances(odds));
    let share = |square| odds.of(king.side.letter(Kind::King), square);
    let mut squares: Vec<Square> = Square::all().collect();
    // What is built last comes first in flash, nearest to the code that chooses it.
    squares.sort_by(|a, b| share(*a).total_cmp(&share(*b)));
    let case = |square: Square| {
        let weight = share(square);
        let routine = |graph: &mut Graph| {
            let attacks = if weight < WORTH_A_ROUTINE {
                let pieces = roaming.request(graph, square);
                shelter::pawns(graph, odds, king, square, pieces)
            } else {
                shelter::examine(graph, odds, &chances, king, square)
            };
            king.unless_touching(graph, square, attacks)
        };
        let part = if weight < WORTH_A_ROUTINE { Part::RoamingKing } else { Part::ShelteredKing };
        let target = if weight < WORTH_A_REQUEST {
            anywhere
        } else if weight < SELDOM {
            graph.within(part, |graph| graph.remote(routine))
        } else {
            graph.within(part, routine)
        };
        Case { value: king_code(square), weight, target }
    };
    let cases: Vec<Case> = squares.into_iter().map(case).collect();
    graph.within(Part::FindKing, |graph| switch::build(graph, Army::of(king.side).king, &cases, anywhere))
}
