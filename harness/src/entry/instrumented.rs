//! Changes how an entry is built and run, for checking, counting and profiling it.

use std::path::{Path, PathBuf};

use boardjudge_reports::record::Limits;
use itertools::Itertools;

use super::{BOARDS, Program, Submission};
use crate::sandbox::Job;

impl Submission {
    /// The compiler flags in its `entry.toml`.
    pub(crate) fn flags(&self) -> &[String] {
        &self.manifest.flags
    }

    /// Adds compiler flags to its later builds.
    pub(crate) fn add_flags(&mut self, flags: &[&str]) {
        self.manifest.flags.extend(flags.iter().map(|&flag| flag.to_owned()));
    }
}

impl Program {
    pub(crate) fn with_env(mut self, name: &str, value: &str) -> Self {
        self.job.env.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Makes a function entry's driver go through these sizes of call, again and again. None leaves it as it is.
    pub(crate) fn in_calls_of(self, sizes: &[usize]) -> Self {
        if sizes.is_empty() { self } else { self.with_env("BOARDJUDGE_BATCH", &sizes.iter().join(" ")) }
    }

    /// Free to use any core, and under other limits.
    pub(crate) fn unpinned(mut self, limits: Limits) -> Self {
        (self.job.limits, self.job.cores) = (limits, None);
        self
    }

    /// The file that is started, if it is the entry's own and not an interpreter.
    pub(crate) fn executable(&self) -> Option<PathBuf> {
        let name = self.job.command.first()?.strip_prefix("./")?;
        let place = |(from, to): &(PathBuf, String)| if to == name { from.clone() } else { from.join(name) };
        self.job.files.iter().map(place).find(|path| path.is_file())
    }

    /// Whether that file holds this text, such as the name of a symbol.
    pub(crate) fn mentions(&self, text: &str) -> bool {
        let bytes = self.executable().and_then(|path| std::fs::read(path).ok());
        bytes.is_some_and(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
    }

    /// The job that runs it on a file of boards.
    pub(crate) fn job_on(&self, boards: &Path) -> Job {
        let mut job = self.job.clone();
        job.files.push((boards.to_owned(), BOARDS.to_owned()));
        job.stdin = Some(BOARDS.to_owned());
        job
    }
}
