//! Judging on Slurm: the shards as an array job, then the speed round as one job with a node to itself.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_reports::record::Record;

use super::shards::{self, Shards, Share};
use super::{Competition, ResultsFolder, progress};
use crate::entry::quoted;
use crate::input::Boards;
use crate::results::Saved;
use crate::terminal;

/// A shard that fails this often is failing for a reason that another try will not cure.
const SUBMISSIONS: usize = 3;
const POLL: Duration = Duration::from_secs(1);

/// A busy controller may not answer for a while.
const MOST_UNANSWERED_POLLS: usize = 120;

/// Names the job being waited for, so that the same command waits for it again after Ctrl-C.
const JOB: &str = "shards/job";

pub(crate) struct Cluster<'a> {
    pub(crate) competition: &'a Competition,
    pub(crate) boards: &'a Boards,
    pub(crate) output: &'a ResultsFolder,
    pub(crate) shards: u32,
    pub(crate) no_sandbox: bool,
    /// The options that each shard's `judge` must be given to judge the same contest.
    pub(crate) judge_options: Vec<String>,
    pub(crate) sbatch_options: &'a [String],
}

impl Cluster<'_> {
    pub(crate) fn judge(&self) -> Result<Record> {
        if let Ok(job) = fs::read_to_string(self.output.folder.path().join(JOB)) {
            self.wait(&job)?;
        }
        let mut missing = self.missing()?;
        for submission in 0..SUBMISSIONS {
            if missing.is_empty() {
                break;
            }
            if submission > 0 {
                terminal::warn(format!("shards that did not finish, and are submitted again: {missing}"));
            }
            self.submit_and_wait(&format!("--array={missing}"), "%a", &self.shard_script()?)?;
            missing = self.missing()?;
        }
        if let Some(first) = missing.split(',').next().filter(|first| !first.is_empty()) {
            bail!(
                "shards {missing} failed {SUBMISSIONS} times; mend the cause and run this again. {}",
                self.log(first)?
            );
        }

        let folders = (1..=self.shards).map(|index| self.place(&index.to_string())).collect::<Result<Vec<_>>>()?;
        let run = Shards::open(&folders)?.join(&self.output.folder)?;
        if shards::has_ties(&run) { self.speed_round(&folders) } else { Ok(run) }
    }

    fn speed_round(&self, shards: &[PathBuf]) -> Result<Record> {
        let merged = self.place("merge")?;
        let mut words = vec![text(&std::env::current_exe()?)?, "merge".to_owned(), "--out".to_owned(), text(&merged)?];
        words.extend(self.no_sandbox.then(|| "--no-sandbox".to_owned()));
        words.extend(shards.iter().map(|path| text(path)).collect::<Result<Vec<_>>>()?);
        for _ in 0..SUBMISSIONS {
            let _ = fs::remove_dir_all(&merged);
            self.submit_and_wait("--exclusive", "merge", &quoted(&words))?;
            if let Ok(saved) = Saved::open(&merged) {
                saved.copy_answers(&self.output.folder)?;
                return Ok(saved.run);
            }
        }
        bail!("the speed round failed {SUBMISSIONS} times; mend the cause and run this again. {}", self.log("merge")?)
    }

    /// The shards that have no finished run of this very contest, as a list for `--array`.
    fn missing(&self) -> Result<String> {
        let mut wanted = self.competition.shard(Share { index: 1, of: self.shards }, self.boards, self.no_sandbox)?;
        let mut missing = Vec::new();
        for index in 1..=self.shards {
            wanted.index = index;
            let contest =
                Saved::open(&self.place(&index.to_string())?).ok().and_then(|saved| saved.run.contest.clone());
            if contest.and_then(|contest| contest.shard).as_ref() != Some(&wanted) {
                missing.push(index.to_string());
            }
        }
        Ok(missing.join(","))
    }

    fn shard_script(&self) -> Result<String> {
        let contest = self.competition.settings.folder.canonicalize()?;
        let command = quoted(&[text(&std::env::current_exe()?)?, "judge".to_owned(), text(&contest)?]);
        let (options, shards) = (quoted(&self.judge_options), quoted(&[text(&self.place("")?)?]));
        let task = "\"$SLURM_ARRAY_TASK_ID\"";
        let own_jobs = self.judge_options.iter().any(|option| option.starts_with("--jobs="));
        let jobs = if own_jobs { "" } else { "--jobs \"${SLURM_CPUS_ON_NODE:-1}\"" };
        Ok(format!("{command} {options} {jobs} --shard {task}/{} --out {shards}{task}", self.shards))
    }

    fn submit_and_wait(&self, how: &str, log: &str, command: &str) -> Result<()> {
        fs::create_dir_all(self.place("")?)?;
        let logs = text(&self.place("")?)?.replace('%', "%%");
        let mut sbatch = Command::new("sbatch")
            .args(["--parsable", "--job-name=boardjudge", "--nodes=1", how, &format!("--output={logs}{log}.log")])
            .args(self.sbatch_options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot run sbatch; use --slurm on a cluster's login node, or split the work with --shard")?;
        // If it stops reading, its own message below says why.
        let _ = sbatch.stdin.take().map(|mut script| writeln!(script, "#!/bin/sh\nexec {command}"));
        let output = sbatch.wait_with_output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "sbatch refused the job (pass it options with --sbatch): {complaint}");
        let job: String =
            String::from_utf8_lossy(&output.stdout).trim().chars().take_while(char::is_ascii_digit).collect();
        self.output.folder.write(JOB, &job)?;
        terminal::note(format!("submitted Slurm job {job} ({how})"));
        self.wait(&job)
    }

    fn wait(&self, job: &str) -> Result<()> {
        let bar = terminal::progress(self.competition.contestants.len() as u64);
        let mut unanswered = 0;
        loop {
            let output = Command::new("squeue").args(["--noheader", "--array", "--format=%T", "--jobs", job]).output();
            let output = output.context("cannot run squeue; put Slurm's commands on the PATH")?;
            let (states, complaint) =
                (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            if output.status.success() && states.trim().is_empty() || complaint.contains("Invalid job id") {
                return Ok(fs::remove_file(self.output.folder.path().join(JOB))?);
            }
            unanswered = if output.status.success() { 0 } else { unanswered + 1 };
            ensure!(
                unanswered < MOST_UNANSWERED_POLLS,
                "squeue keeps failing; run this again when it works: {complaint}"
            );
            let scored = (1..=self.shards).filter_map(|index| self.place(&index.to_string()).ok());
            bar.set_position(scored.map(|shard| progress::steps_in(&shard).count() as u64).sum());
            let (running, waiting) = (states.matches("RUNNING").count(), states.matches("PENDING").count());
            bar.set_message(format!("Slurm job {job}: {running} running, {waiting} waiting"));
            std::thread::sleep(POLL);
        }
    }

    /// A path in the run's `shards/` that is the same on every node.
    fn place(&self, name: &str) -> Result<PathBuf> {
        Ok(self.output.folder.path().canonicalize()?.join("shards").join(name))
    }

    fn log(&self, name: &str) -> Result<String> {
        let path = self.place(&format!("{name}.log"))?;
        let log = fs::read_to_string(&path).unwrap_or_default();
        let last = log.lines().last().unwrap_or("nothing; check that the nodes can see this folder and this binary");
        Ok(format!("{} ends with: {last}", path.display()))
    }
}

fn text(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8; rename it to use Slurm", path.display()))
}
