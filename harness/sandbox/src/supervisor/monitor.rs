//! Checks all the job's processes together against the limits, while they run and once more when they have ended.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use boardjudge_reports::record::Limits;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::folder::Folder;
use super::processes::{self, Process};
use super::stopwatch::Stopwatch;
use crate::protocol::{Ending, MEGABYTE};
use crate::sys::Reaped;

/// Often enough to stop a program within a few per cent of a memory limit.
const INTERVAL: Duration = Duration::from_millis(10);

/// What the monitor saw of a whole job.
pub(super) struct Watched {
    /// The limit that it broke, if any.
    pub(super) broken: Option<Ending>,
    /// How long it was suspended together with the supervisor.
    pub(super) suspended: Duration,
}

pub(super) struct Monitor<'a> {
    start: Instant,
    limits: Limits,
    folder: &'a Folder<'a>,
    bytes_at_start: u64,
    /// The processor time of the processes that the supervisor has reaped.
    reaped_cpu_ns: AtomicU64,
    peak_memory_bytes: AtomicU64,
    finished: AtomicBool,
    /// How long the job has waited for its turns. It is locked during a wait, so the checks rest too.
    waited: Mutex<Duration>,
}

impl<'a> Monitor<'a> {
    pub(super) fn new(limits: Limits, folder: &'a Folder<'a>) -> io::Result<Self> {
        let bytes_at_start = folder.bytes_used()?;
        Ok(Self {
            start: Instant::now(),
            limits,
            folder,
            bytes_at_start,
            reaped_cpu_ns: 0.into(),
            peak_memory_bytes: 0.into(),
            finished: false.into(),
            waited: Mutex::default(),
        })
    }

    /// Runs until the job has finished. Kills it, and says why, if it breaks a limit or the judge has gone.
    pub(super) fn run(&self) -> Watched {
        let mut stopwatch = Stopwatch::since(self.start);
        let mut broken = None;
        loop {
            std::thread::park_timeout(INTERVAL);
            let (is_finished, time) = (self.finished.load(SeqCst), stopwatch.look());
            if is_finished {
                return Watched { broken, suspended: stopwatch.suspended() };
            }
            broken = broken.or_else(|| self.broken(time, processes::descendants));
            if broken.is_some() || judge_has_gone() {
                processes::kill_all();
            }
        }
    }

    /// Keeps a wait, during which the job is stopped, off its wall clock.
    pub(super) fn excusing<T>(&self, wait: impl FnOnce() -> T) -> T {
        let (mut waited, start) = (self.waited.lock().expect("no holder of the lock panics"), Instant::now());
        let result = wait();
        *waited += start.elapsed();
        result
    }

    pub(super) fn count(&self, reaped: &Reaped) {
        self.reaped_cpu_ns.fetch_add(reaped.cpu.as_nanos() as u64, SeqCst);
        self.peak_memory_bytes.fetch_max(reaped.largest_process_bytes, SeqCst);
    }

    /// Also gives the job's peak memory.
    pub(super) fn finish(&self, thread: ScopedJoinHandle<Watched>, time: Duration) -> (Watched, u64) {
        self.finished.store(true, SeqCst);
        thread.thread().unpark();
        let Watched { broken, suspended } = thread.join().expect("the monitor does not panic");
        let broken = broken.or_else(|| self.broken(time.saturating_sub(suspended), Vec::new));
        (Watched { broken, suspended }, self.peak_memory_bytes.load(SeqCst))
    }

    fn broken(&self, time: Duration, running: impl FnOnce() -> Vec<Process>) -> Option<Ending> {
        let (limits, time) =
            (self.limits, time.saturating_sub(*self.waited.lock().expect("no holder of the lock panics")));
        // Read first, so that a process reaped meanwhile is missed for a moment rather than counted twice.
        let reaped = Duration::from_nanos(self.reaped_cpu_ns.load(SeqCst));
        let running = running();
        let cpu = reaped + running.iter().map(|process| process.cpu).sum();

        let most_memory = limits.memory_mb.saturating_mul(MEGABYTE);
        let mut memory: u64 = running.iter().map(|process| process.resident_bytes).sum();
        if memory > most_memory {
            memory = running.iter().map(Process::proportional_bytes).sum();
        }
        let peak = self.peak_memory_bytes.fetch_max(memory, SeqCst).max(memory);
        let written = self.folder.bytes_used().unwrap_or(0).saturating_sub(self.bytes_at_start);
        let threads: u64 = running.iter().filter(|process| process.alive).map(|process| process.threads).sum();

        [
            (peak > most_memory, Ending::MemoryLimit),
            (written > limits.output_mb.saturating_mul(MEGABYTE), Ending::OutputLimit),
            (threads > limits.processes, Ending::ProcessLimit),
            (cpu.as_secs_f64() > limits.cpu_seconds, Ending::CpuLimit),
            (time.as_secs_f64() > limits.wall_seconds, Ending::WallLimit),
        ]
        .into_iter()
        .find_map(|(broken, ending)| broken.then_some(ending))
    }
}

/// The judge holds the other end of standard input. With no flag set, only its closing is an event.
fn judge_has_gone() -> bool {
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::empty())], Some(&Timespec::default()))
        .is_ok_and(|events| events > 0)
}
