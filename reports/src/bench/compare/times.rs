//! Verdicts on wall times, which are as fine as the way the two runs were made allows, and no finer.

use serde::Serialize;

use super::{Row, Threshold, Verdict};
use crate::bench::Bench;
use crate::bench::interval::{quantile, sure_median};
use crate::bench::subject::{Bound, Timing};
use crate::record::{Machine, Run};
use crate::statistics::Estimate;

/// The chance that any interval of an interleaved comparison misses the truth. It is shared among the rows.
const RISK: f64 = 0.01;

/// How far two runs of one build differ beyond what their controls and their own spread show. Each process has its
/// own layout in memory, which no number of rounds inside it averages out.
const CORE_ALLOWANCE: f64 = 1.07;
/// The same, where the load on memory, on other cores or on the kernel counts too, which the controls do not see.
const SYSTEM_ALLOWANCE: f64 = 1.25;

/// The ground on which two runs' times can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub(super) enum Footing {
    /// Their rounds were pairs.
    Interleaved { confidence: f64 },
    /// They were made apart. The controls' times in the new run are `drift` times those in the old: on average,
    /// and at the least and most.
    Controlled { drift: f64, least: f64, most: f64 },
    /// There is none.
    NotCompared { cause: &'static str },
}

const NO_CONTROL: &str = "no control was timed";

impl Footing {
    pub(super) fn between(old: &Run, new: &Run, timed_rows: usize) -> Self {
        if !old.machine.is(&new.machine) {
            return Self::NotCompared { cause: "different machines" };
        }
        let Some((old, new)) = old.bench.as_ref().zip(new.bench.as_ref()) else {
            return Self::NotCompared { cause: NO_CONTROL };
        };
        if old.pairing.is_some() && old.pairing == new.pairing {
            return Self::Interleaved { confidence: 1.0 - RISK / timed_rows.max(1) as f64 };
        }
        if old.debug_build != new.debug_build {
            return Self::NotCompared { cause: "only one is a debug build" };
        }
        Self::from_controls(old, new).unwrap_or(Self::NotCompared { cause: NO_CONTROL })
    }

    fn from_controls(old: &Bench, new: &Bench) -> Option<Self> {
        let pairs = old.controls.iter().filter_map(|old| {
            let new = new.controls.iter().find(|new| new.name == old.name)?;
            Some((old.ns(), new.ns())).filter(|(old, new)| !old.is_empty() && !new.is_empty())
        });
        let drifts: Vec<f64> = pairs.map(|(old, new)| quantile(&new, 0.5) / quantile(&old, 0.5)).collect();
        Some(Self::Controlled {
            drift: drifts.iter().product::<f64>().powf(1.0 / drifts.len() as f64),
            least: drifts.iter().copied().reduce(f64::min)?,
            most: drifts.iter().copied().reduce(f64::max)?,
        })
    }

    /// Fills in an inconclusive row, and decides it if the times allow.
    pub(super) fn judge(self, row: Row, old: &Timing, new: &Timing, threshold: Threshold) -> Row {
        let row = Row { old: Some(quantile(&old.rounds, 0.5)), new: Some(quantile(&new.rounds, 0.5)), ..row };
        let ratio = match self {
            _ if old.boards != new.boards => Err("different boards"),
            Self::NotCompared { cause } if cause != NO_CONTROL => Err(cause),
            // A record compared with itself: there was one measurement, so there is no noise between two.
            _ if old.rounds == new.rounds && !matches!(self, Self::Controlled { drift, .. } if drift != 1.0) => {
                Ok(Estimate { value: 1.0, low: 1.0, high: 1.0 })
            }
            Self::NotCompared { cause } => Err(cause),
            _ if old.bound == Bound::Unknown => Err(NO_CONTROL),
            Self::Interleaved { confidence } => paired(old, new, confidence).ok_or("too few rounds"),
            Self::Controlled { drift, least, most } => {
                Ok(apart(old, new, Estimate { value: drift, low: least, high: most }))
            }
        };
        match ratio {
            Ok(ratio) => {
                let (low, high, verdict) = (Some(ratio.low), Some(ratio.high), verdict(ratio, threshold));
                Row { ratio: Some(ratio.value), low, high, verdict, ..row }
            }
            Err(cause) => row.noting(cause),
        }
    }
}

impl Machine {
    /// A new kernel does not make a new machine.
    pub(in crate::bench) fn is(&self, other: &Self) -> bool {
        (&self.id, &self.cpu, &self.arch, self.cores) == (&other.id, &other.cpu, &other.arch, other.cores)
    }
}

fn paired(old: &Timing, new: &Timing, confidence: f64) -> Option<Estimate> {
    let logs: Vec<f64> = old.rounds.iter().zip(&new.rounds).map(|(old, new)| (new / old).ln()).collect();
    Some(sure_median(&logs, 1.0 - confidence)?.map(f64::exp))
}

/// The interval takes every doubt at its worst. It uses quartiles, which do not close in as rounds are added,
/// because a machine that was unsteady during a run may as well have been so between the runs.
fn apart(old: &Timing, new: &Timing, drift: Estimate) -> Estimate {
    let allowance = if old.bound == Bound::Core { CORE_ALLOWANCE } else { SYSTEM_ALLOWANCE };
    let ratio = |share: f64| quantile(&new.rounds, share) / quantile(&old.rounds, 1.0 - share);
    Estimate {
        value: ratio(0.5) / drift.value,
        low: ratio(0.25) / drift.high / allowance,
        high: ratio(0.75) / drift.low * allowance,
    }
}

/// A verdict needs the whole interval on one side of the threshold.
fn verdict(ratio: Estimate, Threshold(percent): Threshold) -> Verdict {
    let margin = 1.0 + percent / 100.0;
    if ratio.low > margin {
        Verdict::Slower
    } else if ratio.high < 1.0 / margin {
        Verdict::Faster
    } else if ratio.low >= 1.0 / margin && ratio.high <= margin {
        Verdict::Unchanged
    } else {
        Verdict::Inconclusive
    }
}
