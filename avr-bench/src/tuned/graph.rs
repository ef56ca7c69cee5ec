//! A program as a graph with no loops, in which every branch knows its chance.
//!
//! It is built backwards: a node is made after those that it leads to. Numbers therefore fall along every path, which
//! lets the layout visit each node after all the ways into it.

use std::collections::HashMap;
use std::ops::Range;

use super::registers::{Bit, Register};

/// A list of one-word instructions, each written as for `format!`.
macro_rules! code {
    ($($instruction:literal),* $(,)?) => { Vec::<String>::from([$(format!($instruction)),*]) };
}
pub(super) use code;

/// A node's place in the graph.
pub(super) type NodeId = usize;

/// A bit of the status register, and whether it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Condition {
    pub(super) flag: u8,
    pub(super) set: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    /// A branch instruction, which reaches only 63 words.
    Status(Condition),
    /// `cpse` over a jump: as quick as comparing and branching, and it reaches anywhere. It has no opposite.
    Same(Register, Register),
    /// `sbrs` or `sbrc` over a jump.
    Set(Bit),
}

impl Test {
    pub(super) const LOWER: Self = Self::Status(Condition { flag: 0, set: true });
    pub(super) const NO_BORROW: Self = Self::Status(Condition { flag: 0, set: false });
    pub(super) const EQUAL: Self = Self::Status(Condition { flag: 1, set: true });
    pub(super) const NOT_EQUAL: Self = Self::Status(Condition { flag: 1, set: false });
    pub(super) const NEGATIVE: Self = Self::Status(Condition { flag: 2, set: true });
    pub(super) const NOT_NEGATIVE: Self = Self::Status(Condition { flag: 2, set: false });
    pub(super) const NO_HALF_BORROW: Self = Self::Status(Condition { flag: 5, set: false });
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Exit {
    Return,
    Next(NodeId),
    Branch { test: Test, chance: f64, yes: NodeId, no: NodeId },
}

impl Exit {
    /// Where it leads, with the chances. The first is the one that should fall through.
    pub(super) fn arms(self) -> Vec<(NodeId, f64)> {
        match self {
            Self::Return => vec![],
            Self::Next(next) => vec![(next, 1.0)],
            Self::Branch { chance, yes, no, .. } if self.puts_yes_first() => vec![(yes, chance), (no, 1.0 - chance)],
            Self::Branch { chance, yes, no, .. } => vec![(no, 1.0 - chance), (yes, chance)],
        }
    }

    /// The likelier arm comes first, except after `cpse`, which cannot be turned round.
    pub(super) fn puts_yes_first(self) -> bool {
        matches!(self, Self::Branch { test, chance, .. } if chance >= 0.5 || matches!(test, Test::Same(..)))
    }

    /// How many of the arms can do without a jump. What a skip passes over is always one.
    pub(super) fn arms_without_jump(self) -> usize {
        if matches!(self, Self::Branch { test: Test::Status(_), .. }) { 2 } else { 1 }
    }
}

/// What a node is for. A profile adds up the cycles of each part, by its label.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Part {
    /// The entry is among these nodes, but a profile shows it under the name of the function.
    #[default]
    GiveVerdict,
    FirstGuess,
    LaterGuesses,
    CountPieces,
    CountPawns,
    RaiseAlarms,
    FindKing,
    ShelteredKing,
    RoamingKing,
}

impl Part {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::GiveVerdict => "give_verdict",
            Self::FirstGuess => "load_and_first_guess",
            Self::LaterGuesses => "later_guesses",
            Self::CountPieces => "count_pieces",
            Self::CountPawns => "count_pawns",
            Self::RaiseAlarms => "raise_alarms",
            Self::FindKing => "branch_on_king",
            Self::ShelteredKing => "sheltered_king",
            Self::RoamingKing => "roaming_king",
        }
    }
}

pub(super) struct Node {
    pub(super) part: Part,
    pub(super) code: Vec<String>,
    pub(super) exit: Exit,
}

impl Node {
    /// Its size when every arm is a jump.
    pub(super) fn words(&self) -> usize {
        self.code.len() + if matches!(self.exit, Exit::Branch { .. }) { 3 } else { 1 }
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    runs: HashMap<(Vec<String>, NodeId), NodeId>,
    remote: Vec<Range<NodeId>>,
    /// The part that new nodes belong to.
    part: Part,
}

impl Graph {
    /// Runs `code` and returns to the caller.
    pub(super) fn finish(&mut self, code: Vec<String>) -> NodeId {
        self.add(code, Exit::Return)
    }

    /// Runs `code` and goes on to `next`. Asking twice gives the same node.
    pub(super) fn run(&mut self, code: Vec<String>, next: NodeId) -> NodeId {
        if code.is_empty() {
            return next;
        }
        let key = (code, next);
        if let Some(&known) = self.runs.get(&key) {
            return known;
        }
        let node = self.add(key.0.clone(), Exit::Next(next));
        self.runs.insert(key, node);
        node
    }

    /// Runs `code`, and goes to `yes` if `test` holds, as it does with the given chance.
    pub(super) fn branch(&mut self, code: Vec<String>, test: Test, chance: f64, yes: NodeId, no: NodeId) -> NodeId {
        self.add(code, Exit::Branch { test, chance, yes, no })
    }

    /// Goes to `yes` if any of the bits is set.
    pub(super) fn any(&mut self, bits: &[Bit], chance: f64, yes: NodeId, no: NodeId) -> NodeId {
        let each = 1.0 - (1.0 - chance).powf(1.0 / bits.len() as f64);
        bits.iter().rfold(no, |no, &bit| self.branch(code![], Test::Set(bit), each, yes, no))
    }

    /// Builds code that is to lie at the end of the program, so that the others are in reach of each other.
    pub(super) fn remote<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.nodes.len();
        let start = build(self);
        self.remote.push(first..self.nodes.len());
        start
    }

    /// Gives this part the nodes that `build` makes, unless it names another.
    pub(super) fn within<T>(&mut self, part: Part, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.part, part);
        let built = build(self);
        self.part = outer;
        built
    }

    pub(super) fn is_remote(&self, node: NodeId) -> bool {
        self.remote.iter().any(|part| part.contains(&node))
    }

    fn add(&mut self, code: Vec<String>, exit: Exit) -> NodeId {
        self.nodes.push(Node { part: self.part, code, exit });
        self.nodes.len() - 1
    }
}
