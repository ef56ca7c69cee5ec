//! Grades as a table and as CSV, with a note that accounts for each.

use itertools::Itertools;
use serde_json::{Value, json};

use super::cells;
use super::entrant::absence;
use crate::analysis::grades::{Grade, Grades, Hold};
use crate::analysis::marks::hundredths;
use crate::analysis::{Estimate, RISK};
use crate::document::{Cell, Column, Document, Table, units};
use crate::record::{Adjustment, Status};

const COLUMNS: &str = "id name grade max_grade correctness speed late note entrant_id";

impl Grades {
    /// One row for each person, with the fields of [`Grades::csv`].
    pub fn json(&self) -> Vec<Value> {
        let most = self.terms.grading.most();
        let rows = self.people().map(|(person, grade)| {
            json!({
                "id": person.id,
                "name": person.name,
                "grade": grade.out_of(most),
                "max_grade": most,
                "correctness": grade.parts().map(|[correctness, _]| correctness),
                "speed": grade.parts().map(|[_, speed]| speed),
                "late": grade.entrant.days_late,
                "note": grade.note(),
                "entrant_id": grade.entrant.id,
            })
        });
        rows.collect()
    }

    /// The grades for a spreadsheet.
    pub fn csv(&self) -> String {
        cells::csv(COLUMNS, self.json())
    }

    /// The grades for people to read.
    pub fn document(&self) -> Document {
        let most = self.terms.grading.most();
        let people = self.people().collect_vec();
        let graded = people.iter().filter_map(|(_, grade)| grade.out_of(most)).collect_vec();
        let mut document = Document::new(format!("Grades of {}", self.title));
        document.subtitle(match Estimate::median(&graded, RISK) {
            Some(median) => {
                format!(
                    "{} of {} have a grade, and the median is {:.1} of {most}.",
                    graded.len(),
                    people.len(),
                    median.value
                )
            }
            None => "Nobody has a grade.".to_owned(),
        });
        if let held @ 1.. = self.held() {
            document.warning(format!(
                "{} held; each note says what would settle it.",
                units::counted(held as u64, "grade")
            ));
        }
        let marks = |marks| cells::number(marks, |one| one.to_string());
        let table = Table::of(&people)
            .column("ID", |(person, _)| Cell::text(&person.id))
            .column("Name", |(person, _)| Cell::text(&person.name))
            .number("Grade", |(_, grade)| marks(grade.out_of(most)))
            .minor_number("Correctness", |(_, grade)| marks(grade.parts().map(|[correctness, _]| correctness)))
            .minor_number("Speed", |(_, grade)| marks(grade.parts().map(|[_, speed]| speed)))
            .column(Column::text("Note").minor(), |(_, grade)| Cell::text(grade.note()));
        document.table(table.build());
        document
    }
}

impl Grade {
    /// The marks for correctness and for speed, if there is a grade.
    fn parts(&self) -> Option<[f64; 2]> {
        let parts = self.marks.as_ref().map_or([0.0; 2], |marks| [marks.correctness, marks.speed].map(hundredths));
        self.total.map(|_| parts)
    }

    /// The grade, its parts and its note, for the student.
    pub fn account(&self) -> String {
        let figures = self.out_of(self.most).zip(self.parts()).map(|(grade, [correctness, speed])| {
            format!("{grade} of {}, from {correctness} for correctness and {speed} for speed", self.most)
        });
        figures.into_iter().chain([self.note()]).filter(|part| !part.is_empty()).join("; ")
    }

    /// The path of the entrant's private page, inside the run's folder.
    pub fn private_page(&self) -> String {
        super::entrant::private_path(&self.entrant)
    }

    /// Accounts for the grade in one line. If the grade is held, it starts with `held:`.
    pub fn note(&self) -> String {
        let entrant = &self.entrant;
        let mut parts = Vec::from_iter(self.hold.as_ref().map(hold_in_words));
        parts.extend(absence(entrant));
        if let Some((entry, marks)) = self.entry.as_ref().zip(self.marks.as_ref()) {
            let build = entry.build.as_ref().filter(|build| !build.passed_over.is_empty());
            let others = |names: &[String]| names.iter().take(3).join(" or ");
            parts.extend(build.map(|build| format!("judged {}, not {}", build.program, others(&build.passed_over))));
            match entry.status {
                Status::Ok => parts.extend(marks.remarks()),
                Status::Unavailable => {}
                status => parts.push(format!("{status}: {}", as_clause(&entry.reason))),
            }
        }
        let days = units::counted(entrant.days_late.into(), "day");
        let penalty = (self.penalty_percent > 0.0).then(|| format!(", less {}%", self.penalty_percent));
        let least = if entrant.held.is_some() { "at least " } else { "" };
        parts.extend((entrant.days_late > 0).then(|| format!("{least}{days} late{}", penalty.unwrap_or_default())));
        parts.extend(entrant.extension.as_ref().map(|until| format!("extension until {until}")));
        parts.extend(entrant.version.filter(|&(_, of)| of > 1).map(|(number, of)| format!("version {number} of {of}")));
        parts.extend(entrant.notes.iter().cloned());
        parts.extend(self.adjustments.iter().map(adjustment_in_words));
        parts.join("; ")
    }
}

pub(super) fn hold_in_words(hold: &Hold) -> String {
    let reason = match hold {
        Hold::HandIn(reason) | Hold::Toolchain(reason) => as_clause(reason),
        Hold::NoScale => "zero_at was no slower than full_at; choose other pace-setters under [grading]".to_owned(),
    };
    format!("held: {reason}")
}

pub(super) fn adjustment_in_words(Adjustment { marks, reason }: &Adjustment) -> String {
    format!("adjusted by {marks:+}: {}", as_clause(reason))
}

fn as_clause(sentence: &str) -> String {
    sentence.replace('\n', " ").trim_end_matches('.').to_owned()
}
