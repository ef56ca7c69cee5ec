//! Scores a contest's saved answers on other terms, and works out which entries move and why.

use std::collections::BTreeMap;

use boardjudge_solvers::Verdict;

use super::Evidence;
use super::ranking::{Decider, Decision, Standing};
use crate::record::{Entry, Record, Status};

/// How many boards changed their verdict, by the indices of the old and new verdict and the faults that came or went.
type Flips = BTreeMap<(usize, usize, Vec<&'static str>), u64>;

/// A contest before and after a change of terms, and what each step of the change did to each entry's points.
pub struct Rejudging<'a> {
    pub(crate) old: &'a Record,
    pub(crate) new: &'a Record,
    pub(crate) flips: Flips,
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
        let mut causes = BTreeMap::new();
        for entry in &before.entries {
            let letters = answers(entry)?;
            let tally = after.tally(new_key, &letters);
            let steps = [
                (Cause::Miscount, before.scoring.points(&before.tally(old_key, &letters))),
                (Cause::UnscoredLines, before.scoring.points(&after.tally(old_key, &letters))),
                (Cause::Rules, before.scoring.points(&tally)),
                (Cause::Scoring, after.scoring.points(&tally)),
            ];
            let mut points = i128::from(before.scoring.points(&entry.tally));
            let gain = |(cause, now): (_, u64)| (cause, i128::from(now) - std::mem::replace(&mut points, now.into()));
            let gains = steps.into_iter().map(gain).filter(|&(_, gain)| gain != 0);
            causes.insert(entry.name.as_str(), gains.map(|(cause, gain)| Reason::Points(cause, gain)).collect());
        }
        Ok(Self { old, new, flips: flips(evidence), causes })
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
#[derive(Clone, Copy)]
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

#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// The old record's tally does not match its saved answers.
    Miscount,
    UnscoredLines,
    Rules,
    Scoring,
}

impl Move<'_> {
    /// Whether it is newly tied, and has no saved time to decide the tie.
    pub(crate) fn wants_timing(&self) -> bool {
        let ran_well = self.new.entry.status == Status::Ok && self.new.entry.scoring_ns.is_some();
        ran_well && self.new.decider == Decider::NoTime && self.old.decider != Decider::NoTime
    }
}

fn flips([old, new]: [&Evidence; 2]) -> Flips {
    let mut flips = BTreeMap::new();
    for index in (0..old.key.len()).filter(|&index| old.key[index] != new.key[index]) {
        let faults = old.faults[index].iter().chain(new.faults[index].iter()).map(|fault| fault.name()).collect();
        *flips.entry((old.key[index].index(), new.key[index].index(), faults)).or_default() += 1;
    }
    flips
}
