//! The measuring loop. Every target runs in each round, in a new order, so that a change in the machine's speed, and
//! whatever one target leaves in the caches for the next, falls on all of them alike.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::{Budget, Clock, Gate, Question, Samples, Target, Targets};
use boardjudge_base::terminal;

/// A sample lasts this many steps of the clock, so that rounding costs at most 0.1%.
const TICKS_PER_SAMPLE: u64 = 1000;
/// A quick target gives several samples in a round, to fill about this long. Its samples are cheap, and each is more easily
/// spoilt by a disturbance than a long one.
const SHARE_NS: u64 = 3_000_000;
const MOST_SAMPLES: u64 = 8;
/// So many targets take their steps by turns. A function keeps a process for that long, and each process needs memory.
const MOST_AT_ONCE: usize = 38;
/// A turn this long is not repeated to confirm a sample's size.
const LONG_NS: u64 = 50_000_000;
/// A sample grows by at most this factor before it is timed again.
const MOST_GROWTH: f64 = 16.0;

/// What a target does in each round.
struct Turn {
    samples: usize,
    /// About how long one sample takes, with its untimed work.
    cost_ns: u64,
}

/// Runs rounds until the stopping rule has ended every series. The samples are left in the targets.
pub fn measure(
    targets: &mut Targets,
    budget: Budget,
    question: Option<&Question>,
    seed: u64,
    clock: &dyn Clock,
) -> Result<()> {
    run(targets, budget, seed, clock, &|series, done, spent| budget.stop(series, question, done, spent))
}

/// Runs rounds until the gate has decided every step between versions, or the time is spent.
pub fn measure_for_gate(
    targets: &mut Targets,
    time: Duration,
    gate: &Gate,
    seed: u64,
    clock: &dyn Clock,
) -> Result<()> {
    let budget = Budget::time(time);
    run(targets, budget, seed, clock, &|series, done, spent| gate.stop(budget, series, done, spent))
}

/// Ends the series that need no more, after so many rounds and so much time.
type Stop<'a> = &'a dyn Fn(&mut [&mut Samples], usize, Duration);

fn run(targets: &mut Targets, budget: Budget, seed: u64, clock: &dyn Clock, stop: Stop) -> Result<()> {
    let turns: Vec<Turn> = targets.iter_mut().map(|target| calibrate(&mut **target, clock)).try_collect()?;
    let mut order = Vec::from_iter(0..targets.len());
    let (mut rng, bar, start) =
        (ChaCha8Rng::seed_from_u64(seed), terminal::progress(budget.fewest as u64), clock.now());
    for round in 1.. {
        order.retain(|&at| is_running(&mut *targets[at]));
        if order.is_empty() {
            break;
        }
        order.shuffle(&mut rng);
        for group in order.chunks(MOST_AT_ONCE) {
            prepare(targets, group, &turns)?;
            // Each pass gives one step to every target of the group that has any left.
            let mut left: Vec<_> = group.iter().map(|&at| (at, turns[at].samples * targets[at].steps())).collect();
            while !left.is_empty() {
                for (at, steps) in &mut left {
                    bar.set_message(format!("rounds: {}", targets[*at].series()[0].name.escape_debug()));
                    targets[*at].sample(clock)?;
                    *steps -= 1;
                }
                left.retain(|&(at, steps)| steps > 0 && is_running(&mut *targets[at]));
                left.shuffle(&mut rng);
            }
        }
        let spent = Duration::from_nanos(clock.now() - start);
        stop(&mut Vec::from_iter(targets.iter_mut().flat_map(|target| target.series())), round, spent);
        bar.set_length(budget.expected(round, spent).max(round) as u64);
        bar.set_position(round as u64);
    }
    Ok(())
}

/// Prepares a group's targets on all cores, the slowest first. Nothing is timed meanwhile.
fn prepare(targets: &mut Targets, group: &[usize], turns: &[Turn]) -> Result<()> {
    let members = targets.iter_mut().enumerate().filter(|(at, _)| group.contains(at));
    let members = members.sorted_by_key(|&(at, _)| Reverse(turns[at].cost_ns));
    let work: Vec<_> = members.filter_map(|(_, target)| target.preparation()).collect();
    if work.is_empty() { Ok(()) } else { work.into_iter().par_bridge().try_for_each(|work| work()) }
}

fn is_running(target: &mut dyn Target) -> bool {
    target.series().iter().any(|samples| samples.running)
}

