//! Reduces each series of a benchmark to its figures: the median time, the rates, and the ratio to the baseline.

use serde::Serialize;

use super::{Estimate, RISK};
use crate::record::{Bench, Case, Clock, Record, Role, Series};

/// One row of `bench.csv` and of `bench --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Speed<'a> {
    solver: &'a str,
    dataset: &'a str,
    case: &'a str,
    role: Role,
    clock: Clock,
    boards: u64,
    threads: usize,
    ns_per_board: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    best_ns_per_board: Option<f64>,
    pub(crate) boards_per_second: Option<f64>,
    pub(crate) gb_per_second: Option<f64>,
    /// The name against which `speed_vs_baseline` is stated.
    pub(crate) baseline: Option<&'a str>,
    pub(crate) speed_vs_baseline: Option<f64>,
    pub(crate) time_vs_floor: Option<f64>,
    samples: usize,
    status: &'a str,
    wrong: u64,
    wrong_lines: &'a [u64],
    #[serde(skip)]
    pub(crate) series: &'a Series,
    #[serde(skip)]
    pub(crate) time: Option<Estimate>,
}

impl Bench {
    /// The figures of each series, in the record's order.
    pub fn speeds<'a>(&'a self, run: &'a Record) -> Vec<Speed<'a>> {
        let times: Vec<_> = self.series.iter().map(|series| Estimate::median(&series.ns_per_board(), RISK)).collect();
        let timed = || self.series.iter().zip(&times).filter_map(|(series, time)| Some((series, (*time)?.value)));
        let speed = |(series, &time): (&'a Series, &Option<Estimate>)| {
            let beside = |role| {
                timed().filter(move |(other, _)| {
                    other.role == role
                        && other.clock() == series.clock()
                        && other.case == series.case
                        && other.threads == series.threads
                })
            };
            let floor = beside(Role::Floor).next().filter(|_| series.role == Role::Solver);
            let named = beside(series.role).find(|(other, _)| other.name == self.baseline);
            let baseline = named.or_else(|| beside(series.role).next());
            let baseline = baseline.filter(|_| matches!(series.role, Role::Solver | Role::Program));
            let ns = time.map(|time| time.value);
            Speed {
                solver: &series.name,
                dataset: if series.case.name == Case::WHOLE { &run.dataset.name } else { &series.case.name },
                case: &series.case.name,
                role: series.role,
                clock: series.clock(),
                boards: series.case.boards,
                threads: series.threads,
                ns_per_board: ns,
                low: time.and_then(Estimate::bounded).map(|time| time.low),
                high: time.and_then(Estimate::bounded).map(|time| time.high),
                best_ns_per_board: series.ns_per_board().into_iter().reduce(f64::min),
                boards_per_second: ns.map(|ns| 1e9 / ns),
                gb_per_second: ns.map(|ns| series.case.bytes as f64 / series.case.boards.max(1) as f64 / ns),
                baseline: baseline.map(|(baseline, _)| baseline.name.as_str()),
                speed_vs_baseline: baseline.zip(ns).map(|((_, baseline), ns)| baseline / ns),
                time_vs_floor: floor.zip(ns).map(|((_, floor), ns)| ns / floor),
                samples: series.ns_per_board().len(),
                status: series.status(),
                wrong: series.wrong.count,
                wrong_lines: &series.wrong.lines,
                series,
                time,
            }
        };
        self.series.iter().zip(&times).map(speed).collect()
    }
}
