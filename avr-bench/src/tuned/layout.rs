//! Puts the nodes of a graph in order, copying some, so that likely paths need no jumps.
//!
//! A jump takes two cycles, and only one node can fall through into another. So each well-used way into a node gets a
//! copy of it, placed right after the node that it comes from, and the other ways jump to one shared copy. The copies
//! form trees. A tree stops growing where it is too seldom run, or where a branch could no longer reach across it.

use super::graph::{Condition, Exit, Graph, NodeId, Test};
use super::listing::{BRANCH_REACH, Line};
use super::registers::Bit;

/// A way into a node gets its own copy when it is taken on this share of boards. Lower is faster and takes more flash.
const WORTH_A_COPY: f64 = 0.02;

pub(super) fn arrange(graph: &Graph, entry: NodeId) -> Vec<Line> {
    let mut forest = Forest { graph, copies: Vec::new(), shared: vec![0; graph.nodes.len()], ways: Vec::new() };
    forest.ways.resize(graph.nodes.len(), Vec::new());
    forest.shared[entry] = forest.plant(entry, None);
    forest.lead_on(forest.shared[entry], 1.0);
    for node in (0..entry).rev() {
        forest.place(node);
    }
    let mut lines = Vec::new();
    for root in (0..forest.copies.len()).filter(|copy| forest.copies[*copy].parent.is_none()) {
        forest.write(root, &mut lines);
    }
    lines
}

/// A copy's place in the forest, and its label in the listing.
type CopyId = usize;

/// The two ways out of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arm {
    /// The one that should fall through.
    Ahead,
    /// The one that should be branched or jumped to.
    Aside,
}

#[derive(Clone, Copy)]
struct Way {
    from: CopyId,
    arm: Arm,
    /// The share of boards that take it.
    flow: f64,
}

struct Copy {
    node: NodeId,
    parent: Option<(CopyId, Arm)>,
    /// The copy that follows on each arm, where there is one and not a jump.
    children: [Option<CopyId>; 2],
    /// The size with all descendants and jumps.
    words: usize,
}

struct Forest<'a> {
    graph: &'a Graph,
    copies: Vec<Copy>,
    /// For each node, the copy that jumps lead to.
    shared: Vec<CopyId>,
    /// For each node not yet placed, the ways into it.
    ways: Vec<Vec<Way>>,
}

/// Where the arms lead, with their chances. Only `cpse` cannot be turned round to put the likelier one ahead.
fn arms(exit: Exit) -> Vec<(NodeId, f64)> {
    match exit {
        Exit::Return => vec![],
        Exit::Next(next) => vec![(next, 1.0)],
        Exit::Branch { test, chance, yes, no } if yes_is_ahead(test, chance) => vec![(yes, chance), (no, 1.0 - chance)],
        Exit::Branch { chance, yes, no, .. } => vec![(no, 1.0 - chance), (yes, chance)],
    }
}

fn yes_is_ahead(test: Test, chance: f64) -> bool {
    matches!(test, Test::Same(..)) || chance >= 0.5
}

