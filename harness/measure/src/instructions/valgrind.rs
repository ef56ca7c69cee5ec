//! Runs a job under callgrind, and says why if that gives no true count.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use boardjudge_reports::record::Limits;

use super::Counted;
use super::callgrind::Dump;
use boardjudge_base::tree;
use boardjudge_sandbox::{BUILD_LIMITS, Ending, Job, Sandbox};

/// The function of the drivers through which every call goes.
const MARKER: &str = "boardjudge_call";
const LIMITS: Limits = Limits { wall_seconds: 600.0, cpu_seconds: 300.0, memory_mb: 4096, ..BUILD_LIMITS };
/// The processor time of a count that the user did not ask for.
const UNASKED_SECONDS: f64 = 10.0;
/// The caches are the same on every machine, so that their misses are too. Each has its bytes, its ways and its line.
const OPTIONS: &str = "--tool=callgrind --quiet --vgdb=no --callgrind-out-file=callgrind.%p --separate-threads=yes \
                       --compress-strings=no --compress-pos=no --dump-instr=yes --dump-line=no --branch-sim=yes \
                       --cache-sim=yes --I1=32768,8,64 --D1=32768,8,64 --LL=8388608,16,64";
/// The C library's ways to start another program, which valgrind does not follow.
const STARTS_PROGRAM: [&str; 4] = ["execve", "fork", "vfork", "posix_spawn"];

/// What is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Calls,
    WholeProgram,
}

impl Scope {
    pub(super) fn is_whole(self) -> bool {
        self == Self::WholeProgram
    }
}

#[derive(Clone)]
pub struct Valgrind {
    program: PathBuf,
    limits: Limits,
    pub version: String,
}

impl Valgrind {
    pub fn find() -> Result<Self> {
        let remedy = "counting instructions needs valgrind; install it (on Debian: apt-get install valgrind)";
        let program = tree::find_program("valgrind").and_then(|found| found.canonicalize().ok()).context(remedy)?;
        let said = Command::new(&program).arg("--version").stdin(Stdio::null()).output().ok();
        let said = said.filter(|output| output.status.success()).context(remedy)?.stdout;
        let version = String::from_utf8_lossy(&said).trim().trim_start_matches("valgrind-").to_owned();
        Ok(Self { program, limits: LIMITS, version })
    }

    /// The valgrind that the user has asked for, or else one that gives up on slow programs, if there is one at all.
    pub fn find_if(is_asked_for: bool) -> Result<Option<Self>> {
        if is_asked_for {
            return Self::find().map(Some);
        }
        let limits = Limits { cpu_seconds: UNASKED_SECONDS, wall_seconds: 6.0 * UNASKED_SECONDS, ..LIMITS };
        Ok(Self::find().ok().map(|found| Self { limits, ..found }))
    }

    /// Whether callgrind starts in this sandbox.
    pub fn try_out(&self, sandbox: &Sandbox) -> Result<()> {
        let finished = sandbox.run(&self.wrap(Job::new(["true"], LIMITS), Scope::WholeProgram))?;
        anyhow::ensure!(
            finished.succeeded(),
            "valgrind does not run here; reinstall it. {}",
            finished.log_excerpt()?.trim()
        );
        Ok(())
    }

    fn wrap(&self, mut job: Job, scope: Scope) -> Job {
        let mut command = vec![self.program.to_string_lossy().into_owned()];
        command.extend(OPTIONS.split(' ').map(str::to_owned));
        if scope == Scope::Calls {
            command.extend([format!("--toggle-collect={MARKER}"), format!("--dump-after={MARKER}")]);
        }
        job.command.splice(..0, command);
        let prefix = self.program.ancestors().nth(2);
        job.tools.extend(prefix.iter().flat_map(|prefix| ["bin", "lib", "libexec"].map(|part| prefix.join(part))));
        // Otherwise the first call of each library function would include finding it.
        job.env.insert("LD_BIND_NOW".to_owned(), "1".to_owned());
        Job { limits: self.limits, cores: None, ..job }
    }

    /// What each call of the function cost, in order. A whole program is one call.
    pub(super) fn run(&self, sandbox: &Sandbox, job: Job, scope: Scope) -> Result<Counted<Vec<Dump>>> {
        let finished = sandbox.run(&self.wrap(job, scope))?;
        if finished.ending == Ending::CpuLimit && self.limits.cpu_seconds < LIMITS.cpu_seconds {
            return Ok(Err(format!("it takes over {UNASKED_SECONDS} s under valgrind; --instructions allows longer")));
        }
        if finished.ending == Ending::Signalled(libc::SIGILL) {
            return Ok(Err("it uses an instruction that valgrind lacks, such as AVX-512".to_owned()));
        }
        if !finished.succeeded() {
            let log = if finished.wrote_to_stderr() { finished.log_excerpt()? } else { String::new() };
            // valgrind's own remarks on this machine's caches start with `--`.
            let words = log
                .lines()
                .find(|line| !line.trim().is_empty() && !line.starts_with("--"))
                .map(|line| format!(" ({})", line.trim()));
            return Ok(Err(format!(
                "under valgrind it {}{}",
                finished.ending.describe(&LIMITS),
                words.unwrap_or_default()
            )));
        }
        let files = finished.files().collect::<Result<Vec<_>>>()?;
        let mut dumps: Vec<Dump> =
            files.iter().filter_map(|file| Dump::parse(&String::from_utf8_lossy(file))).collect();
        let threads: BTreeSet<_> = dumps.iter().map(|dump| (dump.process, dump.thread)).collect();
        let mut functions =
            dumps.iter().flat_map(|dump| &dump.samples).filter_map(|sample| sample.function.split('@').next());
        if threads.len() > 1 || functions.any(|function| STARTS_PROGRAM.contains(&function)) {
            return Ok(Err("it starts threads or processes, whose work would be missed".to_owned()));
        }
        dumps.retain(|dump| dump.total.instructions > 0);
        dumps.sort_by_key(|dump| dump.part);
        Ok(match scope {
            _ if !dumps.is_empty() => Ok(dumps),
            Scope::Calls => Err("valgrind cannot find the function; do not strip the executable".to_owned()),
            Scope::WholeProgram => Err("it starts another program, whose work would be missed".to_owned()),
        })
    }
}
