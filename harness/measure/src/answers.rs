//! Checks functions on the same boards after they have been timed.
//!
//! Each sample of a function covers as many boards as suit its speed. So two versions with the same bug would otherwise
//! seem to make different mistakes, and a rare mistake could go unseen.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use boardjudge_datasets::answers::Answers;
use boardjudge_entry::{Function, Runner};
use rayon::prelude::*;

use crate::{BoardFile, Pool, Samples, limits_for, mistakes};

/// Runs each function on every board, or on an even spread of as many as the slowest answers in `time`. Any board that
/// one of them has got wrong is included. Mistakes and failures go into its series.
pub fn check_answers(
    runner: &Runner,
    pool: &Pool,
    mut versions: Vec<(&Function, &mut Samples)>,
    time: Duration,
) -> Result<()> {
    versions.retain(|(_, samples)| samples.failure.is_none());
    let best_times = versions.iter().filter_map(|(_, samples)| samples.ns_per_board().into_iter().reduce(f64::min));
    let Some(slowest) = best_times.reduce(f64::max) else { return Ok(()) };
    let mut positions = BTreeSet::from_iter(pool.spread((time.as_nanos() as f64 / slowest) as usize));
    positions.extend(versions.iter().flat_map(|(_, samples)| &samples.wrong));
    let positions = Vec::from_iter(positions);
    let boards = BoardFile::of(pool, positions.iter().copied())?;

    versions.into_par_iter().try_for_each(|(function, samples)| {
        let program = function.program.clone().unpinned(limits_for(pool.lines.len()));
        let attempt = runner.run(&program, boards.path(), positions.len())?;
        match attempt.failure {
            Some(failure) => samples.fail(failure),
            None => {
                let letters = Answers::read(&attempt.answers, positions.len()).letters;
                samples.wrong.extend(mistakes(&boards.key, &letters).into_keys().map(|at| positions[at]));
            }
        }
        Ok(())
    })
}
