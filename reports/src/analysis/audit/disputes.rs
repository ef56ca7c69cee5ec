//! Finds the boards on which most of the strong entries agree with each other and not with the key.

use boardjudge_solvers::{Fault, Verdict};
use serde::Serialize;

use crate::analysis::Evidence;
use crate::analysis::ranking::Standing;
use crate::record::{Contest, Entry};

#[derive(Serialize)]
pub(crate) struct Disputes {
    pub(crate) strong_entries: Vec<String>,
    pub(crate) outvoted: Vec<DisputedBoard>,
}

#[derive(Serialize)]
pub(crate) struct DisputedBoard {
    pub(crate) line: usize,
    pub(crate) key: Verdict,
    pub(crate) faults: Vec<Fault>,
    pub(crate) answer: Verdict,
    pub(crate) votes: usize,
    /// The names of the presets under which their answer is right.
    pub(crate) right_under: Vec<String>,
}

impl Disputes {
    pub(super) fn new<E>(
        contest: &Contest,
        evidence: &Evidence,
        standings: &[Standing],
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<Self, E> {
        let ranked = standings.iter().filter(|standing| standing.rank.is_some()).count();
        let strong: Vec<&Entry> = standings.iter().filter(|one| is_strong(one, ranked)).map(|one| one.entry).collect();
        let mut votes = vec![[0_u32; 3]; evidence.key.len()];
        for entry in &strong {
            for (votes, answer) in votes.iter_mut().zip(answers(entry)?) {
                answer.into_iter().for_each(|answer| votes[answer.index()] += 1);
            }
        }
        let outvoted =
            votes.iter().enumerate().filter(|&(index, _)| contest.scores(index)).filter_map(|(index, votes)| {
                let (key, votes) = (evidence.key[index], |answer: Verdict| votes[answer.index()] as usize);
                let answer =
                    Verdict::ALL.into_iter().find(|&one| one != key && votes(one) * 2 > strong.len().max(2))?;
                let agreeing = evidence.other_keys().filter(|(_, other)| other[index] == answer);
                let right_under = agreeing.map(|(rules, _)| rules.to_string()).collect();
                let faults = evidence.faults[index].iter().collect();
                Some(DisputedBoard { line: index + 1, key, faults, answer, votes: votes(answer), right_under })
            });
        let strong_entries = strong.iter().map(|entry| entry.name.clone()).collect();
        Ok(Self { outvoted: outvoted.collect(), strong_entries })
    }
}

/// An entry is strong if it is in the upper half or nine tenths right, and is right more often than one letter is.
fn is_strong(standing: &Standing, ranked: usize) -> bool {
    let tally = &standing.entry.tally;
    let upper_half = standing.rank.is_some_and(|rank| rank <= ranked.div_ceil(2));
    let beats_guessing = Verdict::ALL.into_iter().all(|letter| tally.correct() > tally.boards_with(letter));
    beats_guessing && (upper_half || tally.correct() * 10 >= tally.boards() * 9)
}
