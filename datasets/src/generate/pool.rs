//! Holds the valid boards of the file that a recipe names, for the generator to draw from.

use boardjudge_solvers::{Rules, Verdict};

use crate::Dataset;
use crate::random::Random;

/// Distinct boards in a seeded order, apart by verdict.
#[derive(Default)]
pub(super) struct Pool([Vec<[u8; 64]>; 3]);

impl Pool {
    pub(super) fn new(file: &Dataset, rules: Rules, random: &mut Random) -> Self {
        let mut pool = Self::default();
        for (line, verdict) in file.iter().zip(file.key(rules)) {
            if verdict != Verdict::Invalid {
                pool.0[verdict.index()].extend(<[u8; 64]>::try_from(line));
            }
        }
        for boards in &mut pool.0 {
            boards.sort_unstable();
            boards.dedup();
            random.shuffle(boards);
        }
        pool
    }

    pub(super) fn len(&self, verdict: Verdict) -> u64 {
        self.0[verdict.index()].len() as u64
    }

    /// Boards repeat only once all with that verdict have been used.
    pub(super) fn nth(&self, verdict: Verdict, number: u64) -> Option<[u8; 64]> {
        Some(self.0[verdict.index()][number.checked_rem(self.len(verdict))? as usize])
    }

    pub(super) fn any(&self, random: &mut Random) -> Option<[u8; 64]> {
        let quiet = self.len(Verdict::Valid);
        match random.below_wide(quiet + self.len(Verdict::Check)) {
            number if number < quiet => self.nth(Verdict::Valid, number),
            number => self.nth(Verdict::Check, number - quiet),
        }
    }
}
