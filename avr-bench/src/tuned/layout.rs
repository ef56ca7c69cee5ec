//! Turns a graph into lines, tree by tree of its [`forest`].

use std::collections::BTreeSet;

use super::forest::{self, CopyId, Link, NodeCopy};
use super::graph::{Condition, Exit, Graph, NodeId, Test};
use super::listing::Line;
use super::registers::Bit;

pub(super) fn arrange(graph: &Graph, entry: NodeId) -> Vec<Line> {
    let copies = forest::grow(graph, entry);
    let mut roots = roots(&copies);
    roots.sort_by_key(|root| graph.is_remote(copies[*root].node));
    let mut writer = Writer { graph, copies: &copies, lines: Vec::new() };
    roots.into_iter().for_each(|root| writer.write(root));
    writer.lines
}

/// The copies that can be reached, but only by jumps, in the order that they run. Links lead only to later copies.
fn roots(copies: &[NodeCopy]) -> Vec<CopyId> {
    let (mut reached, mut children) = (BTreeSet::from([0]), BTreeSet::new());
    for (index, copy) in copies.iter().enumerate() {
        if reached.contains(&index) {
            for &link in &copy.links {
                reached.insert(link.target());
                if let Link::Child(child) = link {
                    children.insert(child);
                }
            }
        }
    }
    reached.difference(&children).copied().collect()
}

struct Writer<'a> {
    graph: &'a Graph,
    copies: &'a [NodeCopy],
    lines: Vec<Line>,
}

impl Writer<'_> {
    fn write(&mut self, copy: CopyId) {
        let NodeCopy { node, links, .. } = &self.copies[copy];
        let node = &self.graph.nodes[*node];
        self.lines.push(Line::Label(copy));
        self.lines.extend(node.code.iter().cloned().map(Line::Instruction));
        let yes_first = node.exit.puts_yes_first();
        match node.exit {
            Exit::Return => self.lines.push(Line::Instruction("ret".into())),
            Exit::Next(_) => self.follow(links[0]),
            Exit::Branch { test: Test::Status(Condition { flag, set }), .. } => {
                self.lines.push(Line::Branch(Condition { flag, set: set != yes_first }, links[1].target()));
                self.follow(links[0]);
                match links[1] {
                    Link::Child(child) => self.write(child),
                    Link::Jump(target) => self.lines.push(Line::Relay(target)),
                }
            }
            Exit::Branch { test: Test::Same(a, b), .. } => self.skip(format!("cpse {a}, {b}"), links),
            Exit::Branch { test: Test::Set(Bit(register, bit)), .. } => {
                self.skip(format!("{} {register}, {bit}", if yes_first { "sbrs" } else { "sbrc" }), links);
            }
        }
    }

    fn skip(&mut self, instruction: String, links: &[Link]) {
        self.lines.extend([Line::Instruction(instruction), Line::Jump(links[1].target())]);
        self.follow(links[0]);
    }

    fn follow(&mut self, link: Link) {
        match link {
            Link::Child(child) => self.write(child),
            Link::Jump(target) => self.lines.push(Line::Jump(target)),
        }
    }
}
