//! Runs the queue's jobs, one at a time, so that no build disturbs a measurement.
//!
//! Each job has a process of its own. It can then be stopped at any point, and leaves no memory in use.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use boardjudge_base::terminal;
use rustix::fs::{MemfdFlags, memfd_create};

use super::cores::Cores;
use super::queue::{Job, Lane, Task};
use super::worker::{self, Order, Subject};
use super::{Live, View};
use crate::contest::precedence::Precedence;

const POLL: Duration = Duration::from_millis(50);
/// A job that takes longer gets no live result.
const LONGEST: Duration = Duration::from_secs(300);

enum Ending {
    Finished,
    /// It has had its turn, and others are waiting.
    Overran,
    /// `judge` has started.
    Interrupted,
}

/// A worker, which is ended when this is dropped. Its sandboxes end with it.
struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(super) fn run(live: &Live, cores: &Cores) -> Result<()> {
    loop {
        let mut queue = live.queue();
        queue.is_paused = Precedence::is_taken(&live.folder.contest);
        let next = if queue.is_paused { None } else { queue.start_next() };
        let view = live.view();
        drop(queue);
        let Some(job) = next else {
            sleep(POLL);
            continue;
        };
        let start = Instant::now();
        let ending = attempt(live, view, &job, cores);
        let mut queue = live.queue();
        queue.end_running(start.elapsed());
        match ending {
            Ok(Ending::Finished) => {}
            Ok(Ending::Overran) => queue.add(Job { lane: Lane::Slow, ..job }, false),
            Ok(Ending::Interrupted) => queue.add(job, true),
            Err(error) => {
                let reason = format!("{error:#}");
                if job.failure.as_ref().is_none_or(|failure| failure.reason != reason) {
                    let owner = job.owner.as_deref().unwrap_or("a pace-setter");
                    terminal::warn(format!("the work of {owner} stays in the queue: {reason}"));
                }
                queue.add(job.failed(reason), false);
            }
        }
        live.fill_queue(&mut queue);
    }
}

fn attempt(live: &Live, view: Arc<View>, job: &Job, cores: &Cores) -> Result<Ending> {
    let path_of = |id| view.roll.version(id).map(|(_, version)| view.roll.path_of(version));
    let subject = match &job.task {
        Task::Version(id) => path_of(*id).map(Subject::Entry),
        Task::Profile(id) => path_of(*id).map(Subject::Profile),
        Task::PaceSetter(name) => Some(Subject::PaceSetter(name.clone())),
    };
    // After a change of teams, a version may belong to nobody.
    let Some(subject) = subject else { return Ok(Ending::Finished) };
    let terms = view.terms.clone();
    drop(view);
    let order = Order {
        contest: live.folder.contest.as_os_str().to_owned(),
        settings: terms.text.clone(),
        digest: terms.digest.clone(),
        subject,
        cores: cores.for_job(terms.settings.cores).to_vec(),
    };
    let mut output = in_memory()?;
    let mut errors = in_memory()?;
    let mut worker = start(&order, &output, &errors)?;
    let start = Instant::now();
    let text = loop {
        if let Some(status) = worker.0.try_wait()? {
            let said = read(&mut errors)?;
            let said = said.rsplit_once("error: ").map_or(&*said, |(_, error)| error).trim();
            ensure!(status.success(), "the live judge failed ({status}): {said}");
            break read(&mut output)?;
        } else if Precedence::is_taken(&live.folder.contest) {
            return Ok(Ending::Interrupted);
        } else if start.elapsed() > LONGEST {
            break worker::abandoned(&order, &terms.settings, LONGEST)?;
        } else if live.queue().is_overrun(start.elapsed()) {
            return Ok(Ending::Overran);
        }
        sleep(POLL);
    };
    drop(worker);
    match job.task {
        Task::Profile(_) => live.results.save_profile(&job.key, &text)?,
        _ => live.results.save(&job.key, &text)?,
    }
    Ok(Ending::Finished)
}

/// The worker's input stays open. If this process dies, it closes, and the worker ends.
fn start(order: &Order, output: &File, errors: &File) -> Result<Worker> {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("boardjudge").arg(worker::COMMAND);
    // With one heap for all threads, each step of a job uses the memory that the one before has freed.
    command.env("MALLOC_ARENA_MAX", "1");
    command.stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let mut worker = Worker(command.spawn().context("cannot start the live judge")?);
    let input = worker.0.stdin.as_mut().context("the live judge has no input")?;
    // If the worker has died, its own message will say why.
    let _ = input.write_all((serde_json::to_string(order)? + "\n").as_bytes());
    Ok(worker)
}

/// A worker must be able to report a full disk.
fn in_memory() -> Result<File> {
    Ok(memfd_create("worker", MemfdFlags::CLOEXEC)?.into())
}

fn read(file: &mut File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
