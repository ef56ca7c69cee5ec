//! The limits on the whole tree, checked while it runs and once more when it has ended.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use boardjudge_reports::record::Limits;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::folder::Folder;
use super::processes::{self, Process};
use crate::sandbox::protocol::{Ending, MEGABYTE, Orders};
use crate::sandbox::sys::Reaped;

/// Often enough to stop a program within a few per cent of a memory limit.
const PATROL: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Default)]
struct Used {
    /// The time of the processes that the supervisor has reaped.
    cpu: Duration,
    peak_memory_bytes: u64,
}

pub(super) struct Watch<'a> {
    limits: Limits,
    folder: &'a Folder,
    bytes_at_start: u64,
    used: Mutex<Used>,
    finished: AtomicBool,
}

impl<'a> Watch<'a> {
    pub(super) fn new(orders: &Orders, folder: &'a Folder) -> io::Result<Self> {
        let bytes_at_start = folder.bytes_used()?;
        Ok(Self { limits: orders.limits, folder, bytes_at_start, used: Mutex::default(), finished: false.into() })
    }

    /// Runs until the job has finished. Kills it, and says why, if it breaks a limit or the judge has gone.
    pub(super) fn patrol(&self) -> Option<Ending> {
        let start = Instant::now();
        let mut broken = None;
        loop {
            std::thread::park_timeout(PATROL);
            if self.finished.load(Ordering::Acquire) {
                return broken;
            }
            broken = broken.or_else(|| self.broken(start.elapsed(), processes::descendants));
            if broken.is_some() || judge_has_gone() {
                processes::kill_all();
            }
        }
    }

    pub(super) fn count(&self, reaped: &Reaped) {
        self.update(|used| {
            used.cpu += reaped.cpu;
            used.peak_memory_bytes = used.peak_memory_bytes.max(reaped.largest_process_bytes);
        });
    }

    /// The limit that the job broke, if any, and its peak memory.
    pub(super) fn finish(&self, patrol: ScopedJoinHandle<Option<Ending>>, time: Duration) -> (Option<Ending>, u64) {
        self.finished.store(true, Ordering::Release);
        patrol.thread().unpark();
        let broken = patrol.join().expect("the patrol does not panic").or_else(|| self.broken(time, Vec::new));
        (broken, self.update(|_| ()).peak_memory_bytes)
    }

    fn broken(&self, time: Duration, running: impl FnOnce() -> Vec<Process>) -> Option<Ending> {
        let limits = self.limits;
        // Read first, so that a process reaped meanwhile is missed for a moment rather than counted twice.
        let reaped = self.update(|_| ()).cpu;
        let running = running();
        let cpu = reaped + running.iter().map(|process| process.cpu).sum();

        let most_memory = limits.memory_mb.saturating_mul(MEGABYTE);
        let mut memory: u64 = running.iter().map(|process| process.resident_bytes).sum();
        if memory > most_memory {
            memory = running.iter().map(Process::proportional_bytes).sum();
        }
        let peak = self.update(|used| used.peak_memory_bytes = used.peak_memory_bytes.max(memory)).peak_memory_bytes;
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

    fn update(&self, change: impl FnOnce(&mut Used)) -> Used {
        let mut used = self.used.lock().expect("no holder of the lock panics");
        change(&mut used);
        *used
    }
}

/// The judge holds the other end of standard input and writes nothing more, so any event there is its end.
fn judge_has_gone() -> bool {
    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&Timespec::default())).is_ok_and(|events| events > 0)
}
