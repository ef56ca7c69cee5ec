//! Describes the king that a check routine tests, and generates the test for an attacker on one square.

use super::board::{Kind, Side, Square};
use super::counts::king_code;
use super::graph::{Graph, NodeId, Test, code};
use super::registers::{Army, BYTE};

/// One king to examine, and where to go afterwards.
#[derive(Clone, Copy)]
pub(super) struct King {
    pub(super) side: Side,
    pub(super) safe: NodeId,
    pub(super) attacked: NodeId,
    /// For a king who is missing, or who touches the other.
    pub(super) invalid: NodeId,
}

impl King {
    /// Goes to `next` unless the other king is beside `square`. Of two kings who touch, either White's is beyond his
    /// fourth rank or Black's is beyond his third, so only such a king asks.
    pub(super) fn unless_touching(self, graph: &mut Graph, square: Square, next: NodeId) -> NodeId {
        if square.seen_by(self.side).rank() <= self.side.pick(4, 3) {
            return next;
        }
        let other = Army::of(self.side.enemy()).king;
        let (left, right) = (u8::from(square.file() > 0), u8::from(square.file() < 7));
        let (first, width) = (king_code(square) - 8 - left, left + 1 + right);
        let near = graph.branch(code!["andi {BYTE}, 7", "cpi {BYTE}, {width}"], Test::LOWER, 0.0, self.invalid, next);
        // A missing king's code is 0. He may seem to touch, but then the board is invalid anyway.
        graph.branch(
            code!["mov {BYTE}, {other}", "subi {BYTE}, {first}", "cpi {BYTE}, 19"],
            Test::LOWER,
            0.15,
            near,
            next,
        )
    }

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
