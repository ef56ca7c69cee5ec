//! Runs a built entry once on a file of boards, finds its answers, and gives a failed run its status.

use std::path::Path;

use anyhow::Result;
use boardjudge_datasets::answers::Answers;
use boardjudge_reports::record::{ProcessTime, Status};
use itertools::Itertools;

use super::{BOARDS, Failure};
use crate::sandbox::{Called, Ending, Finished, Job, Running, Sandbox};

/// An entry that is ready to run.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Everything but the boards.
    pub(super) job: Job,
    /// What its runtime says when it has no more memory.
    pub(super) out_of_memory: Option<String>,
    /// For a function entry, how many boards it gets before it is timed.
    pub(crate) warm_up: Option<usize>,
    /// The language that it was built in, which a trial may have chosen.
    pub(crate) language: Option<String>,
    /// What its author should know of how it was built.
    pub(super) notes: Vec<String>,
    /// The sources in its language that the build went without.
    pub(super) left_out: Vec<String>,
    /// C's `void main` exits with whatever a register happens to hold.
    pub(super) has_exit_code: bool,
}

pub(crate) struct Attempt {
    pub(crate) failure: Option<Failure>,
    /// The answer file as it was written, also when the run failed.
    pub(crate) answers: Vec<u8>,
    pub(crate) time: ProcessTime,
    pub(crate) peak_memory_bytes: u64,
    pub(crate) warnings: Vec<String>,
}

impl Program {
    pub(super) fn new(job: Job) -> Self {
        let (out_of_memory, warm_up, language, notes, left_out) = Default::default();
        Self { job, out_of_memory, warm_up, language, notes, left_out, has_exit_code: true }
    }

    /// The time and the answers of a function entry that has had all its calls.
    pub(crate) fn finish_calls(&self, running: Running) -> Result<Result<Called, Failure>> {
        let mut finished = running.finish()?;
        let called = finished.called.take();
        Ok(match self.failure(&finished, called.is_some())? {
            Some(failure) if failure.status == Status::NoAnswers => {
                Err(Failure { reason: "It exited instead of returning from the function.".to_owned(), ..failure })
            }
            failure => failure.map_or(Ok(called.unwrap_or_default()), Err),
        })
    }

    pub(super) fn run(&self, sandbox: &Sandbox, boards: &Path, count: usize) -> Result<Attempt> {
        let mut job = self.job.clone();
        job.files.push((boards.to_owned(), BOARDS.to_owned()));
        job.stdin = Some(BOARDS.to_owned());
        let finished = sandbox.run(&job)?;

        let (answers, answered) = answers(&finished, count)?;
        let mut warnings = self.notes.clone();
        if finished.left_running > 0 {
            warnings.push("it left processes running, which were ended when its first process exited".to_owned());
        }
        let failure = self.failure(&finished, answered)?;
        Ok(Attempt { failure, answers, time: finished.time, peak_memory_bytes: finished.peak_memory_bytes, warnings })
    }

    fn failure(&self, finished: &Finished, answered: bool) -> Result<Option<Failure>> {
        let ended_well = finished.succeeded() || (!self.has_exit_code && matches!(finished.ending, Ending::Exited(_)));
        if ended_well && answered {
            return Ok(None);
        }
        let log = if answered && !finished.wrote_to_stderr() { String::new() } else { finished.log_excerpt()? };
        let out_of_memory = self.out_of_memory.as_ref().is_some_and(|words| log.contains(words));
        let ending = match &finished.ending {
            Ending::Exited(1..) | Ending::Signalled(_) if out_of_memory => &Ending::MemoryLimit,
            ending => ending,
        };
        let status = match ending {
            Ending::Exited(0) => Status::NoAnswers,
            Ending::Exited(_) | Ending::Signalled(_) | Ending::NotStarted(_) | Ending::ProcessLimit => Status::Crashed,
            Ending::WallLimit | Ending::CpuLimit => Status::TimeLimit,
            Ending::MemoryLimit => Status::MemoryLimit,
            Ending::OutputLimit => Status::OutputLimit,
        };
        let reason = if status == Status::NoAnswers {
            "It ended with no answers on standard output or in a file in its working folder.".to_owned()
        } else {
            format!("It {}.", ending.describe(&self.job.limits))
        };
        Ok(Some(Failure { status, reason, log }.advised()))
    }
}

/// The file that holds answers, or else standard output, and whether there is any answer in it.
/// Of several files, the one whose number of answers is nearest to the number of boards wins.
fn answers(finished: &Finished, boards: usize) -> Result<(Vec<u8>, bool)> {
    let letters_and_marks = |bytes: &[u8]| {
        let marks = Answers::read(bytes, boards).letters;
        (marks.iter().flatten().count(), marks.len())
    };
    let distance = |bytes: Vec<u8>| {
        let (letters, marks) = letters_and_marks(&bytes);
        // A log has an I, a V or a C here and there; an answer file has little else.
        (letters * 4 > marks * 3).then(|| (letters.abs_diff(boards), bytes))
    };
    let best = finished.files().process_results(|files| files.filter_map(distance).min_by_key(|file| file.0))?;
    if let Some((_, bytes)) = best {
        return Ok((bytes, true));
    }
    let stdout = finished.stdout()?;
    let answered = letters_and_marks(&stdout).0 > 0;
    Ok((stdout, answered))
}
