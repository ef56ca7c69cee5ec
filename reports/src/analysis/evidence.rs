//! The boards of a contest with their true verdicts, which the audit, the feedback and a rejudging share.

use std::cell::OnceCell;

use boardjudge_solvers::{Faults, Rules, Verdict, reference};

/// A run's board lines, each with its true verdict and its faults under the run's rules.
pub struct Evidence<'a> {
    pub(crate) lines: Vec<&'a [u8]>,
    pub(crate) rules: Rules,
    pub(crate) key: Vec<Verdict>,
    pub(crate) faults: Vec<Faults>,
    /// Each costs a pass over the boards, so it is made when the first entry needs it.
    preset_keys: [OnceCell<Vec<Verdict>>; Rules::PRESETS.len()],
}

impl<'a> Evidence<'a> {
    /// Puts every line through the reference.
    pub fn new(lines: Vec<&'a [u8]>, rules: Rules) -> Self {
        let key = key(&lines, rules);
        let faults = |(line, verdict): (&&[u8], &Verdict)| match verdict {
            Verdict::Invalid => reference::faults(line, rules),
            _ => Faults::default(),
        };
        let faults = lines.iter().zip(&key).map(faults).collect();
        Self { lines, rules, key, faults, preset_keys: Default::default() }
    }

    /// The key under each preset but the rules in force.
    pub(crate) fn other_keys(&self) -> impl Iterator<Item = (Rules, &[Verdict])> {
        let presets = Rules::PRESETS.into_iter().map(|(_, rules)| rules).zip(&self.preset_keys);
        let others = presets.filter(|&(rules, _)| rules != self.rules);
        others.map(|(rules, cell)| (rules, cell.get_or_init(|| key(&self.lines, rules)).as_slice()))
    }
}

fn key(lines: &[&[u8]], rules: Rules) -> Vec<Verdict> {
    lines.iter().map(|line| reference::verdict(line, rules)).collect()
}
