//! Reads `run.json` in any released format, and checks it.

use std::collections::BTreeSet;
use std::path::Component::Normal;
use std::path::Path;

use serde::Deserialize;

use super::{Contest, Entry, FORMAT, Method, Record, StoredFile};

impl Record {
    /// Reads a record of any format up to [`FORMAT`], and gives it in the present format.
    pub fn from_json(json: &str) -> Result<Self, RecordError> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        // The version is read first, so that a newer record is not reported as damaged.
        let Version { format } = serde_json::from_str(json)?;
        if format > FORMAT.into() {
            return Err(RecordError::Newer(format));
        }
        let mut record: Self = serde_json::from_str(json)?;
        record.format = FORMAT;
        // Format 1 has no `method` key, because it had only one method.
        if format < 2 {
            record.method = Method::Bootstrap;
        }
        if format < 3 {
            record.migrate_paces();
        }
        if let Some(contest) = &record.contest {
            check(contest, record.dataset.boards)?;
        }
        Ok(record)
    }
}

/// A record may come from anyone, so what the reports and commands rely on is checked.
fn check(contest: &Contest, boards: u64) -> Result<(), RecordError> {
    let damaged = |what: String| Err(RecordError::Inconsistent(what));
    if !contest.unscored.is_sorted() {
        return damaged("the unscored lines are out of order".to_owned());
    }
    let mut names = BTreeSet::new();
    for entry @ Entry { name, tally, .. } in &contest.entries {
        let inside = |file: &StoredFile| {
            let parts: Vec<_> = Path::new(&file.path).components().collect();
            matches!(parts[..], [Normal(folder), Normal(_)] if folder == "answers")
        };
        if !names.insert(name) {
            return damaged(format!("two entries are named {name:?}"));
        } else if !entry.stored_files().all(inside) {
            return damaged(format!("the answers of {name:?} lie outside the run folder's answers/"));
        } else if tally.0.as_flattened().iter().any(|&count| count > boards.min(u32::MAX.into())) {
            return damaged(format!("{name:?} has more answers than there are boards"));
        }
    }
    Ok(())
}

/// Why a record cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// A later release wrote it.
    #[error("it has record format {0}, and this boardjudge reads up to format {FORMAT}; install a newer one")]
    Newer(u64),
    /// It is not JSON of the right shape.
    #[error("it is damaged, or is no run record ({0}); restore it, or make the run again")]
    Malformed(String),
    /// Its parts contradict each other.
    #[error("it is damaged ({0}); restore it, or make the run again")]
    Inconsistent(String),
}

impl From<serde_json::Error> for RecordError {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(error.to_string())
    }
}
