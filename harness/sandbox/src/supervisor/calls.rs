//! The function clock: calls a function entry through its driver, and reads the driver's CPU clock from outside.
//!
//! The driver maps a block of memory, writes a byte to the pipe `done`, and waits for a byte on `go`. For each call we
//! stop its process, write boards and a table of them into the memory, and let it go on until `done`. The memory starts
//! with three words: the address to add to the table's offsets (written by the driver), the number of boards, and the
//! offset of the answers. The table follows at byte 64, with the start and the length of each line.
//!
//! The clock is read before the boards are written and after the answers are copied out. So all the work that any thread
//! does on them is counted, whenever it runs. The process cannot fork, and shares one core with us.
//!
//! It cannot change its core, set a timer that would wake it, or resize the memory. In Java, C# and Python, a call
//! includes making the list of boards.
//!
//! Intel's widest vector units sleep when they are idle, and are slow while they wake. That would add about 2 ns a
//! board to the fastest functions, so we use them for 0.3 ms before every call.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{FileExt, fchown};
use std::process::Command;
use std::time::Instant;

use boardjudge_solvers::floor;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use super::affinity;
use super::monitor::Monitor;
use crate::protocol::{CallRequest, Called, Calls, PAUSED};
use crate::{WAKE_NS, sys};

const WORD: usize = size_of::<u64>();
const TABLE: usize = 64;
/// This much can be read from the start of any line.
const PADDING: usize = 64;
const PIECE: usize = 1 << 16;

pub(super) struct Caller<'a> {
    calls: &'a Calls,
    timing_cores: &'a [usize],
    user: Option<u32>,
    boards: File,
    memory: File,
    view: sys::View,
    /// The offsets of the answers and of the lines.
    places: [usize; 2],
    go: PipeWriter,
    done: PipeReader,
    /// The driver's ends of the pipes.
    its_ends: Option<(PipeReader, PipeWriter)>,
}

