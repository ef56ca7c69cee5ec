//! Works out how many lines of each verdict, source and fault a dataset gets. The shares are exact, not random.

use boardjudge_solvers::{Fault, Rules, Verdict};

use super::Recipe;
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Play,
    Scattered,
    Traps,
    File,
}

const ORIGINS: [Origin; 4] = [Origin::Play, Origin::Scattered, Origin::Traps, Origin::File];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    NearMiss(Fault),
    Sound(Verdict, Origin),
}

pub(super) struct Quotas {
    mix: [u32; 3],
    origins: [u32; 4],
    faults: Vec<Fault>,
}

impl Quotas {
    pub(super) fn new(recipe: &Recipe, rules: Rules) -> Self {
        let (mix, sources) = (recipe.mix, recipe.source_weights());
        Self {
            mix: [mix.invalid, mix.valid, mix.check],
            origins: [sources.play, sources.scattered, sources.traps, sources.file],
            faults: recipe.fault_list(rules),
        }
    }

    /// The kinds of the first `lines` lines, always in one order. No count falls as `lines` grows.
    pub(super) fn quotas(&self, lines: u64) -> Vec<(Kind, u64)> {
        let verdicts = apportion(lines, &self.mix);
        let near_misses = self.faults.iter().map(|&fault| Kind::NearMiss(fault));
        let mut quotas: Vec<_> = near_misses.zip(apportion(verdicts[0], &vec![1; self.faults.len()])).collect();
        for verdict in [Verdict::Valid, Verdict::Check] {
            let kinds = ORIGINS.into_iter().map(|origin| Kind::Sound(verdict, origin));
            quotas.extend(kinds.zip(apportion(verdicts[verdict.index()], &self.origins)));
        }
        quotas
    }

    /// The source of the board from which a near miss is made.
    pub(super) fn any_origin(&self, random: &mut Random) -> Origin {
        let mut lot = random.below_wide(self.origins.iter().copied().map(u64::from).sum());
        for (origin, weight) in ORIGINS.into_iter().zip(self.origins) {
            match lot.checked_sub(weight.into()) {
                Some(rest) => lot = rest,
                None => return origin,
            }
        }
        unreachable!("the lot is below the sum of the weights")
    }
}

/// Each weight in turn takes its rounded share of what is left, so that a larger total never gives a smaller share.
fn apportion(mut left: u64, weights: &[u32]) -> Vec<u64> {
    let mut weight_left: u128 = weights.iter().copied().map(u128::from).sum();
    let share = |&weight: &u32| {
        let share = (u128::from(left) * u128::from(weight) + weight_left / 2).checked_div(weight_left).unwrap_or(0);
        left -= share as u64;
        weight_left -= u128::from(weight);
        share as u64
    };
    weights.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_and_never_fall() {
        for weights in [&[30, 45, 25][..], &[0, 1, 0], &[1; 8], &[u32::MAX, 1, 0]] {
            for total in 0..500 {
                let (shares, next) = (apportion(total, weights), apportion(total + 1, weights));
                assert_eq!(shares.iter().sum::<u64>(), total);
                assert!(shares.iter().zip(next).all(|(&share, next)| share <= next));
            }
        }
    }
}
