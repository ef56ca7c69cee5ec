//! The bootstrap intervals by which format-1 contests are ranked. New measurements use [`Estimate::median`].

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::Estimate;

const RESAMPLES: usize = 1000;

/// The median with a bootstrap interval. The resampling has a fixed seed, so a record always gives the same report.
pub(crate) fn median(samples: &[f64]) -> Option<Estimate> {
    if samples.is_empty() {
        return None;
    }
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut drawn = samples.to_vec();
    let value = middle(&mut drawn);
    let mut medians: Vec<f64> = (0..RESAMPLES)
        .map(|_| {
            drawn.fill_with(|| samples[rng.next_u32() as usize % samples.len()]);
            middle(&mut drawn)
        })
        .collect();
    medians.sort_by(f64::total_cmp);
    let tail = RESAMPLES / 40;
    Some(Estimate { value, low: medians[tail], high: medians[RESAMPLES - 1 - tail] })
}

/// How many times as long `new` takes as `old`, from the rounds that both ran: the median of the log ratios.
pub(crate) fn paired_ratio(old: &[f64], new: &[f64]) -> Option<Estimate> {
    let logs: Vec<f64> = old.iter().zip(new).map(|(old, new)| (new / old).ln()).collect();
    median(&logs).map(|estimate| estimate.map(f64::exp))
}

fn middle(values: &mut [f64]) -> f64 {
    let even = values.len().is_multiple_of(2);
    let (below, &mut upper, _) = values.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    if even { below.iter().copied().fold(f64::MIN, f64::max).midpoint(upper) } else { upper }
}
