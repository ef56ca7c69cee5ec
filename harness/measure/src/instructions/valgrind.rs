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
pub(super) const MARKER: &str = "boardjudge_call";
const LIMITS: Limits = Limits { wall_seconds: 600.0, cpu_seconds: 300.0, memory_mb: 4096, ..BUILD_LIMITS };

#[derive(Clone)]
pub struct Valgrind {
    program: PathBuf,
    pub version: String,
}

impl Valgrind {
    pub fn find() -> Result<Self> {
        let remedy = "counting instructions needs valgrind; install it (on Debian: apt-get install valgrind)";
        let program = tree::find_program("valgrind").and_then(|found| found.canonicalize().ok()).context(remedy)?;
        let said = Command::new(&program).arg("--version").stdin(Stdio::null()).output().ok();
        let said = said.filter(|output| output.status.success()).context(remedy)?.stdout;
        Ok(Self { program, version: String::from_utf8_lossy(&said).trim().trim_start_matches("valgrind-").to_owned() })
    }

    /// Whether callgrind starts in this sandbox.
    pub fn try_out(&self, sandbox: &Sandbox) -> Result<()> {
        let finished = sandbox.run(&self.wrap(Job::new(["true"], LIMITS), false))?;
        anyhow::ensure!(
            finished.succeeded(),
            "valgrind does not run here; reinstall it. {}",
            finished.log_excerpt()?.trim()
        );
        Ok(())
    }

    fn wrap(&self, mut job: Job, in_detail: bool) -> Job {
        let options = format!(
            "--tool=callgrind --quiet --vgdb=no --callgrind-out-file=callgrind.%p --toggle-collect={MARKER} \
             --dump-after={MARKER} --separate-threads=yes --compress-strings=no --compress-pos=no --dump-instr=yes \
             --dump-line=no --branch-sim={}",
            if in_detail { "yes" } else { "no" }
        );
        let program = self.program.to_string_lossy();
        job.command.splice(..0, [&*program].into_iter().chain(options.split(' ')).map(str::to_owned));
        let prefix = self.program.ancestors().nth(2);
        job.tools.extend(prefix.iter().flat_map(|prefix| ["bin", "lib", "libexec"].map(|part| prefix.join(part))));
        // Otherwise the first call of each library function would include finding it.
        job.env.insert("LD_BIND_NOW".to_owned(), "1".to_owned());
        Job { limits: LIMITS, cores: None, ..job }
    }

    /// What each call of the function cost, in order. `in_detail` adds branch misses.
    pub(super) fn run(&self, sandbox: &Sandbox, job: Job, in_detail: bool) -> Result<Counted<Vec<Dump>>> {
        let finished = sandbox.run(&self.wrap(job, in_detail))?;
        if finished.ending == Ending::Signalled(libc::SIGILL) {
            return Ok(Err("it uses an instruction that valgrind lacks, such as AVX-512".to_owned()));
        }
        if !finished.succeeded() {
            let log = if finished.wrote_to_stderr() { finished.log_excerpt()? } else { String::new() };
            let words = log.lines().find(|line| !line.trim().is_empty()).map(|line| format!(" ({})", line.trim()));
            return Ok(Err(format!(
                "under valgrind it {}{}",
                finished.ending.describe(&LIMITS),
                words.unwrap_or_default()
            )));
        }
        let files = finished.files().collect::<Result<Vec<_>>>()?;
        let mut dumps: Vec<Dump> =
            files.iter().filter_map(|file| Dump::parse(&String::from_utf8_lossy(file))).collect();
        if dumps.iter().map(|dump| (dump.process, dump.thread)).collect::<BTreeSet<_>>().len() > 1 {
            return Ok(Err("it starts threads or processes, whose work would be missed".to_owned()));
        }
        dumps.retain(|dump| dump.total.instructions > 0);
        dumps.sort_by_key(|dump| dump.part);
        Ok(if dumps.is_empty() {
            Err("valgrind cannot find the function; do not strip the executable".to_owned())
        } else {
            Ok(dumps)
        })
    }
}
