//! Works out why a board line has its verdict, and what each entry answered on it.

use boardjudge_solvers::reference::{self, Examination};
use boardjudge_solvers::{Rules, Verdict};

use crate::record::{Contest, Entry, Record};

/// A line examined under some rules.
///
/// ```
/// use boardjudge_reports::analysis::Explanation;
///
/// let explanation = Explanation::new(&[b'.'; 64], Default::default(), None);
/// assert!(explanation.document().terminal().contains("Verdict: I"));
/// ```
pub struct Explanation<'a> {
    pub(crate) line: &'a [u8],
    pub(crate) rules: Rules,
    pub(crate) examination: Examination,
    /// Its index in a dataset.
    pub(crate) index: Option<usize>,
    pub(crate) contest: Option<&'a Contest>,
    pub(crate) answers: Vec<(&'a Entry, Option<Verdict>)>,
}

impl<'a> Explanation<'a> {
    /// Examines a line. `index` is its place in a dataset, from 0, if it has one.
    pub fn new(line: &'a [u8], rules: Rules, index: Option<usize>) -> Self {
        Self { line, rules, examination: reference::examine(line, rules), index, contest: None, answers: Vec::new() }
    }

    /// Adds what each entry of a record's contest answered on this line, in the order of the leaderboard.
    pub fn with_answers_of<E>(
        self,
        record: &'a Record,
        answer: impl Fn(&Entry) -> Result<Option<Verdict>, E>,
    ) -> Result<Self, E> {
        let entries = record.all_standings().into_iter().map(|standing| standing.entry);
        let answers = entries.map(|entry| Ok((entry, answer(entry)?))).collect::<Result<_, E>>()?;
        Ok(Self { contest: record.contest.as_ref(), answers, ..self })
    }

    /// Its verdict under each preset.
    pub(crate) fn presets(&self) -> impl Iterator<Item = (&'static str, Verdict)> {
        Rules::PRESETS.into_iter().map(|(name, rules)| (name, reference::verdict(self.line, rules)))
    }

    pub(crate) fn is_scored(&self, contest: &Contest) -> bool {
        self.index.is_none_or(|index| contest.scores(index))
    }

    pub(crate) fn points(&self, contest: &Contest, answer: Option<Verdict>) -> u32 {
        let answer = answer.filter(|_| self.is_scored(contest));
        answer.map_or(0, |answer| contest.scoring.award(self.examination.verdict, answer))
    }
}
