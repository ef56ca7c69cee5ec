//! The statement's section on the deadline and the grades.

use boardjudge_reports::record::{Clock, CourseTerms, LateRule, RankBy};
use boardjudge_reports::units::counted;

pub(crate) const HEADING: &str = "## Deadline and grades";

/// `clock` is the contest's. Extensions and disqualifications are personal, and are left out.
pub(crate) fn section(terms: &CourseTerms, clock: Clock, rank_by: RankBy) -> String {
    let due =
        terms.deadline.as_ref().map_or(String::new(), |time| format!("The deadline is {}. ", time.replace('T', " ")));
    let grace = match terms.grace_minutes {
        0 => String::new(),
        minutes => format!("Work is on time for {} after the deadline. ", counted(minutes.into(), "minute")),
    };
    let late = match terms.late {
        LateRule::Penalty(percent) => format!("Late work loses {percent}% of its grade for each day or part of a day."),
        LateRule::Refuse => "A late version is not judged; your last one that was on time is.".to_owned(),
        LateRule::Accept => "Late work is marked as late, and loses nothing.".to_owned(),
    };
    let grades = super::grading_statement::paragraphs(&terms.grading, clock, rank_by);
    format!("{HEADING}\n\n{due}{grace}The last version that you hand in counts. {late}\n\n{grades}")
}
