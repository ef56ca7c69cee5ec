//! The part of a feedback page that gives the grade, and shows the boards that cost marks.

use boardjudge_solvers::Rules;
use itertools::Itertools;

use super::explain::diagram_of;
use super::grades::{adjustment_in_words, hold_in_words};
use super::marks::boards_of;
use crate::analysis::marks::{Paced, hundredths};
use crate::analysis::{Grade, Grades};
use crate::document::{Document, units};
use crate::record::{BoardKind, EarlierResult, Entrant, Entry, Record, Status, WrongBoard};

/// Of the boards that cost an entry its time, so many are drawn. All of them are listed.
const BOARDS_DRAWN: usize = 6;

impl Record {
    /// The entrant's grade, if the contest was judged for grades.
    pub(super) fn grade_of(&self, entrant: &Entrant) -> Option<Grade> {
        let course = self.course.as_ref().filter(|course| course.graded)?;
        Grade::of(entrant.clone(), self, &course.terms).ok()
    }
}

impl Grade {
    pub(super) fn headline(&self) -> String {
        match self.out_of(self.most) {
            Some(grade) => format!("The grade is {grade} of {}.", self.most),
            None if self.hold.is_some() => "The grade is held until the teacher has settled a question.".to_owned(),
            None => "There is no grade.".to_owned(),
        }
    }

    /// The grade, its two parts and the time, as large figures.
    pub(super) fn highlights(&self) -> Vec<[String; 3]> {
        let figure = |label: &str, marks, most| [label.to_owned(), hundredths(marks).to_string(), format!("of {most}")];
        let mut figures = Vec::from_iter(self.total.map(|total| figure("Grade", total, self.most)));
        let Some(marks) = self.marks.as_ref().filter(|_| self.total.is_some()) else { return figures };
        figures.push(figure("Correctness", marks.correctness, marks.scheme.correctness));
        if !matches!(marks.pace, Paced::NotGraded) {
            figures.push(figure("Speed", marks.speed, marks.scheme.most_for_speed()));
        }
        if let Paced::Placed(placing) = marks.pace {
            figures.push(["Time".to_owned(), units::duration(placing.own), "a board".to_owned()]);
        }
        figures
    }

    pub(super) fn add_account(&self, page: &mut Document, record: &Record) {
        page.heading("How the grade was reached");
        let was_judged = self.entry.as_ref().is_some_and(|entry| entry.status != Status::Unavailable);
        self.marks.iter().filter(|_| was_judged).for_each(|marks| marks.add_arithmetic(page));
        let days = units::counted(self.entrant.days_late.into(), "day");
        let is_settled = self.penalty_percent > 0.0 && self.hold.is_none();
        let late = is_settled.then(|| format!("Less {}%, for {days} late.", self.penalty_percent));
        let adjustments = self.adjustments.iter().map(adjustment_in_words);
        let others = self.hold.iter().map(hold_in_words).chain(adjustments).chain(self.entrant.notes.iter().cloned());
        page.list(late.into_iter().chain(others.map(|remark| crate::text::sentence(remark.trim_end_matches('.')))));
        let earlier = record.course.iter().flat_map(|course| &course.earlier);
        let earlier = earlier.filter(|result| result.entrant == self.entrant.id).collect_vec();
        if !earlier.is_empty() {
            page.heading("Earlier rounds").facts(earlier.iter().map(|result| (&result.round, &result.summary)));
        }
    }
}

impl Grades {
    /// What the private pages of a later round say of this one, which has this name.
    pub fn as_earlier_round(&self, round: &str) -> Vec<EarlierResult> {
        let result = |grade: &Grade| {
            let mut summary = format!("{} of {}", grade.marks.as_ref()?.total(), grade.most);
            if let Paced::Placed(placing) = grade.marks.as_ref()?.pace {
                summary += &format!(", at {} a board", units::duration(placing.own));
            }
            Some(EarlierResult { round: round.to_owned(), entrant: grade.entrant.id.clone(), summary })
        };
        self.grades.iter().filter(|grade| grade.total.is_some()).filter_map(result).collect()
    }
}

/// Adds a small board for each kind of mistake, and the command that finds more. Nothing here is secret.
pub(super) fn add_examples(page: &mut Document, entry: &Entry, rules: Rules) {
    let of_tests = entry.correctness.iter().flat_map(|correctness| &correctness.examples);
    let examples = of_tests.chain(entry.timing.iter().flat_map(|timing| &timing.examples));
    let examples = examples.unique_by(|board| BoardKind::of(&board.line, rules)).collect_vec();
    let when_timed = entry.timing.iter().flat_map(|timing| &timing.wrong);
    let when_timed = when_timed.map(|board| boards_of(BoardKind::of(&board.line, rules))).unique().collect_vec();
    let has_crashed = matches!(entry.status, Status::Crashed | Status::TimeLimit | Status::MemoryLimit)
        || entry.tested().is_some_and(|tested| !tested.failed.is_empty())
        || entry.timing.as_ref().is_some_and(|timing| timing.failure.is_some() && timing.wrong.is_empty());
    if examples.is_empty() && when_timed.is_empty() && !has_crashed {
        return;
    }
    page.heading("What to mend");
    if !when_timed.is_empty() {
        page.paragraph(format!("When it was timed, it was wrong on {}.", crate::text::listed(when_timed)));
    }
    if !examples.is_empty() {
        page.paragraph("It answers these boards wrongly. They are not among the secret ones.");
        draw(page, examples, rules);
    }
    page.paragraph(if has_crashed {
        "This command finds a board on which it stops, and the line of the source. Run it on the file or folder that \
         was handed in:"
    } else {
        "This command looks for more. Run it on the file or folder that was handed in:"
    });
    page.preformatted("boardjudge check YOUR-ENTRY --kit kit");
}

/// Adds the boards that cost marks and are not the contest's own. Those of the speed round are secret.
pub(super) fn add_costly_boards(page: &mut Document, entry: &Entry, rules: Rules) {
    if let Some(file) = entry.tested().and_then(|tested| tested.wrong_boards.as_ref()) {
        let link =
            ["Wrong boards of the required tests", &format!("../{}", file.path), "All of them, one on each line"];
        page.links([link.map(str::to_owned)]);
    }
    let Some(timing) = entry.timing.as_ref().filter(|timing| !timing.wrong.is_empty()) else { return };
    page.heading("Wrong boards in the speed round");
    draw(page, timing.wrong.iter().take(BOARDS_DRAWN), rules);
    if timing.wrong.len() > BOARDS_DRAWN {
        page.preformatted(timing.wrong.iter().map(|board| board.line.escape_ascii()).join("\n"));
    }
}

pub(super) fn draw<'a>(page: &mut Document, boards: impl IntoIterator<Item = &'a WrongBoard>, rules: Rules) {
    page.chessboards(boards.into_iter().map(|WrongBoard { line, answer }| {
        let answer = answer.map_or("nothing".to_owned(), |answer| answer.to_string());
        diagram_of(line, rules, format!("This is {}; answered {answer}", BoardKind::of(line, rules).verdict()))
    }));
}
