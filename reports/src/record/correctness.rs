//! What a record holds about how correct an entry is: its answers by kind of board, and the required tests.

use std::collections::BTreeMap;

use boardjudge_solvers::{Fault, Rules, Verdict, reference};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Contest, Entry, Status, StoredFile};

/// What a board tests. Each board is of exactly one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BoardKind {
    /// It is valid, with no check.
    Valid,
    /// It has a check by this piece, in upper case. In a double check, the first piece counts.
    Check(char),
    /// It breaks this rule, and no other.
    Fault(Fault),
    /// It breaks more than one rule.
    SeveralFaults,
}

impl BoardKind {
    /// The kind of a line under these rules.
    pub fn of(line: &[u8], rules: Rules) -> Self {
        match reference::verdict(line, rules) {
            Verdict::Valid => Self::Valid,
            Verdict::Check => {
                let checker = reference::examine(line, rules).checks[0].attacker;
                Self::Check(line[checker.index()].to_ascii_uppercase().into())
            }
            Verdict::Invalid => {
                reference::faults(line, rules).iter().exactly_one().map_or(Self::SeveralFaults, Self::Fault)
            }
        }
    }

    /// The right answer to a board of this kind.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Valid => Verdict::Valid,
            Self::Check(_) => Verdict::Check,
            Self::Fault(_) | Self::SeveralFaults => Verdict::Invalid,
        }
    }
}

/// The answers to the boards of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KindCount {
    pub(crate) kind: BoardKind,
    pub(crate) boards: u64,
    pub(crate) wrong: u64,
}

impl KindCount {
    /// Counts boards, each given as its kind and its answer. A missing answer is wrong.
    pub fn of(answered: impl IntoIterator<Item = (BoardKind, Option<Verdict>)>) -> Vec<Self> {
        let one =
            |(kind, answer): (BoardKind, _)| Self { kind, boards: 1, wrong: (answer != Some(kind.verdict())).into() };
        Self::sum(answered.into_iter().map(one))
    }

    /// One count for each kind.
    pub(crate) fn sum(counts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut sums = BTreeMap::new();
        for Self { kind, boards, wrong } in counts {
            let sum = sums.entry(kind).or_insert(Self { kind, boards: 0, wrong: 0 });
            sum.boards = sum.boards.saturating_add(boards);
            sum.wrong = sum.wrong.saturating_add(wrong);
        }
        sums.into_values().collect()
    }
}

/// A line that an entry answered wrongly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrongBoard {
    /// The line. It is stored as text, with one character for each byte.
    #[serde(with = "latin_1")]
    pub line: Vec<u8>,
    /// The answer, unless it was missing or unreadable.
    pub answer: Option<Verdict>,
}

/// All that the marks for correctness come from, where boards are weighed by kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Correctness {
    /// The answers to the contest's boards.
    pub on_boards: Vec<KindCount>,
    /// The required tests. An answer file cannot take them, and an entry that only guesses need not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Tested>,
    /// A small board for each kind that it gets wrong. None of them is secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<WrongBoard>,
}

/// The result of `check`'s required tests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    /// The rules that gave their key.
    pub rules: Rules,
    /// The answers in the runs that ended well.
    pub kinds: Vec<KindCount>,
    /// The tests in which a run did not end well.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<FailedTest>,
    /// Every board of the tests that it got wrong, as a dataset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_boards: Option<StoredFile>,
}

/// A required test in which the entry crashed, hung or broke a limit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedTest {
    /// Its name, as `check` shows it.
    pub name: String,
    /// How the run ended.
    pub status: Status,
}

impl Entry {
    /// Its result in the required tests, if it took them.
    pub(crate) fn tested(&self) -> Option<&Tested> {
        self.correctness.as_ref()?.tests.as_ref()
    }
}

impl Contest {
    /// Counts the saved answers by kind of board again, after a change of the rules or of the unscored lines.
    pub fn recount_kinds<E>(
        &mut self,
        lines: &[&[u8]],
        rules: Rules,
        answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    ) -> Result<(), E> {
        let scored = lines.iter().enumerate().filter(|&(index, _)| self.scores(index));
        let kinds = scored.map(|(index, line)| (index, BoardKind::of(line, rules))).collect_vec();
        for entry in self.entries.iter_mut().filter(|entry| entry.correctness.is_some()) {
            let answers = answers(entry)?;
            let answered = kinds.iter().map(|&(index, kind)| (kind, answers.get(index).copied().flatten()));
            entry.correctness.get_or_insert_default().on_boards = KindCount::of(answered);
        }
        Ok(())
    }
}

mod latin_1 {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(line: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&line.iter().copied().map(char::from).collect::<String>())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        String::deserialize(from)?.chars().map(|one| u8::try_from(one).map_err(de::Error::custom)).collect()
    }
}
