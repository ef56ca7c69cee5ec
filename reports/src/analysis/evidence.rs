//! The boards of a contest with their true verdicts, which the audit, the feedback and a rejudging share.

use std::cell::OnceCell;

use boardjudge_solvers::{Fault, Faults, Rules, Verdict, reference};
use itertools::izip;

/// A run's board lines, each with its true verdict and its faults under the run's rules.
pub struct Evidence<'a> {
    pub(crate) lines: Vec<&'a [u8]>,
    pub(crate) rules: Rules,
    /// The true verdict of each line.
    pub key: Vec<Verdict>,
    pub(crate) faults: Vec<Faults>,
    /// Each costs a pass over the boards, so it is made when the first entry needs it.
    preset_keys: [OnceCell<Vec<Verdict>>; Rules::PRESETS.len()],
}

impl<'a> Evidence<'a> {
    /// Puts every line through the reference.
    pub fn new(lines: Vec<&'a [u8]>, rules: Rules) -> Self {
        let key: Vec<_> = lines.iter().map(|line| reference::verdict(line, rules)).collect();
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
        others.map(|(rules, cell)| (rules, cell.get_or_init(|| self.key_under(rules)).as_slice()))
    }

    /// The reference is asked again only about the lines whose verdict can differ.
    pub(crate) fn key_under(&self, other: Rules) -> Vec<Verdict> {
        let own = self.rules;
        let allows_placement = (own.back_rank_pawn || !other.back_rank_pawn) && (other.promotion || !own.promotion);
        let allows_checks = (own.both_in_check || !other.both_in_check) && !other.impossible_check;
        let is_always_fault =
            |fault| matches!(fault, Fault::Length | Fault::Character | Fault::Kings | Fault::AdjacentKings);
        let verdict = |(line, &verdict, faults): (&&[u8], &Verdict, &Faults)| {
            let stays = match verdict {
                Verdict::Invalid => faults.iter().any(is_always_fault),
                Verdict::Valid => allows_placement,
                Verdict::Check => allows_placement && allows_checks,
            };
            if stays { verdict } else { reference::verdict(line, other) }
        };
        izip!(&self.lines, &self.key, &self.faults).map(verdict).collect()
    }
}

#[cfg(test)]
mod tests {
    use boardjudge_solvers::conformance;

    use super::*;

    #[test]
    fn the_other_keys_are_those_of_the_cases() {
        let cases = conformance::cases();
        for (_, rules) in Rules::PRESETS {
            let evidence = Evidence::new(cases.iter().map(|case| case.line).collect(), rules);
            for (other, key) in evidence.other_keys() {
                let right = cases.iter().zip(key).all(|(case, &verdict)| case.verdicts.contains(&(other, verdict)));
                assert!(right, "from {rules} to {other}");
            }
        }
    }
}
