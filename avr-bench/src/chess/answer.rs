//! Decodes what a chess engine returns and reports, as `workloads.h` defines it.

use std::fmt;

use super::Task;

/// What an engine says about a position. It may be wrong: see [`check`](super::check).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Each first move, and the number of paths that begin with it.
    Paths(Vec<(String, u32)>),
    /// The side to move forces mate.
    Mate {
        /// The moves of both sides, in SAN or in coordinates.
        line: Vec<String>,
        /// The engine's own count of the positions that it searched.
        nodes: u32,
    },
    /// There is no forced mate within the depth.
    NoMate {
        /// The engine's own count of the positions that it searched.
        nodes: u32,
    },
    /// The engine gives no result.
    Refused(Refusal),
}

/// Why an engine gives no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The text is not a FEN.
    BadFen,
    /// The rules of chess exclude the position.
    IllegalPosition,
    /// The depth is more than the engine can search.
    DepthLimit,
    /// The search had more moves to remember than there is room for.
    MoveStackFull,
    /// A count does not fit in 32 bits.
    CountOverflow,
}

/// What is wrong with an engine's answer, as a phrase whose subject is the engine. Its text may quote the engine's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Mistake(String);

impl Mistake {
    pub(super) fn new(phrase: impl Into<String>) -> Self {
        Self(phrase.into())
    }
}

/// Reads the status that an engine returned, and the text and number of each call that it made to `report`.
pub fn decode(task: Task, status: u8, reports: &[(String, u32)]) -> Result<Answer, Mistake> {
    let refusal = match status {
        0 => return decode_result(task, reports),
        1 => Refusal::BadFen,
        2 => Refusal::IllegalPosition,
        3 => Refusal::DepthLimit,
        4 => Refusal::MoveStackFull,
        5 => Refusal::CountOverflow,
        _ => return Err(Mistake::new(format!("returned {status}, which is none of the statuses in workloads.h"))),
    };
    Ok(Answer::Refused(refusal))
}

fn decode_result(task: Task, reports: &[(String, u32)]) -> Result<Answer, Mistake> {
    match (task, reports) {
        (Task::Perft, _) => Ok(Answer::Paths(reports.to_vec())),
        (Task::Mate, [(text, nodes)]) => {
            let line: Vec<_> = text.split_ascii_whitespace().map(str::to_owned).collect();
            Ok(if line.is_empty() { Answer::NoMate { nodes: *nodes } } else { Answer::Mate { line, nodes: *nodes } })
        }
        (Task::Mate, _) => Err(Mistake::new(format!("called `report` {} times instead of once", reports.len()))),
    }
}

impl Answer {
    /// All the paths counted, or the nodes searched; 0 for a refusal.
    pub fn nodes(&self) -> u64 {
        match self {
            Self::Paths(counts) => counts.iter().map(|&(_, paths)| u64::from(paths)).sum(),
            Self::Mate { nodes, .. } | Self::NoMate { nodes } => u64::from(*nodes),
            Self::Refused(_) => 0,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Paths(_) if self.nodes() == 1 => f.write_str("1 path"),
            Self::Paths(_) => write!(f, "{} paths", self.nodes()),
            Self::Mate { line, .. } => write!(f, "mate in {}: {}", line.len().div_ceil(2), line.join(" ")),
            Self::NoMate { .. } => f.write_str("no mate"),
            Self::Refused(refusal) => refusal.fmt(f),
        }
    }
}

impl Refusal {
    /// The status as records and reports name it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BadFen => "bad-fen",
            Self::IllegalPosition => "illegal-position",
            Self::DepthLimit => "depth-limit",
            Self::MoveStackFull => "move-stack-full",
            Self::CountOverflow => "count-overflow",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BadFen => "the text is not a FEN",
            Self::IllegalPosition => "the position is illegal",
            Self::DepthLimit => "the depth is beyond the engine's limit; ask for less",
            Self::MoveStackFull => "the engine's move stack overflowed; ask for less depth",
            Self::CountOverflow => "a count overflowed 32 bits; ask for less depth",
        })
    }
}
