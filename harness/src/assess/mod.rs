//! Tests, times and grades built entries, for `judge`, `check --kit` and `serve`.
//!
//! A [`Scorer`] runs an entry on the boards and on the required tests. A [`Timer`] holds a *heat*, in which some entries
//! are timed by turns with the [`pace_setter`]s. [`assess`] does both for one entry. `judge` calls the two itself, so that
//! it can score side by side and time many entries in one heat.

mod answers;
mod heat;
mod measurement;
mod programs;
mod scorer;
mod speed_boards;
mod steady;

use anyhow::{Context, Result};
use boardjudge_base::temporary::no_room;
use boardjudge_entry::{Artifact, BuildOptions, Built, Failure, Runner, Submission};
use boardjudge_reports::analysis::Marks;
use boardjudge_reports::record::{Clock, Entry, Grading, Status};

pub(crate) use heat::{Member, TimeLimits, Timer};
pub(crate) use measurement::Measurement;
pub(crate) use scorer::{Scorer, note_failure};
pub(crate) use speed_boards::{SpeedBoards, Wanted};

/// One entry's part of a record, and what it earns.
pub(crate) struct Assessment {
    pub(crate) entry: Entry,
    pub(crate) marks: Marks,
    /// The clock of its times, and the number of boards that each is for.
    pub(crate) timed: Option<(Clock, u64)>,
}

/// Tests one entry, times it between the pace-setters, and grades it. Without a timer, speed earns nothing.
pub(crate) fn assess(built: &Built, scorer: &Scorer, timer: Option<&Timer>, scheme: &Grading) -> Result<Assessment> {
    let entry = Entry { language: built.language.clone(), build: Some(built.build.clone()), ..Entry::default() };
    assess_artifact(entry, &built.artifact, scorer, timer, scheme)
}

/// As [`assess`], also for a pace-setter. `entry` says what the artifact is.
pub(crate) fn assess_artifact(
    mut entry: Entry,
    artifact: &Artifact,
    scorer: &Scorer,
    timer: Option<&Timer>,
    scheme: &Grading,
) -> Result<Assessment> {
    scorer.score(&mut entry, artifact)?;
    let mut timed = None;
    if let Some(timer) = timer.filter(|_| entry.status == Status::Ok && artifact.program().is_some()) {
        let member = Member { entry: &entry, artifact: artifact.clone() };
        for measurement in timer.hold(&[member], &[], Default::default())? {
            measurement.enter(&mut entry);
            timed = measurement.clock().map(|clock| (clock, measurement.round.boards));
        }
    }
    Ok(Assessment { marks: Marks::of(&entry, scheme), entry, timed })
}

/// A built-in solver, or `plain`. That is the C starter, built as an entry is, so that a copy of it takes the same time.
pub(crate) fn pace_setter(runner: &Runner, name: &str) -> Result<Result<Artifact, Failure>> {
    let conditions = runner.conditions();
    if name != Grading::PLAIN {
        return runner.pace_setter(name, conditions.clock).map(Ok);
    }
    let folder = tempfile::tempdir().with_context(no_room)?;
    let path = folder.path().join("plain.c");
    std::fs::write(&path, boardjudge_entry::c_starter(conditions.rules)).with_context(no_room)?;
    let options = BuildOptions { is_pace_setter: true, ..BuildOptions::default() };
    Ok(runner.build(&Submission::open(&path)?, &options)?.map(|built| built.artifact))
}
