//! Judging on Slurm: the shards as an array job, then the speed round as one job with a node to itself.

mod queue;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use boardjudge_reports::record::Record;
use itertools::Itertools;

use super::shards::{self, Shards, Share};
use super::{Competition, ResultsFolder};
use crate::input::Boards;
use boardjudge_base::{provenance, terminal};
use boardjudge_entry::quoted;
use boardjudge_sandbox::BUILD_LIMITS;
use boardjudge_store::progress;
use boardjudge_store::results::Saved;
use queue::Job;

/// A shard that fails this often is failing for a reason that another try will not cure.
const SUBMISSIONS: usize = 3;

/// How long files written on a node may take to appear here. NFS keeps what it knows of a folder for up to a minute.
const GRACE: Duration = Duration::from_secs(65);
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// The judge's own memory beside each entry, apart from its copies of the boards.
const JUDGE_MB: u64 = 256;
const COPIES_OF_BOARDS: u64 = 4;

/// Names the job being waited for, so that the same command waits for it again after Ctrl-C. Empty if there is none.
const JOB: &str = "shards/job";

/// The name of the speed round's task. The others are named by their numbers.
const MERGE: &str = "merge";

/// How a task's log ends if it failed, before the id of its job.
const FAILED: &str = "failed in job ";

pub(crate) struct Cluster<'a> {
    pub(crate) competition: &'a Competition,
    pub(crate) boards: &'a Boards,
    pub(crate) output: &'a ResultsFolder,
    pub(crate) shards: u32,
    pub(crate) no_sandbox: bool,
    /// How many entries a task scores at once, if not one for each of its processors.
    pub(crate) jobs: Option<usize>,
    /// The options that each shard's `judge` must be given to judge the same contest.
    pub(crate) judge_options: Vec<String>,
    pub(crate) sbatch_options: &'a [String],
}

