//! Keeps a job on its cores.

use std::{fs, io, panic, thread};

use rustix::process::{Pid, Uid};
use rustix::thread::{CpuSet, sched_setaffinity, set_thread_res_uid};

/// Keeps a thread on these cores, if any are given. `None` is the calling thread.
pub(super) fn pin(thread: Option<Pid>, cores: &[usize]) -> io::Result<()> {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    if cores.is_empty() { Ok(()) } else { Ok(sched_setaffinity(thread, &set)?) }
}

/// Moves the calling thread, and all threads of a stopped process of `user`, to these cores.
pub(super) fn move_with(process: Pid, user: Option<u32>, cores: &[usize]) -> io::Result<()> {
    let tasks = fs::read_dir(format!("/proc/{}/task", process.as_raw_pid()))?;
    let tasks: Vec<Pid> =
        tasks.filter_map(|task| Pid::from_raw(task.ok()?.file_name().to_str()?.parse().ok()?)).collect();
    // Root may move another user's threads only with CAP_SYS_NICE, which containers withhold. So a short-lived thread
    // acts as that user.
    let as_user = || {
        user.map_or(Ok(()), |user| set_thread_res_uid(None, Uid::from_raw(user), None))?;
        tasks.iter().try_for_each(|&task| match pin(Some(task), cores) {
            Err(ended) if ended.raw_os_error() == Some(libc::ESRCH) => Ok(()),
            moved => moved,
        })
    };
    match user {
        Some(_) => {
            thread::scope(|scope| scope.spawn(as_user).join()).unwrap_or_else(|panic| panic::resume_unwind(panic))?
        }
        None => as_user()?,
    }
    pin(None, cores)
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::process::geteuid;
    use rustix::thread::sched_getaffinity;

    use super::*;

    #[test]
    fn a_process_of_the_jobs_user_moves_with_the_caller() {
        let (own, allowed) = (geteuid(), sched_getaffinity(None).unwrap());
        let core = (0..CpuSet::MAX_CPU).rfind(|&core| allowed.is_set(core)).unwrap();
        let user = own.is_root().then_some(65534);
        let mut child = Command::new("sleep").arg("30").uid(user.unwrap_or(own.as_raw())).spawn().unwrap();
        let pid = Pid::from_child(&child);
        let moved = move_with(pid, user, &[core]).and_then(|()| Ok(sched_getaffinity(Some(pid))?));
        child.kill().and_then(|()| child.wait()).unwrap();
        for cores in [moved.unwrap(), sched_getaffinity(None).unwrap()] {
            assert!(cores.count() == 1 && cores.is_set(core));
        }
        assert_eq!(geteuid(), own);
    }
}