impl<'a> Caller<'a> {
    /// Must come before the system call filter, which refuses `memfd_create`.
    pub(super) fn new(request: &'a CallRequest, user: Option<u32>) -> io::Result<Self> {
        let CallRequest { calls, boards, timing_cores } = request;
        let boards = File::open(format!("/proc/self/fd/{boards}"))?;
        let most_boards = calls.batches.iter().map(|batch| batch.boards).max().unwrap_or(0);
        let most_bytes = calls.batches.iter().map(|batch| batch.text.len()).max().unwrap_or(0);
        let answers = TABLE + 2 * WORD * most_boards;
        let lines = (answers + most_boards).next_multiple_of(PADDING);

        let memory = File::from(memfd_create("boards", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        memory.set_len((lines + most_bytes + PADDING).next_multiple_of(WORD) as u64)?;
        fcntl_add_seals(&memory, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
        let view = sys::View::of(&memory)?;
        let ((its_go, go), (done, its_done)) = (io::pipe()?, io::pipe()?);
        // Java reaches them through /proc/self/fd, which asks who owns them.
        [its_go.as_fd(), its_done.as_fd()].into_iter().try_for_each(|pipe| fchown(pipe, user, user))?;
        let its_ends = Some((its_go, its_done));
        Ok(Self { calls, timing_cores, user, boards, memory, view, places: [answers, lines], go, done, its_ends })
    }

    pub(super) fn attach(&self, command: &mut Command) -> io::Result<()> {
        let Some((go, done)) = &self.its_ends else { return Ok(()) };
        let [memory, go, done] = [self.memory.as_fd(), go.as_fd(), done.as_fd()].map(|descriptor| {
            sys::pass_on(command, descriptor);
            descriptor.as_raw_fd()
        });
        command.env("BOARDJUDGE_CALLS", format!("{memory} {go} {done} {}", self.memory.metadata()?.len()));
        Ok(())
    }

    /// Makes every call, and leaves the driver stopped. `None` if it ended first.
    pub(super) fn call_all(mut self, driver: u32, monitor: &Monitor) -> io::Result<Option<Called>> {
        self.its_ends = None;
        let driver = Pid::from_raw(driver as i32).ok_or(io::ErrorKind::InvalidInput)?;
        let mut called = Called::default();
        if !self.await_stop(driver)? {
            return Ok(None);
        }
        let first_turn = self.calls.warm_up - usize::from(self.calls.rehearses);
        for (at, batch) in self.calls.batches.iter().enumerate() {
            if at == first_turn {
                affinity::move_with(driver, self.user, self.timing_cores)?;
            }
            if at == first_turn || at > self.calls.warm_up {
                io::stderr().write_all(&[PAUSED])?;
                monitor.excusing(|| io::stdin().read_exact(&mut [0]))?;
            }
            let start = sys::cpu_time(driver);
            self.write_boards(at)?;
            wake_vector_units();
            // The kernel's copies go past the core's own caches, and the fastest functions would mostly wait for the
            // boards. This comes last, so that a neighbour on the core has no time to push them out again.
            self.view.load_caches(self.places[1] + batch.text.len());
            let is_going = self.go.write_all(&[0]).is_ok() && kill_process(driver, Signal::CONT).is_ok();
            if !is_going || !self.await_stop(driver)? {
                return Ok(None);
            }
            let mut answers = vec![0; batch.boards];
            self.memory.read_exact_at(&mut answers, self.places[0] as u64)?;
            let Some(took) = sys::cpu_time(driver).zip(start).map(|(end, start)| end - start) else { return Ok(None) };
            if at >= self.calls.warm_up {
                called.ns.push(took.as_nanos() as u64);
                called
                    .answers
                    .extend(answers.into_iter().map(|byte| if b"IVC".contains(&byte) { byte as char } else { '?' }));
            }
        }
        Ok(Some(called))
    }

    /// Waits until the driver says that it is done, and stops it. False if it has ended instead.
    fn await_stop(&mut self, driver: Pid) -> io::Result<bool> {
        if self.done.read(&mut [0])? == 0 {
            return Ok(false);
        }
        kill_process(driver, Signal::STOP)?;
        let change =
            waitid(WaitId::Pid(driver), WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)?;
        Ok(change.is_some_and(|change| change.stopped()))
    }

    /// Works through the lines a piece at a time. A copy of them all would push the shared memory out of the caches.
    fn write_boards(&self, at: usize) -> io::Result<()> {
        let (batch, [answers, lines]) = (&self.calls.batches[at], self.places);
        let mut address = [0; WORD];
        self.memory.read_exact_at(&mut address, 0)?;
        let header = [u64::from_ne_bytes(address), batch.boards as u64, answers as u64];
        let mut table = Vec::from_iter(header.into_iter().flat_map(u64::to_ne_bytes));
        table.resize(TABLE, 0);

        let (mut piece, mut line_start, mut table_written) = ([0; PIECE], 0, 0);
        for start in (0..batch.text.len()).step_by(PIECE) {
            let piece = &mut piece[..PIECE.min(batch.text.len() - start)];
            self.boards.read_exact_at(piece, (batch.text.start + start) as u64)?;
            while let Some(end) = memchr::memchr(b'\n', &piece[line_start.max(start) - start..]) {
                let end = line_start.max(start) + end;
                table.extend_from_slice(&header[0].wrapping_add((lines + line_start) as u64).to_ne_bytes());
                table.extend_from_slice(&((end - line_start) as u64).to_ne_bytes());
                piece[end - start] = 0;
                line_start = end + 1;
            }
            self.memory.write_all_at(piece, (lines + start) as u64)?;
            self.memory.write_all_at(&table, table_written as u64)?;
            table_written += table.drain(..).len();
        }
        // No answer of the last call is left to stand for a new one.
        table.resize(lines - table_written, 0);
        self.memory.write_all_at(&table, table_written as u64)
    }
}

/// The units would otherwise wake on the function's time, in every call.
fn wake_vector_units() {
    let start = Instant::now();
    while start.elapsed().as_nanos() < WAKE_NS.into() {
        black_box(floor::read(black_box(&[&[0; 64][..]; 64])));
    }
}
