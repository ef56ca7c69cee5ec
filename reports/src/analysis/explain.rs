//! Why a line has its verdict, and what each entry made of it.

use boardjudge_solvers::reference::{self, Examination};
use boardjudge_solvers::{Fault, Rules, Verdict};
use serde_json::{Value, json};

use crate::document::text::{listed, meaning};
use crate::document::units;
use crate::document::{Cell, Chessboard, Column, Document, Table};
use crate::record::{Contest, Entry, Extensions, Record};

/// A line examined under some rules.
pub struct Explanation<'a> {
    line: &'a [u8],
    rules: Rules,
    examination: Examination,
    /// Its index in a dataset.
    index: Option<usize>,
    contest: Option<&'a Contest>,
    answers: Vec<(&'a Entry, Option<Verdict>)>,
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
        self.with_contest(record.contest_or_empty(), &record.extensions, answer)
    }

    /// As [`Explanation::with_answers_of`], for a contest of format 1.
    pub fn with_answers<E>(
        self,
        contest: &'a Contest,
        answer: impl Fn(&Entry) -> Result<Option<Verdict>, E>,
    ) -> Result<Self, E> {
        self.with_contest(contest, &Extensions::of_format(1), answer)
    }

    fn with_contest<E>(
        self,
        contest: &'a Contest,
        extensions: &Extensions,
        answer: impl Fn(&Entry) -> Result<Option<Verdict>, E>,
    ) -> Result<Self, E> {
        let entries = contest.all_standings(extensions).into_iter().map(|standing| standing.entry);
        let answers = entries.map(|entry| Ok((entry, answer(entry)?))).collect::<Result<_, E>>()?;
        Ok(Self { contest: Some(contest), answers, ..self })
    }

    /// A diagram, the verdict and its reasons.
    pub fn document(&self) -> Document {
        let verdict = self.examination.verdict;
        let place = self.index.map_or("Board".to_owned(), |index| format!("Line {}", index + 1));
        let board = Chessboard::new(self.line, &self.examination);
        let mut document = Document::new(format!("{place}: {}", board.source()));
        // A scrap of a line makes no diagram.
        if self.line.len() > 32 {
            document.preformatted(board.text());
        }
        document.paragraph(format!("Verdict: {verdict} ({}) under the {} rules", meaning(verdict), self.rules));
        document.list(reasons(&self.examination));
        let others = self.presets().filter(|&(_, other)| other != verdict);
        let others: Vec<String> = others.map(|(name, other)| format!("{other} under {name}")).collect();
        if !others.is_empty() {
            document.paragraph(format!("Other readings: {}.", listed(others)));
        }
        if let Some(contest) = self.contest {
            self.add_answers(&mut document, contest);
        }
        document
    }

    /// The same for machines.
    pub fn json(&self) -> Value {
        let mut faults: Vec<Fault> = self.examination.findings.iter().map(|finding| finding.fault).collect();
        faults.dedup();
        let mut value = json!({
            "board": self.line.escape_ascii().to_string(),
            "line": self.index.map(|index| index + 1),
            "rules": self.rules.to_string(),
            "verdict": self.examination.verdict,
            "faults": faults,
            "findings": self.examination.findings,
            "checks": self.examination.checks,
            "presets": self.presets().map(|(name, verdict)| (name, json!(verdict))).collect::<Value>(),
        });
        if let Some(contest) = self.contest {
            let row = |&(entry, answer): &(&Entry, _)| json!({ "entry": entry.name, "answer": answer, "points": self.points(contest, answer) });
            value["answers"] = self.answers.iter().map(row).collect();
        }
        value
    }

    fn presets(&self) -> impl Iterator<Item = (&'static str, Verdict)> {
        Rules::PRESETS.into_iter().map(|(name, rules)| (name, reference::verdict(self.line, rules)))
    }

    fn is_scored(&self, contest: &Contest) -> bool {
        self.index.is_none_or(|index| contest.scores(index))
    }

    fn points(&self, contest: &Contest, answer: Option<Verdict>) -> u32 {
        let answer = answer.filter(|_| self.is_scored(contest));
        answer.map_or(0, |answer| contest.scoring.award(self.examination.verdict, answer))
    }

    fn add_answers(&self, document: &mut Document, contest: &Contest) {
        let verdict = self.examination.verdict;
        let columns = ["Entry", "Answer", "Result"].map(Column::text);
        let mut table = Table::new(columns.into_iter().chain([Column::number("Points")]));
        for &(entry, answer) in &self.answers {
            let result = match (verdict, answer) {
                (_, None) => "no answer",
                (truth, Some(answer)) if truth == answer => "right",
                (Verdict::Valid, Some(Verdict::Check)) => "false check",
                (Verdict::Check, Some(Verdict::Valid)) => "missed check",
                _ => "wrong",
            };
            let texts = [entry.name.clone(), answer.map_or("-".to_owned(), |one| one.to_string()), result.to_owned()];
            table.row(texts.map(Cell::text).into_iter().chain([Cell::count(self.points(contest, answer).into())]));
        }
        let right = self.answers.iter().filter(|(_, answer)| *answer == Some(verdict)).count();
        let entries = units::counted(self.answers.len() as u64, "entry");
        document.table(table).paragraph(format!("{right} of {entries} answered {verdict}."));
        if !self.is_scored(contest) {
            document.warning("This line is left unscored.");
        }
    }
}

/// The faults of an invalid board, or the checks of a valid one.
pub(crate) fn reasons(examination: &Examination) -> Vec<String> {
    match examination.verdict {
        Verdict::Invalid => examination.findings.iter().map(|one| format!("{}: {}", one.fault, one.sentence)).collect(),
        Verdict::Check => examination.checks.iter().map(|check| check.sentence.clone()).collect(),
        Verdict::Valid => vec!["No rule is broken, and no king is attacked.".to_owned()],
    }
}
