//! Builds the bubblewrap command line, which decides the files that a job can see and the user that it runs as.

use std::fs;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result};

use crate::protocol::{Job, MEGABYTE, Request};
use boardjudge_base::tree;

/// The `PATH` inside the sandbox, after the job's own tools.
pub(crate) const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// What every job may read. Compilers and Java find their parts through `/etc/alternatives`.
const SYSTEM: [&str; 8] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"];

/// People and container images keep projects here.
const PRIVATE: [&str; 3] = ["/usr/src", "/usr/local/src", "/usr/local/etc"];

/// What the supervisor needs as root, to hand files to another user and to watch and end that user's processes.
const CAPABILITIES: [&str; 7] =
    ["CAP_SETUID", "CAP_SETGID", "CAP_KILL", "CAP_CHOWN", "CAP_FOWNER", "CAP_DAC_OVERRIDE", "CAP_SYS_PTRACE"];

/// Whether every job can read this path already.
pub fn is_system(path: &Path) -> bool {
    SYSTEM.iter().any(|system| path.starts_with(system))
}

/// What to do where bubblewrap is installed and does not work.
pub(crate) fn remedy() -> &'static str {
    let setting = fs::read_to_string("/proc/sys/kernel/apparmor_restrict_unprivileged_userns");
    if setting.is_ok_and(|setting| setting.trim() == "1") {
        return "AppArmor restricts user namespaces, as on Ubuntu 24.04; to allow them until the next boot, run \
                `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`";
    }
    "allow user namespaces on this machine or in this container"
}

#[derive(Clone, Debug)]
pub(crate) struct Bubblewrap {
    program: PathBuf,
    version: String,
    /// Releases before 0.7 cannot cap a tmpfs, which leaves the output limit to the supervisor's monitor.
    sizes_tmpfs: bool,
    /// The first and the number of the user ids that root lends to jobs. Without them, a user namespace is used.
    users: Option<(u32, u32)>,
    hidden: Vec<PathBuf>,
}

