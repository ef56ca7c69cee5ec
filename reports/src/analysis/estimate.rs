//! The estimator: the median of some times, or the ratio of two series of times, each with its interval.
//!
//! An interval is a pair of order statistics, so it assumes nothing about the shape of the noise. It is also a
//! confidence sequence: the chance that it *ever* misses the true median, however often we look as samples arrive and
//! whenever we stop, is at most the stated risk. With too few samples for that, there is no interval.
//!
//! That makes it wider than the usual interval for a fixed number of samples. The more pairs share a risk, the more
//! rounds an interval needs: 6 for two tied entries, and 15 for 30. `tests/intervals.rs` checks the confidence under
//! skewed, spiky and drifting noise.

/// The chance that an interval shown beside a time misses the true median.
pub const RISK: f64 = 0.05;

/// The share of a ratio's risk that goes to the median of the pairs. The rest goes to the quickest times.
const PAIRS_SHARE: f64 = 0.8;

/// The quickest times are compared anew at these numbers of rounds, which share that risk.
const LOOKS: [usize; 20] = [20, 24, 30, 36, 45, 54, 66, 81, 99, 120, 144, 174, 210, 252, 303, 363, 450, 570, 720, 900];

/// The weight of the bet that every sample falls on one side. It lets six samples give a 95% interval.
const SWEEP_WEIGHT: f64 = 0.7;

/// A value with its interval. An interval that the samples are too few to give has no finite upper end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The best single figure.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

/// How the second of two series of times stands to the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// The whole interval is above the margin.
    Slower,
    /// The whole interval is below the margin.
    Faster,
    /// The whole interval is within the margin.
    Negligible,
    /// The interval crosses the margin, or there is none.
    Undecided,
}

impl Estimate {
    /// The median of the samples, if there is one.
    ///
    /// ```
    /// use boardjudge_reports::analysis::{Estimate, RISK};
    ///
    /// let time = Estimate::median(&[12.0, 10.0, 11.0, 13.0, 11.0, 40.0], RISK).unwrap();
    /// assert_eq!((time.low, time.value, time.high), (10.0, 11.5, 40.0));
    /// assert_eq!(Estimate::median(&[12.0, 10.0], RISK).unwrap().bounded(), None);
    /// ```
    pub fn median(samples: &[f64], risk: f64) -> Option<Self> {
        let sorted = sorted(samples);
        let last = sorted.len().checked_sub(1)?;
        let ends = outliers_allowed(sorted.len(), risk).map(|dropped| (sorted[dropped], sorted[last - dropped]));
        let (low, high) = ends.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        Some(Self { value: sorted[last / 2].midpoint(sorted[sorted.len() / 2]), low, high })
    }

    /// How many times as long `new` takes as `old`, from the rounds that both ran.
    ///
    /// The ratio within each round cancels drift. The ratio of the quickest times sees past a neighbour that spoils
    /// most samples. The two share the risk, so the narrower may be chosen. If they contradict
    /// each other, the typical round decides.
    pub fn ratio(old: &[f64], new: &[f64], risk: f64) -> Option<Self> {
        let logs: Vec<f64> = old.iter().zip(new).map(|(old, new)| (new / old).ln()).collect();
        let typical = Self::median(&logs, risk * PAIRS_SHARE)?.map(f64::exp);
        let quickest = Self::ratio_of_quickest(old, new, risk * (1.0 - PAIRS_SHARE)).filter(|quickest| {
            let is_narrower = quickest.high / quickest.low < typical.high / typical.low;
            is_narrower && quickest.low <= typical.high && typical.low <= quickest.high
        });
        Some(quickest.unwrap_or(typical))
    }

