//! Lists and kills the job's processes, and reads their time and memory from `/proc`.

use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

pub(super) struct Process {
    pid: i32,
    parent: i32,
    pub(super) alive: bool,
    pub(super) threads: u64,
    /// Its own time, and that of the children that it has waited for.
    pub(super) cpu: Duration,
    pub(super) resident_bytes: u64,
}

impl Process {
    fn read(pid: i32) -> Option<Self> {
        let mut process = Self::parse(pid, &fs::read(format!("/proc/{pid}/stat")).ok()?)?;
        if !process.alive && process.threads > 1 {
            // Once its first thread has exited, a process shows its memory only through the others.
            let threads = fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten();
            let threads = threads.filter_map(|thread| Self::parse(pid, &fs::read(thread.path().join("stat")).ok()?));
            process.resident_bytes = threads.map(|thread| thread.resident_bytes).max()?;
            process.alive = true;
        }
        Some(process)
    }

    /// Fields are numbered as in proc_pid_stat(5). The second is the job's own choice of bytes, and is skipped.
    fn parse(pid: i32, stat: &[u8]) -> Option<Self> {
        let fields: Vec<&str> = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?.split(' ').collect();
        let field = |number: usize| fields.get(number - 2)?.parse::<u64>().ok();
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
        Some(Self {
            pid,
            parent: field(4)?.try_into().ok()?,
            alive: *fields.get(1)? != "Z",
            threads: field(20)?,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            resident_bytes: field(24)? * rustix::param::page_size() as u64,
        })
    }

    /// Its memory with shared pages divided among their users, which is fair to forks but slow to ask for.
    pub(super) fn proportional_bytes(&self) -> u64 {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)).unwrap_or_default();
        let kilobytes =
            rollup.lines().find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse().ok());
        kilobytes.map_or(self.resident_bytes, |kilobytes: u64| kilobytes * 1024)
    }
}

/// Every process below this one. Orphans stay below it, since it is their reaper.
pub(super) fn descendants() -> Vec<Process> {
    let pids = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut others: Vec<Process> =
        pids.filter_map(|pid| Process::read(pid.file_name().to_str()?.parse().ok()?)).collect();
    let mut found = Vec::new();
    let mut parents = vec![rustix::process::getpid().as_raw_pid()];
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.pid);
            found.push(child);
        }
    }
    found
}

pub(super) fn any_child() -> bool {
    let any_kind = WaitIdOptions::from_bits_retain(libc::__WALL as u32);
    waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT | any_kind).is_ok()
}

/// Kills the job. A process that has ended meanwhile is no error.
pub(super) fn kill_all() {
    if std::process::id() == 1 {
        // `kill(-1)` from a sandbox's first process reaches everything in it at once, so that no fork slips past.
        let _ = kill_process_group(Pid::INIT, Signal::KILL);
        return;
    }
    for pid in descendants().iter().filter_map(|process| Pid::from_raw(process.pid)) {
        let _ = kill_process(pid, Signal::KILL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_cannot_forge_its_figures_with_its_name() {
        let stat = b"7 (\xff) Z 9 9) R 1 7 7 0 -1 0 0 0 0 0 100 100 0 0 20 0 3 0 5 4096 10 0\n";
        let process = Process::parse(7, stat).unwrap();
        assert!(process.alive);
        assert_eq!((process.parent, process.threads), (1, 3));
        assert_eq!(process.resident_bytes, 10 * rustix::param::page_size() as u64);
    }
}
