//! The parent of a job's processes. It holds the clock, enforces the limits on the whole tree, and reports.
//!
//! `wait4` on bubblewrap itself would miss most of the job, and would put the sandbox's start-up on the clock.

mod filter;
mod folder;
mod processes;
mod watch;

use std::io::{self, BufRead, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use boardjudge_reports::record::ProcessTime;
use rustix::process::{DumpableBehavior, Resource};

use super::protocol::{Ending, MEGABYTE, Orders, Report};
use super::sys;
use folder::Folder;
use watch::Watch;

/// The hidden first argument that makes the binary a supervisor.
pub(crate) const COMMAND: &str = "__supervise";

/// The supervisor's own threads, which count against the job's user when they share it.
const OWN_THREADS: u64 = 2;

pub(crate) fn main() -> Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let orders: Orders = serde_json::from_str(&line).context("unreadable orders")?;
    sys::withhold_descriptors()?;
    // This shuts the job out of /proc/PID of the supervisor, and so out of its memory, its binary and its report.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    if orders.confined {
        ensure!(std::process::id() == 1, "a confined supervisor must be the sandbox's first process");
        filter::apply()?;
    }

    let folder = Folder::fill(&orders).context("cannot set up the working folder; make room, or set TMPDIR")?;
    let mut report = run(&orders, &folder)?;
    let sent = folder.send(&mut report, &mut io::stdout().lock());
    folder.clear();
    sent.and_then(|()| io::stdout().flush()).context("cannot hand over the output; make room, or set TMPDIR")
}

fn run(orders: &Orders, folder: &Folder) -> Result<Report> {
    let mut command = command(orders, folder)?;
    let watch = Watch::new(orders, folder)?;
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| watch.patrol());
        let start = Instant::now();
        let (ending, left_running) = match command.spawn() {
            Ok(child) => wait(child.id(), &watch),
            Err(error) => (Ending::NotStarted(format!("{}: {error}", orders.command[0])), 0),
        };
        let time = start.elapsed();
        let (broken, peak_memory_bytes) = watch.finish(watcher, time);
        Ok(Report {
            ending: broken.unwrap_or(ending),
            time: ProcessTime(u64::try_from(time.as_nanos())?),
            peak_memory_bytes,
            left_running,
            outputs: Vec::new(),
        })
    })
}

fn command(orders: &Orders, folder: &Folder) -> Result<Command> {
    let (program, arguments) = orders.command.split_first().context("an empty command")?;
    let mut command = Command::new(program);
    command.args(arguments).env_clear().envs(&orders.env).process_group(0);
    folder.attach(&mut command, orders.stdin.as_deref())?;
    if let Some(user) = orders.user {
        command.uid(user).gid(user);
    }
    // No limit on address space: it stops Java from starting and hangs Mono. The watch sums resident memory instead.
    let file_bytes = orders.limits.output_mb.saturating_mul(MEGABYTE).saturating_add(1);
    let mut limits = vec![(Resource::Core, 0), (Resource::Fsize, file_bytes), (Resource::Nofile, 1024)];
    if orders.confined {
        let shared = if orders.user.is_some() { 0 } else { OWN_THREADS };
        limits.push((Resource::Nproc, orders.limits.processes.saturating_add(shared)));
    }
    sys::limit(&mut command, limits);
    Ok(command)
}

/// Waits for the first process, then ends the rest, so that no work is done off the clock.
fn wait(first: u32, watch: &Watch) -> (Ending, usize) {
    let mut ending = Ending::Exited(0);
    while let Some(reaped) = sys::reap() {
        watch.count(&reaped);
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
            watch.count(&reaped);
        }
    }
    (ending, left_running.unwrap_or(0))
}
