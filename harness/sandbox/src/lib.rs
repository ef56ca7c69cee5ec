//! Runs one untrusted command in a fresh folder, limits what it may use, and times it.
//!
//! [`Sandbox::run`] starts `bubblewrap`, which starts this same binary as the [`supervisor`], which starts the
//! [`Job`]. The supervisor copies files in and sends the output back (`protocol`, [`Finished`]), so the job can never
//! write to the host.

// Only the boardjudge binary uses this crate, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

mod bubblewrap;
mod cores;
mod finished;
mod libraries;
mod protocol;
mod running;
pub mod supervisor;
#[allow(unsafe_code)]
mod sys;

use std::fs::File;
use std::os::fd::{AsFd, AsRawFd};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use boardjudge_reports::record::{Confinement, Limits};
use rustix::io::dup;

use boardjudge_base::temporary::{is_out_of_room, no_room};
pub use bubblewrap::is_system;
use bubblewrap::{Bubblewrap, SYSTEM_PATH};
pub use finished::Finished;
pub use protocol::{Batch, Called, Calls, Ending, Job};
use protocol::{CallRequest, Request};
pub use running::Running;

/// Intel's widest vector units go to sleep after about 0.7 ms without work. They then run at a quarter of their speed
/// until they have been in use for up to this long.
pub const WAKE_NS: u64 = 300_000;

/// The limits of a contest that sets none.
pub const DEFAULT_LIMITS: Limits =
    Limits { wall_seconds: 30.0, cpu_seconds: 20.0, memory_mb: 1024, output_mb: 16, processes: 64 };

/// What a compiler gets. A contest's tight limits on runs must not fail its builds.
pub const BUILD_LIMITS: Limits =
    Limits { wall_seconds: 120.0, cpu_seconds: 60.0, memory_mb: 2048, output_mb: 256, processes: 256 };

/// A scheduler that shares a node in time slices suspends every run of a long job. The last one stands, without the pauses.
const MOST_TRIES: usize = 3;

/// Where jobs run: in bubblewrap or, with the same limits and clock, in a temporary folder.
#[derive(Clone, Debug)]
pub struct Sandbox(Option<Bubblewrap>);

impl Sandbox {
    /// A sandbox that has just been seen to work, or the reason and the remedy.
    pub fn confined() -> Result<Self> {
        let mut failure = None;
        for bubblewrap in Bubblewrap::candidates()? {
            let sandbox = Self(Some(bubblewrap));
            match sandbox.run(&Job::new(["true"], DEFAULT_LIMITS)).map(|finished| finished.ending) {
                Ok(Ending::Exited(0)) => return Ok(sandbox),
                Ok(ending) => failure = Some(format!("a trial command {}", ending.describe(&DEFAULT_LIMITS))),
                Err(error) if is_out_of_room(&error) => return Err(error),
                Err(error) => failure = Some(format!("{error:#}")),
            }
        }
        bail!("bubblewrap cannot confine programs here ({}); {}", failure.unwrap_or_default(), bubblewrap::remedy())
    }

    pub fn unconfined() -> Self {
        Self(None)
    }

    /// What a command with a `--no-sandbox` flag uses for strangers' programs.
    pub fn unless(no_sandbox: bool) -> Result<Self> {
        if no_sandbox {
            return Ok(Self::unconfined());
        }
        Self::confined().map_err(|error| match is_out_of_room(&error) {
            true => error,
            false => anyhow::anyhow!("{error:#}. If you trust every program that will run, add --no-sandbox instead"),
        })
    }

    /// Hides a file or folder even if it lies among the system's or a toolchain's.
    pub fn hide(&mut self, path: &Path) {
        if let Some(bubblewrap) = &mut self.0 {
            bubblewrap.hide(path);
        }
    }

    pub fn confinement(&self) -> Confinement {
        if self.0.is_some() { Confinement::Bubblewrap } else { Confinement::Unconfined }
    }

    /// Where a job finds programs, after its own `path`.
    pub fn search_path(&self) -> String {
        std::env::var("PATH").ok().filter(|_| self.0.is_none()).unwrap_or_else(|| SYSTEM_PATH.to_owned())
    }

    /// The name and version of what confines, for a record's tools.
    pub fn tool(&self) -> Option<(String, String)> {
        self.0.as_ref().map(|bubblewrap| ("bubblewrap".to_owned(), bubblewrap.version().to_owned()))
    }

    /// Runs the job to its end. Whatever the command does is in the result; an error is the judge's own.
    ///
    /// A suspension spoils a job's time, and can set off its own timers, so such a job is run again.
    pub fn run(&self, job: &Job) -> Result<Finished> {
        for _ in 1..MOST_TRIES {
            let finished = self.start(job, None)?.finish()?;
            if !finished.was_suspended {
                return Ok(finished);
            }
        }
        self.start(job, None)?.finish()
    }

    /// Starts a function entry's driver on one core, and warms it up. It then moves to the core on which all functions
    /// are timed, and waits for [`Running::next_call`].
    pub fn start_calls(&self, job: &Job, boards: &File, calls: Calls) -> Result<Running> {
        let mut running = self.start(&Job { cores: Some(1), ..job.clone() }, Some((calls, boards)))?;
        running.await_pause()?;
        Ok(running)
    }

    fn start(&self, job: &Job, calls: Option<(Calls, &File)>) -> Result<Running> {
        let binary =
            File::open("/proc/self/exe").context("cannot open /proc/self/exe; running programs needs Linux")?;
        // The supervisor inherits these copies. A hook that passed them on would force a fork, which copies the judge's
        // page tables for every sample. Another supervisor that starts meanwhile withholds them from its job.
        let (binary, boards) = (dup(binary)?, calls.as_ref().map(|(_, boards)| dup(boards)).transpose()?);
        let mut folder = None;
        let (command, mut request) = if let Some(bubblewrap) = &self.0 {
            bubblewrap.prepare(job, binary.as_fd(), calls.is_some())?
        } else {
            let scratch = folder.insert(tempfile::tempdir().with_context(no_room)?).path();
            (Command::new("/proc/self/exe"), Request::new(job, scratch, &self.search_path()))
        };
        if let Some(((calls, _), boards)) = calls.zip(boards.as_ref()) {
            request.calls = Some(CallRequest { calls, boards: boards.as_raw_fd(), timing_cores: cores::for_timing() });
        }
        Running::spawn(command, &request, folder)
    }
}
