//! Compares two builds of boardjudge: each solver as a function, and the `validate` command as a whole program.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use boardjudge_base::terminal;
use boardjudge_measure::release::Release;
use boardjudge_reports::record::{Clock, Record};
use itertools::{Itertools, izip};

use super::trial::Plan;
use super::{Source, Trial};
use crate::bench::{Contender, Lineup};

/// How many boards are generated when none are given.
pub(crate) const BOARDS: u64 = 100_000;
const USUAL_TIME: Duration = Duration::from_secs(30);

/// The row of the whole command, and the solver that it runs.
const COMMAND: &str = "validate";
const COMMAND_SOLVER: &str = "simd";

/// Compares the `chosen` rows or, if there are none, all.
pub(crate) fn measure(
    trial: &Trial,
    lineup: &mut Lineup,
    sources: &[Source; 2],
    releases: &[Release; 2],
    chosen: &[String],
) -> Result<[Record; 2]> {
    let offer = |side: usize| {
        let offer = releases[side].offer(lineup.runner.sandbox(), trial.pool, trial.blank.rules);
        offer.with_context(|| format!("{} does not work as a boardjudge", sources[side].label))
    };
    let offers = [offer(0)?, offer(1)?];
    if offers[0].debug_build != offers[1].debug_build {
        let debug = &sources[usize::from(offers[1].debug_build)].label;
        bail!("only {debug} is a debug build; make both with `cargo build --release`");
    }
    let is_offered = |name: &String| name == COMMAND || offers.iter().any(|offer| offer.solvers.contains(name));
    if let Some(unknown) = chosen.iter().find(|name| !is_offered(name)) {
        bail!("neither build has a solver {unknown:?}; `boardjudge bench --quick` lists them");
    }
    let clock = if offers.iter().all(|offer| offer.has_functions) { Clock::Function } else { Clock::Process };
    let [old, new] = [0, 1].map(|side| {
        let Release { path, code_sha256, .. } = &releases[side];
        let solvers = offers[side].solvers.iter().map(|solver| (solver.as_str(), solver.as_str(), clock));
        let rows = solvers.chain([(COMMAND, COMMAND_SOLVER, Clock::Process)]);
        let rows = rows.filter(|(name, ..)| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name));
        let contender =
            |(name, solver, clock)| Contender::solver(name, lineup.runner.solver_in(path, solver, clock), code_sha256);
        rows.map(contender).collect_vec()
    });
    let old_rows = old.len();
    lineup.contenders = old.into_iter().chain(new).collect();

    let names = || lineup.contenders.iter().map(|contender| &contender.name);
    let lineages = names().unique().map(|name| names().positions(|other| other == name).collect()).collect_vec();
    let findings = trial.run(lineup, Plan { lineages: &lineages, usual_time: USUAL_TIME, ends_at_failure: true })?;
    if let Some(failure) = findings[..old_rows].iter().find_map(|finding| finding.series.failure.as_ref()) {
        bail!("{} is no baseline, since it fails: {}", sources[0].label, failure.reason);
    }
    let mut records = trial.sides(lineup, findings, old_rows);
    for (record, source, release, offer) in izip!(&mut records, sources, releases, offers) {
        record.tools.insert("boardjudge".to_owned(), release.version.clone());
        record.bench.iter_mut().for_each(|bench| bench.debug_build = offer.debug_build);
        if offer.debug_build {
            terminal::warn(format!("{} is a debug build; compare builds made with --release", source.label));
        }
    }
    Ok(records)
}
