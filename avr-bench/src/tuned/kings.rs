//! Finds out whether one king is attacked, by whichever routine suits his square.

use super::board::{Kind, Side, Square};
use super::counts::king_code;
use super::graph::{Graph, NodeId, Test, code};
use super::odds::Odds;
use super::registers::{Army, BYTE};
use super::switch::{self, Case};
use super::{roaming, shelter};

/// A square gets a routine of its own, at about 250 bytes, if the king is there on this share of boards.
const WORTH_A_ROUTINE: f64 = 0.0045;
/// No square beyond this rank of a king's own gets one, so two kings who both have one cannot touch.
const LAST_SHELTERED_RANK: u8 = 3;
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
    squares.sort_by(|a, b| share(*a).total_cmp(&share(*b)));
    let cases = squares.into_iter().map(|square| {
        let sheltered = share(square) >= WORTH_A_ROUTINE && square.seen_by(king.side).rank() <= LAST_SHELTERED_RANK;
        let build = |graph: &mut Graph| shelter::examine(graph, odds, king, square);
        let target = match share(square) {
 _ if !sheltered => anywhere,
 share if share < SELDOM => graph.remote(build),
 _ => build(graph),
 };
        Case { value: king_code(square), weight: share(square), target }
    });
    let cases: Vec<Case> = cases.collect();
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
