//! Times an old and a new program by turns for `compare`, and makes a record of each side.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use boardjudge_reports::analysis::GATE_RISK;
use boardjudge_reports::record::{Bench, InstructionCount, Record, Role};
use rayon::prelude::*;

use crate::bench::Entries;
use boardjudge_base::{provenance, terminal};
use boardjudge_measure::instructions::{Counter, Valgrind};
use boardjudge_measure::targets::release::{Inputs, Release, ReleaseTarget};
use boardjudge_measure::{self as measure, Budget, Clock, Monotonic, Pool, Question, Samples, Seconds, Targets};

const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// Beside counts, a time does not decide the gate.
const TIME_BESIDE_COUNTS: Duration = Duration::from_secs(2);
/// Enough that a short spell of noise does not decide a row.
const FEWEST_ROUNDS: usize = 16;

pub(crate) struct Settings {
    pub(crate) threshold_percent: f64,
    pub(crate) seconds: Option<Seconds>,
    pub(crate) seed: u64,
    /// What both records start from.
    pub(crate) blank: Record,
    /// Present if instructions are to be counted.
    pub(crate) valgrind: Option<Valgrind>,
}

impl Settings {
    /// The first entry is the old side. Both rows take the second's name.
    pub(crate) fn entries(mut self, entries: Entries, pool: &Pool) -> Result<[Record; 2]> {
        self.blank.tools.extend(entries.tools());
        let mut records =
            entries.time(&[], pool, self.seed, false, |sides| self.interleave(sides, &Monotonic::new()))?;
        for (side, record) in records.iter_mut().enumerate() {
            record
                .bench
                .iter_mut()
                .flat_map(|bench| &mut bench.series)
                .for_each(|series| entries.describe(side, series));
        }
        if let Some(counter) = self.counter(&mut records, pool)? {
            let counts = entries.count_sides(&counter, &records)?;
            records.iter_mut().zip(counts).for_each(|(record, count)| record.instructions.push(count));
        }
        Ok(records)
    }

    fn counter(&self, records: &mut [Record; 2], pool: &Pool) -> Result<Option<Counter>> {
        let Some(valgrind) = &self.valgrind else { return Ok(None) };
        records.iter_mut().for_each(|record| _ = record.tools.insert("valgrind".to_owned(), valgrind.version.clone()));
        Counter::new(valgrind.clone(), pool).map(Some)
    }

    /// Compares the solvers named or, if none is, all the solvers and `validate`.
    pub(crate) fn releases(self, releases: [&Release; 2], solvers: &[String], pool: &Pool) -> Result<[Record; 2]> {
        let inputs = Inputs::new(pool, self.blank.rules)?;
        let [old, new] = releases.map(|release| ReleaseTarget::new(release, &inputs, solvers));
        let (old, new) = (old?, new?);
        if let Some(failure) = old.series.iter().find_map(|samples| samples.record().failure) {
            bail!("{} is no baseline, since it fails: {}", releases[0].path, failure.reason);
        }
        let offered = |name: &String| old.series.iter().chain(&new.series).any(|samples| samples.name == *name);
        if let Some(unknown) = solvers.iter().find(|name| !offered(name)) {
            bail!("neither build has a solver {unknown:?}; `boardjudge bench --quick` lists them");
        }
        let debug_builds = [old.debug_build, new.debug_build];
        let mut records = self.interleave(vec![Box::new(old), Box::new(new)], &Monotonic::new())?;
        let counter = self.counter(&mut records, pool)?;
        for ((record, release), debug_build) in records.iter_mut().zip(releases).zip(debug_builds) {
            record.tools.insert("boardjudge".to_owned(), release.version.clone());
            record.bench.iter_mut().for_each(|bench| bench.debug_build = debug_build);
            if let Some(counter) = &counter {
                let counts = count_solvers(counter, release, record)?;
                record.instructions.extend(counts);
            }
            if debug_build {
                terminal::warn(format!("{} is a debug build; compare builds made with --release", release.path));
            }
        }
        Ok(records)
    }

    /// `sides` are the old and the new target. Series of one name are compared.
    fn interleave(&self, mut sides: Targets, clock: &dyn Clock) -> Result<[Record; 2]> {
        let are_rivals = |old: &Samples, new: &Samples| old.name == new.name;
        let question = Question {
            are_rivals: &are_rivals,
            margin_percent: self.threshold_percent,
            risk: GATE_RISK,
            shows_equality: true,
        };
        let usual = if self.valgrind.is_some() { TIME_BESIDE_COUNTS } else { DEFAULT_TIME };
        let time = self.seconds.map_or(usual, |seconds| seconds.0);
        let budget = Budget { fewest: FEWEST_ROUNDS, ..Budget::time(time) };
        measure::measure(&mut sides, budget, Some(&question), self.seed, clock)?;

        let token = provenance::sha256(format!("{} {}", jiff::Timestamp::now(), std::process::id()));
        Ok([0, 1].map(|side| {
            let series = sides[side].series().iter().map(Samples::record).collect();
            let (mut record, pairing) = (self.blank.clone(), Some(token[..16].to_owned()));
            record.bench = Some(Bench { order_seed: self.seed, pairing, series, ..Bench::default() });
            record
        }))
    }
}

fn count_solvers(counter: &Counter, release: &Release, record: &Record) -> Result<Vec<InstructionCount>> {
    let series = record.bench.iter().flat_map(|bench| &bench.series);
    let solvers: Vec<_> = series.filter(|series| series.role == Role::Solver && series.failure.is_none()).collect();
    solvers.par_iter().map(|series| counter.solver(&series.name, Path::new(&release.path), record.rules)).collect()
}

#[cfg(test)]
mod tests {
    use boardjudge_reports::analysis::{Comparison, Threshold};
    use boardjudge_reports::record::{Case, Command, DatasetInfo, Role};
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{RngCore, SeedableRng};

    use super::*;
    use boardjudge_measure::{Fake, Target};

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

    /// Whether it was a regression, and the time that it took to say.
    fn simulate(new_cost: f64, busy_for: Duration, seed: u64) -> (bool, Duration) {
        let clock = Fake::with_tick(1);
        let sides = [(1.0, seed), (new_cost, !seed)].map(|(cost, seed)| {
            let case = Case { name: Case::WHOLE.to_owned(), sha256: String::new(), boards: 1, bytes: 64 };
            let series = [Samples::new("entry", Role::Program, case)];
            Box::new(Simulated { clock: &clock, cost, busy_for, rng: ChaCha8Rng::seed_from_u64(seed), series }) as _
        });
        let dataset =
            DatasetInfo { name: String::new(), boards: 1, sha256: String::new(), seed: None, generator: None };
        let blank = provenance::new_run(Command::Compare, dataset, Default::default());
        let settings = Settings { threshold_percent: 2.0, seconds: None, seed, blank, valgrind: None };
        let [old, new] = settings.interleave(sides.into(), &clock).unwrap();
        let comparison = Comparison::between([("old", &old), ("new", &new)], None, Threshold::default()).unwrap();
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
