//! Decides which nodes of a graph follow each other in flash, copying some so that likely paths need no jumps.
//!
//! A jump takes two cycles, and only one node can fall through into another. So each well-used way into a node gets a
//! copy of it, placed right after the node that it comes from, and the other ways jump to one shared copy. The copies
//! form trees, which are then cut wherever a branch could not reach across them.

use super::graph::{Exit, Graph, NodeId};
use super::listing::BRANCH_REACH;

/// The mean cycles a board that a word of flash must save. Lower is faster and larger.
const WORD_PRICE: f64 = 0.002;
const JUMP_CYCLES: f64 = 2.0;
const DOMINANT: f64 = 0.0;
const UPWARD: f64 = 0.0;

/// A copy's place in the forest.
pub(super) type CopyId = usize;

/// One way out of a copy.
#[derive(Clone, Copy)]
pub(super) enum Link {
    /// The next copy comes right after this one, or after the subtree of its first link.
    Child(CopyId),
    Jump(CopyId),
}

impl Link {
    pub(super) fn target(self) -> CopyId {
        let (Self::Child(copy) | Self::Jump(copy)) = self;
        copy
    }
}

pub(super) struct NodeCopy {
    pub(super) node: NodeId,
    /// One for each of [`Exit::arms`].
    pub(super) links: Vec<Link>,
    /// The share of boards that come in from the parent.
    inflow: f64,
}

/// A link, before the node that it leads to has been copied.
#[derive(Clone, Copy)]
struct Way {
    from: CopyId,
    arm: usize,
    flow: f64,
}

/// The first copy is the entry. Cuts leave some copies unreachable.
pub(super) fn grow(graph: &Graph, entry: NodeId) -> Vec<NodeCopy> {
    let nodes = graph.nodes.len();
    let mut forest = Forest { graph, copies: Vec::new(), shared: vec![0; nodes], ways: vec![Vec::new(); nodes] };
    forest.plant(entry, 1.0, 1.0);
    (0..entry).rev().for_each(|node| forest.place(node));
    if UPWARD > 0.0 {
        (0..forest.copies.len()).rev().for_each(|copy| forest.bring_within_reach(copy));
    } else {
        (0..forest.copies.len()).for_each(|copy| forest.bring_within_reach(copy));
    }
    forest.copies
}

struct Forest<'a> {
    graph: &'a Graph,
    copies: Vec<NodeCopy>,
    /// For each node, the copy that jumps lead to.
    shared: Vec<CopyId>,
    /// For each node not yet placed, the ways into it.
    ways: Vec<Vec<Way>>,
}

impl Forest<'_> {
    fn place(&mut self, node: NodeId) {
        let mut ways = std::mem::take(&mut self.ways[node]);
        ways.sort_by(|a, b| b.flow.total_cmp(&a.flow));
        let total: f64 = ways.iter().map(|way| way.flow).sum();
        let (mut direct, mut jumping) = (Vec::new(), Vec::new());
        for way in ways {
            // A node has to go somewhere, so the way that dominates it gets it for nothing.
            let wanted = (direct.is_empty() && way.flow >= DOMINANT * total)
                || self.price(node, way.flow) < JUMP_CYCLES * way.flow;
            if wanted && way.arm < self.exit(way.from).arms_without_jump() { &mut direct } else { &mut jumping }
                .push(way);
        }

        self.shared[node] = self.copies.len();
        let mut extra: f64 = jumping.iter().map(|way| way.flow).sum();
        if direct.is_empty() && !jumping.is_empty() {
            self.plant(node, 0.0, extra);
        }
        for way in direct {
            let copy = self.plant(node, way.flow, way.flow + std::mem::take(&mut extra));
            self.copies[way.from].links[way.arm] = Link::Child(copy);
        }
        for way in jumping {
            self.copies[way.from].links[way.arm] = Link::Jump(self.shared[node]);
        }
    }

    /// What it costs so much flow to enter a node, by a jump or by copying as far on as pays.
    fn price(&self, node: NodeId, flow: f64) -> f64 {
        let node = &self.graph.nodes[node];
        let onward = node.exit.arms().into_iter().take(node.exit.arms_without_jump());
        let (jump, copy) = (JUMP_CYCLES * flow, WORD_PRICE * (node.words() + node.exit.arms().len() - 1) as f64);
        if copy >= jump {
            return jump;
        }
        jump.min(copy + onward.map(|(next, chance)| self.price(next, flow * chance)).sum::<f64>())
    }

    fn plant(&mut self, node: NodeId, inflow: f64, flow: f64) -> CopyId {
        let (from, arms) = (self.copies.len(), self.graph.nodes[node].exit.arms());
        for (arm, &(next, chance)) in arms.iter().enumerate() {
            self.ways[next].push(Way { from, arm, flow: flow * chance });
        }
        self.copies.push(NodeCopy { node, links: vec![Link::Jump(from); arms.len()], inflow });
        from
    }

    /// Cuts subtrees out from under a branch, cheapest first for the words gained, until it can pass over the rest.
    fn bring_within_reach(&mut self, branch: CopyId) {
        while self.exit(branch).arms_without_jump() == 2 {
            let mut subtrees = Vec::new();
            let excess = self.measure(branch, 0, &mut subtrees).saturating_sub(BRANCH_REACH);
            let per_word = |(way, words): &(Way, usize)| way.flow / (words - 1).min(excess) as f64;
            let cheapest =
                subtrees.iter().filter(|(_, words)| *words > 1).min_by(|a, b| per_word(a).total_cmp(&per_word(b)));
            let Some((Way { from, arm, .. }, _)) = cheapest.filter(|_| excess > 0) else { return };
            let node = self.copies[self.copies[*from].links[*arm].target()].node;
            self.copies[*from].links[*arm] = Link::Jump(self.shared[node]);
        }
    }

    /// The words that follow on one link. Every subtree met is listed with its own.
    fn measure(&self, from: CopyId, arm: usize, subtrees: &mut Vec<(Way, usize)>) -> usize {
        let Link::Child(child) = self.copies[from].links[arm] else { return 1 };
        let copy = &self.copies[child];
        let below: usize = (0..copy.links.len()).map(|arm| self.measure(child, arm, subtrees)).sum();
        let words = self.graph.nodes[copy.node].words() + below;
        subtrees.push((Way { from, arm, flow: copy.inflow }, words));
        words
    }

    fn exit(&self, copy: CopyId) -> Exit {
        self.graph.nodes[self.copies[copy].node].exit
    }
}
