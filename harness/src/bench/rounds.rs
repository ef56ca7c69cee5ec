//! The measuring loop. Every job runs in each round, in a new order, so that a change in the machine's speed,
//! and whatever one job leaves in the caches for the next, falls on all of them alike.

use std::str::FromStr;
use std::time::Duration;

use boardjudge_reports::record::InProcessTime;
use indicatif::ProgressBar;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::clock::Clock;
use crate::terminal;

/// More would only make the record large.
pub(super) const MOST_ROUNDS: usize = 1000;
/// A sample lasts this many steps of the clock, so that rounding costs at most 0.1%.
const TICKS_PER_SAMPLE: u64 = 1000;
/// A quick job has several turns in a round, to fill about this long. Its samples are cheap, and each is more easily
/// spoilt by a disturbance than a long one.
const SHARE_NS: u64 = 3_000_000;
const MOST_TURNS: u64 = 8;
/// Beside a sample this long, the costs of a first call do not count.
const LONG_NS: u64 = 50_000_000;

/// Rounds go on until the time is spent, within bounds on their number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Budget {
    fewest: usize,
    most: usize,
    time: Duration,
}

impl Budget {
    pub(super) fn rounds(rounds: usize) -> Self {
        Self { fewest: rounds, most: rounds, time: Duration::ZERO }
    }

    pub(super) fn time(Seconds(time): Seconds, fewest: usize) -> Self {
        Self { fewest, most: MOST_ROUNDS, time }
    }
}

/// A time to spend, as the user states it.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Seconds(pub(super) Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        match seconds {
            0.0..=86_400.0 => Ok(Self(Duration::from_secs_f64(seconds))),
            _ => Err("give a number of seconds from 0 to 86400"),
        }
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

/// The running order of each round, until the budget is spent.
pub(super) struct Rounds<'a> {
    order: Vec<usize>,
    rng: ChaCha8Rng,
    budget: Budget,
    clock: &'a dyn Clock,
    start: u64,
    done: usize,
    bar: ProgressBar,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(jobs: usize, budget: Budget, seed: u64, clock: &'a dyn Clock) -> Self {
        let (rng, bar) = (ChaCha8Rng::seed_from_u64(seed), terminal::progress(budget.fewest as u64));
        bar.set_message("rounds");
        Self { order: (0..jobs).collect(), rng, budget, clock, start: clock.now(), done: 0, bar }
    }

    /// How many rounds there will be, at the pace so far.
    fn expected(&self) -> usize {
        let Budget { fewest, most, time } = self.budget;
        let spent = u128::from(self.clock.now() - self.start).max(1);
        (time.as_nanos() * self.done as u128 / spent).clamp(fewest as u128, most as u128) as usize
    }
}

impl Iterator for Rounds<'_> {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        let expected = self.expected();
        if self.done >= expected {
            return None;
        }
        self.bar.set_length(expected as u64);
        self.bar.set_position(self.done as u64);
        self.done += 1;
        for at in 0..self.order.len() {
            draw(&mut self.order, at, &mut self.rng);
        }
        Some(self.order.clone())
    }
}

/// One step of a shuffle: moves a random one of `items[at..]` to `at`, and returns it.
pub(super) fn draw<T: Copy>(items: &mut [T], at: usize, rng: &mut ChaCha8Rng) -> T {
    let ahead = (u128::from(rng.next_u64()) * (items.len() - at) as u128) >> 64;
    items.swap(at, at + ahead as usize);
    items[at]
}

/// Work to be timed inside this process.
pub(super) trait Job {
    /// Does `units` times the smallest piece of the work, and says how long that took.
    fn run(&mut self, clock: &dyn Clock, units: usize) -> InProcessTime;

    /// The shortest sample that means something, however fine the clock.
    fn shortest_ns(&self) -> u64 {
        100_000
    }

    fn most_units(&self) -> usize {
        1 << 16
    }
}

/// One job's samples, each of the same amount of work.
pub(super) struct Timing {
    pub(super) units: usize,
    pub(super) samples: Vec<InProcessTime>,
}

