//! Seeded simulations which show that an interval keeps its stated confidence when it is looked at after every sample.

use boardjudge_reports::analysis::{Estimate, RISK};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

const RUNS: u64 = 300;
const SAMPLES: usize = 60;

/// Turns a draw that is uniform from -1 to 1, and the round, into a factor whose median is 1 in every round.
type Noise = fn(f64, usize) -> f64;

const NOISES: [(&str, Noise); 3] = [
    ("skewed", |draw, _| (-((1.0 - draw) / 2.0).log2()).max(1e-9)),
    ("spiky", |draw, _| if draw > 0.7 { 5.0 } else { 1.0 + draw / 50.0 }),
    ("drifting in spread", |draw, round| (draw * (1 + round) as f64 / 100.0).exp()),
];

fn samples(seed: u64, noise: Noise) -> Vec<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..SAMPLES).map(|round| noise(f64::from(rng.next_u32()) / 2_f64.powi(31) - 1.0, round)).collect()
}

/// The share of runs in which the interval of the first so many samples ever misses the truth.
fn ever_missed<Run>(truth: f64, run: impl Fn(u64) -> Run, interval: impl Fn(&Run, usize) -> Estimate) -> f64 {
    let misses =
        |run: &Run| (1..=SAMPLES).map(|seen| interval(run, seen)).any(|one| truth < one.low || one.high < truth);
    (0..RUNS).map(run).filter(misses).count() as f64 / RUNS as f64
}

#[test]
fn a_median_holds_its_confidence_at_every_look() {
    for (name, noise) in NOISES {
        let missed =
            ever_missed(1.0, |seed| samples(seed, noise), |run, seen| Estimate::median(&run[..seen], RISK).unwrap());
        assert!(0.0 < missed && missed <= RISK, "{name}: {missed}");
    }
}

#[test]
fn a_ratio_holds_its_confidence_at_every_look_on_a_machine_that_slows_down() {
    for (name, noise) in NOISES {
        let side = |seed, cost: f64| -> Vec<f64> {
            samples(seed, noise).iter().zip(20..).map(|(noise, load)| cost * noise * f64::from(load)).collect()
        };
        let run = |seed| (side(seed, 1.0), side(!seed, 1.1));
        let missed =
            ever_missed(1.1, run, |(old, new), seen| Estimate::ratio(&old[..seen], &new[..seen], RISK).unwrap());
        assert!(0.0 < missed && missed <= RISK, "{name}: {missed}");
    }
}

#[test]
fn a_ratio_sees_past_a_neighbour_that_spoils_most_samples() {
    let noise: Noise = |draw, _| if draw > -0.3 { 1.4 + draw / 3.0 } else { 1.0 + draw / 50.0 };
    let run = |seed| (samples(seed, noise), Vec::from_iter(samples(!seed, noise).iter().map(|noise| 1.1 * noise)));
    let ratio = |(old, new): &(Vec<f64>, Vec<f64>), seen| Estimate::ratio(&old[..seen], &new[..seen], RISK).unwrap();
    assert!(ever_missed(1.1, run, ratio) <= RISK);
    let found = (0..RUNS).filter(|&seed| ratio(&run(seed), SAMPLES).low > 1.02).count();
    assert!(found as u64 > RUNS / 2, "{found}");
}

/// The textbook 95% interval for a median, which is exact for one look at a number of samples fixed beforehand.
fn fixed_sample_interval(samples: &[f64]) -> Estimate {
    let (mut sorted, count) = (samples.to_vec(), samples.len());
    sorted.sort_by(f64::total_cmp);
    let mut interval = Estimate { value: sorted[count / 2], low: f64::NEG_INFINITY, high: f64::INFINITY };
    let (mut chance, mut tail) = (0.5_f64.powi(count as i32), 0.0);
    for dropped in 0..count / 2 {
        tail += chance;
        chance *= (count - dropped) as f64 / (dropped + 1) as f64;
        if 2.0 * tail <= RISK {
            (interval.low, interval.high) = (sorted[dropped], sorted[count - 1 - dropped]);
        }
    }
    interval
}

#[test]
fn a_fixed_sample_interval_would_not() {
    for (name, noise) in NOISES {
        let missed = ever_missed(1.0, |seed| samples(seed, noise), |run, seen| fixed_sample_interval(&run[..seen]));
        assert!(missed > 2.0 * RISK, "{name}: {missed}");
    }
}

#[test]
fn there_is_no_interval_under_six_samples() {
    let samples = [3.0, 1.0, 2.0, 6.0, 5.0, 4.0];
    assert_eq!(Estimate::median(&[], RISK), None);
    for seen in 1..6 {
        assert_eq!(Estimate::median(&samples[..seen], RISK).unwrap().bounded(), None);
        assert_eq!(Estimate::ratio(&samples[..seen], &samples[..seen], RISK).unwrap().bounded(), None);
    }
    assert_eq!(Estimate::median(&samples, RISK), Some(Estimate { value: 3.5, low: 1.0, high: 6.0 }));
}

#[test]
fn an_interval_keeps_narrowing_in_a_long_run() {
    let width = |count: u32| {
        let median = Estimate::median(&(0..count).map(f64::from).collect::<Vec<_>>(), RISK).unwrap();
        (median.high - median.low) / f64::from(count)
    };
    assert!(width(100) < 0.4 && width(1000) < 0.13 && width(10_000) < 0.05 && width(10_000) > 0.02);
}
