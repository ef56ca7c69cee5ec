//! What the live judge found out about one version, on the practice boards.

use boardjudge_solvers::Rules;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::analysis::{Estimate, Marks, RISK};
use crate::record::{Class, Clock, Entry, Grading, Status, Tally, WrongBoard};

/// The version of a saved result. One of another version is measured again.
pub const FORMAT: u32 = 1;

/// All that lists and charts need. The server keeps one in memory for each version.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub format: u32,
    /// A digest of the settings under which it was measured.
    pub settings: String,
    pub status: Status,
    pub(crate) language: String,
    pub(crate) class: Class,
    pub tally: Tally,
    /// Whether no answer was wrong, in the required tests too.
    pub(crate) is_correct: bool,
    /// Before any penalty. They are absent if the judge could not finish.
    pub marks: Option<f64>,
    pub(crate) most_marks: f64,
    /// In nanoseconds a board.
    pub ns_per_board: Option<f64>,
    pub interval_ns: Option<(f64, f64)>,
    pub(crate) clock: Option<Clock>,
    pub(crate) cycles_per_board: Option<f64>,
    /// The titles of its findings, which are the judge's own words.
    pub mistakes: Vec<String>,
}

/// What only the version's own page shows.
#[derive(Serialize, Deserialize)]
pub struct Details {
    pub entry: Entry,
    pub scheme: Grading,
    pub rules: Rules,
    pub findings: Vec<Finding>,
    /// What the compiler printed.
    pub build_log: String,
}

/// One problem that `check` found.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub title: String,
    pub remarks: String,
    pub board: Option<WrongBoard>,
}

impl Summary {
    /// `timed` is the clock of the entry's times, and the number of boards that each is for.
    pub fn of(details: &Details, timed: Option<(Clock, u64)>, settings: &str) -> Self {
        let Details { entry, scheme, findings, .. } = details;
        let marks = Marks::of(entry, scheme);
        let time =
            timed.and_then(|(_, boards)| Some(Estimate::median(&entry.rounds(), RISK)?.map(|ns| ns / boards as f64)));
        Self {
            format: FORMAT,
            settings: settings.to_owned(),
            status: entry.status,
            language: entry.language.clone(),
            class: entry.class,
            tally: entry.tally,
            is_correct: entry.status == Status::Ok && entry.tally.wrong() == 0 && marks.losses.is_empty(),
            marks: (entry.status != Status::Unavailable && entry.tally.boards() > 0).then(|| marks.total()),
            most_marks: scheme.most(),
            ns_per_board: time.map(|time| time.value),
            interval_ns: time.and_then(Estimate::bounded).map(|time| (time.low, time.high)),
            clock: timed.map(|(clock, _)| clock),
            cycles_per_board: entry.cycles.map(|cycles| cycles.0 as f64 / entry.tally.boards().max(1) as f64),
            mistakes: findings.iter().map(|finding| finding.title.clone()).unique().collect(),
        }
    }
}
