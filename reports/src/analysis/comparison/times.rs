//! The verdicts on wall times. Interleaved runs get a narrow interval, and runs made apart get a worst-case one.
//!
//! For runs made apart, the ratio of the medians is divided by the mean change of the controls. Its interval covers:
//!
//! | Uncertainty | By |
//! |---|---|
//! | which samples are typical | the ratio of the medians, and of any times from the 5th to the 25th percentile of each run |
//! | how much the machine changed | the controls that changed most and least, widened by how far they disagree |
//! | the layout of a process in memory | a further 8%, or 25% for programs and `out-of-cache`, times the number of threads |
//!
//! Even that can miss, since a neighbour can slow a solver and not the controls. So the gate halves its lower end and
//! doubles its upper end.

use serde::Serialize;

use super::grounds::Grounds;
use super::row::{Change, Note, Obstacle, Row};
use crate::analysis::Estimate;
use crate::analysis::estimate::quantile;
use crate::analysis::subject::{Bound, Setting, Timing};
use crate::record::{Bench, Record};

/// The chance that any interval of an interleaved comparison misses the truth. It is shared among the rows.
pub const GATE_RISK: f64 = 0.01;

/// The shares of a run's samples between which its quick times lie. The two are close in a quiet run. In a busy one
/// they are far apart, and even the quickest time may be spoilt.
const QUICK: [f64; 2] = [0.05, 0.25];
/// With fewer, none may be undisturbed.
const FEWEST_SAMPLES: usize = 6;
/// A neighbour on the same core can take half of it for a whole run, and the controls need not notice.
const UNSEEN_DRIFT: f64 = 2.0;

/// The basis on which two runs' times can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub(crate) enum Basis {
    /// Their rounds were pairs.
    Interleaved { confidence: f64 },
    /// They were made apart. The controls' times in the new run are `drift` times those in the old, and
    /// those of unchanged code may be from `least` to `most` times.
    Controlled { drift: f64, least: f64, most: f64 },
    /// There is none.
    NotCompared { cause: Obstacle },
}

impl Basis {
    pub(crate) fn between(old: &Record, new: &Record, timed_rows: usize) -> Self {
        if !old.machine.is(&new.machine) {
            return Self::NotCompared { cause: Obstacle::DifferentMachines };
        }
        let Some((old, new)) = old.bench.as_ref().zip(new.bench.as_ref()) else {
            return Self::NotCompared { cause: Obstacle::NoControl };
        };
        if old.pairing.is_some() && old.pairing == new.pairing {
            return Self::Interleaved { confidence: 1.0 - GATE_RISK / timed_rows.max(1) as f64 };
        }
        if old.debug_build != new.debug_build {
            return Self::NotCompared { cause: Obstacle::OneDebugBuild };
        }
        Self::from_controls(old, new).unwrap_or(Self::NotCompared { cause: Obstacle::NoControl })
    }

    fn from_controls(old: &Bench, new: &Bench) -> Option<Self> {
        let pairs = old.controls.iter().filter_map(|old| {
            let new = new.controls.iter().find(|new| new.name == old.name)?;
            Some((old.ns(), new.ns())).filter(|(old, new)| !old.is_empty() && !new.is_empty())
        });
        let drifts: Vec<[f64; 2]> =
            pairs.map(|(old, new)| [QUICK[0], 0.5].map(|share| ratio_at(share, &old, &new))).collect();
        let drift = drifts.iter().map(|[_, median]| median).product::<f64>().powf(1.0 / drifts.len() as f64);
        let all = drifts.as_flattened().iter().copied();
        let (least, most) = (all.clone().reduce(f64::min)?, all.reduce(f64::max)?);
        // What slows one control more than another may slow a solver more again.
        let disagreement = most / least;
        Some(Self::Controlled { drift, least: least / disagreement, most: most * disagreement })
    }

