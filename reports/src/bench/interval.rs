//! Intervals for a gate. A report's 95% would raise a false alarm in every few comparisons of many rows, and a
//! bootstrap cannot reach the 99.9% and more that they need, so these come from order statistics, which are exact.

use crate::statistics::Estimate;

/// The value below which this share of the samples lies. There must be a sample.
pub(super) fn quantile(samples: &[f64], share: f64) -> f64 {
    let sorted = sorted(samples);
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

/// The median, in an interval that misses the true one with a chance of at most `risk`, whatever the shape of the
/// noise. There is none if even the extremes would not be that sure.
pub(super) fn sure_median(samples: &[f64], risk: f64) -> Option<Estimate> {
    let sorted = sorted(samples);
    let dropped = outliers_allowed(sorted.len(), risk)?;
    Some(Estimate { value: quantile(&sorted, 0.5), low: sorted[dropped], high: sorted[sorted.len() - 1 - dropped] })
}

/// How many times as long `new` takes as `old` when nothing disturbs them, from equally many interleaved times.
///
/// If `old` is scaled by the true ratio, each of the quickest times of the two together is as likely to be the one's
/// as the other's. The interval holds the ratios at which their shares are not too uneven for that.
pub(super) fn sure_best_ratio(old: &[f64], new: &[f64], risk: f64) -> Option<Estimate> {
    let rounds = old.len().min(new.len());
    let (old, new) = (sorted(&old[..rounds]), sorted(&new[..rounds]));
    let quickest = (rounds / 3).max(20).min(rounds);
    let few = outliers_allowed(quickest, risk)?;
    let (even, many) = (quickest / 2, quickest - 1 - few);
    Some(Estimate { value: new[even] / old[even], low: new[few] / old[many], high: new[many] / old[few] })
}

/// The largest k for which at most k heads, or at most k tails, in `tosses` of a coin has a chance within `risk`.
fn outliers_allowed(tosses: usize, risk: f64) -> Option<usize> {
    // In logarithms, since the chance of no heads at all underflows in a long run.
    let mut log_chance = -(tosses as f64) * std::f64::consts::LN_2;
    let mut total = 0.0;
    (0..tosses / 2)
        .take_while(|&heads| {
            total += 2.0 * log_chance.exp();
            log_chance += ((tosses - heads) as f64 / (heads + 1) as f64).ln();
            total <= risk
        })
        .last()
}

fn sorted(samples: &[f64]) -> Vec<f64> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ranks_are_those_of_the_binomial_distribution() {
        let ranks = |count: u32, risk| {
            let samples: Vec<f64> = (1..=count).rev().map(f64::from).collect();
            sure_median(&samples, risk).map(|median| (median.low, median.value, median.high))
        };
        assert_eq!(ranks(0, 0.05), None);
        assert_eq!(ranks(5, 0.05), None);
        assert_eq!(ranks(6, 0.05), Some((1.0, 3.5, 6.0)));
        assert_eq!(ranks(20, 0.05), Some((6.0, 10.5, 15.0)));
        assert_eq!(ranks(100, 0.05), Some((40.0, 50.5, 61.0)));
        assert_eq!(ranks(100, 0.01), Some((37.0, 50.5, 64.0)));
        assert_eq!(ranks(10_000, 0.05), Some((4902.0, 5000.5, 5099.0)));
    }
}
