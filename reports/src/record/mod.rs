//! What is stored in `run.json`: raw counts and times, from which every report is computed.
//!
//! A [`Record`] is the whole file. It wraps a [`Run`], which holds a [`Contest`], a [`Bench`] or [`avr`] measurements.

pub mod avr;
mod bench;
mod clock;
mod contest;
mod course;
mod entry;
mod format;
mod function;
pub mod games;
mod grading;
mod moves;
pub(crate) mod profile;
mod run;
mod scoring;
mod tally;

pub use bench::{Bench, Case, Control, Role, Samples, Series, SeriesFailure, Wrong};
pub use clock::{ClaimedTime, Clock, Cycles, InProcessTime, ProcessTime};
pub use contest::{Confinement, Contest, Limits, Revision, Shard, SpeedRound, Tiebreak, UnknownTiebreak};
pub use course::{Checksum, Course, CourseTerms, Entrant, LateRule, Participation, Person};
pub use entry::{Class, Entry, Status, StoredFile, file_stem};
pub(crate) use format::Extensions;
pub use format::{Method, Record};
pub use function::FunctionRound;
pub use grading::{Grading, Tier};
pub(crate) use moves::FormerPlace;
pub use profile::{Cost, InstructionCount, Profile};
pub use run::{DatasetInfo, FORMAT, Machine, RecordError, Run};
pub use scoring::{Scoring, UnknownScoring};
pub use tally::Tally;
