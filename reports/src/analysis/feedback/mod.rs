//! Finds an entry's wrong answers and what they have in common, for its feedback page.

mod patterns;

use std::collections::BTreeSet;

use boardjudge_solvers::{Fault, Rules, Verdict};
use itertools::{Itertools, chain};
pub(crate) use patterns::{CheckKind, ErrorPattern, Mistake};

use super::Evidence;
use crate::record::Contest;

/// With no more wrong answers than this, each one is worth an account.
const FEW_MISSES: usize = 10;

/// Something that an entry's wrong answers have in common.
pub(crate) enum Finding {
    /// Every answer is this letter.
    OneLetter(Verdict),
    /// Every answer is right under other rules than the contest's.
    OtherRules { theirs: Rules, ours: Rules },
    /// So many of its wrong answers were right under these rules, by which it was judged before a rejudging.
    FormerRules { rules: Rules, times: usize },
    /// It makes a mistake so many times, of so many chances to make it.
    Pattern { mistake: Mistake, times: usize, chances: usize },
    /// So many wrong answers fit no pattern.
    Unexplained(usize),
    /// It has further wrong answers, past the lines that were searched for patterns.
    PartlySearched,
}

pub(crate) struct Misses<'a> {
    pub(crate) evidence: &'a Evidence<'a>,
    contest: &'a Contest,
    answers: &'a [Option<Verdict>],
    /// If there is one, the lines on which this key differs from the present one are left out.
    former_key: Option<&'a [Verdict]>,
    /// The indices of the scored lines that were answered, and answered wrongly.
    pub(crate) wrong: Vec<usize>,
}

impl<'a> Misses<'a> {
    pub(crate) fn new(evidence: &'a Evidence<'a>, contest: &'a Contest, answers: &'a [Option<Verdict>]) -> Self {
        Self { evidence, contest, answers, former_key: None, wrong: Vec::new() }.searched()
    }

    fn searched(self) -> Self {
        let wrong = self.answered().filter(|&index| self.answers[index] != Some(self.evidence.key[index])).collect();
        Self { wrong, ..self }
    }

    fn counts(&self, index: usize) -> bool {
        self.contest.scores(index) && self.former_key.is_none_or(|key| key[index] == self.evidence.key[index])
    }

    pub(crate) fn answer(&self, index: usize) -> Option<Verdict> {
        self.answers.get(index).copied().flatten()
    }

    fn answered(&self) -> impl Iterator<Item = usize> {
        (0..self.answers.len().min(self.evidence.key.len())).filter(|&index| self.counts(index))
    }

    /// How many scored boards have a fault, and how many of those the entry called valid.
    pub(crate) fn of_fault(&self, fault: Fault) -> (u64, u64) {
        let has_fault = |index: &usize| self.evidence.faults[*index].contains(fault);
        let boards = (0..self.evidence.key.len()).filter(has_fault).filter(|&index| self.contest.scores(index));
        let accepted = self.wrong.iter().copied().filter(has_fault).filter(|&index| self.answer(index).is_some());
        (boards.count() as u64, accepted.count() as u64)
    }

    /// What the wrong answers have in common. `patterns` is called only if it is needed.
    ///
    /// `former` has the rules and the key from before a rejudging. The answers that the new rules made wrong are set
    /// apart, since they would hide the entry's own mistakes.
    pub(crate) fn findings<'p>(
        &self,
        former: Option<&'a (Rules, Vec<Verdict>)>,
        patterns: impl FnOnce() -> &'p Vec<ErrorPattern>,
    ) -> Vec<Finding> {
        let Some((rules, key)) = former.filter(|_| self.only_letter().is_none()) else {
            return self.diagnosis(patterns);
        };
        let times = self.wrong.iter().filter(|&&index| self.answer(index) == Some(key[index])).count();
        if times == 0 {
            return self.diagnosis(patterns);
        }
        let mut findings = vec![Finding::FormerRules { rules: *rules, times }];
        findings.extend(Self { former_key: Some(key), wrong: Vec::new(), ..*self }.searched().diagnosis(patterns));
        findings
    }

    fn diagnosis<'p>(&self, patterns: impl FnOnce() -> &'p Vec<ErrorPattern>) -> Vec<Finding> {
        if self.wrong.is_empty() {
            return Vec::new();
        }
        if let Some(letter) = self.only_letter() {
            return vec![Finding::OneLetter(letter)];
        }
        let mut findings: Vec<Finding> = self.other_rules().into_iter().collect();
        let searched = self.wrong.partition_point(|&index| index < ErrorPattern::LINES);
        let matches = patterns().iter().filter_map(|pattern| Some((pattern.mistake, self.showing(pattern)?)));
        let mut explained = BTreeSet::new();
        // One cause of every miss is a better account than several causes of a few each.
        for (mistake, (shown, chances)) in matches.sorted_by_key(|(_, (shown, _))| shown.len() < searched) {
            let new = shown.iter().filter(|index| !explained.contains(*index)).count();
            if new * 2 > shown.len() {
                findings.push(Finding::Pattern { mistake, times: shown.len(), chances });
                explained.extend(shown);
            }
        }
        if !explained.is_empty() {
            findings.extend((searched > explained.len()).then(|| Finding::Unexplained(searched - explained.len())));
            findings.extend((searched < self.wrong.len()).then_some(Finding::PartlySearched));
        }
        findings
    }

    /// Up to `most` wrong lines, in order. Half are the earliest, and the rest go first to kinds not yet among them.
    pub(crate) fn examples(&self, most: usize) -> Vec<usize> {
        let kind = |&index: &usize| (self.evidence.key[index], self.answer(index), self.evidence.faults[index]);
        let wrong = || self.wrong.iter().copied();
        chain!(wrong().take(most / 2), wrong().unique_by(kind), wrong()).unique().take(most).sorted().collect()
    }

    fn only_letter(&self) -> Option<Verdict> {
        let letter = self.answer(0)?;
        (self.wrong.len() > 1 && self.answered().all(|index| self.answer(index) == Some(letter))).then_some(letter)
    }

    /// The preset, if any, under which every answer is right.
    fn other_rules(&self) -> Option<Finding> {
        let fits = |key: &[Verdict]| self.answered().all(|index| self.answer(index) == Some(key[index]));
        let (theirs, _) = self.evidence.other_keys().find(|(_, key)| fits(key))?;
        Some(Finding::OtherRules { theirs, ours: self.evidence.rules })
    }

    /// The boards on which the entry shows a pattern and the number on which it could, if it nearly always does.
    fn showing(&self, pattern: &ErrorPattern) -> Option<(Vec<usize>, usize)> {
        let signs = || pattern.signs.iter().filter(|&&(index, _)| self.answer(index).is_some() && self.counts(index));
        let shows = |&&(index, sign): &&(usize, Option<Verdict>)| match sign {
            Some(_) => self.answer(index) == sign,
            None => self.answer(index) != Some(self.evidence.key[index]),
        };
        let (shown, chances) = (signs().filter(shows).map(|&(index, _)| index).collect::<Vec<_>>(), signs().count());
        // An entry that is often wrong will be wrong on a few like boards by chance.
        let error_rate = self.wrong.len() as f64 / self.answers.len().min(self.evidence.key.len()) as f64;
        let telling = self.wrong.len() <= FEW_MISSES || error_rate.powf(shown.len() as f64) < 1e-4;
        (telling && !shown.is_empty() && shown.len() * 20 >= chances * 19).then_some((shown, chances))
    }
}
