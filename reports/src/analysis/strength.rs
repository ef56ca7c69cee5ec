//! What a match says of each player: its score and its Elo difference, with intervals, and what it used.

use super::Estimate;
use crate::record::games::{Match, Player, Usage};

/// The standard errors on each side of a 95% interval.
const SPREAD: f64 = 1.96;

pub(crate) struct Performance<'a> {
    pub(crate) player: &'a Player,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    pub(crate) forfeits: u64,
    /// Its share of the points.
    pub(crate) score: Estimate,
    pub(crate) nodes_per_second: Option<f64>,
    pub(crate) static_ram_bytes: Option<u64>,
    pub(crate) stack_bytes: Option<u64>,
}

impl Match {
    /// That of A (0) or B (1).
    pub(crate) fn performance(&self, side: usize) -> Performance<'_> {
        let with_points = |points| self.games.iter().filter(move |game| game.points(side) == points);
        let usages = || self.games.iter().map(|game| game.usage[side]);
        let most = |bytes: fn(Usage) -> Option<u32>| usages().filter_map(bytes).max().map(u64::from);
        let nodes: f64 = usages().map(|usage| usage.nodes as f64).sum();
        let seconds: f64 = usages().map(|usage| usage.thinking_us as f64 / 1e6).sum();
        let pairs =
            self.games.chunks(2).map(|pair| pair.iter().map(|game| game.points(side)).sum::<f64>() / pair.len() as f64);
        Performance {
            player: &self.players[side],
            wins: with_points(1.0).count() as u64,
            draws: with_points(0.5).count() as u64,
            losses: with_points(0.0).count() as u64,
            forfeits: self.games.iter().filter(|game| game.is_forfeit_of(side)).count() as u64,
            score: score(&pairs.collect::<Vec<_>>()),
            nodes_per_second: (nodes > 0.0 && seconds > 0.0).then(|| nodes / seconds),
            static_ram_bytes: most(|usage| usage.static_ram_bytes),
            stack_bytes: most(|usage| usage.stack_bytes),
        }
    }
}

impl Performance<'_> {
    /// How far it stands above its opponent. That is infinite where the score is 0 or 1.
    pub(crate) fn elo(&self) -> Estimate {
        self.score.map(|score| 400.0 * (score / (1.0 - score)).log10())
    }
}

/// The mean score of pairs of games. The pair is the unit, since its two games share an opening.
///
/// The interval counts one more pair that is lost and one that is won. Otherwise a few equal results would look certain.
fn score(pairs: &[f64]) -> Estimate {
    let value = if pairs.is_empty() { 0.5 } else { pairs.iter().sum::<f64>() / pairs.len() as f64 };
    let padded = [pairs, &[0.0, 1.0]].concat();
    let count = padded.len() as f64;
    let centre = padded.iter().sum::<f64>() / count;
    let variance = padded.iter().map(|pair| (pair - centre).powi(2)).sum::<f64>() / (count - 1.0);
    let half = SPREAD * (variance / count).sqrt();
    Estimate { value, low: (centre - half).clamp(0.0, value), high: (centre + half).clamp(value, 1.0) }
}

/// The change between the scores of two separate matches.
pub(crate) fn score_change(old: Estimate, new: Estimate) -> Estimate {
    let value = new.value - old.value;
    let below = (new.value - new.low).hypot(old.high - old.value);
    let above = (new.high - new.value).hypot(old.value - old.low);
    Estimate { value, low: value - below, high: value + above }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The exact chance that the interval holds the truth, when each game is won or else lost.
    fn coverage(pairs: usize, chance: f64) -> f64 {
        let factorial = |n: usize| (1..=n).map(|factor| factor as f64).product::<f64>();
        let mut covered = 0.0;
        for (won, split) in (0..=pairs).flat_map(|won| (0..=pairs - won).map(move |split| (won, split))) {
            let lost = pairs - won - split;
            let Estimate { low, high, .. } = score(&[vec![1.0; won], vec![0.5; split], vec![0.0; lost]].concat());
            let ways =
                factorial(pairs) / factorial(won) / factorial(split) / factorial(lost) * 2_f64.powi(split as i32);
            let weight = ways * chance.powi((2 * won + split) as i32) * (1.0 - chance).powi((2 * lost + split) as i32);
            covered += weight * f64::from((low..=high).contains(&chance));
        }
        covered
    }

    #[test]
    fn the_interval_holds_the_true_score_about_as_often_as_it_says() {
        for (pairs, chance) in
            [5, 10, 50].into_iter().flat_map(|pairs| [0.5, 0.7, 0.9, 0.98].map(|chance| (pairs, chance)))
        {
            assert!(coverage(pairs, chance) > 0.94, "{pairs} pairs at {chance}: {}", coverage(pairs, chance));
        }
        assert!(coverage(50, 0.5) < 0.97, "it is needlessly wide");
    }

    #[test]
    fn a_change_needs_more_than_a_few_games() {
        let change = |pairs| score_change(score(&vec![0.75; pairs]), score(&vec![0.5; pairs]));
        assert!(change(3).low < 0.0 && change(3).high > 0.0);
        assert!(change(50).high < 0.0);
    }
}
