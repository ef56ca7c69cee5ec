//! A supervisor that has been started, as the judge sees it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, Command, Stdio};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::protocol::{PAUSED, Request};
use crate::{Finished, supervisor};
use boardjudge_base::temporary::no_room;

pub struct Running {
    child: Child,
    /// It stays open until the job ends. If it closes earlier, the supervisor ends the job.
    stdin: ChildStdin,
    stderr: io::Take<BufReader<ChildStderr>>,
    message: Vec<u8>,
    report: File,
    /// The working folder of a job that has no sandbox.
    _folder: Option<TempDir>,
}

impl Running {
    pub(crate) fn spawn(mut command: Command, request: &Request, folder: Option<TempDir>) -> Result<Self> {
        let report = tempfile::tempfile().with_context(no_room)?;
        // In a group of its own the supervisor outlives Ctrl-C, sees its standard input close, and cleans up.
        command.arg(supervisor::COMMAND).env_clear().process_group(0);
        command.stdin(Stdio::piped()).stdout(report.try_clone()?).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start the supervisor")?;
        let (mut stdin, stderr) = child.stdin.take().zip(child.stderr.take()).context("the supervisor has no pipes")?;
        // If the supervisor has died, its own message will say why.
        let _ = stdin.write_all((serde_json::to_string(request)? + "\n").as_bytes());
        Ok(Self {
            child,
            stdin,
            stderr: BufReader::new(stderr).take(4096),
            message: Vec::new(),
            report,
            _folder: folder,
        })
    }

    /// Lets the supervisor make a function entry's next timed call, and waits until it has. This does nothing if the
    /// job has ended.
    pub fn next_call(&mut self) -> Result<()> {
        let _ = self.stdin.write_all(&[0]);
        self.await_pause()
    }

    pub(crate) fn await_pause(&mut self) -> Result<()> {
        self.stderr.read_until(PAUSED, &mut self.message)?;
        self.message.pop_if(|byte| *byte == PAUSED);
        Ok(())
    }

    /// Waits for the end of the job.
    pub fn finish(mut self) -> Result<Finished> {
        self.stderr.read_to_end(&mut self.message)?;
        let status = self.child.wait()?;
        if status.code() == Some(supervisor::NO_ROOM) {
            return Err(io::Error::from(io::ErrorKind::StorageFull)).with_context(no_room);
        }
        if !status.success() {
            let message = String::from_utf8_lossy(&self.message);
            bail!("the supervisor failed ({status}): {}", message.trim().trim_start_matches("error: "));
        }
        Finished::read(self.report)
    }
}
