//! An entry's wrong answers, and what they have in common.

mod patterns;

use std::collections::BTreeSet;

use boardjudge_solvers::{Fault, Rules, Verdict};

use crate::analysis::evidence::Evidence;
use crate::document::text::listed;
use crate::document::units;
use crate::record::Contest;
pub(crate) use patterns::{Habit, offence};

/// With no more wrong answers than this, each one is worth an account.
const FEW_MISSES: usize = 10;

pub(crate) struct Misses<'a> {
    pub(crate) evidence: &'a Evidence<'a>,
    contest: &'a Contest,
    answers: &'a [Option<Verdict>],
    /// The indices of the scored lines that were answered, and answered wrongly.
    pub(crate) wrong: Vec<usize>,
}

impl<'a> Misses<'a> {
    pub(crate) fn new(evidence: &'a Evidence<'a>, contest: &'a Contest, answers: &'a [Option<Verdict>]) -> Self {
        let mut misses = Self { evidence, contest, answers, wrong: Vec::new() };
        misses.wrong = misses.answered().filter(|&index| answers[index] != Some(evidence.key[index])).collect();
        misses
    }

    pub(crate) fn answer(&self, index: usize) -> Option<Verdict> {
        self.answers.get(index).copied().flatten()
    }

    fn answered(&self) -> impl Iterator<Item = usize> {
        (0..self.answers.len().min(self.evidence.key.len())).filter(|&index| self.contest.scores(index))
    }

    /// How many scored boards have a fault, and how many of those the entry called valid.
    pub(crate) fn of_fault(&self, fault: Fault) -> (u64, u64) {
        let has_fault = |index: &usize| self.evidence.faults[*index].contains(fault);
        let boards = (0..self.evidence.key.len()).filter(has_fault).filter(|&index| self.contest.scores(index));
        let accepted = self.wrong.iter().copied().filter(has_fault).filter(|&index| self.answer(index).is_some());
        (boards.count() as u64, accepted.count() as u64)
    }

    /// The patterns in the misses, as sentences that name no board.
    pub(crate) fn patterns(&self) -> Vec<String> {
        if self.wrong.is_empty() {
            return Vec::new();
        }
        if let Some(letter) = self.only_letter() {
            return vec![format!("It answers {letter} whatever the board.")];
        }
        let mut sentences: Vec<String> = self.other_reading().into_iter().collect();
        let searched = self.wrong.partition_point(|&index| index < Habit::LINES);
        let habits = self.evidence.habits().iter();
        let mut suspects: Vec<_> = habits.filter_map(|habit| Some((habit, self.showing(habit)?))).collect();
        // One cause of every miss is a better account than several causes of a few each.
        suspects.sort_by_key(|(_, (shown, _))| shown.len() < searched);
        let mut explained = BTreeSet::new();
        for (habit, (shown, chances)) in suspects {
            let new = shown.iter().filter(|index| !explained.contains(*index)).count();
            if new * 2 > shown.len() {
                let (times, chances) = (units::counted(shown.len() as u64, "time"), units::count(chances as u64));
                sentences.push(format!("It {}: {times} out of {chances}.", habit.words));
                explained.extend(shown);
            }
        }
        let others = searched - explained.len();
        if !explained.is_empty() && others > 0 {
            sentences.push(format!("That leaves {} unexplained.", units::counted(others as u64, "wrong answer")));
        }
        if !explained.is_empty() && searched < self.wrong.len() {
            sentences.push(format!("Those counts are of the first {} lines.", units::count(Habit::LINES as u64)));
        }
        sentences
    }

    fn only_letter(&self) -> Option<Verdict> {
        let letter = self.answer(0)?;
        (self.wrong.len() > 1 && self.answered().all(|index| self.answer(index) == Some(letter))).then_some(letter)
    }

    /// The preset, if any, under which every answer is right.
    fn other_reading(&self) -> Option<String> {
        let fits = |key: &[Verdict]| self.answered().all(|index| self.answer(index) == Some(key[index]));
        let (theirs, _) = self.evidence.other_keys().find(|(_, key)| fits(key))?;
        let ours = self.evidence.rules;
        Some(format!(
            "Its answers are right under the {theirs} rules, which differ from {ours} in {}.",
            differences(theirs, ours)
        ))
    }

    /// The boards on which the entry shows a habit and the number on which it could, if it nearly always does.
    fn showing(&self, habit: &Habit) -> Option<(Vec<usize>, usize)> {
        let signs =
            || habit.signs.iter().filter(|&&(index, _)| self.answer(index).is_some() && self.contest.scores(index));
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

fn differences(a: Rules, b: Rules) -> String {
    listed(a.switches().into_iter().zip(b.switches()).filter(|(a, b)| a != b).map(|((name, _), _)| name))
}
