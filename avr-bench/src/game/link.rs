//! Lines of text to and from a player, and the clock that it is held to.

use std::time::Duration;

use super::{Termination, Trouble, Usage};
use crate::whole::{Device, HERTZ};
use crate::{Error, FailureKind};

/// Longer lines are cut into pieces, so that endless output takes no more memory than this.
pub(super) const LONGEST_LINE: usize = 4096;
const NO_FORFEIT: &str = "no game is lost for that, but the match needs a build that does without it";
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

    /// For an engine on the host, the group of its processes.
    fn process_group(&self) -> Option<u32> {
        None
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
                return Err(match fault.kind {
                    FailureKind::NotSimulated => Error::Unsupported(format!("{fault}; {NO_FORFEIT}")).into(),
                    FailureKind::StackOverflow => Termination::StackOverflow.because(fault.to_string()),
                    _ => Termination::Crash.because(fault.to_string()),
                });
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
