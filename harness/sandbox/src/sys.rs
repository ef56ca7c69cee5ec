//! The system calls that have no safe wrapper. All the harness's `unsafe` for running programs is here.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::fs::{SealFlags, fcntl_get_seals};
use rustix::mm::{MapFlags, ProtFlags, mmap};
use rustix::process::{Pid, Resource, Rlimit, setrlimit};

/// Lets this one child inherit `file`, which must stay open until it is spawned.
pub(crate) fn pass_on(command: &mut Command, file: BorrowedFd) {
    let descriptor = file.as_raw_fd();
    // SAFETY: between fork and exec the hook only calls `fcntl`, which is async-signal-safe and touches no memory.
    unsafe {
        command.pre_exec(move || match libc::fcntl(descriptor, libc::F_SETFD, 0) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        });
    }
}

/// Gives the child limits that it cannot raise. A limit that is lower already stays.
pub(crate) fn limit(command: &mut Command, mut limits: Vec<(Resource, u64)>) {
    for (resource, most) in &mut limits {
        *most = rustix::process::getrlimit(*resource).maximum.map_or(*most, |allowed| allowed.min(*most));
    }
    // SAFETY: between fork and exec the hook only makes `setrlimit` calls; it neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(move || {
            for &(resource, most) in &limits {
                setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
            }
            Ok(())
        });
    }
}

/// Filters the child's system calls, and not those of this process.
pub(crate) fn filter(command: &mut Command, filter: seccompiler::BpfProgram) {
    // SAFETY: between fork and exec the hook only calls `prctl` and `seccomp`; it neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error()));
    }
}

/// The processor time that all threads of another process have used, past ones included. `None` if it has gone.
pub(crate) fn cpu_time(process: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both pointers are to live locals of the right types.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process.as_raw_pid(), &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Keeps every descriptor but the standard three from the programs that this process starts.
pub(crate) fn withhold_descriptors() -> io::Result<()> {
    for entry in std::fs::read_dir("/proc/self/fd")? {
        if let Ok(descriptor @ 3..) = entry?.file_name().to_string_lossy().parse::<i32>() {
            // SAFETY: setting a descriptor's flag touches no memory, and closes nothing that this process owns.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    Ok(())
}

/// A read-only mapping of a file that cannot shrink. It lasts until this process ends.
pub(crate) struct View {
    start: *const u8,
    length: usize,
}

impl View {
    pub(crate) fn of(file: &File) -> io::Result<Self> {
        assert!(fcntl_get_seals(file)?.contains(SealFlags::SHRINK), "the file could shrink under its mapping");
        let length = file.metadata()?.len() as usize;
        // SAFETY: a new mapping overlaps nothing.
        let start = unsafe { mmap(std::ptr::null_mut(), length, ProtFlags::READ, MapFlags::SHARED, file, 0)? };
        Ok(Self { start: start.cast(), length })
    }

    /// Reads a byte of each cache line before `end`, so that the first ones are read last.
    pub(crate) fn load_caches(&self, end: usize) {
        let mut at = end.min(self.length);
        while at > 0 {
            // SAFETY: the byte lies in the mapping. Another process may write it, so the read is volatile.
            unsafe { self.start.add(at - 1).read_volatile() };
            at = at.saturating_sub(64);
        }
    }
}

/// A child that has ended, with what it and the children that it waited for used.
pub(crate) struct Reaped {
    pub(crate) pid: u32,
    pub(crate) status: ExitStatus,
    pub(crate) cpu: Duration,
    pub(crate) largest_process_bytes: u64,
}

/// Waits for any child to end; `None` when there is no child left.
pub(crate) fn reap() -> Option<Reaped> {
    loop {
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, for which zero is valid, and both pointers are to live locals.
        let (pid, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &raw mut status, libc::__WALL, &raw mut usage), usage)
        };
        if let Ok(pid) = u32::try_from(pid) {
            let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            return Some(Reaped {
                pid,
                status: ExitStatus::from_raw(status),
                cpu: time(usage.ru_utime) + time(usage.ru_stime),
                largest_process_bytes: usage.ru_maxrss as u64 * 1024,
            });
        }
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
}
