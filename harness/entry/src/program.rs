//! Runs a built entry once on a file of boards, finds its answers, and gives a failed run its status.
//!
//! If several files hold answers, the one whose count is nearest to the number of boards is used.

use std::path::{Path, PathBuf};

use anyhow::Result;
use boardjudge_base::tree;
use boardjudge_datasets::answers::Answers;
use boardjudge_reports::record::{Limits, ProcessTime, Status};
use itertools::Itertools;

use crate::cache::SEAL;
use crate::{BOARDS, Failure};
use boardjudge_sandbox::{Called, Ending, Finished, Job, Running, Sandbox};

/// A program that is ready to run on this machine.
#[derive(Clone, Debug)]
pub struct Program {
    /// Everything but the boards.
    pub(crate) job: Job,
    /// What its runtime says when it has no more memory.
    pub(crate) out_of_memory: Option<String>,
    /// C's `void main` exits with whatever a register happens to hold.
    pub(crate) has_exit_code: bool,
}

pub struct Attempt {
    pub failure: Option<Failure>,
    /// The answer file as it was written, also when the run failed.
    pub answers: Vec<u8>,
    pub time: ProcessTime,
    pub peak_memory_bytes: u64,
    pub warnings: Vec<String>,
}

impl Program {
    pub(crate) fn new(job: Job) -> Self {
        Self { job, out_of_memory: None, has_exit_code: true }
    }

    pub fn with_env(mut self, name: &str, value: &str) -> Self {
        self.job.env.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Makes a function entry's driver go through these sizes of call, again and again. None leaves it as it is.
    pub fn in_calls_of(self, sizes: &[usize]) -> Self {
        if sizes.is_empty() { self } else { self.with_env("BOARDJUDGE_BATCH", &sizes.iter().join(" ")) }
    }

    /// Free to use any core, and under other limits.
    pub fn unpinned(mut self, limits: Limits) -> Self {
        self.job.limits = limits;
        self.job.cores = None;
        self
    }

    /// The file that is started, if it is the entry's own and not an interpreter.
    pub fn executable(&self) -> Option<PathBuf> {
        let name = self.job.command.first()?.strip_prefix("./")?;
        let place = |(from, to): &(PathBuf, String)| if to == name { from.clone() } else { from.join(name) };
        self.job.files.iter().map(place).find(|path| path.is_file())
    }

    /// Whether that file holds this text, such as the name of a symbol.
    pub fn mentions(&self, text: &str) -> bool {
        let bytes = self.executable().and_then(|path| std::fs::read(path).ok());
        bytes.is_some_and(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
    }

    /// Its command and its files, without any boards.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// The files of an entry's build, each with its name in the working folder.
    pub fn files(&self) -> Result<Vec<(PathBuf, String)>> {
        let mut files = Vec::new();
        for (build, _) in &self.job.files {
            for found in tree::walk(build) {
                let found = found?;
                let name = tree::relative(&found, build).to_string_lossy().into_owned();
                files.extend((found.file_type().is_file() && name != SEAL).then(|| (found.into_path(), name)));
            }
        }
        Ok(files)
    }

    /// The job that runs it on a file of boards.
    pub fn job_on(&self, boards: &Path) -> Job {
        let mut job = self.job.clone();
        job.files.push((boards.to_owned(), BOARDS.to_owned()));
        job.stdin = Some(BOARDS.to_owned());
        job
    }

    /// The time and the answers of a function entry that has had all its calls.
    pub fn finish_calls(&self, running: Running) -> Result<Result<Called, Failure>> {
        let mut finished = running.finish()?;
        let called = finished.called.take();
        Ok(match self.failure(&finished, called.is_some())? {
            Some(failure) if failure.status == Status::NoAnswers => {
                Err(Failure { reason: "It exited instead of returning from the function.".to_owned(), ..failure })
            }
            failure => failure.map_or(Ok(called.unwrap_or_default()), Err),
        })
    }

    pub(crate) fn run(&self, sandbox: &Sandbox, boards: &Path, count: usize) -> Result<Attempt> {
        let finished = sandbox.run(&self.job_on(boards))?;
        let (answers, answered) = answers(&finished, count)?;
        let mut warnings = Vec::new();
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
