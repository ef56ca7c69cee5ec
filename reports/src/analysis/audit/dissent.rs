//! Boards on which the strong entries outvote the key.

use boardjudge_solvers::{Fault, Verdict, reference};
use serde::Serialize;

use crate::analysis::evidence::Evidence;
use crate::analysis::explain::reasons;
use crate::analysis::ranking::Standing;
use crate::document::text::listed;
use crate::document::units;
use crate::document::{Cell, Chessboard, Column, Document, Table};
use crate::record::{Contest, Entry};

const LISTED: usize = 12;

#[derive(Serialize)]
pub(super) struct Dissent {
    strong_entries: Vec<String>,
    outvoted: Vec<Outvoted>,
}

#[derive(Serialize)]
struct Outvoted {
    line: usize,
    key: Verdict,
    faults: Vec<Fault>,
    answer: Verdict,
    votes: usize,
    /// The presets under which their answer is right.
    right_under: Vec<String>,
}

impl Dissent {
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
                Some(Outvoted { line: index + 1, key, faults, answer, votes: votes(answer), right_under })
            });
        Ok(Self {
            outvoted: outvoted.collect(),
            strong_entries: strong.iter().map(|entry| entry.name.clone()).collect(),
        })
    }

    pub(super) fn highlight(&self) -> [String; 3] {
        let voters = format!("by most of {}", units::counted(self.strong_entries.len() as u64, "strong entry"));
        ["Boards outvoted".to_owned(), units::count(self.outvoted.len() as u64), voters]
    }

    pub(super) fn describe(&self, document: &mut Document, evidence: &Evidence) {
        document.heading("Boards where most strong entries outvote the key");
        let strong = self.strong_entries.len();
        if strong < 2 {
            document.paragraph("There is no vote: fewer than two entries are strong.");
            return;
        } else if self.outvoted.is_empty() {
            document.paragraph(format!("None, among {strong} strong entries."));
            return;
        }
        let shown = &self.outvoted[..self.outvoted.len().min(LISTED)];
        let more = if shown.len() < self.outvoted.len() {
            format!(" These are the first {LISTED}; --json has all.")
        } else {
            String::new()
        };
        document.paragraph(format!(
            "{}, among {strong} strong entries.{more}",
            units::counted(self.outvoted.len() as u64, "board")
        ));
        let [key, faults, answer, under] = ["Key", "Faults", "They say", "Right under"].map(Column::text);
        let mut table = Table::new([Column::number("Line"), key, faults, answer, Column::number("Votes"), under]);
        for board in shown {
            table.row([
                Cell::count(board.line as u64),
                Cell::text(board.key.to_string()),
                Cell::text(listed(board.faults.iter().map(|fault| fault.name()))),
                Cell::text(board.answer.to_string()),
                Cell::count(board.votes as u64),
                Cell::text(if board.right_under.is_empty() {
                    "no preset".to_owned()
                } else {
                    listed(&board.right_under)
                }),
            ]);
        }
        document.table(table.without_empty_columns()).chessboards(shown.iter().map(|board| {
            let line = evidence.lines[board.line - 1];
            let examination = reference::examine(line, evidence.rules);
            let title = format!("Line {}: the key says {}, they say {}", board.line, board.key, board.answer);
            (Chessboard::new(line, &examination), title, reasons(&examination))
        }));
    }
}

/// An entry is strong if it is in the upper half or nine tenths right, and is right more often than one letter is.
fn is_strong(standing: &Standing, ranked: usize) -> bool {
    let tally = &standing.entry.tally;
    let upper_half = standing.rank.is_some_and(|rank| rank <= ranked.div_ceil(2));
    let beats_guessing = Verdict::ALL.into_iter().all(|letter| tally.correct() > tally.boards_with(letter));
    beats_guessing && (upper_half || tally.correct() * 10 >= tally.boards() * 9)
}
