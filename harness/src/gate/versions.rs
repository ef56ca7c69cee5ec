//! Compares two versions of an entry on this machine, and profiles them if the new one is slower.

use std::time::Duration;

use anyhow::{Result, ensure};
use boardjudge_base::terminal;
use boardjudge_entry::{BuildOptions, Submission};
use boardjudge_measure::instructions::Counter;
use boardjudge_reports::analysis::Comparison;
use boardjudge_reports::record::Record;
use rayon::prelude::*;

use super::trial::Plan;
use super::{Source, Trial};
use crate::bench::{Contender, Lineup};

const USUAL_TIME: Duration = Duration::from_secs(15);
/// Enough to tell which lines grew.
const PROFILED_BOARDS: usize = 2000;

/// Builds both versions under the new one's name.
pub(crate) fn build(
    lineup: &mut Lineup,
    sources: &[Source; 2],
    submissions: &[Submission; 2],
    options: &BuildOptions,
) -> Result<()> {
    let name = &submissions[1].name;
    let build = |(source, submission): (&Source, &Submission)| {
        let contender = lineup.build(source.label.clone(), submission, options)?;
        contender.ensure_available()?;
        Ok(Contender { name: name.clone(), commit: source.commit.clone(), ..contender })
    };
    lineup.contenders = sources.par_iter().zip(submissions).map(build).collect::<Result<_>>()?;
    lineup.share_a_clock();
    Ok(())
}

pub(crate) fn measure(trial: &Trial, lineup: &Lineup, sources: &[Source; 2]) -> Result<[Record; 2]> {
    let plan = Plan { lineages: &[vec![0, 1]], usual_time: USUAL_TIME, ends_at_failure: true };
    let findings = trial.run(lineup, plan)?;
    for (source, finding) in sources.iter().zip(&findings) {
        if let Some(failure) = &finding.series.failure {
            terminal::note(format!("{}: {}: {}", source.label, failure.status, failure.reason));
        }
    }
    let has_result = findings.iter().any(|finding| finding.series.failure.is_none());
    ensure!(has_result, "both programs failed, so there is nothing to compare");

    let mut records = trial.sides(lineup, findings, 1);
    let comparison = Comparison::by(trial.standard.clone(), [("", &records[0]), ("", &records[1])], None)?;
    if comparison.is_slower(&lineup.contenders[1].name) {
        add_profiles(trial, lineup, &mut records)?;
    }
    Ok(records)
}

/// Only what could be counted can be profiled.
fn add_profiles(trial: &Trial, lineup: &Lineup, records: &mut [Record; 2]) -> Result<()> {
    let is_counted = |record: &Record| record.instructions.iter().any(|count| count.instructions.is_some());
    let Some(valgrind) = trial.valgrind.clone().filter(|_| records.iter().all(is_counted)) else { return Ok(()) };
    // A whole program may insist on the number of boards that it was counted on.
    let boards = if lineup.are_functions() { PROFILED_BOARDS } else { records[1].instructions[0].boards as usize };
    let counter = Counter::new(valgrind, trial.pool, boards)?;
    records.par_iter_mut().zip(&lineup.contenders).for_each(|(record, contender)| {
        match contender.profile(&lineup.runner, &counter, false, trial.pool, None) {
            Ok(profile) => record.profiles.push(profile),
            Err(error) => terminal::warn(format!("the lines that grew cannot be shown: {error:#}")),
        }
    });
    Ok(())
}
