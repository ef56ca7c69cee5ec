//! Shows why a board line has its verdict: for `explain`, and as the diagrams on other pages.

use boardjudge_solvers::reference::{self, Examination};
use boardjudge_solvers::{Fault, Rules, Verdict};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::analysis::{Evidence, Explanation};
use crate::document::text::{listed, meaning};
use crate::document::{Cell, Chessboard, Column, Document, Table, units};
use crate::record::{Contest, Entry};

impl Explanation<'_> {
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
        let faults: Vec<Fault> = self.examination.findings.iter().map(|finding| finding.fault).dedup().collect();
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
            let row = |&(entry, answer): &(&Entry, _)| {
                let points = self.points(contest, answer);
                json!({ "entry": entry.name, "answer": answer, "points": points })
            };
            value["answers"] = self.answers.iter().map(row).collect();
        }
        value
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
fn reasons(examination: &Examination) -> Vec<String> {
    match examination.verdict {
        Verdict::Invalid => examination.findings.iter().map(|one| format!("{}: {}", one.fault, one.sentence)).collect(),
        Verdict::Check => examination.checks.iter().map(|check| check.sentence.clone()).collect(),
        Verdict::Valid => vec!["No rule is broken, and no king is attacked.".to_owned()],
    }
}

/// One of a contest's boards, for [`Document::chessboards`].
pub(super) fn diagram<'a>(
    evidence: &Evidence<'a>,
    index: usize,
    title: String,
) -> (Chessboard<'a>, String, Vec<String>) {
    diagram_of(evidence.lines[index], evidence.rules, title)
}

/// Any line, for [`Document::chessboards`].
pub(super) fn diagram_of(line: &[u8], rules: Rules, title: String) -> (Chessboard<'_>, String, Vec<String>) {
    let examination = reference::examine(line, rules);
    (Chessboard::new(line, &examination), title, reasons(&examination))
}
