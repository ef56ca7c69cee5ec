//! Branches on the value of a register, by the tree of comparisons that is quickest on average.
//!
//! A jump table takes nine cycles once Z has been saved and restored. Comparing takes two a value, and one of the
//! first two is usually right. A failed comparison also tells which side the value lies on, for a cycle more.

use std::collections::HashMap;

use super::graph::{Exit, Graph, NodeId, Test, code};
use super::registers::Register;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub(super) value: u8,
    pub(super) weight: f64,
    pub(super) target: NodeId,
}

/// What a branch costs beyond its first cycle, on its less likely arm. That arm is often out of reach and needs a jump.
const TAKEN_COST: f64 = 2.0;
/// What the flash for asking which side is worth, in cycles a board.
const SPLIT_COST: f64 = 0.001;
/// How many of the likeliest cases of a part may be tried at its root.
const CANDIDATES: usize = 3;

/// Values without a case go to `otherwise`. A case may lead there too, to say how often that happens.
pub(super) fn build(graph: &mut Graph, register: Register, cases: &[Case], otherwise: NodeId) -> NodeId {
    let mut cases = cases.to_vec();
    cases.sort_by_key(|case| case.value);
    let all = u64::MAX >> (64 - cases.len());
    let mut planner = Planner { cases, otherwise, plans: HashMap::new() };
    planner.plan(all);
    planner.build(graph, register, all)
}

/// Where to enter a switch once these values have been compared in vain. `has_flags` says that the last comparison's
/// flags are still set.
pub(super) fn without(graph: &Graph, register: Register, start: NodeId, failed: &[u8], has_flags: bool) -> NodeId {
    let node = &graph.nodes[start];
    let repeated = failed.iter().find(|value| node.code == code!["cpi {register}, {value}"]);
    match (repeated, node.exit) {
        (Some(_), Exit::Branch { no, .. }) if !graph.nodes[no].code.is_empty() => {
            without(graph, register, no, failed, has_flags)
        }
        (Some(_), Exit::Branch { no, .. }) if has_flags && repeated == failed.last() => no,
        _ => start,
    }
}

/// Some of the cases, with a bit for each.
type Set = u64;

/// The first comparison for a set.
#[derive(Clone, Copy)]
struct Plan {
    case: usize,
    /// Whether a miss goes on to ask which side the value lies on.
    splits: bool,
    cost: f64,
}

struct Planner {
    cases: Vec<Case>,
    otherwise: NodeId,
    plans: HashMap<Set, Option<Plan>>,
}

impl Planner {
    /// Returns the mean cycles of the best plan.
    fn plan(&mut self, set: Set) -> f64 {
        if !self.plans.contains_key(&set) {
            let mut likeliest: Vec<usize> =
                members(set).filter(|&case| self.cases[case].target != self.otherwise).collect();
            likeliest.sort_by(|a, b| self.cases[*b].weight.total_cmp(&self.cases[*a].weight));
            let chain = likeliest.first().map(|&case| (case, false));
            let splits = likeliest.iter().take(CANDIDATES).map(|&case| (case, true));
            let plans = chain.into_iter().chain(splits).map(|(case, splits)| Plan {
                case,
                splits,
                cost: self.cost(set, case, splits),
            });
            let best = plans.min_by(|a, b| a.cost.total_cmp(&b.cost));
            self.plans.insert(set, best);
        }
        self.plans[&set].map_or(0.0, |plan| plan.cost)
    }

    fn cost(&mut self, set: Set, case: usize, splits: bool) -> f64 {
        let branch = |a: f64, b: f64| a + b + TAKEN_COST * a.min(b);
        let [below, above] = sides(set, case);
        let (hit, lower, higher) = (self.cases[case].weight, self.weight(below), self.weight(above));
        let equality = hit + lower + higher + branch(hit, lower + higher);
        equality
            + if splits {
                SPLIT_COST + branch(lower, higher) + self.plan(below) + self.plan(above)
            } else {
                self.plan(below | above)
            }
    }

    fn build(&self, graph: &mut Graph, register: Register, set: Set) -> NodeId {
        let Some(Plan { case, splits, .. }) = self.plans[&set] else { return self.otherwise };
        let [below, above] = sides(set, case);
        let miss = if splits {
            let [lower, higher] = [below, above].map(|side| self.build(graph, register, side));
            graph.branch(code![], Test::LOWER, self.share(below, below | above), lower, higher)
        } else {
            self.build(graph, register, below | above)
        };
        let Case { value, target, .. } = self.cases[case];
        graph.branch(code!["cpi {register}, {value}"], Test::EQUAL, self.share(1 << case, set), target, miss)
    }

    fn weight(&self, set: Set) -> f64 {
        members(set).map(|case| self.cases[case].weight).sum()
    }

    fn share(&self, part: Set, whole: Set) -> f64 {
        self.weight(part) / self.weight(whole).max(f64::EPSILON)
    }
}

fn members(set: Set) -> impl Iterator<Item = usize> {
    (set.trailing_zeros()..64 - set.leading_zeros()).filter(move |case| set >> case & 1 == 1).map(|case| case as usize)
}

/// The cases below this one, and those above it.
fn sides(set: Set, case: usize) -> [Set; 2] {
    [set & ((1 << case) - 1), set & (u64::MAX << case << 1)]
}