impl Forest<'_> {
    fn place(&mut self, node: NodeId) {
        let mut ways = std::mem::take(&mut self.ways[node]);
        ways.sort_by(|a, b| b.flow.total_cmp(&a.flow));
        let total: f64 = ways.iter().map(|way| way.flow).sum();
        let mut own: Vec<(CopyId, f64)> = Vec::new();
        let mut jumping = None;
        for way in &ways {
            // A node has to go somewhere, so the way that dominates it gets it for nothing.
            let wanted = way.flow >= WORTH_A_COPY || (own.is_empty() && way.flow >= total / 2.0);
            if wanted && self.has_room(*way, self.words(node)) {
                own.push((self.plant(node, Some((way.from, way.arm))), way.flow));
            } else {
                *jumping.get_or_insert(0.0) += way.flow;
            }
        }
        if let Some(flow) = jumping {
            if own.is_empty() {
                own.push((self.plant(node, None), 0.0));
            }
            own[0].1 += flow;
            self.shared[node] = own[0].0;
        }
        for (copy, flow) in own {
            self.lead_on(copy, flow);
        }
    }

    fn lead_on(&mut self, from: CopyId, flow: f64) {
        for ((next, chance), arm) in arms(self.exit(from)).into_iter().zip([Arm::Ahead, Arm::Aside]) {
            self.ways[next].push(Way { from, arm, flow: flow * chance });
        }
    }

    fn plant(&mut self, node: NodeId, parent: Option<(CopyId, Arm)>) -> CopyId {
        let (copy, words) = (self.copies.len(), self.words(node));
        self.copies.push(Copy { node, parent, children: [None; 2], words });
        if let Some((from, arm)) = parent {
            self.copies[from].children[arm as usize] = Some(copy);
            for (ancestor, _) in self.ancestors(from, arm).collect::<Vec<_>>() {
                self.copies[ancestor].words += words - 1;
            }
        }
        copy
    }

    /// Whether so many words can take the place of the jump at the end of a way.
    fn has_room(&self, way: Way, words: usize) -> bool {
        let branches = |copy| matches!(self.exit(copy), Exit::Branch { test: Test::Status(_), .. });
        let ahead = |copy: CopyId| self.copies[copy].children[0].map_or(1, |child| self.copies[child].words);
        let too_far = |(copy, arm)| arm == Arm::Ahead && branches(copy) && ahead(copy) + words > BRANCH_REACH;
        // A skip passes over just one instruction, so its other arm is always a jump.
        (way.arm == Arm::Ahead || branches(way.from)) && !self.ancestors(way.from, way.arm).any(too_far)
    }

    fn ancestors(&self, copy: CopyId, arm: Arm) -> impl Iterator<Item = (CopyId, Arm)> {
        std::iter::successors(Some((copy, arm)), |(copy, _)| self.copies[*copy].parent)
    }

    fn exit(&self, copy: CopyId) -> Exit {
        self.graph.nodes[self.copies[copy].node].exit
    }

    /// The size of a node whose arms are all jumps.
    fn words(&self, node: NodeId) -> usize {
        let node = &self.graph.nodes[node];
        node.code.len() + if matches!(node.exit, Exit::Branch { .. }) { 3 } else { 1 }
    }

    fn write(&self, copy: CopyId, lines: &mut Vec<Line>) {
        let Copy { node, children: [ahead, aside], .. } = self.copies[copy];
        let node = &self.graph.nodes[node];
        let targets: Vec<CopyId> = arms(node.exit).iter().map(|(next, _)| self.shared[*next]).collect();
        let follow = |lines: &mut Vec<Line>| match ahead {
            Some(child) => self.write(child, lines),
            None => lines.push(Line::Jump(targets[0])),
        };
        lines.push(Line::Label(copy));
        lines.extend(node.code.iter().cloned().map(Line::Instruction));
        match node.exit {
            Exit::Return => lines.push(Line::Instruction("ret".into())),
            Exit::Next(_) => follow(lines),
            Exit::Branch { test: Test::Status(Condition { flag, set }), chance, .. } => {
                let condition = Condition { flag, set: set != (chance >= 0.5) };
                lines.push(Line::Branch(condition, aside.unwrap_or(targets[1])));
                follow(lines);
                match aside {
                    Some(child) => self.write(child, lines),
                    None => lines.push(Line::Relay(targets[1])),
                }
            }
            Exit::Branch { test: Test::Same(a, b), .. } => {
                lines.extend([Line::Instruction(format!("cpse {a}, {b}")), Line::Jump(targets[1])]);
                follow(lines);
            }
            Exit::Branch { test: Test::Set(Bit(register, bit)), chance, .. } => {
                let skip = if chance >= 0.5 { "sbrs" } else { "sbrc" };
                lines.extend([Line::Instruction(format!("{skip} {register}, {bit}")), Line::Jump(targets[1])]);
                follow(lines);
            }
        }
    }
}