    /// If `old` is scaled by the true ratio, each of the quickest times of the two together is as likely to be from the
    /// one as from the other. The interval has the ratios at which their shares are not too uneven for that.
    fn ratio_of_quickest(old: &[f64], new: &[f64], risk: f64) -> Option<Self> {
        let rounds = LOOKS.into_iter().rfind(|&look| look <= old.len().min(new.len()))?;
        let (old, new, quickest) = (sorted(&old[..rounds]), sorted(&new[..rounds]), LOOKS[0].max(rounds / 3));
        let few = fewest_tails(quickest, risk / LOOKS.len() as f64)?;
        let (even, many) = (quickest / 2, quickest - 1 - few);
        Some(Self { value: new[even] / old[even], low: new[few] / old[many], high: new[many] / old[few] })
    }

    /// A figure that has no noise.
    pub(crate) fn exactly(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The estimate, if it has an interval.
    pub fn bounded(self) -> Option<Self> {
        self.high.is_finite().then_some(self)
    }

    /// What this ratio shows, where a change of up to `margin_percent` does not matter.
    pub fn difference(self, margin_percent: f64) -> Difference {
        let limit = 1.0 + margin_percent / 100.0;
        if self.low > limit {
            Difference::Slower
        } else if self.high < 1.0 / limit {
            Difference::Faster
        } else if self.low >= 1.0 / limit && self.high <= limit {
            Difference::Negligible
        } else {
            Difference::Undecided
        }
    }

    /// Whether this ratio leans towards a change, or could still hide a slowdown of twice the margin. It takes less to
    /// lean towards slower, since missing that is the worse mistake.
    pub fn is_suspect(self, margin_percent: f64) -> bool {
        let margin = margin_percent / 100.0;
        !(1.0 / (1.0 + margin)..=1.0 + margin / 2.0).contains(&self.value) || self.high > 1.0 + 2.0 * margin
    }

    /// Applies an increasing function to all three figures.
    #[must_use]
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self { value: f(self.value), low: f(self.low), high: f(self.high) }
    }
}

/// The value below which this share of the samples lies. There must be a sample.
pub(crate) fn quantile(samples: &[f64], share: f64) -> f64 {
    let sorted = sorted(samples);
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

/// How many samples may lie beyond each end of the interval.
///
/// Samples fall above or below the true median like tosses of a fair coin. Bet 1 on a biased coin: `SWEEP_WEIGHT` on
/// one that always shows heads, and the rest evenly on every bias above a half. By Ville's inequality, the chance that
/// a fair coin ever raises the stake to `2 / risk` is at most `risk / 2`, for each end of the interval. The result is
/// the most tails with which the stake is that high.
fn outliers_allowed(tosses: usize, risk: f64) -> Option<usize> {
    let sweep = SWEEP_WEIGHT * (tosses as f64).exp2();
    // The binomial chance of so many tails in one toss more, as a logarithm since it underflows in a long run.
    let mut log_chance = -((tosses + 1) as f64) * std::f64::consts::LN_2;
    let mut chance_of_more = 1.0;
    let is_enough = |&tails: &usize| {
        let (chance, heads) = (log_chance.exp(), (tosses + 1 - tails) as f64);
        chance_of_more -= chance;
        log_chance += (heads / (tails + 1) as f64).ln();
        let spread = (1.0 - SWEEP_WEIGHT) * chance_of_more / (heads * chance);
        spread + if tails == 0 { sweep } else { 0.0 } >= 2.0 / risk
    };
    (0..tosses / 2).take_while(is_enough).last()
}

/// The same for a number of tosses that is fixed beforehand: so few tails, or so few heads, has a chance within `risk`.
fn fewest_tails(tosses: usize, risk: f64) -> Option<usize> {
    let (mut chance, mut total) = ((-(tosses as f64)).exp2(), 0.0);
    let is_rare = |&tails: &usize| {
        total += 2.0 * chance;
        chance *= (tosses - tails) as f64 / (tails + 1) as f64;
        total <= risk
    };
    (0..tosses / 2).take_while(is_rare).last()
}

fn sorted(samples: &[f64]) -> Vec<f64> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}
