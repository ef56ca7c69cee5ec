//! Compares two versions of AVR firmware in the simulator.

use std::slice;

use anyhow::{Context, Result, ensure};
use boardjudge_avr_bench::{Libraries, Options, Testbench};
use boardjudge_base::{provenance, terminal};
use boardjudge_entry::Submission;
use boardjudge_reports::record::{Command, Record};

use super::Source;
use crate::avr::profiles::Kept;
use crate::avr::{self, Simulations, Validation};
use crate::bench::Lineup;
use crate::input::Boards;

/// Measures each version as `avr` would. Gives its record, and the files of its profile.
pub(crate) fn measure(
    lineup: &Lineup,
    sources: &[Source; 2],
    submissions: &[Submission; 2],
    options: Options,
    boards: &Boards,
) -> Result<[(Record, Vec<Kept>); 2]> {
    let conditions = lineup.conditions;
    let sandbox = Some(lineup.runner.sandbox());
    let testbench = Testbench::open().context("cannot simulate firmware (--host times portable C on this machine)")?;
    let key = boards.dataset.key(conditions.rules);
    let side = |source: &Source, submission: &Submission| {
        // A relative path could be taken for the name of built-in firmware.
        let path = std::path::absolute(&source.path)?;
        let mut candidates =
            avr::open_candidates(slice::from_ref(&path), "validate", conditions, &Libraries::new(&[])?, sandbox)?;
        submission.name.clone_into(&mut candidates[0].name);
        let options = options.clone().profiled();
        let simulations =
            Simulations { candidates: &candidates, chips: &[conditions.chip], budget: None, sandbox, options };
        let mut record = provenance::new_run(Command::Avr, boards.info.clone(), conditions.rules);
        record.tools.extend(source.commit.iter().map(|commit| ("commit".to_owned(), commit.hash.clone())));
        let files = simulations.measure(&testbench, &Validation { boards: &boards.dataset, key: &key }, &mut record)?;
        anyhow::Ok((record, files))
    };
    let (old, new) = rayon::join(|| side(&sources[0], &submissions[0]), || side(&sources[1], &submissions[1]));
    let sides = [old?, new?];
    let failures = sides.each_ref().map(|(record, _)| record.avr.as_ref()?.measured.first()?.failure.as_ref());
    for (source, failure) in sources.iter().zip(failures).filter_map(|(source, failure)| Some((source, failure?))) {
        terminal::note(format!("{}: {}: {}\n{}", source.label, failure.status, failure.message, failure.log).trim());
    }
    ensure!(failures.contains(&None), "both programs failed, so there is nothing to compare");
    Ok(sides)
}
