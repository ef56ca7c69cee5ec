//! Detects answers that are right but on the wrong lines, because an answer was left out or added.

use boardjudge_solvers::Verdict;

/// A miss that a shift causes counts this much against a miss that it mends, so that chance does not add up.
const PENALTY: i64 = 3;

/// A stretch of answers that fits the key far better a line or two away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    /// The first line, counted from 1, on which it shows.
    pub(crate) line: usize,
    /// How many places later than its board each answer stands.
    pub(crate) by: isize,
}

impl Shift {
    /// The earliest such stretch, if there is one.
    pub fn find(key: &[Verdict], answers: &[Option<Verdict>]) -> Option<Self> {
        let surplus = answers.len() as isize - key.len() as isize;
        // Chance gives longer lucky stretches in longer files. A count that is off by as much is evidence too.
        let by_chance = (3.0 * (key.len() as f64).ln()).max(6.0) as i64;
        let found = [-1, 1, -2, 2].into_iter().filter_map(|by| {
            let (best, last) = stretches(key, answers, by);
            let stretch = if best.gain >= by_chance { best } else { last };
            (stretch.gain >= by_chance || (by == surplus && stretch.gain >= 4))
                .then(|| Self { line: onset(key, answers, by, stretch.start) + 1, by })
        });
        found.min_by_key(|shift| (shift.line, shift.by != surplus))
    }
}

#[derive(Clone, Copy, Default)]
struct Stretch {
    start: usize,
    gain: i64,
}

/// The stretch that gains most from the shift, and the one that reaches the end of the file.
fn stretches(key: &[Verdict], answers: &[Option<Verdict>], by: isize) -> (Stretch, Stretch) {
    let (mut best, mut current) = (Stretch::default(), Stretch::default());
    for (index, (&truth, &answer)) in key.iter().zip(answers).enumerate() {
        let Some(shifted) = shifted(answers, index, by) else { continue };
        if current.gain <= 0 {
            current = Stretch { start: index, gain: 0 };
        }
        current.gain += match (answer == Some(truth), shifted == Some(truth)) {
            (false, true) => 1,
            (true, false) => -PENALTY,
            (false, false) => -1,
            (true, true) => 0,
        };
        if current.gain > best.gain {
            best = current;
        }
    }
    (best, current)
}

/// The first wrong answer of a stretch. That can be before its first gain, since no shift mends a board whose answer
/// was left out.
fn onset(key: &[Verdict], answers: &[Option<Verdict>], by: isize, start: usize) -> usize {
    let fits = |index: &usize| shifted(answers, *index, by) == Some(Some(key[*index]));
    let in_step = (0..start).rev().take_while(fits).last().unwrap_or(start);
    let earliest = in_step.saturating_add_signed(by.min(0));
    (earliest..start).find(|&index| answers[index] != Some(key[index])).unwrap_or(start)
}

fn shifted(answers: &[Option<Verdict>], index: usize, by: isize) -> Option<Option<Verdict>> {
    answers.get(index.checked_add_signed(by)?).copied()
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{RngCore, SeedableRng};

    use super::*;

    fn random(seed: u64) -> Vec<Verdict> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        (0..2000).map(|_| Verdict::ALL[rng.next_u32() as usize % 3]).collect()
    }

    fn answers(verdicts: &[Verdict]) -> Vec<Option<Verdict>> {
        verdicts.iter().copied().map(Some).collect()
    }

    #[test]
    fn dropped_and_added_answers_are_placed() {
        let key = random(1);
        for at in (0..20).chain(300..340).chain([1980]) {
            for by in [-2_isize, -1, 1, 2] {
                let mut answers = answers(&key);
                answers.splice(at..at + (-by).max(0) as usize, vec![None; by.max(0) as usize]);
                let line = (1..).find(|line| answers[line - 1] != Some(key[line - 1])).unwrap();
                assert_eq!(Shift::find(&key, &answers), Some(Shift { line, by }));
            }
        }
    }

    #[test]
    fn the_first_of_two_slips_is_named() {
        let key = random(2);
        let mut answers = answers(&key);
        answers.remove(900);
        answers.remove(300);
        assert!(matches!(Shift::find(&key, &answers), Some(Shift { line: 301..305, by: -1 })));
    }

    #[test]
    fn right_constant_and_random_answers_are_not_shifted() {
        let key = random(0);
        assert_eq!(Shift::find(&key, &[Some(Verdict::Valid); 2000]), None);
        for seed in 0..50 {
            assert_eq!(Shift::find(&key, &answers(&random(seed))), None, "seed {seed}");
        }
    }
}