impl Bubblewrap {
    /// The ways of running it that may work here, best first.
    ///
    /// Root keeps its identity while mounting, so that it reaches toolchains in its home, and the job then really
    /// becomes another user: the kernel does not hold root to a process limit, even inside a user namespace.
    pub(crate) fn candidates() -> Result<Vec<Self>> {
        let program = tree::find_program("bwrap")
            .context("there is no sandbox: install bubblewrap (on Debian: apt-get install bubblewrap)")?;
        let ask = |flag| {
            let output = Command::new(&program).arg(flag).output();
            output.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned()).unwrap_or_default()
        };
        let (version, sizes_tmpfs) = (ask("--version"), ask("--help").contains("--size"));
        let mut unprivileged = Self { program, version, sizes_tmpfs, users: None, hidden: Vec::new() };
        // An entry that could run boardjudge could have the reference answer for it.
        let installed = SYSTEM_PATH.split(':').map(|bin| Path::new(bin).join("boardjudge"));
        for path in PRIVATE.iter().map(PathBuf::from).chain(installed).chain(std::env::current_exe()) {
            unprivileged.hide(&path);
        }
        let privileged = spare_users().map(|users| Self { users: Some(users), ..unprivileged.clone() });
        Ok(privileged.into_iter().chain([unprivileged]).collect())
    }

    pub(crate) fn version(&self) -> &str {
        self.version.trim_start_matches("bubblewrap ")
    }

    pub(crate) fn hide(&mut self, path: &Path) {
        if let Ok(path) = path.canonicalize()
            && !self.hidden.iter().any(|hidden| path.starts_with(hidden))
        {
            self.hidden.push(path);
        }
    }

    /// The command that starts the supervisor from the inherited `binary`, and its request in the sandbox's own paths.
    pub(crate) fn prepare(&self, job: &Job, binary: BorrowedFd, takes_turns: bool) -> Result<(Command, Request)> {
        let mut request = Request::new(job, Path::new("/tmp"), SYSTEM_PATH);
        request.confined = true;
        // The kernel counts processes by user, so each job needs a user of its own: one for each waiting thread.
        // A thread has several jobs at once when they take turns, and those are set far apart.
        static STARTED: AtomicU32 = AtomicU32::new(0);
        let apart = if takes_turns { 61 * (1 + STARTED.fetch_add(1, Ordering::Relaxed) % 64) } else { 0 };
        let number = rustix::thread::gettid().as_raw_pid() as u32 + apart;
        request.user = self.users.map(|(first, count)| first + number % count);

        let mut command = Command::new(&self.program);
        command.args(["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]);
        command.args(["--hostname", "sandbox", "--as-pid-1", "--die-with-parent", "--new-session"]);
        command.args(["--cap-drop", "ALL"]);
        if request.user.is_some() {
            command.args(CAPABILITIES.iter().flat_map(|capability| ["--cap-add", capability]));
        } else {
            command.arg("--unshare-user");
        }

        command.args(["--dir", "/input"]);
        let mut room = job.limits.output_mb.saturating_add(1).saturating_mul(MEGABYTE);
        for (index, (from, _)) in request.files.iter_mut().enumerate() {
            let files = tree::disk_bytes(Path::new(from));
            room = room.saturating_add(files.with_context(|| format!("cannot read {}", from.display()))?);
            let inside = format!("/input/{index}");
            command.arg("--ro-bind").arg(fs::canonicalize(&from)?).arg(&inside);
            *from = inside.into();
        }
        if self.sizes_tmpfs {
            command.args(["--size", &room.to_string()]);
        }
        command.args(["--tmpfs", "/tmp"]);
        self.mount_readable(&mut command, &job.tools);
        mount_devices(&mut command);
        command.args(["--remount-ro", "/", "--chdir", "/", "--"]);

        // Started through a descriptor, the binary has no name in the sandbox by which a job could run it.
        command.arg(format!("/proc/self/fd/{}", binary.as_raw_fd()));
        Ok((command, request))
    }

    fn mount_readable(&self, command: &mut Command, tools: &[PathBuf]) {
        let readable: Vec<&Path> = SYSTEM.iter().map(Path::new).chain(tools.iter().map(PathBuf::as_path)).collect();
        for (index, path) in readable.iter().enumerate() {
            match fs::read_link(path) {
                Ok(target) if index < SYSTEM.len() => command.arg("--symlink").arg(target).arg(path),
                _ if index >= SYSTEM.len() && is_system(path) => continue,
                // The folders that a bind makes on its way would be closed to the job's user.
                _ => command.arg("--dir").arg(path.parent().unwrap_or(path)).arg("--ro-bind-try").arg(path).arg(path),
            };
        }
        for hidden in self.hidden.iter().filter(|hidden| readable.iter().any(|path| hidden.starts_with(path))) {
            if hidden.is_dir() {
                command.arg("--tmpfs").arg(hidden).arg("--remount-ro").arg(hidden);
            } else {
                command.args(["--ro-bind", "/dev/null"]).arg(hidden);
            }
        }
    }
}

/// bubblewrap's own `--dev` would be a second writable file system, outside the output limit.
fn mount_devices(command: &mut Command) {
    command.args(["--proc", "/proc", "--dir", "/dev"]);
    for device in ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"] {
        command.args(["--dev-bind", device, device]);
    }
    let links = [("fd", "fd"), ("fd/0", "stdin"), ("fd/1", "stdout"), ("fd/2", "stderr")];
    for (target, name) in links {
        command.args(["--symlink", &format!("/proc/self/{target}"), &format!("/dev/{name}")]);
    }
    command.args(["--symlink", "/tmp", "/dev/shm"]);
}

/// For root, a range of user ids that no account uses: a high one or, in a container with 16-bit ids, a small one.
fn spare_users() -> Option<(u32, u32)> {
    let map = fs::read_to_string("/proc/self/uid_map").ok().filter(|_| rustix::process::geteuid().is_root())?;
    let mapped = |&(first, count): &(u32, u32)| {
        map.lines().any(|line| {
            let numbers: Vec<u64> = line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
            matches!(numbers[..], [start, _, length] if start <= first.into() && u64::from(first + count) <= start + length)
        })
    };
    [(0x7000_0000, 1 << 22), (61184, 4096)].into_iter().find(mapped)
}
