//! Times one entry in every commit of a range, by turns in one run, so that drift cannot fake a step.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_entry::{BuildOptions, Failure};
use boardjudge_reports::record::{Bench, Commit, Record, Status};
use rayon::prelude::*;

use super::Trial;
use super::git::Place;
use super::trial::Plan;
use crate::bench::{Contender, Lineup};

/// Each keeps a build on the disk, and takes a turn in every round.
const MOST_COMMITS: usize = 200;
const TIME_FOR_EACH: Duration = Duration::from_secs(3);
const LEAST_TIME: Duration = Duration::from_secs(15);

/// Builds the entry in each commit on the range's first-parent line, after the commit that the range starts from.
pub(crate) fn build(lineup: &mut Lineup, path: &Path, range: &str, options: &BuildOptions) -> Result<()> {
    let place = Place::of(path).with_context(|| format!("--commits needs {} in a git repository", path.display()))?;
    let mut commits = place.commits(&["--first-parent", "--reverse"], range)?;
    let oldest =
        commits.first().with_context(|| format!("{range} has no commits; give a range such as main~10..main"))?;
    let count = commits.len();
    ensure!(count <= MOST_COMMITS, "{range} has {count} commits; give a range of at most {MOST_COMMITS}");
    let base = place.commits(&["--first-parent", "--skip=1", "--max-count=1"], &oldest.hash)?;
    commits.splice(..0, base);

    let build = |commit: &Commit| {
        let name = commit.short_hash.clone();
        let contender = match place.in_commit(commit.clone())? {
            Some(source) => lineup.build(name, &source.submission()?, options)?,
            None => {
                let reason = format!("This commit has no {}.", commit.path);
                let failure = Failure { status: Status::BuildFailed, reason, log: String::new() };
                Contender::entry(name, Err(failure), lineup.conditions.clock)?
            }
        };
        Ok(Contender { commit: Some(commit.clone()), ..contender })
    };
    lineup.contenders = commits.par_iter().map(build).collect::<Result<_>>()?;
    // The user did not ask for the commit before the range.
    if commits.len() > count && lineup.contenders[0].artifact.is_err() {
        lineup.contenders.remove(0);
    }
    let failures: Option<Vec<_>> =
        lineup.contenders.iter().map(|contender| contender.artifact.as_ref().err()).collect();
    if let Some([.., Failure { reason, log, .. }]) = failures.as_deref() {
        bail!("{} builds in no commit of {range}. The last one: {}", path.display(), format!("{reason}\n{log}").trim());
    }
    lineup.share_a_clock();
    Ok(())
}

pub(crate) fn measure(trial: &Trial, lineup: &Lineup, range: &str) -> Result<Record> {
    let count = lineup.contenders.len();
    let usual_time = LEAST_TIME.max(TIME_FOR_EACH * count as u32);
    let findings = trial.run(lineup, Plan { lineages: &[(0..count).collect()], usual_time, ends_at_failure: false })?;
    let first = findings.iter().find(|finding| finding.series.failure.is_none());
    let baseline = first.map(|finding| finding.series.name.clone()).unwrap_or_default();
    Ok(trial.record(lineup, findings, Bench { baseline, commits: Some(range.to_owned()), ..Bench::default() }))
}
