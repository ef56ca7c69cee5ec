//! The messages between the judge and the supervisor. A [`Job`] goes to the supervisor's stdin as a [`Request`]. Its
//! stdout brings back a [`Report`] on one line, followed by the bytes of each output that the report lists.

use std::collections::BTreeMap;
use std::ops::Range;
use std::os::fd::RawFd;
use std::path::{Path, PathBuf};

use boardjudge_reports::record::{Limits, ProcessTime};
use serde::{Deserialize, Serialize};

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// Before each timed call of a function entry, the supervisor writes this to its stderr and waits for a byte on its stdin.
/// So the judge can let several functions take turns.
pub(crate) const PAUSED: u8 = 0;

/// One command to run.
#[derive(Clone, Debug)]
pub struct Job {
    /// The program and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// Files or folders of the host, and the names of their copies in the working folder (`.` is the folder itself).
    pub files: Vec<(PathBuf, String)>,
    /// The copied file to offer as standard input.
    pub stdin: Option<String>,
    /// Paths outside the system's folders that the command may read.
    pub tools: Vec<PathBuf>,
    /// Folders to put at the head of its `PATH`.
    pub path: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub limits: Limits,
    /// How many cores it may use, if not all.
    pub cores: Option<usize>,
}

impl Job {
    pub fn new(command: impl IntoIterator<Item = impl Into<String>>, limits: Limits) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            files: Vec::new(),
            stdin: None,
            tools: Vec::new(),
            path: Vec::new(),
            env: BTreeMap::new(),
            limits,
            cores: None,
        }
    }
}

/// The calls to make of a function entry, in order.
#[derive(Serialize, Deserialize)]
pub struct Calls {
    pub batches: Vec<Batch>,
    /// How many of the first calls are neither timed nor checked.
    pub warm_up: usize,
    /// Whether the last of those is a rehearsal, which comes just before the first timed call and on its core.
    pub rehearses: bool,
}

/// The boards of one call.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    pub boards: usize,
    /// Where their lines are in the file of boards. Each ends with LF.
    pub text: Range<usize>,
}

/// What the timed calls of a function entry gave.
#[derive(Default, Serialize, Deserialize)]
pub struct Called {
    /// The time of each.
    pub ns: Vec<u64>,
    /// A letter for each board; `?` for anything but I, V and C.
    pub answers: String,
}

/// A job as the supervisor gets it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) command: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    /// Paths are bytes here, since a folder's name need not be UTF-8.
    pub(crate) files: Vec<(std::ffi::OsString, String)>,
    pub(crate) stdin: Option<String>,
    pub(crate) limits: Limits,
    /// An empty folder for everything that the command writes.
    pub(crate) scratch: PathBuf,
    /// Whether the supervisor is the first process of a sandbox, and `scratch` a file system of its own.
    pub(crate) confined: bool,
    /// The user to become, when the supervisor is root.
    pub(crate) user: Option<u32>,
    /// The numbers of the cores to keep it on. Empty for any.
    pub(crate) cores: Vec<usize>,
    pub(crate) calls: Option<CallRequest>,
}

/// What the supervisor needs to run a job on the function clock.
#[derive(Serialize, Deserialize)]
pub(crate) struct CallRequest {
    pub(crate) calls: Calls,
    /// The inherited file that holds their boards.
    pub(crate) boards: RawFd,
    /// Where the job moves after its warm-up.
    pub(crate) timing_cores: Vec<usize>,
}

impl Request {
    pub(crate) fn new(job: &Job, scratch: &Path, system_path: &str) -> Self {
        let bins = job.path.iter().map(|bin| bin.display().to_string());
        let path: Vec<String> = bins.chain([system_path.to_owned()]).collect();
        let home = scratch.display().to_string();
        let usual = [("PATH", path.join(":")), ("LANG", "C.UTF-8".into()), ("HOME", home.clone()), ("TMPDIR", home)];
        Self {
            command: job.command.clone(),
            env: usual.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(job.env.clone()).collect(),
            files: job.files.iter().map(|(from, name)| (from.clone().into(), name.clone())).collect(),
            stdin: job.stdin.clone(),
            limits: job.limits,
            scratch: scratch.to_owned(),
            confined: false,
            user: None,
            cores: job.cores.map(crate::cores::choose).unwrap_or_default(),
            calls: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) ending: Ending,
    /// Without the suspensions, if there were any.
    pub(crate) time: ProcessTime,
    pub(crate) was_suspended: bool,
    pub(crate) peak_memory_bytes: u64,
    pub(crate) left_running: usize,
    /// Present if there were calls, and it answered them all.
    pub(crate) called: Option<Called>,
    /// Standard output, standard error, then each file written: the order in which their bytes follow.
    pub(crate) outputs: Vec<Output>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Output {
    pub(crate) name: String,
    pub(crate) bytes: u64,
    pub(crate) executable: bool,
}

/// Why a command stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// It could not be executed, for this reason.
    NotStarted(String),
    WallLimit,
    CpuLimit,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
}

impl Ending {
    /// The rest of a sentence whose subject is the command.
    pub fn describe(&self, limits: &Limits) -> String {
        match self {
            Self::Exited(code) => format!("exited with code {code}"),
            Self::Signalled(signal) => format!("was ended by {}", signal_name(*signal)),
            Self::NotStarted(reason) => format!("could not be started: {reason}"),
            Self::WallLimit => format!("was stopped after {} s on the wall clock", limits.wall_seconds),
            Self::CpuLimit => format!("was stopped after {} s of processor time", limits.cpu_seconds),
            Self::MemoryLimit => format!("used more than {} MB of memory", limits.memory_mb),
            Self::OutputLimit => format!("wrote more than {} MB", limits.output_mb),
            Self::ProcessLimit => format!("ran more than {} processes and threads at once", limits.processes),
        }
    }
}

fn signal_name(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "a segmentation fault (SIGSEGV)".to_owned(),
        libc::SIGABRT => "an abort (SIGABRT)".to_owned(),
        libc::SIGFPE => "an arithmetic error (SIGFPE)".to_owned(),
        libc::SIGILL => "an illegal instruction (SIGILL)".to_owned(),
        libc::SIGBUS => "a bus error (SIGBUS)".to_owned(),
        other => format!("signal {other}"),
    }
}
