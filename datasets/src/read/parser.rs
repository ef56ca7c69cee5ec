//! The trait that the parser of each format implements, and the errors of reading.

use std::io::{self, Read};

use super::Remarks;
use crate::Record;
use crate::lines::Survey;

pub(super) type Stream = Box<dyn Read + Send>;

/// Why a file cannot be read. The message names the file, the line, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(pub(crate) String);

impl ReadError {
    pub(super) fn new(file: &str, problem: Problem) -> Self {
        Self(match problem {
            Problem::Record { line, cause } => {
                format!("{file}, line {line}: {cause}; correct it, or add --skip-bad to leave it out")
            }
            Problem::File(cause) => format!("{file}: {cause}"),
        })
    }
}

pub(super) enum Problem {
    /// One record is bad, and reading can go on after it.
    Record { line: u64, cause: String },
    /// Nothing more can be read.
    File(String),
}

impl Problem {
    pub(super) fn at(line: u64, cause: impl ToString) -> Self {
        Self::Record { line, cause: cause.to_string() }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::File(error.to_string())
    }
}

/// The reader of one format.
pub(super) trait Parser {
    /// Fills in the next record, or returns `false` at the end.
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem>;

    /// What has been passed over that was neither a position nor an error.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// What has been passed over, for the formats that are read in parts.
    fn remarks(&self) -> Remarks {
        Remarks::default()
    }

    /// Whether the next record is a later position of the same game.
    fn game_goes_on(&self) -> bool {
        false
    }

    fn survey(&self) -> Option<&Survey> {
        None
    }
}
