//! Scores a contest's saved answers on other terms, and works out which entries move and why.

use std::collections::BTreeMap;

use boardjudge_solvers::{Rules, Verdict};

use super::Evidence;
use super::ranking::{Decider, Decision, Standing};
use crate::record::{Contest, Entry, Extensions, Record, Status};

/// How many boards changed their verdict, by the indices of the old and new verdict and the faults that came or went.
type Flips = BTreeMap<(usize, usize, Vec<&'static str>), u64>;

/// A contest before a change of terms, and what each step of the change did to each entry's points.
///
/// Make it with [`Rejudging::rescore`], and then call [`Rejudging::ranked_by`].
pub struct Rejudging<'a> {
    pub(crate) before: &'a Contest,
    pub(crate) rules: [Rules; 2],
    /// How the old and the new contest are ranked.
    extensions: [Extensions; 2],
    pub(crate) flips: Flips,
    causes: BTreeMap<String, Vec<Reason>>,
}

impl<'a> Rejudging<'a> {
    /// Counts the entries of `after`, which has the new terms, afresh from their saved answers.
    pub fn rescore<E>(
        before: &'a Contest,
        after: &mut Contest,
        [old, new]: [&Evidence; 2],
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        let (mut causes, mut tallies) = (BTreeMap::new(), Vec::new());
        for entry in &after.entries {
            let letters = answers(entry)?;
            let count = |key, contest: &Contest| contest.tally(key, &letters);
            let tally = count(&new.key, after);
            let steps = [
                (Cause::Miscount, before.scoring.points(&count(&old.key, before))),
                (Cause::UnscoredLines, before.scoring.points(&count(&old.key, after))),
                (Cause::Rules, before.scoring.points(&tally)),
                (Cause::Scoring, after.scoring.points(&tally)),
            ];
            let mut points = i128::from(before.scoring.points(&entry.tally));
            let gain = |(cause, now): (_, u64)| (cause, i128::from(now) - std::mem::replace(&mut points, now.into()));
            let gains = steps.into_iter().map(gain).filter(|&(_, gain)| gain != 0);
            causes.insert(entry.name.clone(), gains.map(|(cause, gain)| Reason::Points(cause, gain)).collect());
            tallies.push(tally);
        }
        after.entries.iter_mut().zip(tallies).for_each(|(entry, tally)| entry.tally = tally);
        let extensions = [1, 1].map(Extensions::of_format);
        Ok(Self { before, rules: [old.rules, new.rules], extensions, flips: flips(old, new), causes })
    }

    /// Ranks the old and the new contest each as its own record does, and not both as format 1 did. Call it after any
    /// new speed round.
    #[must_use]
    pub fn ranked_by(self, before: &Record, after: &Record) -> Self {
        Self { extensions: [before, after].map(|record| record.extensions.clone()), ..self }
    }

    /// Each entry's old and new standing, in the new order.
    pub(crate) fn moves<'b>(&'b self, after: &'b Contest) -> Vec<Move<'b>> {
        let mut before: BTreeMap<&str, Standing> = self
            .before
            .all_standings(&self.extensions[0])
            .into_iter()
            .map(|standing| (standing.entry.name.as_str(), standing))
            .collect();
        let pair = |new: Standing<'b>| {
            let old = before.remove(new.entry.name.as_str())?;
            Some(Move { why: self.why(&old, &new), old, new })
        };
        after.all_standings(&self.extensions[1]).into_iter().filter_map(pair).collect()
    }

    fn why(&self, old: &Standing, new: &Standing) -> Vec<Reason> {
        let mut reasons = self.causes.get(&new.entry.name).cloned().unwrap_or_default();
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

fn flips(old: &Evidence, new: &Evidence) -> Flips {
    let mut flips = BTreeMap::new();
    for index in (0..old.key.len()).filter(|&index| old.key[index] != new.key[index]) {
        let faults = old.faults[index].iter().chain(new.faults[index].iter()).map(|fault| fault.name()).collect();
        *flips.entry((old.key[index].index(), new.key[index].index(), faults)).or_default() += 1;
    }
    flips
}
