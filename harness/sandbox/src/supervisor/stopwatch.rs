//! Wall time without suspensions.
//!
//! A scheduler may stop or freeze a judge with all its processes, and let it go on minutes later. The monitor looks at
//! the clock many times a second, so it sees a suspension as one long gap in which it did not run.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// A busy machine keeps the monitor waiting for less than this.
const LONGEST_GAP: Duration = Duration::from_millis(250);

pub(super) struct Stopwatch {
    start: Instant,
    /// The wall time and this thread's processor time at the last look.
    last: (Duration, Duration),
    suspended: Duration,
}

impl Stopwatch {
    /// For the calling thread, which must be new.
    pub(super) fn since(start: Instant) -> Self {
        Self { start, last: Default::default(), suspended: Duration::ZERO }
    }

    /// The time since the start. Each gap counts for a little, so no job can stop this clock by starving the monitor.
    pub(super) fn look(&mut self) -> Duration {
        let (wall, cpu) = (self.start.elapsed(), clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default());
        let idle = (wall - self.last.0).saturating_sub(Duration::saturating_sub(cpu, self.last.1));
        self.suspended += idle.saturating_sub(LONGEST_GAP);
        self.last = (wall, cpu);
        wall - self.suspended
    }

    pub(super) fn suspended(&self) -> Duration {
        self.suspended
    }
}
