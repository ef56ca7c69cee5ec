//! Counts a dataset's verdicts, faults and numbers of pieces.

use std::collections::BTreeMap;

use boardjudge_solvers::{Fault, Rules, Verdict, reference};
use serde::{Deserialize, Serialize};

use crate::{Batch, Dataset};

/// How many lines have each verdict and each fault.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// All lines.
    pub boards: u64,
    /// Lines with the verdict `I`.
    pub invalid: u64,
    /// Lines with the verdict `V`.
    pub valid: u64,
    /// Lines with the verdict `C`.
    pub check: u64,
    /// Lines with each fault. A line can have several.
    pub faults: BTreeMap<Fault, u64>,
}

impl Counts {
    /// Counts generated lines, whose key is known already.
    pub fn add_batch(&mut self, batch: &Batch) {
        batch.key.iter().for_each(|&verdict| self.add_verdict(verdict));
        batch.faults.iter().for_each(|&fault| self.add_fault(fault));
    }

    fn add_verdict(&mut self, verdict: Verdict) {
        self.boards += 1;
        *[&mut self.invalid, &mut self.valid, &mut self.check][verdict.index()] += 1;
    }

    fn add_fault(&mut self, fault: Fault) {
        *self.faults.entry(fault).or_default() += 1;
    }
}

/// The counts of a dataset, and how full its boards are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// Verdicts and faults.
    #[serde(flatten)]
    pub counts: Counts,
    /// Boards with each number of men. Lines of the wrong length or characters have none.
    pub men: BTreeMap<usize, u64>,
}

impl Summary {
    /// Has the reference judge these lines.
    pub fn of(lines: &Dataset, rules: Rules) -> Self {
        let mut summary = Self::default();
        lines.iter().for_each(|line| summary.add(line, rules));
        summary
    }

    /// Has the reference judge one more line.
    pub fn add(&mut self, line: &[u8], rules: Rules) {
        let verdict = reference::verdict(line, rules);
        self.counts.add_verdict(verdict);
        if verdict == Verdict::Invalid {
            reference::faults(line, rules).iter().for_each(|fault| self.counts.add_fault(fault));
        }
        if crate::position::is_board(line) {
            *self.men.entry(line.iter().filter(|&&square| square != b'.').count()).or_default() += 1;
        }
    }

    /// Adds the summary of other lines.
    pub fn merge(&mut self, other: Self) {
        let (own, Counts { boards, invalid, valid, check, faults }) = (&mut self.counts, other.counts);
        own.boards += boards;
        own.invalid += invalid;
        own.valid += valid;
        own.check += check;
        faults.into_iter().for_each(|(fault, count)| *own.faults.entry(fault).or_default() += count);
        other.men.into_iter().for_each(|(men, count)| *self.men.entry(men).or_default() += count);
    }
}

/// Whether a line is `I` under rules that know no promotion, and valid in ordinary chess.
pub(crate) fn invalid_only_by_promotion(line: &[u8], rules: Rules) -> bool {
    let Ok(board) = line.try_into() else { return false };
    // Most boards are settled without the reference, which would be slower than reading them.
    !rules.promotion
        && (rules.impossible_check || crate::generate::has_extra_pieces(board))
        && reference::verdict(line, rules) == Verdict::Invalid
        && reference::verdict(line, Rules::STANDARD) != Verdict::Invalid
}
