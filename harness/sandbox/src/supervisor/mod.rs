//! The parent process of a job. It prepares the `folder`, starts and times the command, lets the `monitor` enforce
//! the limits, makes the `calls` of a function entry, and sends the report.
//!
//! Timing bubblewrap from outside would count the sandbox's start-up, and `wait4` on it would miss most of the job.

mod affinity;
mod calls;
mod filter;
mod folder;
mod monitor;
mod processes;
mod stopwatch;

use std::io::{self, BufRead, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use boardjudge_reports::record::ProcessTime;
use rustix::process::{DumpableBehavior, Resource};

use super::protocol::{Ending, MEGABYTE, Report, Request};
use super::sys;
use boardjudge_base::temporary;
use calls::Caller;
use folder::Folder;
use monitor::{Monitor, Watched};

/// The hidden first argument that makes the binary a supervisor.
pub const COMMAND: &str = "__supervise";

/// The supervisor's own threads, which count against the job's user when they share it.
const OWN_THREADS: u64 = 2;

/// The exit code with which the supervisor says that the temporary folder is full.
pub(super) const NO_ROOM: i32 = 3;

pub fn main() -> Result<()> {
    let done = supervise();
    if done.as_ref().is_err_and(temporary::is_out_of_room) {
        std::process::exit(NO_ROOM);
    }
    done
}

fn supervise() -> Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line).context("unreadable request")?;
    sys::withhold_descriptors()?;
    let caller = request.calls.as_ref().map(|calls| Caller::new(calls, request.user));
    let caller = caller.transpose().context("cannot set up the function clock")?;
    // This shuts the job out of /proc/PID of the supervisor, and so out of its memory, its binary and its report.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    if request.confined {
        ensure!(std::process::id() == 1, "a confined supervisor must be the sandbox's first process");
        filter::apply()?;
    }

    let folder = Folder::fill(&request).context("cannot set up the working folder; make room, or set TMPDIR")?;
    let mut report = run(&request, &folder, caller)?;
    let sent = folder.check_room(&report.ending).and_then(|()| folder.send(&mut report, &mut io::stdout().lock()));
    folder.clear();
    sent.and_then(|()| io::stdout().flush()).context("cannot hand over the output; make room, or set TMPDIR")
}

fn run(request: &Request, folder: &Folder, caller: Option<Caller>) -> Result<Report> {
    let mut command = command(request, folder)?;
    caller.iter().try_for_each(|caller| caller.attach(&mut command))?;
    let monitor = Monitor::new(request.limits, folder)?;
    std::thread::scope(|scope| {
        let thread = scope.spawn(|| monitor.run());
        // The job inherits this thread's cores. The monitor's thread stays free.
        let (pinned, mut called) = (affinity::pin(None, &request.cores), Ok(None));
        let start = Instant::now();
        let (ending, left_running) = match command.spawn() {
            Ok(child) => {
                called = caller.map_or(Ok(None), |caller| caller.call_all(child.id(), &monitor));
                if !matches!(called, Ok(None)) {
                    processes::kill_all();
                }
                wait(child.id(), &monitor)
            }
            Err(error) => (Ending::NotStarted(format!("{}: {error}", request.command[0])), 0),
        };
        let time = start.elapsed();
        let (Watched { broken, suspended }, peak_memory_bytes) = monitor.finish(thread, time);
        pinned.context("cannot keep the job to its cores")?;
        let called = called.context("cannot call the function")?;
        Ok(Report {
            ending: broken.unwrap_or(if called.is_some() { Ending::Exited(0) } else { ending }),
            // A suspension that began just after the job's end is no part of its time.
            time: ProcessTime(u64::try_from(time.checked_sub(suspended).unwrap_or(time).as_nanos())?),
            was_suspended: !suspended.is_zero(),
            peak_memory_bytes,
            left_running,
            called,
            outputs: Vec::new(),
        })
    })
}

fn command(request: &Request, folder: &Folder) -> Result<Command> {
    let (program, arguments) = request.command.split_first().context("an empty command")?;
    let mut command = Command::new(program);
    command.args(arguments).env_clear().envs(&request.env).process_group(0);
    folder.attach(&mut command)?;
    if let Some(user) = request.user {
        command.uid(user).gid(user);
    }
    // No limit on address space: it stops Java from starting and hangs Mono. The monitor sums resident memory instead.
    let file_bytes = request.limits.output_mb.saturating_mul(MEGABYTE).saturating_add(1);
    let mut limits = vec![(Resource::Core, 0), (Resource::Fsize, file_bytes), (Resource::Nofile, 1024)];
    // A large local array counts as memory like any other. Every thread reserves a stack of this size too.
    limits.push((Resource::Stack, request.limits.memory_mb.min(1024) * MEGABYTE));
    if request.confined {
        let shared = if request.user.is_some() { 0 } else { OWN_THREADS };
        limits.push((Resource::Nproc, request.limits.processes.saturating_add(shared)));
    }
    sys::limit(&mut command, limits);
    if !request.cores.is_empty() || request.calls.is_some() {
        sys::filter(&mut command, filter::for_pinned_job(request.calls.is_some())?);
    }
    Ok(command)
}

/// Waits for the first process, then ends the rest, so that no work is done off the clock.
fn wait(first: u32, monitor: &Monitor) -> (Ending, usize) {
    let mut ending = Ending::Exited(0);
    while let Some(reaped) = sys::reap() {
        monitor.count(&reaped);
        if reaped.pid == first {
            ending = match (reaped.status.code(), reaped.status.signal()) {
                (Some(code), _) => Ending::Exited(code),
                (_, Some(libc::SIGXFSZ)) => Ending::OutputLimit,
                (_, signal) => Ending::Signalled(signal.unwrap_or_default()),
            };
            break;
        }
    }
    let mut left_running = None;
    while processes::any_child() {
        left_running.get_or_insert_with(|| processes::descendants().iter().filter(|found| found.alive).count());
        processes::kill_all();
        if let Some(reaped) = sys::reap() {
            monitor.count(&reaped);
        }
    }
    (ending, left_running.unwrap_or(0))
}
