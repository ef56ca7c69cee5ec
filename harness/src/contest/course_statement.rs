//! The statement's section on the deadline and the grades.

use boardjudge_reports::record::LateRule;
use boardjudge_reports::units::counted;

use crate::contest::Settings;

pub(crate) const HEADING: &str = "## Deadline and grades";

/// Extensions and disqualifications are personal, and are left out.
pub(crate) fn section(settings: &Settings) -> String {
    let terms = &settings.course;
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
    let grades = super::grading_statement::paragraphs(settings);
    format!("{HEADING}\n\n{due}{grace}The last version that you hand in counts. {late}\n\n{grades}")
}
