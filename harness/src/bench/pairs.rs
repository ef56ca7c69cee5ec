//! Runs two programs by turns, in a new order each round, until each row of their comparison is decided.

use std::time::Duration;

use anyhow::Result;
use boardjudge_reports::bench::{Bench, Comparison, Series, Side, Threshold};
use boardjudge_reports::record::Run;

use super::clock::Clock;
use super::rounds::{Budget, Rounds, Seconds};
use crate::provenance;

const DEFAULT_SECONDS: Seconds = Seconds(Duration::from_secs(30));
/// For this share of the time every undecided row runs. The rest is kept for the suspects.
const OPEN_SHARE: f64 = 0.2;
/// With fewer pairs, even a clean sweep could be luck in one of many rows.
const FIRST_LOOK: usize = 16;

/// One of the two programs.
pub(super) trait Rival {
    /// Takes one more sample for each series whose name is `wanted`.
    fn run_once(&mut self, wanted: &dyn Fn(&str) -> bool) -> Result<()>;

    fn series(&self) -> Vec<Series>;
}

#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) threshold: Threshold,
    pub(crate) seconds: Option<Seconds>,
    pub(crate) seed: u64,
}

/// The old and the new side, each as `blank` with its timings added.
pub(super) fn interleave(
    rivals: [&mut dyn Rival; 2],
    blank: &Run,
    terms: Terms,
    clock: &dyn Clock,
) -> Result<[Run; 2]> {
    let token = provenance::sha256(format!("{} {}", jiff::Timestamp::now(), std::process::id()));
    let record = |rival: &dyn Rival| {
        let (order_seed, pairing) = (terms.seed, Some(token[..16].to_owned()));
        Run { bench: Some(Bench { order_seed, pairing, series: rival.series(), ..Bench::default() }), ..blank.clone() }
    };
    let seconds = terms.seconds.unwrap_or(DEFAULT_SECONDS);
    let budget = Budget::time(seconds, FIRST_LOOK);
    let open_until = clock.now() + seconds.0.mul_f64(OPEN_SHARE).as_nanos() as u64;
    let (mut running, mut next_look) = (None::<Vec<String>>, FIRST_LOOK);
    for (done, order) in (1..).zip(Rounds::new(rivals.len(), budget, terms.seed, clock)) {
        for side in order {
            rivals[side].run_once(&|name| running.as_ref().is_none_or(|names| names.iter().any(|n| n == name)))?;
        }
        // Each look is one more chance of a false alarm, so they grow further and further apart.
        if done == next_look {
            next_look += next_look / 2;
            let [old, new] = [record(rivals[0]), record(rivals[1])];
            let comparison = Comparison::new(&Side::new("old", &old), &Side::new("new", &new), terms.threshold)?;
            let names: Vec<&str> = if clock.now() < open_until {
                comparison.undecided().collect()
            } else {
                comparison.suspects().collect()
            };
            if running.insert(names.into_iter().map(str::to_owned).collect()).is_empty() {
                break;
            }
        }
    }
    Ok([record(rivals[0]), record(rivals[1])])
}

#[cfg(test)]
mod tests {
    use boardjudge_reports::bench::{Case, Role};
    use boardjudge_reports::record::DatasetInfo;
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{RngCore, SeedableRng};

    use super::super::clock::Fake;
    use super::super::timesheet::Timesheet;
    use super::*;

    /// Takes 10 ms times `cost`, on a machine with 4% of jitter that doubles one run in ten and slows down steadily.
    /// Until `busy_for` has passed, a neighbour raises the jitter to 300%.
    struct Simulated<'a> {
        clock: &'a Fake,
        cost: f64,
        busy_for: Duration,
        rng: ChaCha8Rng,
        sheet: Timesheet,
    }

    impl Rival for Simulated<'_> {
        fn run_once(&mut self, _: &dyn Fn(&str) -> bool) -> Result<()> {
            let spread = if Duration::from_nanos(self.clock.now()) < self.busy_for { 300_000 } else { 4000 };
            let jitter = 1.0 + f64::from(self.rng.next_u32() % spread) / 1e5;
            let spike = if self.rng.next_u32().is_multiple_of(10) { 2.0 } else { 1.0 };
            let ns = (1e7 * self.cost * jitter * spike * (1.0 + self.clock.now() as f64 / 5e9)) as u64;
            self.clock.advance(ns);
            self.sheet.add(ns);
            Ok(())
        }

        fn series(&self) -> Vec<Series> {
            vec![self.sheet.series()]
        }
    }

    /// Whether it was a regression, and the time that it took to say.
    fn simulate(new_cost: f64, busy_for: Duration, seed: u64) -> (bool, Duration) {
        let clock = Fake::with_tick(1);
        let [mut old, mut new] = [(1.0, seed), (new_cost, !seed)].map(|(cost, seed)| {
            let case = Case { name: Case::WHOLE.to_owned(), sha256: String::new(), boards: 1, bytes: 64 };
            let sheet = Timesheet::new("entry", Role::Program, case, 1);
            Simulated { clock: &clock, cost, busy_for, rng: ChaCha8Rng::seed_from_u64(seed), sheet }
        });
        let dataset =
            DatasetInfo { name: String::new(), boards: 1, sha256: String::new(), seed: None, generator: None };
        let blank = provenance::new_run("compare", dataset, Default::default());
        let terms = Terms { threshold: Threshold::default(), seconds: None, seed };
        let [old, new] = interleave([&mut old, &mut new], &blank, terms, &clock).unwrap();
        let comparison = Comparison::new(&Side::new("old", &old), &Side::new("new", &new), terms.threshold).unwrap();
        (comparison.has_regression(), Duration::from_nanos(clock.now()))
    }

    fn alarms_in_40(new_cost: f64, busy_for: Duration) -> usize {
        (0..40).filter(|&seed| simulate(new_cost, busy_for, seed).0).count()
    }

    #[test]
    fn noise_and_drift_raise_no_alarm_and_hide_no_slowdown_of_five_percent() {
        assert_eq!([1.0, 1.05, 0.9].map(|cost| alarms_in_40(cost, Duration::ZERO)), [0, 40, 0]);
    }

    #[test]
    fn a_clear_case_ends_early_and_one_on_the_threshold_spends_the_budget() {
        assert!(simulate(3.0, Duration::ZERO, 1).1 < Duration::from_secs(2));
        assert!((29..=30).contains(&simulate(1.02, Duration::ZERO, 1).1.as_secs()));
    }

    #[test]
    fn a_busy_spell_delays_the_verdict_and_does_not_end_the_search() {
        assert_eq!([1.0, 1.05].map(|cost| alarms_in_40(cost, Duration::from_secs(10))), [0, 40]);
    }
}
