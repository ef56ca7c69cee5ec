//! Joins the [`copies`] into trees, and writes those as lines.
//!
//! A tree is a copy, then the tree that its first arm falls into, then the tree that its second arm branches to. The
//! busiest ways are joined first, and a way stays a jump if joining it would put some branch out of reach.

use std::collections::BTreeSet;
use std::iter::successors;

use super::copies::{self, CopyId, NodeCopy, Way};
use super::graph::{Condition, Exit, Graph, Node, NodeId, Test};
use super::listing::{BRANCH_REACH, Line};
use super::registers::Bit;

/// A larger tree would carry code far ahead of the other code for its square, and need long jumps.
const LARGEST_TREE: usize = 100;

pub(super) fn arrange(graph: &Graph, entry: NodeId) -> Vec<Line> {
    let copies = copies::make(graph, entry);
    let alone = |copy: &NodeCopy| Tree { parent: None, children: [None; 2], words: graph.nodes[copy.node].words() };
    let mut forest = Forest { graph, copies: &copies, trees: copies.iter().map(alone).collect() };

    let mut ways: Vec<(Way, CopyId)> = copies.iter().zip(0..).filter_map(|(copy, id)| Some((copy.way?, id))).collect();
    ways.sort_by(|a, b| b.0.flow.total_cmp(&a.0.flow));
    ways.into_iter().for_each(|(way, child)| forest.join_if_room(way, child));

    let mut roots = forest.roots();
    roots.sort_by_key(|root| graph.is_remote(copies[*root].node));
    let mut lines = Vec::new();
    roots.into_iter().for_each(|root| forest.write(root, &mut lines));
    lines
}

/// What hangs from one copy.
struct Tree {
    parent: Option<Way>,
    /// The copy on each arm, where that is not a jump.
    children: [Option<CopyId>; 2],
    words: usize,
}

struct Forest<'a> {
    graph: &'a Graph,
    copies: &'a [NodeCopy],
    trees: Vec<Tree>,
}

impl Forest<'_> {
    fn join_if_room(&mut self, way: Way, child: CopyId) {
        // The child takes the place of a jump.
        let growth = self.trees[child].words - 1;
        let path: Vec<Way> = successors(Some(way), |way| self.trees[way.from].parent).collect();
        if path.iter().all(|way| self.has_room(*way, growth)) {
            path.iter().for_each(|way| self.trees[way.from].words += growth);
            self.trees[way.from].children[way.arm] = Some(child);
            self.trees[child].parent = Some(way);
        }
    }

    fn has_room(&self, Way { from, arm, .. }: Way, growth: usize) -> bool {
        let tree = &self.trees[from];
        let is_branched_over = arm == 0 && self.node(from).exit.arms_without_jump() == 2;
        let first_arm = tree.children[0].map_or(1, |child| self.trees[child].words);
        tree.words + growth <= LARGEST_TREE && (!is_branched_over || first_arm + growth <= BRANCH_REACH)
    }

    /// The copies that can be reached, but only by jumps, in the order that they run.
    fn roots(&self) -> Vec<CopyId> {
        let (mut reached, mut joined) = (BTreeSet::from([0]), BTreeSet::new());
        for copy in 0..self.copies.len() {
            if reached.contains(&copy) {
                reached.extend((0..self.copies[copy].jumps.len()).map(|arm| self.target(copy, arm)));
                joined.extend(self.trees[copy].children.into_iter().flatten());
            }
        }
        reached.difference(&joined).copied().collect()
    }

    fn write(&self, copy: CopyId, lines: &mut Vec<Line>) {
        let node = self.node(copy);
        let follow =
            |arm: usize, otherwise: fn(CopyId) -> Line, lines: &mut Vec<Line>| match self.trees[copy].children[arm] {
                Some(child) => self.write(child, lines),
                None => lines.push(otherwise(self.target(copy, arm))),
            };
        let skip = |instruction, lines: &mut Vec<Line>| {
            lines.extend([Line::Instruction(instruction), Line::Jump(self.target(copy, 1))]);
            follow(0, Line::Jump, lines);
        };
        lines.push(Line::Label(copy, node.part));
        lines.extend(node.code.iter().cloned().map(Line::Instruction));
        let yes_first = node.exit.puts_yes_first();
        match node.exit {
            Exit::Return => lines.push(Line::Instruction("ret".into())),
            Exit::Next(_) => follow(0, Line::Jump, lines),
            Exit::Branch { test: Test::Status(Condition { flag, set }), .. } => {
                lines.push(Line::Branch(Condition { flag, set: set != yes_first }, self.target(copy, 1)));
                follow(0, Line::Jump, lines);
                follow(1, Line::Relay, lines);
            }
            Exit::Branch { test: Test::Same(a, b), .. } => skip(format!("cpse {a}, {b}"), lines),
            Exit::Branch { test: Test::Set(Bit(register, bit)), .. } => {
                skip(format!("{} {register}, {bit}", if yes_first { "sbrs" } else { "sbrc" }), lines);
            }
        }
    }

    fn target(&self, copy: CopyId, arm: usize) -> CopyId {
        self.trees[copy].children[arm].unwrap_or(self.copies[copy].jumps[arm])
    }

    fn node(&self, copy: CopyId) -> &Node {
        &self.graph.nodes[self.copies[copy].node]
    }
}