    /// Fills in a row of time, and decides it if the grounds allow. Also gives as much as the times surely show.
    pub(super) fn judge(self, row: Row, old: &Timing, new: &Timing, grounds: Grounds) -> (Row, Option<Estimate>) {
        let mut row = Row { figures: Some([old, new].map(|side| quantile(&side.samples, 0.5))), ..row };
        let mut sure = None;
        match self.ratio(old, new) {
            Ok(ratio) if matches!(self, Self::Controlled { .. }) && ratio.low < ratio.high => {
                row.ratio = Some(ratio);
                sure = Some(judge_apart(&mut row, ratio, grounds));
            }
            Ok(ratio) => {
                row.ratio = Some(ratio);
                row.verdict = grounds.time_verdict(ratio, grounds.is_within_threshold(ratio.value));
                sure = Some(ratio);
            }
            Err(cause) => {
                row.note = Note::NoVerdict(cause);
                if grounds.counts_show_no_growth() {
                    row.verdict = Change::Acceptable;
                }
            }
        }
        if grounds.same_code {
            row.verdict = Change::Unchanged;
            row.note = Note::SameCode;
        }
        (row, sure)
    }

    fn ratio(self, old: &Timing, new: &Timing) -> Result<Estimate, Obstacle> {
        match self {
            _ if old.boards != new.boards => Err(Obstacle::DifferentBoards),
            Self::NotCompared { cause } if cause != Obstacle::NoControl => Err(cause),
            // A record compared with itself: there was one measurement, so there is no noise between two.
            _ if old.samples == new.samples && !matches!(self, Self::Controlled { drift, .. } if drift != 1.0) => {
                Ok(Estimate::exactly(1.0))
            }
            Self::NotCompared { cause } => Err(cause),
            _ if old.bound == Bound::Unknown => Err(Obstacle::NoControl),
            Self::Interleaved { confidence } => Estimate::ratio(&old.samples, &new.samples, 1.0 - confidence)
                .and_then(Estimate::bounded)
                .ok_or(Obstacle::TooFewRounds),
            _ if old.samples.len().min(new.samples.len()) < FEWEST_SAMPLES => Err(Obstacle::TooFewRounds),
            Self::Controlled { drift, least, most } => {
                Ok(apart(old, new, Estimate { value: drift, low: least, high: most }))
            }
        }
    }
}

/// Decides a row of times from separate runs, and gives their ratio with room for drift that nothing measured.
fn judge_apart(row: &mut Row, ratio: Estimate, grounds: Grounds) -> Estimate {
    let sure = Estimate { low: ratio.low / UNSEEN_DRIFT, high: ratio.high * UNSEEN_DRIFT, ..ratio };
    row.verdict = grounds.time_verdict(sure, grounds.is_within_threshold(ratio.low));
    // A busy machine can stretch a wall time by any factor. Only the function clock leaves waiting out.
    if row.verdict == Change::Slower && !matches!(row.setting, Setting::Function { .. }) {
        row.verdict = Change::Inconclusive;
    }
    if matches!(row.verdict, Change::Inconclusive | Change::Acceptable) {
        if !grounds.is_within_threshold(ratio.low) {
            row.note = Note::Seems(Change::Slower);
        } else if !grounds.is_within_threshold(1.0 / ratio.high) {
            row.note = Note::Seems(Change::Faster);
        }
    }
    sure
}

fn ratio_at(share: f64, old: &[f64], new: &[f64]) -> f64 {
    quantile(new, share) / quantile(old, share)
}

/// The interval takes every doubt at its worst, so the quick times and the medians must tell the same story.
fn apart(old: &Timing, new: &Timing, drift: Estimate) -> Estimate {
    let (median, allowance) = (ratio_at(0.5, &old.samples, &new.samples), allowance(old.bound));
    let [[old_best, old_quick], [new_best, new_quick]] =
        [old, new].map(|side| QUICK.map(|share| quantile(&side.samples, share)));
    Estimate {
        value: median / drift.value,
        low: (new_best / old_quick).min(median) / drift.high / allowance,
        high: (new_quick / old_best).max(median) / drift.low * allowance,
    }
}

/// How far two runs of one build may differ for reasons that the controls do not see.
fn allowance(bound: Bound) -> f64 {
    match bound {
        // Each process has its own layout in memory, which no number of rounds inside it averages out.
        Bound::Core => 1.08,
        // Its threads may have had a core each in one run, and one between them in the other.
        Bound::System { threads } => 1.25 * threads as f64,
        Bound::Unknown => f64::INFINITY,
    }
}
