//! Sorts boards into the kinds by which a profile states its costs.

use std::collections::BTreeMap;

use boardjudge_solvers::{Rules, Verdict, reference};

/// Each kind that occurs, with the indices of its lines. An invalid line goes by its first fault.
pub fn of<'a>(lines: impl Iterator<Item = &'a [u8]>, rules: Rules) -> Vec<(String, Vec<usize>)> {
    let mut kinds = BTreeMap::<_, Vec<usize>>::new();
    for (at, line) in lines.enumerate() {
        let fault = reference::faults(line, rules).iter().next();
        kinds
            .entry((fault, fault.is_none() && reference::verdict(line, rules) == Verdict::Check))
            .or_default()
            .push(at);
    }
    let name = |kind| match kind {
        (Some(fault), _) => format!("invalid: {fault}"),
        (None, true) => "check".to_owned(),
        (None, false) => "valid".to_owned(),
    };
    kinds.into_iter().map(|(kind, lines)| (name(kind), lines)).collect()
}
