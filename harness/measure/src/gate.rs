//! The stopping rule of the regression gate: versions of a program run by turns until each step between them is decided.
//!
//! Counting comes first, and one failure ends the whole comparison. With a threshold of 2%:
//!
//! | The pair | Stops when |
//! |---|---|
//! | has the same code | it has had 3 rounds |
//! | is surely slower | the interval is above +2% |
//! | has counts that grew | the interval contradicts them, or no longer can; or after a third of the time, if its estimate agrees with them |
//! | is none of those | the interval is below +2%; or its estimate is at most +1%, and either the interval is below +5% or it passes after a third of the time |
//!
//! So a pair that leans towards slower gets all the time, even if it could already pass.

use std::time::Duration;

use boardjudge_reports::analysis::{Estimate, GATE_RISK, Grounds, Outlook};
use itertools::Itertools;

use crate::{Budget, Samples};

/// Enough that a short spell of noise does not decide a row.
const FEWEST_ROUNDS: usize = 12;
/// The times of the same code decide nothing, and are only shown.
const SAME_CODE_ROUNDS: usize = 3;
/// After this share of the time, a pair stops if it has a verdict and leans the same way.
const LIKELY_SHARE: f64 = 1.0 / 3.0;

pub struct Gate<'a> {
    /// Each lists the series that are versions of one program, oldest first.
    pub lineages: &'a [Vec<usize>],
    /// What is known of an old and a new series beforehand.
    pub grounds: &'a dyn Fn(usize, usize) -> Grounds,
    /// Whether one failure answers the question, so that all other pairs can stop.
    pub ends_at_failure: bool,
}

impl Gate<'_> {
    /// Each version that has not failed, with the one before it.
    fn pairs(&self, series: &[&mut Samples]) -> Vec<(usize, usize)> {
        let is_timed = |&at: &usize| series[at].failure.is_none();
        self.lineages.iter().flat_map(|lineage| lineage.iter().copied().filter(is_timed).tuple_windows()).collect()
    }

    /// Stops the series that need no further round.
    pub(crate) fn stop(&self, budget: Budget, series: &mut [&mut Samples], done: usize, spent: Duration) {
        if done < SAME_CODE_ROUNDS {
            return;
        }
        let pairs = self.pairs(series);
        let is_late = spent >= budget.time.mul_f64(LIKELY_SHARE);
        let has_time = done < budget.expected(done, spent);
        let mut is_needed = vec![false; series.len()];
        let mut has_failure = false;
        for &(old, new) in &pairs {
            let times = [old, new].map(|at| series[at].ns_per_board());
            let ratio = Estimate::ratio(&times[0], &times[1], GATE_RISK / pairs.len() as f64);
            let ratio = ratio.and_then(Estimate::bounded).filter(|_| done >= FEWEST_ROUNDS);
            let outlook = (self.grounds)(old, new).outlook(ratio);
            let is_open = match outlook {
                Outlook::Fails | Outlook::Passes => false,
                Outlook::LikelyFails | Outlook::LikelyPasses => has_time && !is_late,
                Outlook::Open => has_time || ratio.is_none(),
            };
            has_failure |= !is_open && matches!(outlook, Outlook::Fails | Outlook::LikelyFails);
            if is_open && series[old].running && series[new].running {
                is_needed[old] = true;
                is_needed[new] = true;
            }
        }
        let goes_on = done < budget.most && !(has_failure && self.ends_at_failure);
        series.iter_mut().zip(is_needed).for_each(|(samples, is_needed)| samples.running &= is_needed && goes_on);
    }
}

#[cfg(test)]
mod tests {
    use anyhow::Result;
    use boardjudge_reports::analysis::Threshold;
    use boardjudge_reports::record::{Case, InstructionCount, Misses, Role};
    use rand::{RngCore, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::{Clock, Fake, Target, Targets, measure_for_gate};

    const LIMIT: Duration = Duration::from_secs(30);

    /// Takes 10 ms times `cost`, on a machine with 4% of jitter that doubles one run in ten and slows down steadily.
    /// Until `busy_for` has passed, a neighbour raises the jitter to 300%.
    struct Simulated<'a> {
        clock: &'a Fake,
        cost: f64,
        busy_for: Duration,
        rng: ChaCha8Rng,
        series: [Samples; 1],
    }

