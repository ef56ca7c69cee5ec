//! Counts and times the versions of some programs by turns, until the gate has decided each step between them.

use std::time::Duration;

use anyhow::Result;
use boardjudge_base::provenance;
use boardjudge_measure::instructions::{COUNTED_BOARDS, Counter, Valgrind};
use boardjudge_measure::{Gate, Monotonic, Pool, Seconds, check_answers, measure_for_gate};
use boardjudge_reports::analysis::{Grounds, Standard};
use boardjudge_reports::record::{Bench, InstructionCount, Record, Series};
use itertools::Itertools;
use rayon::prelude::*;

use crate::bench::Lineup;

/// The processor time in which each function has its answers checked after it has been timed.
const CHECKING_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Trial<'a> {
    pub(crate) pool: &'a Pool<'a>,
    pub(crate) standard: &'a Standard,
    /// The limit on the timing, if the user has set one.
    pub(crate) seconds: Option<Seconds>,
    pub(crate) seed: u64,
    pub(crate) valgrind: Option<Valgrind>,
    /// What each record starts from.
    pub(crate) blank: Record,
}

/// Which contenders are compared, and for how long.
pub(super) struct Plan<'a> {
    /// Each lists the contenders that are versions of one program, oldest first.
    pub(super) lineages: &'a [Vec<usize>],
    pub(super) usual_time: Duration,
    /// Whether the user wants one verdict, and not one on every step.
    pub(super) ends_at_failure: bool,
}

/// What was found about one contender.
pub(super) struct Finding {
    pub(super) series: Series,
    pub(super) count: Option<InstructionCount>,
}

/// Whether those of these contenders that were built are all the same code.
fn is_one_program(lineup: &Lineup, lineage: &[usize]) -> bool {
    let digests = lineage.iter().filter_map(|&at| lineup.contenders[at].code_sha256.as_ref()).collect_vec();
    digests.len() > 1 && digests.iter().all_equal()
}

impl Trial<'_> {
    /// The counts come first, since they bear on how long the timing must go on.
    pub(super) fn run(&self, lineup: &Lineup, plan: Plan) -> Result<Vec<Finding>> {
        let Lineup { runner, contenders, .. } = lineup;
        let counts = self.counts(lineup, &plan)?;
        let grounds = |old: usize, new: usize| {
            let code = [old, new].map(|at| contenders[at].code_sha256.as_deref());
            let counts = [old, new].map(|at| counts[at].as_ref());
            Grounds::new(code, counts, self.standard.threshold, self.standard.counts_decide)
        };
        let gate = Gate { lineages: plan.lineages, grounds: &grounds, ends_at_failure: plan.ends_at_failure };
        let time = self.seconds.map_or(plan.usual_time, |seconds| seconds.0);
        let series = lineup.time(self.pool, self.seed, false, |mut targets| {
            measure_for_gate(&mut targets, time, &gate, self.seed, &Monotonic::new())?;
            let mut samples = Vec::from_iter(targets.iter_mut().map(|target| &mut target.series()[0]));
            for lineage in plan.lineages {
                let is_wrong = lineage.iter().any(|&at| samples[at].has_wrong_answers());
                if !is_wrong && is_one_program(lineup, lineage) {
                    continue;
                }
                let members = samples.iter_mut().enumerate().filter(|(at, _)| lineage.contains(at));
                let functions = members.filter_map(|(at, samples)| Some((contenders[at].function()?, &mut **samples)));
                check_answers(runner, self.pool, functions.collect(), CHECKING_TIME)?;
            }
            Ok(contenders.iter().zip(samples).map(|(contender, samples)| contender.series(samples)).collect_vec())
        })?;
        Ok(series.into_iter().zip(counts).map(|(series, count)| Finding { series, count }).collect())
    }

    /// Versions that are all the same code are counted only on request.
    fn counts(&self, lineup: &Lineup, plan: &Plan) -> Result<Vec<Option<InstructionCount>>> {
        let Lineup { runner, contenders, .. } = lineup;
        let Some(valgrind) = &self.valgrind else { return Ok(vec![None; contenders.len()]) };
        let counter = Counter::new(valgrind.clone(), self.pool, COUNTED_BOARDS)?;
        let counted =
            plan.lineages.iter().filter(|lineage| self.standard.counts_decide || !is_one_program(lineup, lineage));
        let counted = counted.flatten().copied().collect_vec();
        let count =
            |at: usize| counted.contains(&at).then(|| contenders[at].count(runner, &counter, false)).transpose();
        (0..contenders.len()).into_par_iter().with_max_len(1).map(count).collect()
    }

    /// A record of some of the findings of one lineup.
    pub(super) fn record(&self, lineup: &Lineup, findings: Vec<Finding>, bench: Bench) -> Record {
        let mut record = self.blank.clone();
        record.tools.extend(lineup.tools());
        record.instructions = findings.iter().filter_map(|finding| finding.count.clone()).collect();
        if let Some(valgrind) = self.valgrind.as_ref().filter(|_| !record.instructions.is_empty()) {
            record.tools.insert("valgrind".to_owned(), valgrind.version.clone());
        }
        let series = findings.into_iter().map(|finding| finding.series).collect();
        record.bench = Some(Bench { order_seed: self.seed, series, ..bench });
        record
    }

    /// The records of the first `old` findings and of the rest. They share a token, which says that their rounds are pairs.
    pub(super) fn sides(&self, lineup: &Lineup, mut findings: Vec<Finding>, old: usize) -> [Record; 2] {
        let token = provenance::sha256(format!("{} {}", jiff::Timestamp::now(), std::process::id()));
        let bench = Bench { pairing: Some(token[..16].to_owned()), ..Bench::default() };
        let new = findings.split_off(old);
        [findings, new].map(|side| self.record(lineup, side, bench.clone()))
    }
}
