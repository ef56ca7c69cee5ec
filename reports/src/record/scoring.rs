//! The scoring scheme: how many points each kind of answer earns.

use std::fmt;
use std::str::FromStr;

use boardjudge_solvers::Verdict::{self, Check, Invalid, Valid};
use serde::{Deserialize, Serialize};

use super::Tally;

/// Points. A wrong answer about validity always earns 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scoring {
    /// For `I` on an invalid board, or `V` on a valid one.
    pub correct: u32,
    /// In all, for `C` on a check.
    pub check: u32,
    /// For `C` on a valid board with no check.
    pub false_check: u32,
    /// For `V` on a check.
    pub missed_check: u32,
}

impl Scoring {
    /// The default: the 2007 rule to the letter.
    pub const CHALLENGE: Self = Self { correct: 1, check: 101, false_check: 1, missed_check: 1 };
    /// `challenge`, but a false check earns nothing.
    pub const NO_BLUFF: Self = Self { false_check: 0, ..Self::CHALLENGE };
    /// Only the right letter earns anything.
    pub const EXACT: Self = Self { missed_check: 0, ..Self::NO_BLUFF };

    /// The presets by name.
    pub const PRESETS: [(&str, Self); 3] =
        [("challenge", Self::CHALLENGE), ("no-bluff", Self::NO_BLUFF), ("exact", Self::EXACT)];

    /// What one answer earns.
    pub(crate) const fn award(self, truth: Verdict, answer: Verdict) -> u32 {
        match (truth, answer) {
            (Invalid, Invalid) | (Valid, Valid) => self.correct,
            (Check, Check) => self.check,
            (Valid, Check) => self.false_check,
            (Check, Valid) => self.missed_check,
            (Invalid, _) | (_, Invalid) => 0,
        }
    }

    /// What all the answers earn.
    pub fn points(self, tally: &Tally) -> u64 {
        let pairs = Verdict::ALL.into_iter().flat_map(|truth| Verdict::ALL.map(|answer| (truth, answer)));
        total(pairs.map(|(truth, answer)| (tally.count(truth, Some(answer)), self.award(truth, answer))))
    }

    /// The most that any answers could earn on the same boards.
    pub(crate) fn max_points(self, tally: &Tally) -> u64 {
        let best = |truth| Verdict::ALL.into_iter().map(|answer| self.award(truth, answer)).fold(0, u32::max);
        total(Verdict::ALL.into_iter().map(|truth| (tally.boards_with(truth), best(truth))))
    }
}

fn total(counts: impl Iterator<Item = (u64, u32)>) -> u64 {
    counts.map(|(count, award)| count.saturating_mul(award.into())).fold(0, u64::saturating_add)
}

impl Default for Scoring {
    fn default() -> Self {
        Self::CHALLENGE
    }
}

/// A preset's name, or the four numbers in the order of the fields, as in `1,11,0,1`.
impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::PRESETS.iter().find(|(_, scoring)| scoring == self) {
            Some((name, _)) => f.pad(name),
            None => f.pad(&format!("{},{},{},{}", self.correct, self.check, self.false_check, self.missed_check)),
        }
    }
}

/// Reads what `Display` writes.
impl FromStr for Scoring {
    type Err = UnknownScoring;

    fn from_str(text: &str) -> Result<Self, UnknownScoring> {
        if let Some((_, preset)) = Self::PRESETS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(*preset);
        }
        let numbers: Result<Vec<u32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[correct, check, false_check, missed_check]) => Ok(Self { correct, check, false_check, missed_check }),
            _ => Err(UnknownScoring(text.to_owned())),
        }
    }
}

/// A name that is not one of the scoring presets.
#[derive(Debug, thiserror::Error)]
#[error(
    "unknown scoring {0:?}; choose challenge, no-bluff or exact, \
     or give the points for a right answer, a check, a false check and a missed check, as in 1,101,0,1"
)]
pub struct UnknownScoring(String);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_preset_pays_its_table() {
        let table =
            |scoring: Scoring| Verdict::ALL.map(|truth| Verdict::ALL.map(|answer| scoring.award(truth, answer)));
        assert_eq!(table(Scoring::CHALLENGE), [[1, 0, 0], [0, 1, 1], [0, 1, 101]]);
        assert_eq!(table(Scoring::NO_BLUFF), [[1, 0, 0], [0, 1, 0], [0, 1, 101]]);
        assert_eq!(table(Scoring::EXACT), [[1, 0, 0], [0, 1, 0], [0, 0, 101]]);
    }

    #[test]
    fn missing_and_stray_answers_earn_nothing() {
        let tally = Tally::of(&[Check, Valid, Invalid, Check], &[Some(Check), Some(Check), None]);
        assert_eq!((Scoring::CHALLENGE.points(&tally), Scoring::CHALLENGE.max_points(&tally)), (102, 204));
        assert_eq!((tally.correct(), tally.checks_found(), tally.false_checks(), tally.wrong()), (1, 1, 1, 3));
    }

    #[test]
    fn names_and_numbers_read_back() {
        for text in ["challenge", "no-bluff", "exact", "2,11,0,1"] {
            assert_eq!(text.parse::<Scoring>().unwrap().to_string(), text);
        }
        assert!("1,2,3".parse::<Scoring>().is_err());
    }
}