impl Cluster<'_> {
    pub(crate) fn judge(&self) -> Result<Record> {
        self.reserve()?;
        // Of a job that ended while nobody was waiting, the files have had their time to appear.
        if let Some(job) = Job::in_text(&fs::read_to_string(self.output.folder.path().join(JOB)).unwrap_or_default()) {
            self.wait(&job)?;
        }
        let script = self.shard_script()?;
        self.complete(
            || self.missing_shards(),
            |tasks| {
                let how = [format!("--array={}", tasks.join(","))].into_iter().chain(self.memory(self.jobs));
                self.submit(how.collect(), "%a", &script)
            },
        )?;
        let folders = (1..=self.shards).map(|index| self.place(&index.to_string())).collect::<Result<Vec<_>>>()?;
        let shards = Shards::open(&folders)?;
        let run = shards.join(&self.output.folder)?;
        if shards::needs_times(&run) { self.speed_round(&shards, &folders) } else { Ok(run) }
    }

    /// Slurm writes over its logs without asking, so a user's files of those names stop the first submission.
    fn reserve(&self) -> Result<()> {
        let has_shard = self.place("1")?.join(progress::FOLDER).exists();
        let is_first = !has_shard && !self.output.folder.owns(JOB);
        self.output.folder.reserve([JOB].into_iter().chain(is_first.then_some("shards/*.log")))
    }

    /// The merged run is filed under a digest of what it depends on, so a finished one is found again.
    fn speed_round(&self, shards: &Shards, folders: &[PathBuf]) -> Result<Record> {
        let settings = &self.competition.settings;
        let own_boards = settings.speed.dataset.as_ref().map(fs::read).transpose()?.map(provenance::sha256);
        let inputs = provenance::digest(&(shards.digests(), &settings.speed, own_boards))?;
        let merged = self.place(&format!("{MERGE}-{inputs:.12}"))?;
        let mut words = vec![text(&std::env::current_exe()?)?, "merge".to_owned(), "--out".to_owned(), text(&merged)?];
        words.extend(["--contest".to_owned(), text(&settings.folder.canonicalize()?)?]);
        words.extend(["--times-from".to_owned(), text(&self.output.folder.path().canonicalize()?)?]);
        words.extend(self.no_sandbox.then(|| "--no-sandbox".to_owned()));
        words.extend(folders.iter().map(|path| text(path)).collect::<Result<Vec<_>>>()?);
        self.complete(
            || Ok(Vec::from_iter(finished(&merged).is_none().then(|| MERGE.to_owned()))),
            |_| {
                self.submit(
                    ["--exclusive".to_owned()].into_iter().chain(self.memory(Some(1))).collect(),
                    MERGE,
                    &quoted(&words),
                )
            },
        )?;
        let saved = Saved::open(&merged)?;
        saved.copy_answers(&self.output.folder)?;
        Ok(saved.run)
    }

    /// Submits the tasks that are `missing` until there are none.
    fn complete(
        &self,
        missing: impl Fn() -> Result<Vec<String>>,
        submit: impl Fn(&[String]) -> Result<Job>,
    ) -> Result<()> {
        let mut tasks = missing()?;
        for submission in 0..SUBMISSIONS {
            if tasks.is_empty() {
                break;
            }
            if submission > 0 {
                terminal::warn(format!("tasks that did not finish, and are submitted again: {}", tasks.join(",")));
            }
            let job = submit(&tasks)?;
            self.wait(&job)?;
            let ended = Instant::now();
            tasks = missing()?;
            while ended.elapsed() < GRACE && !tasks.iter().all(|task| self.has_failed(task, &job)) {
                std::thread::sleep(LOOK_AGAIN);
                tasks = missing()?;
            }
        }
        let Some(first) = tasks.first() else { return Ok(()) };
        let what = if first == MERGE { "the speed round".to_owned() } else { format!("shards {}", tasks.join(",")) };
        bail!("{what} failed {SUBMISSIONS} times; mend the cause and run this again. {}", self.last_words(first)?)
    }

    /// The shards that have no finished run of this very contest.
    fn missing_shards(&self) -> Result<Vec<String>> {
        let mut wanted = self.competition.shard(Share { index: 1, of: self.shards }, self.boards, self.no_sandbox)?;
        let mut missing = Vec::new();
        for index in 1..=self.shards {
            wanted.index = index;
            let contest = finished(&self.place(&index.to_string())?).and_then(|saved| saved.run.contest.clone());
            if contest.and_then(|contest| contest.shard).as_ref() != Some(&wanted) {
                missing.push(index.to_string());
            }
        }
        Ok(missing)
    }

    fn shard_script(&self) -> Result<String> {
        let contest = self.competition.settings.folder.canonicalize()?;
        let command = quoted(&[text(&std::env::current_exe()?)?, "judge".to_owned(), text(&contest)?]);
        let (options, shards) = (quoted(&self.judge_options), quoted(&[text(&self.place("")?)?]));
        let task = "\"$SLURM_ARRAY_TASK_ID\"";
        let jobs = self.jobs.map_or("\"${SLURM_CPUS_ON_NODE:-1}\"".to_owned(), |jobs| jobs.to_string());
        Ok(format!("{command} {options} --jobs {jobs} --shard {task}/{} --out {shards}{task}", self.shards))
    }

    /// Asks for enough memory for so many entries at once, or for one on each processor, unless the user has asked.
    /// With less, the node would kill an entry that keeps to its limits. A sandbox's files are in memory too.
    fn memory(&self, entries: Option<usize>) -> Option<String> {
        let is_given = self.sbatch_options.iter().any(|option| {
            option.split(['=', ' ']).next().is_some_and(|name| name == "--mem" || name.starts_with("--mem-per-"))
        });
        let is_inherited = std::env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(b"SBATCH_MEM_PER_"));
        let limits = [self.competition.settings.limits, BUILD_LIMITS];
        let boards = (COPIES_OF_BOARDS * self.boards.dataset.crlf().len() as u64) >> 20;
        let each = limits.iter().map(|limits| limits.memory_mb + limits.output_mb).max()? + JUDGE_MB + boards;
        (!is_given && !is_inherited).then(|| match entries {
            Some(entries) => format!("--mem={}M", each * entries as u64),
            None => format!("--mem-per-cpu={each}M"),
        })
    }

    fn submit(&self, how: Vec<String>, log: &str, command: &str) -> Result<Job> {
        self.output.folder.write(JOB, "")?;
        let logs = text(&self.place("")?)?.replace('%', "%%");
        let usual = ["--job-name=boardjudge".to_owned(), "--nodes=1".to_owned(), format!("--output={logs}{log}.log")];
        let script =
            format!("#!/bin/sh\n{command} && exit\necho \"{FAILED}${{SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}}\"\nexit 2\n");
        let job = Job::submit(&[&usual, &how[..], self.sbatch_options].concat(), &script)?;
        self.output.folder.write(JOB, job.to_string())?;
        terminal::note(format!("submitted Slurm job {job} ({})", how.iter().join(" ")));
        Ok(job)
    }

    fn wait(&self, job: &Job) -> Result<()> {
        let bar = terminal::progress(self.competition.contestants.len() as u64);
        job.wait(|states| {
            let scored = (1..=self.shards).filter_map(|index| self.place(&index.to_string()).ok());
            bar.set_position(scored.map(|shard| progress::steps_in(&shard).count() as u64).sum());
            let [running, waiting] =
                ["RUNNING", "PENDING"].map(|state| states.iter().filter(|&&is| is == state).count());
            bar.set_message(format!("Slurm job {job}: {running} running, {waiting} waiting"));
        })?;
        self.output.folder.write(JOB, "")
    }

    /// A path in the run's `shards/` that is the same on every node.
    fn place(&self, name: &str) -> Result<PathBuf> {
        Ok(self.output.folder.path().canonicalize()?.join("shards").join(name))
    }

    fn log(&self, task: &str) -> Result<(PathBuf, String)> {
        let path = self.place(&format!("{task}.log"))?;
        let log = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        Ok((path, log))
    }

    /// Whether there is no use in waiting for this task's files.
    fn has_failed(&self, task: &str, job: &Job) -> bool {
        self.log(task).is_ok_and(|(_, log)| log.lines().any(|line| line == format!("{FAILED}{}", job.id)))
    }

    fn last_words(&self, task: &str) -> Result<String> {
        let (path, log) = self.log(task)?;
        let last = log.lines().rfind(|line| !line.starts_with(FAILED));
        let last = last.unwrap_or("nothing; check that the nodes can see this folder and this binary");
        Ok(format!("{} ends with: {last}", path.display()))
    }
}

/// The run in a folder, once its record and all the files that it names can be read from here.
fn finished(folder: &Path) -> Option<Saved> {
    Saved::open(folder).ok().filter(|saved| saved.boards().is_ok() && saved.check_answers().is_ok())
}

fn text(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8; rename it to use Slurm", path.display()))
}
