//! Grades as a table and as CSV, with a note that accounts for each.

use itertools::Itertools;
use serde_json::{Value, json};

use super::cells;
use super::entrant::absence;
use crate::analysis::grades::{Grade, Grades, Pace, hundredths};
use crate::analysis::{Estimate, RISK};
use crate::document::{Cell, Column, Document, Table, units};
use crate::record::{Grading, Status};

const COLUMNS: &str = "id name grade max_grade correctness speed late note entrant_id";

impl Grades {
    /// One row for each person, with the fields of [`Grades::csv`].
    pub fn json(&self) -> Vec<Value> {
        let (scheme, most) = (&self.terms.grading, self.terms.grading.most());
        let rows = self.people().map(|(person, grade)| {
            json!({
                "id": person.id,
                "name": person.name,
                "grade": grade.out_of(most),
                "max_grade": most,
                "correctness": grade.total.map(|_| hundredths(grade.correctness)),
                "speed": grade.total.map(|_| grade.speed),
                "late": grade.entrant.days_late,
                "note": note(grade, scheme),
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
        let (scheme, most) = (&self.terms.grading, self.terms.grading.most());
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
        let marks = |grade: &Grade, marks| cells::number(grade.total.map(|_| hundredths(marks)), |one| one.to_string());
        let table = Table::of(&people)
            .column("ID", |(person, _)| Cell::text(&person.id))
            .column("Name", |(person, _)| Cell::text(&person.name))
            .number("Grade", |(_, grade)| marks(grade, grade.total.unwrap_or(0.0)))
            .minor_number("Correctness", |(_, grade)| marks(grade, grade.correctness))
            .minor_number("Speed", |(_, grade)| marks(grade, grade.speed))
            .column(Column::text("Note").minor(), |(_, grade)| Cell::text(note(grade, scheme)));
        document.table(table.build());
        document
    }
}

fn note(grade: &Grade, scheme: &Grading) -> String {
    let entrant = &grade.entrant;
    let result = grade.entry.as_ref().and_then(|entry| match (entry.status, entry.tally.wrong()) {
        (Status::Ok, 0) => None,
        (Status::Ok, wrong) => Some(format!("{} of {} wrong", units::count(wrong), units::count(entry.tally.boards()))),
        (status, _) => Some(format!("{status}: {}", entry.reason.replace('\n', " ").trim_end_matches('.'))),
    });
    let pace = match grade.pace {
        Pace::NotConsidered => None,
        Pace::Untimed => Some("no time, so no marks for speed".to_owned()),
        Pace::OtherClock => Some("a whole program, so no marks for speed".to_owned()),
        Pace::Ratio(ratio) => {
            let is_sure = scheme.speed_marks(ratio.low) == scheme.speed_marks(ratio.high);
            let doubt = if is_sure { "" } else { ", but the interval reaches another tier" };
            Some(format!("{} times as long as {}{doubt}", units::figure(ratio.value), scheme.pace_setter))
        }
    };
    let late = (entrant.days_late > 0).then(|| {
        let days = units::counted(entrant.days_late.into(), "day");
        if grade.penalty_percent > 0.0 {
            format!("{days} late, less {}%", grade.penalty_percent)
        } else {
            days + " late"
        }
    });
    let extension = entrant.extension.as_ref().map(|until| format!("extension until {until}"));
    let version = entrant.version.filter(|&(_, of)| of > 1).map(|(number, of)| format!("version {number} of {of}"));
    let build =
        grade.entry.as_ref().and_then(|entry| entry.build.as_ref()).filter(|build| !build.passed_over.is_empty());
    let choice =
        build.map(|build| format!("judged {}, not {}", build.program, build.passed_over.iter().take(3).join(" or ")));
    [absence(entrant), choice, result, pace, late, extension, version].into_iter().flatten().join("; ")
}
