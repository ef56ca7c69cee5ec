//! The stopping rule: when a series has enough samples.
//!
//! Rounds go on until the budget is spent. If there is a [`Question`], a series also stops once all its comparisons are
//! decided, and goes on past the budget while one of them has too few samples for an interval. The estimator's
//! confidence holds however often we look, so we look after every round.
//!
//! A pair is decided when the interval of its ratio lies wholly beyond the margin, or wholly inside it. After a fifth
//! of the time, the rest goes to the pairs that seem to differ, or whose interval could still hide twice the margin.

use std::str::FromStr;
use std::time::Duration;

use boardjudge_reports::analysis::{Difference, Estimate};

use crate::samples::Samples;

/// More would only make the record large.
pub const MOST_ROUNDS: usize = 1000;

/// After this share of the time, comparisons that lean towards no difference give way to those that do not.
const OPEN_SHARE: f64 = 0.2;

/// The time to spend, and bounds on the number of rounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub fewest: usize,
    pub most: usize,
    pub time: Duration,
}

/// Which of two series is faster, asked of every pair of rivals.
pub struct Question<'a> {
    pub are_rivals: &'a dyn Fn(&Samples, &Samples) -> bool,
    /// A difference of up to this much does not matter.
    pub margin_percent: f64,
    /// The chance that any of the answers is wrong. The pairs share it.
    pub risk: f64,
}

/// How much a series needs another round.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Decided,
    LeansToNoDifference,
    Suspect,
    NoInterval,
}

impl Budget {
    pub fn rounds(rounds: usize) -> Self {
        Self { fewest: rounds, most: rounds, time: Duration::ZERO }
    }

    /// With fewer than six rounds, a median has no 95% interval.
    pub fn time(time: Duration) -> Self {
        Self { fewest: 6, most: MOST_ROUNDS, time }
    }

    /// How many rounds fit in the time, at the pace so far.
    pub(crate) fn expected(&self, done: usize, spent: Duration) -> usize {
        let fitting = self.time.as_nanos() * done as u128 / spent.as_nanos().max(1);
        fitting.clamp(self.fewest as u128, self.most as u128) as usize
    }

    /// Stops the series that need no further round.
    pub(crate) fn stop(&self, series: &mut [&mut Samples], question: Option<&Question>, done: usize, spent: Duration) {
        if done < self.fewest {
            return;
        }
        let needs = question.map_or_else(|| vec![Need::Suspect; series.len()], |question| question.needs(series));
        let least = if done >= self.expected(done, spent) {
            Need::NoInterval
        } else if spent >= self.time.mul_f64(OPEN_SHARE) {
            Need::Suspect
        } else {
            Need::LeansToNoDifference
        };
        for (samples, need) in series.iter_mut().zip(needs) {
            samples.running &= need >= least && done < self.most;
        }
    }
}

impl Question<'_> {
    /// The positions of each two rivals, of which neither has failed.
    pub fn pairs(&self, series: &[&mut Samples]) -> Vec<(usize, usize)> {
        let timed = |at: &usize| series[*at].failure.is_none();
        let pairs = (0..series.len()).filter(timed).flat_map(|b| (0..b).filter(timed).map(move |a| (a, b)));
        pairs.filter(|&(a, b)| (self.are_rivals)(series[a], series[b])).collect()
    }

    fn needs(&self, series: &[&mut Samples]) -> Vec<Need> {
        let (pairs, times): (_, Vec<_>) =
            (self.pairs(series), series.iter().map(|samples| samples.ns_per_board()).collect());
        let mut needs = vec![Need::Decided; series.len()];
        for &(a, b) in pairs.iter().filter(|&&(a, b)| series[a].running && series[b].running) {
            let ratio = Estimate::ratio(&times[a], &times[b], self.risk / pairs.len() as f64);
            let need = match ratio.and_then(Estimate::bounded) {
                None => Need::NoInterval,
                Some(ratio) if ratio.difference(self.margin_percent) != Difference::Undecided => Need::Decided,
                Some(ratio) if ratio.is_suspect(self.margin_percent) => Need::Suspect,
                Some(_) => Need::LeansToNoDifference,
            };
            (needs[a], needs[b]) = (needs[a].max(need), needs[b].max(need));
        }
        needs
    }
}

/// A time to spend, as the user states it.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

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

#[cfg(test)]
mod tests {
    use boardjudge_reports::record::{Case, Role};

    use super::*;

    /// After one second of twenty. Each series alternates between its two times.
    fn still_running(rounds: usize, times: &[[u64; 2]]) -> Vec<bool> {
        let question = Question { are_rivals: &|_, _| true, margin_percent: 2.0, risk: 0.05 };
        let samples = |pair: &[u64; 2]| {
            let case = Case { name: String::new(), sha256: String::new(), boards: 1, bytes: 64 };
            Samples { ns: pair.iter().copied().cycle().take(rounds).collect(), ..Samples::new("", Role::Program, case) }
        };
        let mut series: Vec<Samples> = times.iter().map(samples).collect();
        let budget = Budget::time(Duration::from_secs(20));
        budget.stop(&mut Vec::from_iter(&mut series), Some(&question), rounds, Duration::from_secs(1));
        series.iter().map(|samples| samples.running).collect()
    }

    #[test]
    fn a_distant_entry_leaves_early_while_close_rivals_go_on() {
        assert_eq!(still_running(6, &[[1000, 1000], [9000, 9000]]), [false; 2]);
        assert_eq!(still_running(10, &[[1000, 1000], [9000, 9000], [1001, 1001]]), [false; 3]);
        assert_eq!(still_running(10, &[[1000, 1000], [9000, 9000], [900, 1100]]), [true, false, true]);
    }

    #[test]
    fn more_pairs_need_more_rounds_for_an_interval() {
        assert_eq!(still_running(6, &[[1000, 1000], [9000, 9000], [1001, 1001]]), [true; 3]);
    }
}
