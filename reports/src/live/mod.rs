//! What a live contest shows: its entrants, the results of their versions, and its leaderboard.
//!
//! [`pages::live`](crate::pages::live) puts these into words. A [`Route`] is the address of a page.

// Only the boardjudge binary uses this module, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

mod board;
mod result;
mod route;

use std::path::PathBuf;
use std::sync::Arc;

pub use board::Board;
pub(crate) use board::Row;
pub use result::{Details, FORMAT, Finding, Summary};
pub use route::Route;

use crate::analysis::marks::hundredths;
use crate::record::{CourseTerms, Entrant, Participation};

/// An entrant, with all that it has handed in.
pub struct Competitor {
    pub entrant: Entrant,
    /// Oldest first.
    pub versions: Vec<HandedIn>,
    /// The place among them of the one that `judge` would take.
    pub counts: Option<usize>,
}

/// One version.
pub struct HandedIn {
    /// Its place in the store.
    pub id: usize,
    /// Its number among its owner's versions, as `import --use` counts them.
    pub number: usize,
    /// The ID of its owner's first version with these files. They share one result.
    pub first_copy: usize,
    pub sha256: String,
    /// Its file or folder, inside the store.
    pub path: PathBuf,
    pub sender: String,
    /// In seconds from 1970. That of an import may be only the date of its files.
    pub time: Option<i64>,
    pub days_late: u32,
    /// Whether it came through the server, and not by `import`.
    pub is_upload: bool,
    /// Whether it came too late to count.
    pub is_refused: bool,
}

/// How far a version, or its profile, has come.
#[derive(Clone)]
pub enum State<T> {
    /// With its place, from 1.
    Queued(usize),
    Running,
    Done(T),
    /// It is not in the queue. For a version, a newer one took its place.
    Idle,
}

/// Gives the result of a version, if there is one.
pub type Results<'a> = &'a dyn Fn(&HandedIn) -> Option<Arc<Summary>>;

impl Competitor {
    pub fn counting(&self) -> Option<&HandedIn> {
        self.counts.map(|at| &self.versions[at])
    }

    pub fn is_disqualified(&self) -> bool {
        matches!(self.entrant.participation, Participation::Disqualified(_))
    }
}

impl HandedIn {
    /// What these marks come to after the penalty for late work.
    pub fn grade(&self, marks: f64, terms: &CourseTerms) -> f64 {
        hundredths(marks * (100.0 - terms.late.penalty_percent(self.days_late)) / 100.0)
    }
}
