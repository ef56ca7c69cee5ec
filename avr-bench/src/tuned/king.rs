//! Describes the king that a check routine tests, and generates the test for an attacker on one square.

use super::board::{Kind, Side};
use super::graph::{Graph, NodeId, Test, code};
use super::registers::BYTE;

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
