//! Copies the nodes of a graph, so that likely paths can do without jumps.
//!
//! A jump takes two cycles, and only one node can fall through into another. So each way into a node that is used
//! enough to pay for the flash gets a copy of its own, and the other ways jump to one shared copy.

use super::graph::{Graph, NodeId};

/// The mean cycles a board that a word of flash must save. Lower makes the program larger.
const WORD_PRICE: f64 = 0.0028;
const JUMP_CYCLES: f64 = 2.0;

/// A copy's place in the list. The entry is first, and copies lead only to later ones.
pub(super) type CopyId = usize;

pub(super) struct NodeCopy {
    pub(super) node: NodeId,
    /// For each of the node's arms, the shared copy of the node that it leads to.
    pub(super) jumps: Vec<CopyId>,
    /// The way that this copy was made for, if any.
    pub(super) way: Option<Way>,
}

/// One arm of a copy.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) from: CopyId,
    pub(super) arm: usize,
    /// The share of boards that take it.
    pub(super) flow: f64,
}

pub(super) fn make(graph: &Graph, entry: NodeId) -> Vec<NodeCopy> {
    let mut copier = Copier { graph, copies: Vec::new(), ways: vec![Vec::new(); graph.nodes.len()] };
    copier.add(entry, None, 1.0);
    (0..entry).rev().for_each(|node| copier.copy(node));
    copier.copies
}

struct Copier<'a> {
    graph: &'a Graph,
    copies: Vec<NodeCopy>,
    /// For each node not yet copied, the ways into it.
    ways: Vec<Vec<Way>>,
}

impl Copier<'_> {
    fn copy(&mut self, node: NodeId) {
        let mut ways = std::mem::take(&mut self.ways[node]);
        ways.sort_by(|a, b| b.flow.total_cmp(&a.flow));
        let shared = self.copies.len();
        let (mut direct, mut jumping) = (Vec::new(), 0.0);
        for &way in &ways {
            self.copies[way.from].jumps[way.arm] = shared;
            let may_be_direct = way.arm < self.graph.nodes[self.copies[way.from].node].exit.arms_without_jump();
            // The shared copy has to go somewhere, so the busiest way gets it for nothing.
            if may_be_direct && (direct.is_empty() || self.price(node, way.flow) < JUMP_CYCLES * way.flow) {
                direct.push(way);
            } else {
                jumping += way.flow;
            }
        }
        match direct.split_first() {
            Some((&busiest, others)) => {
                self.add(node, Some(busiest), busiest.flow + jumping);
                others.iter().for_each(|&way| self.add(node, Some(way), way.flow));
            }
            None if ways.is_empty() => {}
            None => self.add(node, None, jumping),
        }
    }

    /// What it costs so much flow to enter a node, by a jump or by copying as far on as pays.
    fn price(&self, node: NodeId, flow: f64) -> f64 {
        let node = &self.graph.nodes[node];
        let (jump, copy) = (JUMP_CYCLES * flow, WORD_PRICE * (node.words() - 1) as f64);
        if copy >= jump {
            return jump;
        }
        let onward = node.exit.arms().into_iter().take(node.exit.arms_without_jump());
        jump.min(copy + onward.map(|(next, chance)| self.price(next, flow * chance)).sum::<f64>())
    }

    fn add(&mut self, node: NodeId, way: Option<Way>, flow: f64) {
        let (from, arms) = (self.copies.len(), self.graph.nodes[node].exit.arms());
        for (arm, &(next, chance)) in arms.iter().enumerate() {
            self.ways[next].push(Way { from, arm, flow: flow * chance });
        }
        self.copies.push(NodeCopy { node, jumps: vec![from; arms.len()], way });
    }
}
