//! An engine on the host. Threads serve its pipes, so that it cannot hold the referee up.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::link::{LONGEST_LINE, Link};
use super::{Termination, Trouble};
use crate::Error;

/// How long an engine has to obey `quit`.
const QUITTING_TIME: Duration = Duration::from_secs(2);

/// Ends its own process group when its input closes. That happens even if the judge is killed.
const KEEPER: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

pub(super) struct Process {
    shell: Child,
    input: Sender<String>,
    output: Receiver<String>,
    started: Instant,
    group: Group,
}

/// A process group, which ends when this is dropped. Its first process is the keeper.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the keeper's input first.
        let _ = self.0.wait();
    }
}

fn shell(script: &str, group: u32) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]).process_group(group as i32).stdin(Stdio::piped());
    shell
}

impl Process {
    pub(super) fn start(command: &str) -> Result<Self, Error> {
        let group = Group(shell(KEEPER, 0).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        // Debian puts chess engines in /usr/games, which is often not on the path.
        let script = format!("PATH=$PATH:/usr/games; {command}");
        let mut shell = shell(&script, group.0.id()).stdout(Stdio::piped()).spawn()?;
        let mut stdin = shell.stdin.take().expect("it was piped");
        let mut stdout = BufReader::new(shell.stdout.take().expect("it was piped"));
        let (input, to_write) = mpsc::channel::<String>();
        thread::spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        let (read, output) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let mut line = Vec::new();
            while stdout.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line).is_ok_and(|length| length > 0)
                && read.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { shell, input, output, started: Instant::now(), group })
    }
}

impl Link for Process {
    fn send(&mut self, line: &str) {
        // If it has gone, the next `receive` says so.
        let _ = self.input.send(format!("{line}\n"));
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn receive(&mut self, deadline: Duration) -> Result<Option<String>, Trouble> {
        match deadline.checked_sub(self.now()).map(|left| self.output.recv_timeout(left)) {
            Some(Ok(line)) => Ok(Some(line)),
            None | Some(Err(RecvTimeoutError::Timeout)) => Ok(None),
            Some(Err(RecvTimeoutError::Disconnected)) => Err(Termination::Crash.because("its process ended")),
        }
    }

    /// A busy machine must not lose it a game.
    fn grace(&self) -> Duration {
        Duration::from_secs(10)
    }

    fn process_group(&self) -> Option<u32> {
        Some(self.group.0.id())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        // This closes its input, which ends an engine that does not know `quit`.
        self.input = mpsc::channel().0;
        let deadline = self.now() + QUITTING_TIME;
        while self.now() < deadline && matches!(self.shell.try_wait(), Ok(None)) {
            // It must not be left waiting to write.
            self.output.try_iter().take(64).for_each(drop);
            thread::sleep(Duration::from_millis(1));
        }
        // Either fails only if it has ended already.
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}
