//! The sequential probability ratio test of a match.
//!
//! It weighs two hypotheses: that A is `elo0` above B (H0), and that it is `elo1` above (H1). The unit is the pair of
//! games, which gives A 0, 1, 2, 3 or 4 half points. Each hypothesis fixes only the mean of those five outcomes, so it
//! is given the likeliest probabilities that have this mean. That is known as the generalised test.

use crate::record::games::{Game, Hypotheses, Match};

/// The highest probability of accepting one hypothesis when the other is true.
const ERROR_RATE: f64 = 0.05;

/// What an outcome that has not been seen counts as. Without it, some means could not be reached at all.
const UNSEEN: f64 = 1e-3;

/// A sequential test, with the pairs of games that it has seen.
#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub(crate) hypotheses: Hypotheses,
    /// How many pairs gave A each number of half points.
    pub(crate) pairs: [u64; 5],
}

/// The hypothesis that a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepted {
    /// A is nearer to `elo0`, or below it.
    H0,
    /// A is nearer to `elo1`, or above it.
    H1,
}

impl Sprt {
    /// A test that has seen nothing.
    pub fn new(hypotheses: Hypotheses) -> Self {
        Self { hypotheses, pairs: [0; 5] }
    }

    /// Adds the two games of one opening.
    pub fn add(&mut self, pair: [&Game; 2]) {
        let points = pair[0].points(0) + pair[1].points(0);
        self.pairs[(2.0 * points) as usize] += 1;
    }

    /// The test ends when the log-likelihood ratio is this far from 0.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio. It is positive where the games favour H1.
    pub fn ratio(&self) -> f64 {
        let counts = self.pairs.map(|count| (count as f64).max(UNSEEN));
        log_likelihood(counts, self.hypotheses.elo1) - log_likelihood(counts, self.hypotheses.elo0)
    }

    /// Its decision, if it has come to one.
    pub fn accepted(&self) -> Option<Accepted> {
        let ratio = self.ratio();
        (ratio.abs() >= Self::bound()).then_some(if ratio > 0.0 { Accepted::H1 } else { Accepted::H0 })
    }
}

impl Match {
    /// Its sequential test after the last game, if it had one.
    pub fn sprt(&self) -> Option<Sprt> {
        let mut test = Sprt::new(self.hypotheses?);
        self.games.chunks_exact(2).for_each(|pair| test.add([&pair[0], &pair[1]]));
        Some(test)
    }
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// The highest log-likelihood of the counts at this strength, less a term that is the same at every strength.
///
/// The likeliest probability of an outcome is its share divided by `1 + tilt * excess`. The right tilt is the one that
/// makes the mean excess 0, and that mean falls as the tilt grows.
fn log_likelihood(counts: [f64; 5], elo: f64) -> f64 {
    let score = expected_score(elo);
    let excesses = [0.0, 0.25, 0.5, 0.75, 1.0].map(|outcome| outcome - score);
    let outcomes = || counts.iter().zip(excesses);
    let mut low = -1.0 / excesses[4];
    let mut high = -1.0 / excesses[0];
    for _ in 0..40 {
        let tilt = f64::midpoint(low, high);
        let mean: f64 = outcomes().map(|(count, excess)| count * excess / (1.0 + tilt * excess)).sum();
        if mean > 0.0 { low = tilt } else { high = tilt }
    }
    let tilt = f64::midpoint(low, high);
    outcomes().map(|(count, excess)| -count * (tilt * excess).ln_1p()).sum()
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{RngCore, SeedableRng};

    use super::*;

    const HYPOTHESES: Hypotheses = Hypotheses { elo0: 0.0, elo1: 80.0 };
    const TESTS: usize = 500;

    /// The share of simulated tests that accept `wrong`. Each opening gives White up to `bias` of the points.
    fn error_rate(elo: f64, draws: f64, bias: f64, wrong: Accepted) -> f64 {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut uniform = || f64::from(random.next_u32()) / 2_f64.powi(32);
        let mut decide = || {
            let mut test = Sprt::new(HYPOTHESES);
            loop {
                let edge = bias * uniform();
                let half_points = [edge, -edge].map(|edge| {
                    let wins = expected_score(elo) + edge - draws / 2.0;
                    let luck = uniform();
                    usize::from(luck < wins) + usize::from(luck < wins + draws)
                });
                test.pairs[half_points[0] + half_points[1]] += 1;
                if let Some(accepted) = test.accepted() {
                    return accepted;
                }
            }
        };
        (0..TESTS).filter(|_| decide() == wrong).count() as f64 / TESTS as f64
    }

    #[test]
    fn each_error_is_made_about_once_in_twenty_tests() {
        let mut rates = Vec::new();
        for (draws, bias) in [(0.0, 0.0), (0.7, 0.0), (0.15, 0.3)] {
            rates.push(error_rate(HYPOTHESES.elo0, draws, bias, Accepted::H1));
            rates.push(error_rate(HYPOTHESES.elo1, draws, bias, Accepted::H0));
        }
        // One rate has a standard error of 0.01.
        assert!(rates.iter().all(|&rate| rate < 0.075), "{rates:?}");
        let mean = rates.iter().sum::<f64>() / rates.len() as f64;
        assert!((0.025..0.055).contains(&mean), "{rates:?}");
    }

    #[test]
    fn a_match_with_one_outcome_alone_is_decided_by_the_likelihood_of_that_outcome() {
        let test = |pairs| Sprt { hypotheses: HYPOTHESES, pairs };
        let score = expected_score(HYPOTHESES.elo1);
        // The likeliest way to a higher mean is that some pairs are won whole.
        assert!((test([0, 0, 10, 0, 0]).ratio() - 10.0 * (2.0 - 2.0 * score).ln()).abs() < 0.02);
        assert!((test([0, 0, 0, 0, 10]).ratio() - 10.0 * (2.0 * score).ln()).abs() < 0.02);
        assert_eq!([14, 15].map(|won| test([0, 0, 0, 0, won]).accepted()), [None, Some(Accepted::H1)]);
    }
}