    impl Target for Simulated<'_> {
        fn sample(&mut self, _: &dyn Clock) -> Result<()> {
            let spread = if Duration::from_nanos(self.clock.now()) < self.busy_for { 300_000 } else { 4000 };
            let jitter = 1.0 + f64::from(self.rng.next_u32() % spread) / 1e5;
            let spike = if self.rng.next_u32().is_multiple_of(10) { 2.0 } else { 1.0 };
            let ns = (1e7 * self.cost * jitter * spike * (1.0 + self.clock.now() as f64 / 5e9)) as u64;
            self.clock.advance(ns);
            self.series[0].ns.push(ns);
            Ok(())
        }

        fn series(&mut self) -> &mut [Samples] {
            &mut self.series
        }
    }

    fn uncounted() -> Grounds {
        Grounds::new([None; 2], [None; 2], Threshold::default(), false)
    }

    /// How the pair stood when it stopped, and how long that took.
    fn simulate(grounds: Grounds, new_cost: f64, busy_for: Duration, seed: u64) -> (Outlook, Duration) {
        let clock = Fake::with_tick(1);
        let side = |(cost, seed)| {
            let case = Case { name: Case::WHOLE.to_owned(), sha256: String::new(), boards: 1, bytes: 64 };
            let series = [Samples::new("entry", Role::Program, case)];
            Box::new(Simulated { clock: &clock, cost, busy_for, rng: ChaCha8Rng::seed_from_u64(seed), series }) as _
        };
        let mut sides: Targets = [(1.0, seed), (new_cost, !seed)].map(side).into();
        let gate = Gate { lineages: &[vec![0, 1]], grounds: &|_, _| grounds, ends_at_failure: true };
        measure_for_gate(&mut sides, LIMIT, &gate, seed, &clock).unwrap();
        let [old, new] = [0, 1].map(|side| sides[side].series()[0].ns_per_board());
        let ratio = Estimate::ratio(&old, &new, GATE_RISK).and_then(Estimate::bounded);
        (grounds.outlook(ratio), Duration::from_nanos(clock.now()))
    }

    fn failures_in_20(new_cost: f64, busy_for: Duration) -> usize {
        (0..20).filter(|&seed| simulate(uncounted(), new_cost, busy_for, seed).0 == Outlook::Fails).count()
    }

    #[test]
    fn noise_and_drift_raise_no_alarm_and_hide_no_slowdown_of_five_percent() {
        assert_eq!([1.0, 1.05, 0.9].map(|cost| failures_in_20(cost, Duration::ZERO)), [0, 20, 0]);
    }

    #[test]
    fn a_busy_spell_delays_the_verdict_and_does_not_end_the_search() {
        assert_eq!([1.0, 1.05].map(|cost| failures_in_20(cost, Duration::from_secs(10))), [0, 20]);
    }

    #[test]
    fn a_clear_case_ends_early_and_one_on_the_threshold_spends_the_time() {
        assert!(simulate(uncounted(), 3.0, Duration::ZERO, 1).1 < Duration::from_secs(2));
        assert!((29..=30).contains(&simulate(uncounted(), 1.02, Duration::ZERO, 1).1.as_secs()));
    }

    #[test]
    fn the_same_code_and_counts_that_grew_need_less_time() {
        let same = Grounds::new([Some("a"); 2], [None; 2], Threshold::default(), false);
        let (outlook, took) = simulate(same, 1.0, LIMIT, 1);
        assert!(outlook == Outlook::Passes && took < Duration::from_secs(1));

        let counts = [100, 103].map(|count| InstructionCount::new("entry", 1, false, Ok((count, Misses::default()))));
        let grown = Grounds::new([None; 2], counts.each_ref().map(Some), Threshold::default(), false);
        let (outlook, took) = simulate(grown, 1.02, Duration::ZERO, 1);
        assert!(matches!(outlook, Outlook::Fails | Outlook::LikelyFails) && took < LIMIT / 2, "{took:?}");
    }
}