/// Finds how many repeats make a sample long enough, which also warms the target up.
fn calibrate(target: &mut dyn Target, clock: &dyn Clock) -> Result<Turn> {
    let Some(repeats) = target.repeats() else { return Ok(Turn { samples: 1, cost_ns: 0 }) };
    let wanted = repeats.shortest_ns.max(TICKS_PER_SAMPLE * clock.resolution());
    let mut is_prepared = false;
    loop {
        let mut turn = || -> Result<_> {
            let start = clock.now();
            is_prepared = target.preparation().map(|work| work()).transpose()?.is_some();
            (0..target.steps()).try_for_each(|_| target.sample(clock))?;
            // A target that has failed leaves no sample, and needs no size.
            Ok((target.series()[0].ns.pop().unwrap_or(u64::MAX), clock.now() - start))
        };
        let first = turn()?;
        // One time that seems long enough may only have been interrupted.
        let (took, cost) = if first.0 >= wanted && first.1 < LONG_NS { first.min(turn()?) } else { first };
        let count = &mut target.series()[0].repeats;
        if took >= wanted || *count >= repeats.most {
            // A round prepares a target only once.
            let most = if is_prepared { 1 } else { MOST_SAMPLES };
            return Ok(Turn { samples: (SHARE_NS / cost.max(1)).clamp(1, most) as usize, cost_ns: cost });
        }
        let growth = 1.1 * wanted as f64 / took.max(1) as f64;
        *count = ((*count as f64 * growth.min(MOST_GROWTH)).ceil() as usize).min(repeats.most);
        // Starting a process only to confirm the size would cost as much as a round.
        if (is_prepared || cost >= LONG_NS) && growth <= MOST_GROWTH {
            return Ok(Turn { samples: 1, cost_ns: cost });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::BTreeSet;

    use boardjudge_reports::record::{Case, Role};

    use super::*;
    use crate::{Fake, Repeats};

    /// Work that takes `cost` on the fake clock, and notes its turns.
    struct Costing<'a> {
        clock: &'a Fake,
        cost: u64,
        turns: &'a RefCell<Vec<u64>>,
        series: [Samples; 1],
    }

    impl Target for Costing<'_> {
        fn sample(&mut self, clock: &dyn Clock) -> Result<()> {
            self.turns.borrow_mut().push(self.cost);
            let took = clock.time(|| _ = self.clock.advance(self.cost * self.series[0].repeats as u64));
            self.series[0].ns.push(took);
            Ok(())
        }

        fn series(&mut self) -> &mut [Samples] {
            &mut self.series
        }

        fn repeats(&self) -> Option<Repeats> {
            Some(Repeats::default())
        }
    }

    /// The repeats and samples of each target, and the cost of each turn.
    fn measured(tick: u64, costs: &[u64], budget: Budget, seed: u64) -> (Vec<(usize, Vec<u64>)>, Vec<u64>) {
        let (clock, turns) = (Fake::with_tick(tick), RefCell::default());
        let case = Case { name: String::new(), sha256: String::new(), boards: 1, bytes: 64 };
        let target = |&cost: &u64| {
            let series = [Samples::new("", Role::Solver, case.clone())];
            Box::new(Costing { clock: &clock, cost, turns: &turns, series }) as _
        };
        let mut targets: Targets = costs.iter().map(target).collect();
        measure(&mut targets, budget, None, seed, &clock).unwrap();
        let series = targets.iter_mut().flat_map(|target| target.series());
        (series.map(|samples| (samples.repeats, samples.ns.clone())).collect(), turns.take())
    }

    #[test]
    fn samples_are_sized_to_a_coarse_clock() {
        let (series, _) = measured(4000, &[300, 9_000_000], Budget::rounds(7), 0);
        let (repeats, samples) = &series[0];
        assert_eq!((series[1].0, samples.len()), (1, 7));
        for &sample in samples {
            assert!((4_000_000..5_000_000).contains(&sample), "{sample}");
            assert!((sample as f64 / *repeats as f64 - 300.0).abs() < 0.5);
        }
    }

    #[test]
    fn a_time_budget_ends_the_rounds_but_never_before_the_fewest() {
        let rounds = |cost| measured(1, &[cost], Budget::time(Duration::from_secs(1)), 0).0[0].1.len();
        assert_eq!([rounds(30_000_000), rounds(5_000_000_000)], [33, 6]);
    }

    #[test]
    fn quick_targets_have_more_turns() {
        let (series, _) = measured(1, &[200_000, 900_000, 9_000_000], Budget::rounds(10), 0);
        assert_eq!(series.iter().map(|(_, samples)| samples.len()).collect::<Vec<_>>(), [80, 30, 10]);
    }

    #[test]
    fn each_round_has_every_target_once_in_a_seeded_order() {
        let costs = [LONG_NS, LONG_NS + 1, LONG_NS + 2];
        let turns = |seed| measured(1, &costs, Budget::rounds(60), seed).1.split_off(costs.len());
        let different: BTreeSet<Vec<u64>> = turns(1).chunks(3).map(<[u64]>::to_vec).collect();
        assert_eq!(different.len(), 6);
        assert!(different.iter().all(|order| costs.iter().all(|cost| order.contains(cost))));
        assert_eq!(turns(1), turns(1));
        assert_ne!(turns(1), turns(2));
    }
}
