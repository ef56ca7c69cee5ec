//! Branches on the value of a register, trying the likeliest values first.
//!
//! A jump table takes nine cycles once Z has been saved and restored. Comparing takes two a value, and one of the
//! first two is usually right.

use super::graph::{Graph, NodeId, Test, code};
use super::registers::Register;

#[derive(Clone, Copy)]
pub(super) struct Case {
    pub(super) value: u8,
    pub(super) weight: f64,
    pub(super) target: NodeId,
}

/// A failed comparison also tells which side the value lies on. Acting on that takes a cycle or two, which pays only
/// when many cases remain and each side has at least this share of their weight.
const EVEN_SPLIT: f64 = 0.2;
const MANY_CASES: usize = 5;

/// Values without a case go to `otherwise`. A case may lead there too, to say how often that happens.
pub(super) fn build(graph: &mut Graph, register: Register, cases: &[Case], otherwise: NodeId) -> NodeId {
    let candidates = || cases.iter().filter(|case| case.target != otherwise);
    let Some(&likeliest) = candidates().max_by(|a, b| a.weight.total_cmp(&b.weight)) else { return otherwise };
    let Case { value, target, .. } = likeliest;
    let rest: Vec<Case> = cases.iter().copied().filter(|case| case.value != value).collect();
    let (below, above): (Vec<Case>, Vec<Case>) = rest.iter().partition(|case| case.value < value);

    let lower = share(weight(&below), &rest);
    let miss = if candidates().count() > MANY_CASES && lower.min(1.0 - lower) >= EVEN_SPLIT {
        let [below, above] = [below, above].map(|half| build(graph, register, &half, otherwise));
        graph.branch(code![], Test::LOWER, lower, below, above)
    } else {
        build(graph, register, &rest, otherwise)
    };
    graph.branch(code!["cpi {register}, {value}"], Test::EQUAL, share(likeliest.weight, cases), target, miss)
}

fn weight(cases: &[Case]) -> f64 {
    cases.iter().map(|case| case.weight).sum()
}

fn share(part: f64, cases: &[Case]) -> f64 {
    if part > 0.0 { part / weight(cases) } else { 0.0 }
}
