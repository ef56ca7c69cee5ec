//! Scores a contest's saved answers on other terms, and works out which entries move and why.

use std::collections::BTreeMap;

use boardjudge_solvers::Verdict;

use super::Evidence;
use super::ranking::{Decider, Decision, Standing};
use crate::record::{ChangedBoards, Entry, Record, Status};

/// How many of the changed boards of each kind are named.
const EXAMPLES: usize = 3;

/// A contest before and after a change of terms, and what each step of the change did to each entry's points.
pub struct Rejudging<'a> {
    pub(crate) old: &'a Record,
    pub(crate) new: &'a Record,
    pub(crate) changed_boards: Vec<ChangedBoards>,
    causes: BTreeMap<&'a str, Vec<Reason>>,
}

impl<'a> Rejudging<'a> {
    /// Compares two records of one contest. Each is ranked by its own method.
    ///
    /// `evidence` is the boards under the old rules and under the new, and `answers` gives an entry's saved answers.
    pub fn between<E>(
        old: &'a Record,
        new: &'a Record,
        evidence: [&Evidence; 2],
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        let [before, after] = [old, new].map(Record::contest_or_empty);
        let [old_key, new_key] = evidence.map(|evidence| &evidence.key);
        let changes = changed_by_rule(evidence, |index| after.scores(index));
        let mut causes = BTreeMap::new();
        for entry in &before.entries {
            let letters = answers(entry)?;
            let mut tally = after.tally(old_key, &letters);
            let mut steps = vec![
                (Cause::Miscount, before.scoring.points(&before.tally(old_key, &letters))),
                (Cause::UnscoredLines, before.scoring.points(&tally)),
            ];
            for (faults, indices) in &changes {
                for &index in indices {
                    tally.correct_key(old_key[index], new_key[index], letters.get(index).copied().flatten());
                }
                steps.push((Cause::Rule(faults.clone()), before.scoring.points(&tally)));
            }
            steps.push((Cause::Scoring, after.scoring.points(&tally)));
            let mut points = i128::from(before.scoring.points(&entry.tally));
            let gain = |(cause, now): (_, u64)| (cause, i128::from(now) - std::mem::replace(&mut points, now.into()));
            let gains = steps.into_iter().map(gain).filter(|&(_, gain)| gain != 0);
            causes.insert(entry.name.as_str(), gains.map(|(cause, gain)| Reason::Points(cause, gain)).collect());
        }
        Ok(Self { old, new, changed_boards: summarise(&changes, old_key, new_key), causes })
    }

    /// Each entry's old and new standing, in the new order.
    pub(crate) fn moves(&self) -> Vec<Move<'a>> {
        let mut before: BTreeMap<&str, Standing> =
            self.old.all_standings().into_iter().map(|standing| (standing.entry.name.as_str(), standing)).collect();
        let pair = |new: Standing<'a>| {
            let old = before.remove(new.entry.name.as_str())?;
            Some(Move { why: self.why(&old, &new), old, new })
        };
        self.new.all_standings().into_iter().filter_map(pair).collect()
    }

    fn why(&self, old: &Standing, new: &Standing) -> Vec<Reason> {
        let mut reasons = self.causes.get(new.entry.name.as_str()).cloned().unwrap_or_default();
        let [was, now] = [old, new].map(|standing| standing.entry.tally.wrong());
        if was != now && new.rank.is_some() {
            reasons.push(Reason::WrongAnswers { was, now });
        }
        if old.decision() != new.decision() {
            reasons.push(Reason::Decision(new.decision()));
        } else if reasons.is_empty() && old.rank != new.rank {
            reasons.push(if new.rank < old.rank { Reason::OthersFell } else { Reason::OthersRose });
        }
        reasons
    }
}

pub(crate) struct Move<'a> {
    pub(crate) old: Standing<'a>,
    pub(crate) new: Standing<'a>,
    pub(crate) why: Vec<Reason>,
}

/// Why an entry's points or place changed.
#[derive(Clone)]
pub(crate) enum Reason {
    /// It gained so many points.
    Points(Cause, i128),
    WrongAnswers {
        was: u64,
        now: u64,
    },
    Decision(Decision),
    OthersFell,
    OthersRose,
}

#[derive(Clone)]
pub(crate) enum Cause {
    /// The old record's tally does not match its saved answers.
    Miscount,
    UnscoredLines,
    /// The boards that gained or lost these faults.
    Rule(Vec<String>),
    Scoring,
}

impl Move<'_> {
    /// Whether it is newly tied, and has no saved time to decide the tie.
    pub(crate) fn wants_timing(&self) -> bool {
        let ran_well = self.new.entry.status == Status::Ok && self.new.entry.scoring_ns.is_some();
        ran_well && self.new.decider == Decider::NoTime && self.old.decider != Decider::NoTime
    }
}

/// The indices of the scored boards whose verdict changed, by the faults that came or went.
type Changes = BTreeMap<Vec<String>, Vec<usize>>;

fn changed_by_rule([old, new]: [&Evidence; 2], is_scored: impl Fn(usize) -> bool) -> Changes {
    let mut changes = Changes::new();
    for index in (0..old.key.len()).filter(|&index| old.key[index] != new.key[index] && is_scored(index)) {
        let faults = old.faults[index].iter().chain(new.faults[index].iter());
        changes.entry(faults.map(|fault| fault.name().to_owned()).collect()).or_default().push(index);
    }
    changes
}

fn summarise(changes: &Changes, old_key: &[Verdict], new_key: &[Verdict]) -> Vec<ChangedBoards> {
    let mut all: Vec<ChangedBoards> = Vec::new();
    for (faults, indices) in changes {
        for &index in indices {
            let (was, now) = (old_key[index], new_key[index]);
            let known = all.iter().position(|one| one.faults == *faults && one.was == was && one.now == now);
            let at = known.unwrap_or_else(|| {
                all.push(ChangedBoards { faults: faults.clone(), was, now, boards: 0, lines: Vec::new() });
                all.len() - 1
            });
            all[at].boards += 1;
            if all[at].lines.len() < EXAMPLES {
                all[at].lines.push(index as u64 + 1);
            }
        }
    }
    all
}
