//! Slurm's own commands: submitting a job with `sbatch`, and asking `squeue` whether it has ended.

use std::fmt;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// Each question loads the controller that all users share, so the pause doubles from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// A busy controller may not answer for some minutes.
const MOST_UNANSWERED: usize = 12;

/// A submitted job, written `ID` or `ID;CLUSTER` as by `sbatch --parsable`.
#[derive(Debug, PartialEq)]
pub(super) struct Job {
    pub(super) id: u64,
    cluster: Option<String>,
}

impl Job {
    /// A site's wrapper may print a banner before the id, or drop `--parsable`.
    pub(super) fn in_text(text: &str) -> Option<Self> {
        text.lines().rev().find_map(|line| {
            let line = line.trim().trim_start_matches("Submitted batch job ").replace(" on cluster ", ";");
            let (id, cluster) = line.split_once(';').map_or((&*line, None), |(id, cluster)| (id, Some(cluster)));
            let is_name = cluster.is_none_or(|name| !name.is_empty() && !name.contains(char::is_whitespace));
            Some(Self { id: id.parse().ok().filter(|_| is_name)?, cluster: cluster.map(str::to_owned) })
        })
    }

    pub(super) fn submit(options: &[String], script: &str) -> Result<Self> {
        let mut sbatch = Command::new("sbatch")
            .arg("--parsable")
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot run sbatch; use --slurm on a cluster's login node, or split the work with --shard")?;
        // If it stops reading, its own message below says why.
        let _ = sbatch.stdin.take().map(|mut input| input.write_all(script.as_bytes()));
        let output = sbatch.wait_with_output()?;
        let (said, complaint) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        ensure!(output.status.success(), "sbatch refused the job (pass it options with --sbatch): {complaint}");
        Self::in_text(&said).with_context(|| {
            format!(
                "sbatch gave no job id; if it did submit the job, run this again when that has ended. It said: {said}"
            )
        })
    }

    /// Returns when the job has left the queue. `show` gets the states of its tasks after each question.
    pub(super) fn wait(&self, mut show: impl FnMut(&[&str])) -> Result<()> {
        let (mut pause, mut unanswered) = (FIRST_PAUSE, 0);
        loop {
            let output = self.squeue().output().context("cannot run squeue; put Slurm's commands on the PATH")?;
            let (said, complaint) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            // Beside the states there may be a banner, or the heading of a cluster.
            let states: Vec<&str> = said.lines().map(str::trim).filter(|line| is_state(line)).collect();
            if output.status.success() && states.is_empty() || complaint.contains("Invalid job id") {
                return Ok(());
            }
            unanswered = if output.status.success() { 0 } else { unanswered + 1 };
            ensure!(unanswered < MOST_UNANSWERED, "squeue keeps failing; run this again when it works: {complaint}");
            show(&states);
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    fn squeue(&self) -> Command {
        let mut squeue = Command::new("squeue");
        squeue.args(["--noheader", "--array", "--format=%T", "--jobs", &self.id.to_string()]);
        squeue.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        // These are the user's usual filters and columns, which could hide the job or list it after its end.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
            squeue.env_remove(name);
        }
        squeue
    }
}

impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.id)?;
        self.cluster.iter().try_for_each(|cluster| write!(out, ";{cluster}"))
    }
}

fn is_state(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_uppercase())
        && line.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_found_in_whatever_sbatch_prints() {
        let cases = [
            ("41\n", Some("41")),
            ("41;beta\r\n", Some("41;beta")),
            ("2027 budget: 90% used\n41\nThank you\n", Some("41")),
            ("Submitted batch job 41 on cluster beta\n", Some("41;beta")),
            ("3; or more nodes are down\n", None),
            ("", None),
        ];
        for (said, job) in cases {
            assert_eq!(Job::in_text(said).map(|job| job.to_string()).as_deref(), job, "{said:?}");
        }
    }
}
