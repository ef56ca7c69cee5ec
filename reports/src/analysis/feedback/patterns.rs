//! Ways of being wrong, each with the boards on which it would show.

use std::collections::BTreeMap;
use std::ops::Range;

use boardjudge_solvers::{Fault, Solver, Verdict, buggy, reference};

use crate::analysis::evidence::Evidence;

pub(crate) struct Habit {
    /// What an entry with this habit does, such as `accepts pawns on the back rank`.
    pub(crate) words: String,
    /// The indices of the boards, each with the wrong answer. `None` is either of the wrong letters.
    pub(crate) signs: Vec<(usize, Option<Verdict>)>,
}

impl Habit {
    /// Habits are looked for in so many lines at the start of a dataset, since each costs a pass over them.
    pub(crate) const LINES: usize = 50_000;

    /// Broad habits come first, so that they are named instead of their parts.
    pub(crate) fn all(evidence: &Evidence) -> Vec<Self> {
        let mut typical: Vec<Self> = buggy::all().into_iter().map(|bug| Self::typical(evidence, bug)).collect();
        typical.sort_by_key(|habit| std::cmp::Reverse(habit.signs.len()));
        let mut habits = Self::confusions(evidence);
        habits.extend(Fault::ALL.map(|fault| Self::overlooking(evidence, fault)));
        habits.extend(Self::blind_spots(evidence));
        habits.extend(typical);
        habits
    }

    fn confusions(evidence: &Evidence) -> Vec<Self> {
        let confusions = [
            (Verdict::Invalid, None, "accepts invalid boards of every kind"),
            (Verdict::Valid, Some(Verdict::Check), "answers C on valid boards with no check"),
            (Verdict::Valid, Some(Verdict::Invalid), "rejects valid boards"),
            (Verdict::Check, Some(Verdict::Valid), "misses checks of every kind"),
            (Verdict::Check, Some(Verdict::Invalid), "takes a board with a check for an invalid one"),
        ];
        let habit = |(truth, answer, words): (Verdict, _, &str)| {
            let boards = searched(evidence).filter(|&index| evidence.key[index] == truth);
            Self { words: words.to_owned(), signs: boards.map(|index| (index, answer)).collect() }
        };
        confusions.into_iter().map(habit).collect()
    }

    /// Only a board with no other fault can show that a rule is not applied.
    fn overlooking(evidence: &Evidence, fault: Fault) -> Self {
        let boards = searched(evidence).filter(|&index| evidence.faults[index].iter().eq([fault]));
        let words = format!("accepts {} (the rule {fault})", offence(fault));
        Self { words, signs: boards.map(|index| (index, None)).collect() }
    }

    /// Single checks, by the king in check and then by the man that gives it.
    fn blind_spots(evidence: &Evidence) -> Vec<Self> {
        let mut spots: BTreeMap<(u8, &str), Vec<_>> = BTreeMap::new();
        for index in searched(evidence).filter(|&index| evidence.key[index] == Verdict::Check) {
            let line = evidence.lines[index];
            let [check] = &reference::examine(line, evidence.rules).checks[..] else { continue };
            let man = line[check.attacker.index()];
            let king = if man.is_ascii_uppercase() { "on the black king" } else { "on the white king" };
            let checker = match man.to_ascii_uppercase() {
                b'P' => "by pawns",
                b'N' => "by knights",
                b'B' => "by bishops",
                b'R' => "by rooks",
                _ => "by queens",
            };
            for spot in [(0, king), (1, checker)] {
                spots.entry(spot).or_default().push((index, Some(Verdict::Valid)));
            }
        }
        spots.into_iter().map(|((_, kind), signs)| Self { words: format!("misses checks {kind}"), signs }).collect()
    }

    fn typical(evidence: &Evidence, bug: buggy::Buggy) -> Self {
        let answers = bug.verdicts(evidence.rules, &evidence.lines[searched(evidence)]).into_iter().enumerate();
        let wrong = answers.filter(|&(index, answer)| answer != evidence.key[index]);
        let words = format!("answers like a validator that {}", bug.mistake());
        Self { words, signs: wrong.map(|(index, answer)| (index, Some(answer))).collect() }
    }
}

fn searched(evidence: &Evidence) -> Range<usize> {
    0..evidence.key.len().min(Habit::LINES)
}

/// The boards that have a fault, in words.
pub(crate) fn offence(fault: Fault) -> &'static str {
    match fault {
        Fault::Length => "lines that are not 64 bytes long",
        Fault::Character => "bytes that are neither a man nor a dot",
        Fault::Kings => "a side with no king, or with several",
        Fault::Material => "too many men of a kind",
        Fault::Bishops => "two bishops of a side on one colour",
        Fault::AdjacentKings => "kings that touch",
        Fault::BackRankPawn => "pawns on the back rank",
        Fault::BothInCheck => "both kings in check",
        Fault::ImpossibleCheck => "checks that no last move can have given",
    }
}
