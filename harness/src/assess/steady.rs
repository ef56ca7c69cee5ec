//! Takes the machine's changes of speed out of an entry's times, so that they compare with those of other heats.
//!
//! If the entries of like speed all took 10% longer than usual in a round, the entry's time in that round is made 10%
//! shorter. In a later heat, "usual" is known from the *links*: entries that were timed before, and run again only for this.

use boardjudge_reports::analysis::{Estimate, RISK};
use itertools::Itertools;

/// At most so many others show how fast the machine was.
const WITNESSES: usize = 5;
/// A witness may be this many times further off in speed than the nearest. Unlike code suffers differently from a neighbour.
const REACH: f64 = 2.0;

/// The times of another entry in this heat, and its usual time.
#[derive(Clone, Copy)]
pub(super) struct Witness<'a> {
    pub(super) times: &'a [f64],
    pub(super) usual: f64,
}

pub(super) fn median(times: &[f64]) -> f64 {
    Estimate::median(times, RISK).map_or(1.0, |median| median.value)
}

/// The steadied times of each series, for the rounds that all ran. Without links, they are each other's witnesses.
pub(super) fn steadied(series: &[Vec<f64>], links: &[Witness]) -> Vec<Vec<f64>> {
    let lengths = series.iter().map(Vec::len).chain(links.iter().map(|link| link.times.len()));
    let rounds = lengths.min().unwrap_or(0);
    let series = series.iter().map(|times| &times[..rounds]).collect_vec();
    if !links.is_empty() {
        return series.iter().map(|own| beside(own, links.iter().copied())).collect();
    }
    let pass = |usual: Vec<f64>| {
        let all = series.iter().zip(usual).map(|(times, usual)| Witness { times, usual }).collect_vec();
        let others = |own: usize| all[..own].iter().chain(&all[own + 1..]).copied();
        (0..all.len()).map(|own| beside(series[own], others(own))).collect_vec()
    };
    // The medians of raw times are rough, so a first pass gives better ones for the second.
    let rough = series.iter().map(|times| median(times)).collect_vec();
    let first = pass(rough.clone());
    pass(first.iter().zip(rough).map(|(times, rough)| (median(times) * rough).sqrt()).collect())
}

fn beside<'a>(own: &[f64], others: impl Iterator<Item = Witness<'a>>) -> Vec<f64> {
    let speed = median(own);
    let distances = others.map(|other| ((median(&other.times[..own.len()]) / speed).ln().abs(), other));
    let nearest = distances.sorted_by(|a, b| a.0.total_cmp(&b.0)).take(WITNESSES).collect_vec();
    let witnesses = nearest.iter().filter(|(distance, _)| *distance <= nearest[0].0 + REACH.ln()).collect_vec();
    let slowness = |round: usize| median(&witnesses.iter().map(|(_, one)| one.times[round] / one.usual).collect_vec());
    own.iter().enumerate().map(|(round, time)| time / slowness(round)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_machine(usual: f64, slowness: &[f64]) -> Vec<f64> {
        slowness.iter().map(|slowness| usual * slowness).collect()
    }

    #[test]
    fn entries_of_a_first_heat_steady_each_other() {
        let series = [100.0, 105.0, 300.0].map(|usual| on_machine(usual, &[1.0, 1.5, 1.0, 0.5, 1.0]));
        assert_eq!(steadied(&series, &[]), [[100.0; 5], [105.0; 5], [300.0; 5]]);
    }

    #[test]
    fn a_later_heat_on_a_slower_machine_follows_the_links_of_like_speed() {
        let like = on_machine(90.0, &[2.0, 1.5, 2.0]);
        let unlike = on_machine(5.0, &[4.0, 4.0, 4.0]);
        let links = [Witness { times: &unlike, usual: 5.0 }, Witness { times: &like, usual: 90.0 }];
        assert_eq!(steadied(&[on_machine(100.0, &[2.0, 1.5, 2.0, 9.0])], &links), [[100.0; 3]]);
    }

    #[test]
    fn a_lone_entry_keeps_its_times() {
        assert_eq!(steadied(&[vec![3.0, 4.0]], &[]), [[3.0, 4.0]]);
    }
}
