//! The known ways of being wrong, each with the boards on which it would show.

use std::collections::BTreeMap;
use std::ops::Range;

use boardjudge_solvers::Verdict::{self, Check, Invalid, Valid};
use boardjudge_solvers::{Fault, Solver, buggy, reference};
use itertools::{Itertools, chain};

use crate::analysis::Evidence;

/// What an entry does wrong.
#[derive(Clone, Copy)]
pub(crate) enum Mistake {
    /// Gives this answer on boards with this true verdict. `None` is either of the wrong letters.
    Confuses(Verdict, Option<Verdict>),
    Accepts(Fault),
    MissesChecks(CheckKind),
    /// Answers as the buggy validator with this description does.
    Typical(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CheckKind {
    OnBlack,
    OnWhite,
    ByBishop,
    ByKnight,
    ByPawn,
    ByQueen,
    ByRook,
}

pub(crate) struct ErrorPattern {
    pub(super) mistake: Mistake,
    /// The indices of the boards, each with the wrong answer. `None` is either of the wrong letters.
    pub(super) signs: Vec<(usize, Option<Verdict>)>,
}

impl ErrorPattern {
    /// Patterns are looked for in so many lines at the start of a dataset, since each costs a pass over them.
    pub(crate) const LINES: usize = 50_000;

    /// Broad patterns come first, so that they are named instead of their parts.
    pub(crate) fn all(evidence: &Evidence) -> Vec<Self> {
        let confusions = [
            (Invalid, None),
            (Valid, Some(Check)),
            (Valid, Some(Invalid)),
            (Check, Some(Valid)),
            (Check, Some(Invalid)),
        ];
        let typical = buggy::all().into_iter().map(|bug| Self::typical(evidence, bug));
        chain!(
            confusions.map(|(truth, answer)| Self::confusion(evidence, truth, answer)),
            Fault::ALL.map(|fault| Self::accepted_fault(evidence, fault)),
            Self::missed_checks(evidence),
            typical.sorted_by_key(|pattern| std::cmp::Reverse(pattern.signs.len())),
        )
        .collect()
    }

    fn confusion(evidence: &Evidence, truth: Verdict, answer: Option<Verdict>) -> Self {
        let boards = searched(evidence).filter(|&index| evidence.key[index] == truth);
        Self { mistake: Mistake::Confuses(truth, answer), signs: boards.map(|index| (index, answer)).collect() }
    }

    /// Only a board with no other fault can show that a rule is not applied.
    fn accepted_fault(evidence: &Evidence, fault: Fault) -> Self {
        let boards = searched(evidence).filter(|&index| evidence.faults[index].iter().eq([fault]));
        Self { mistake: Mistake::Accepts(fault), signs: boards.map(|index| (index, None)).collect() }
    }

    /// Single checks, by the king in check and then by the piece that gives it.
    fn missed_checks(evidence: &Evidence) -> impl Iterator<Item = Self> {
        let mut kinds: BTreeMap<CheckKind, Vec<_>> = BTreeMap::new();
        for index in searched(evidence).filter(|&index| evidence.key[index] == Check) {
            let line = evidence.lines[index];
            let [check] = &reference::examine(line, evidence.rules).checks[..] else { continue };
            let piece = line[check.attacker.index()];
            let king = if piece.is_ascii_uppercase() { CheckKind::OnBlack } else { CheckKind::OnWhite };
            let attacker = match piece.to_ascii_uppercase() {
                b'P' => CheckKind::ByPawn,
                b'N' => CheckKind::ByKnight,
                b'B' => CheckKind::ByBishop,
                b'R' => CheckKind::ByRook,
                _ => CheckKind::ByQueen,
            };
            for kind in [king, attacker] {
                kinds.entry(kind).or_default().push((index, Some(Valid)));
            }
        }
        kinds.into_iter().map(|(kind, signs)| Self { mistake: Mistake::MissesChecks(kind), signs })
    }

    fn typical(evidence: &Evidence, bug: buggy::Buggy) -> Self {
        let answers = bug.verdicts(evidence.rules, &evidence.lines[searched(evidence)]).into_iter().enumerate();
        let wrong = answers.filter(|&(index, answer)| answer != evidence.key[index]);
        Self {
            mistake: Mistake::Typical(bug.mistake()),
            signs: wrong.map(|(index, answer)| (index, Some(answer))).collect(),
        }
    }
}

fn searched(evidence: &Evidence) -> Range<usize> {
    0..evidence.key.len().min(ErrorPattern::LINES)
}
