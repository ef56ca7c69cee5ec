//! What is stored in `run.json`: raw counts and times, from which every report is computed.
//!
//! A [`Record`] is the whole file. It holds a [`Contest`], a [`Bench`], [`avr`] measurements or [`games`].

pub mod avr;
mod bench;
mod build;
mod clock;
mod command;
mod contest;
mod correctness;
mod course;
mod entry;
mod function;
pub mod games;
mod grading;
pub(crate) mod profile;
mod public;
mod read;
mod renaming;
mod run;
mod scoring;
mod tally;
pub(crate) mod timing;

pub use bench::{Bench, Case, Commit, Control, Role, Samples, Series, SeriesFailure, Wrong};
pub use build::Build;
pub use clock::{ClaimedTime, Clock, Cycles, InProcessTime, ProcessTime};
pub use command::Command;
pub use contest::{
    ChangedBoards, Confinement, Contest, FormerPlace, Limits, Method, RankBy, Revision, Shard, SpeedRound, Tiebreak,
    UnknownTiebreak,
};
pub use correctness::{BoardKind, Correctness, FailedTest, KindCount, Tested, WrongBoard};
pub use course::{Checksum, Course, CourseTerms, Entrant, LateRule, Participation, Person};
pub use entry::{Class, Entry, Status, StoredFile, file_stem};
pub use function::FunctionRound;
pub use grading::{Adjustment, EarlierResult, Grading, Scale, Tier, Weighing};
pub use profile::{Cost, Instruction, InstructionCount, Misses, Profile};
pub use read::RecordError;
pub use run::{DatasetInfo, FORMAT, Machine, Record};
pub use scoring::{Scoring, UnknownScoring};
pub use tally::Tally;
pub use timing::{Pace, Timing};
