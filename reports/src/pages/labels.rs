//! The words for settings, metrics and verdicts, which the benchmark, comparison, history and exports share.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::analysis::comparison::{Change, Note, Row};
use crate::analysis::subject::{Metric, Setting, Unit};
use crate::document::{Cell, Tone, units};
use crate::record::Wrong;

/// The name that JSON gives a plain enum's value, so that pages and files use the same word.
pub(super) fn name(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

impl Display for Setting {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Contest => write!(f, "contest"),
            Self::InProcess { case, threads: 1 } => write!(f, "{case}"),
            Self::InProcess { case, threads } => write!(f, "{case}, {threads} threads"),
            Self::Function { case } => write!(f, "{case}, as a function"),
            Self::Program { case } => write!(f, "{case}, as a program"),
            Self::Counted => write!(f, "counted"),
            Self::Firmware { mcu, workload } => write!(f, "{mcu}, {workload}"),
            Self::Match { mcu, opponent, move_time_ms } => {
                write!(f, "{}, {move_time_ms} ms a move, against {opponent}", mcu.as_deref().unwrap_or("host"))
            }
        }
    }
}

/// A name for a figure that is unique in a run.
pub(super) fn title(subject: &str, setting: &Setting, metric: Metric) -> String {
    format!("{subject} ({setting}): {}", name(metric))
}

/// An exact figure keeps every digit, since a difference of one counts.
pub(super) fn amount(metric: Metric, value: f64) -> String {
    match metric.unit() {
        Some(Unit::NsPerBoard) => units::duration(value),
        Some(Unit::Percent) => format!("{value:.1}%"),
        Some(Unit::Bytes) => units::count(value as u64) + " B",
        _ => units::count(value as u64),
    }
}

/// Such as `3 wrong, first on line 12`.
pub(super) fn wrong_in_words(wrong: &Wrong) -> String {
    let first = wrong.lines.first().map(|line| format!(", first on line {line}"));
    format!("{} wrong{}", units::count(wrong.count), first.unwrap_or_default())
}

pub(super) fn note_in_words(note: &Note) -> String {
    match note {
        Note::None => String::new(),
        Note::NoVerdict(cause) => name(cause),
        Note::Uncounted(uncounted) => {
            let reason = uncounted.reason.as_deref().unwrap_or("none was made; install valgrind");
            format!("no count for {}: {reason}", uncounted.label)
        }
        Note::NewlyWrong(line) => format!("line {line} is newly wrong"),
        Note::Statuses([old, new]) => {
            format!("was {}, is {}", old.as_deref().unwrap_or("ok"), new.as_deref().unwrap_or("ok"))
        }
        Note::ScoreChange(change) => format!("{:+.1} to {:+.1} percentage points", change.low, change.high),
        Note::SameCode => "the same code".to_owned(),
        Note::Seems(change) => format!("seems {}, in separate runs", name(change)),
        Note::NoBaseline => "the old version failed".to_owned(),
        Note::Misses([old, new]) => {
            let change = |old: u64, new: u64| units::change(new.max(1) as f64 / old.max(1) as f64);
            format!("branch misses {}, cache misses {}", change(old.branch, new.branch), change(old.cache, new.cache))
        }
        Note::OverBudget(most) => format!("over its budget of {}", units::count(*most)),
        Note::WithinBudget(most) => format!("within its budget of {}", units::count(*most)),
        Note::NewAndFailed(status) => format!("new, and {status}"),
        Note::NewAndWrong(wrong) => format!("new, and {}", wrong_in_words(wrong)),
    }
}

pub(super) fn verdict_cell(row: &Row) -> Cell {
    let note = match note_in_words(&row.note) {
        note if !row.gates && (note.is_empty() || row.verdict == Change::Slower && row.setting == Setting::Counted) => {
            "does not gate".to_owned()
        }
        note => note,
    };
    let tone = match row.verdict {
        _ if !row.gates => Tone::Quiet,
        verdict if verdict.is_regression() => Tone::Bad,
        verdict if verdict.is_gain() => Tone::Good,
        Change::Inconclusive => Tone::Doubtful,
        _ => Tone::Quiet,
    };
    Cell::text(name(row.verdict)).tone(tone).note(note)
}