pub(super) fn measure(jobs: &mut [&mut dyn Job], budget: Budget, seed: u64, clock: &dyn Clock) -> Vec<Timing> {
    let resolved_ns = TICKS_PER_SAMPLE * clock.resolution();
    let (mut timings, mut turns) = (Vec::new(), Vec::new());
    for (at, job) in jobs.iter_mut().enumerate() {
        let (units, cost_ns) = calibrate(*job, resolved_ns, clock);
        timings.push(Timing { units, samples: Vec::new() });
        turns.extend(std::iter::repeat_n(at, (SHARE_NS / cost_ns.max(1)).clamp(1, MOST_TURNS) as usize));
    }
    for at in Rounds::new(turns.len(), budget, seed, clock).flatten().map(|turn| turns[turn]) {
        let timing = &mut timings[at];
        timing.samples.push(jobs[at].run(clock, timing.units));
    }
    timings
}

/// How much work makes a sample long enough, and what a turn then costs in all. Finding out also warms the job up.
fn calibrate(job: &mut dyn Job, resolved_ns: u64, clock: &dyn Clock) -> (usize, u64) {
    let wanted = job.shortest_ns().max(resolved_ns);
    let mut units = 1;
    loop {
        let mut turn = || {
            let start = clock.now();
            (job.run(clock, units).0, clock.now() - start)
        };
        let first = turn();
        // One time that seems long enough may only have been interrupted.
        let (took, cost) = if (wanted..LONG_NS).contains(&first.0) { first.min(turn()) } else { first };
        if took >= wanted || units >= job.most_units() {
            return (units, cost);
        }
        let growth = (1.1 * wanted as f64 / took.max(1) as f64).min(16.0);
        units = ((units as f64 * growth).ceil() as usize).min(job.most_units());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::clock::Fake;
    use super::*;

    struct Costing<'a>(&'a Fake, u64);

    impl Job for Costing<'_> {
        fn run(&mut self, clock: &dyn Clock, units: usize) -> InProcessTime {
            clock.time(|| _ = self.0.advance(self.1 * units as u64))
        }
    }

    #[test]
    fn samples_are_sized_to_a_coarse_clock() {
        let clock = Fake::with_tick(4000);
        let (mut quick, mut slow) = (Costing(&clock, 300), Costing(&clock, 9_000_000));
        let timings = measure(&mut [&mut quick, &mut slow], Budget::rounds(7), 0, &clock);
        assert_eq!(timings[1].units, 1);
        assert_eq!(timings[0].samples.len(), 7);
        for sample in &timings[0].samples {
            assert!((4_000_000..5_000_000).contains(&sample.0), "{sample:?}");
            assert!((sample.0 as f64 / timings[0].units as f64 - 300.0).abs() < 0.5);
        }
    }

    #[test]
    fn a_time_budget_ends_the_rounds_but_never_before_the_fewest() {
        let clock = Fake::with_tick(1);
        let rounds = |cost| {
            let budget = Budget::time(Seconds(Duration::from_secs(1)), 6);
            measure(&mut [&mut Costing(&clock, cost)], budget, 0, &clock)[0].samples.len()
        };
        assert_eq!([rounds(30_000_000), rounds(5_000_000_000)], [33, 6]);
    }

    #[test]
    fn quick_jobs_have_more_turns() {
        let clock = Fake::with_tick(1);
        let [mut a, mut b, mut c] = [200_000, 900_000, 9_000_000].map(|cost| Costing(&clock, cost));
        let timings = measure(&mut [&mut a, &mut b, &mut c], Budget::rounds(10), 0, &clock);
        assert_eq!(timings.iter().map(|timing| timing.samples.len()).collect::<Vec<_>>(), [80, 30, 10]);
    }

    #[test]
    fn each_round_has_every_job_once_in_a_seeded_order() {
        let clock = Fake::with_tick(1);
        let orders = |seed| Rounds::new(3, Budget::rounds(60), seed, &clock).collect::<Vec<_>>();
        let different: BTreeSet<_> = orders(1).into_iter().collect();
        assert_eq!(different.len(), 6);
        assert!(different.iter().all(|order| (0..3).all(|job| order.contains(&job))));
        assert_eq!(orders(1), orders(1));
        assert_ne!(orders(1), orders(2));
    }
}
