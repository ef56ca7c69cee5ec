//! Lines of text to and from a player, and the clock that it is held to.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Termination, Trouble, Usage};
use crate::whole::{Device, HERTZ};
use crate::{Error, FailureKind};

/// Longer lines are cut into pieces, so that endless output takes no more memory than this.
const LONGEST_LINE: usize = 4096;
const NANOSECONDS: u128 = 1_000_000_000;

pub(super) trait Link {
    fn send(&mut self, line: &str);

    /// The time on the player's clock.
    fn now(&self) -> Duration;

    /// The next line, or `None` once the clock has reached the deadline.
    fn receive(&mut self, deadline: Duration) -> Result<Option<String>, Trouble>;

    /// How late a move may be.
    fn grace(&self) -> Duration;

    /// Its use of memory, where that is known.
    fn usage(&self) -> Usage {
        Usage::default()
    }
}

pub(super) struct Serial {
    device: Device,
    line: Vec<u8>,
}

impl Serial {
    pub(super) fn new(device: Device) -> Self {
        Self { device, line: Vec::new() }
    }
}

impl Link for Serial {
    fn send(&mut self, line: &str) {
        self.device.send(format!("{line}\n").as_bytes());
    }

    fn now(&self) -> Duration {
        Duration::from_nanos((u128::from(self.device.cycle()) * NANOSECONDS / u128::from(HERTZ)) as u64)
    }

    fn receive(&mut self, deadline: Duration) -> Result<Option<String>, Trouble> {
        let last_cycle = (deadline.as_nanos() * u128::from(HERTZ) / NANOSECONDS) as u64;
        while self.device.cycle() < last_cycle {
            let slice = self.device.run(last_cycle - self.device.cycle())?;
            if let Some(fault) = slice.fault {
                let overflowed = fault.kind == FailureKind::StackOverflow;
                let termination = if overflowed { Termination::StackOverflow } else { Termination::Crash };
                return Err(termination.because(fault.to_string()));
            }
            self.line.extend(slice.output);
            if self.line.ends_with(b"\n") || self.line.len() >= LONGEST_LINE {
                return Ok(Some(String::from_utf8_lossy(&std::mem::take(&mut self.line)).into_owned()));
            }
        }
        Ok(None)
    }

    /// Enough for `go` and `bestmove` to pass at 9600 baud.
    fn grace(&self) -> Duration {
        Duration::from_millis(100)
    }

    fn usage(&self) -> Usage {
        let (static_ram_bytes, stack_bytes) = (Some(self.device.static_ram_bytes()), Some(self.device.stack_bytes()));
        Usage { static_ram_bytes, stack_bytes, ..Usage::default() }
    }
}

/// A program on the host. Threads serve its pipes, so that it cannot hold the referee up.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    started: Instant,
}

impl Process {
    pub(super) fn start(command: &str) -> Result<Self, Error> {
        // Debian puts chess engines in /usr/games, which is often not on the path.
        let script = format!("PATH=$PATH:/usr/games; exec {command}");
        let mut shell = Command::new("/bin/sh");
        let mut child = shell.args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut stdin = child.stdin.take().expect("it was piped");
        let mut stdout = BufReader::new(child.stdout.take().expect("it was piped"));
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
        Ok(Self { child, input, output, started: Instant::now() })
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
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
