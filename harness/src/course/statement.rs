//! The statement's section on the deadline and the grades.

use boardjudge_reports::record::{Clock, CourseTerms, LateRule};
use boardjudge_reports::units::counted;

pub(crate) const HEADING: &str = "## Deadline and grades";

/// `clock` is the contest's. Extensions and disqualifications are personal, and are left out.
pub(crate) fn section(terms: &CourseTerms, clock: Clock) -> String {
    let scheme = &terms.grading;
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
    let mut text = format!(
        "{HEADING}\n\n{due}{grace}The last version that you hand in counts. {late}\n\n\
         If this contest is graded, the grade is out of {}. Correctness earns up to {} marks. They follow the number of right\n\
         answers, and not the points: giving the most common verdict for every board earns 0, only a perfect entry earns all,\n\
         and the marks rise evenly in between.",
        scheme.most(),
        scheme.correctness,
    );
    if !scheme.tiers.is_empty() {
        let pace_setter = &scheme.pace_setter;
        text += &format!(
            "\n\nA perfect entry also earns marks for speed. It is timed in the same rounds as boardjudge's solver `{pace_setter}`.\n\n\
             | Your time, at most | Marks |\n|---|---|\n"
        );
        for tier in &scheme.tiers {
            text += &format!("| {} × that of `{pace_setter}` | {} |\n", tier.within, tier.marks);
        }
        text += if clock == Clock::Function {
            "\nOnly a function entry can earn them: a whole program, firmware or an answer file earns none."
        } else {
            "\nFirmware and answer files earn none."
        };
    }
    text
}
