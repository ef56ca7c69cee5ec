//! Solvers, programs, contest entries and firmware in one shape, for comparisons, histories and exports.

use super::avr::Summary;
use super::{Estimate, RISK};
use crate::document::units;
use crate::record::avr::{self, Avr};
use crate::record::{Case, Role, Series, Wrong};
use crate::record::{Contest, Entry, Run, Status};

/// The setting of a contest's entries.
pub(crate) const CONTEST: &str = "contest";

/// The figure of firmware that refused some positions.
const ANSWERED: &str = "answered";

/// One thing measured in one setting. The two names together find it in another run.
pub(crate) struct Subject {
    pub(crate) name: String,
    pub(crate) setting: String,
    /// Why it gave no result, if it gave none.
    pub(crate) failure: Option<String>,
    pub(crate) wrong: Wrong,
    pub(crate) figures: Vec<Figure>,
}

pub(crate) struct Figure {
    pub(crate) metric: &'static str,
    pub(crate) unit: Unit,
    pub(crate) value: Value,
}

pub(crate) enum Value {
    /// The same on every machine.
    Exact(u64),
    Timed(Timing),
}

pub(crate) struct Timing {
    /// Nanoseconds a board. There is at least one.
    pub(crate) samples: Vec<f64>,
    /// The SHA-256 of the boards.
    pub(crate) boards: String,
    pub(crate) bound: Bound,
}

/// What, beside the code, decides a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    /// One core and its caches.
    Core,
    /// Also main memory, other cores or the kernel.
    System { threads: usize },
    /// Anything at all, since no control was timed beside it.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    #[serde(rename = "ns/board")]
    NsPerBoard,
    Cycles,
    Bytes,
    Points,
    Boards,
}

impl Unit {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NsPerBoard => "ns/board",
            Self::Cycles => "cycles",
            Self::Bytes => "bytes",
            Self::Points => "points",
            Self::Boards => "boards",
        }
    }

    /// An exact figure keeps every digit, since a difference of one counts.
    pub(crate) fn show(self, value: f64) -> String {
        match self {
            Self::NsPerBoard => units::duration(value),
            Self::Bytes => units::count(value as u64) + " B",
            Self::Cycles | Self::Points | Self::Boards => units::count(value as u64),
        }
    }
}

impl Subject {
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.name == other.name && self.setting == other.setting
    }

    pub(crate) fn figure(&self, metric: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.metric == metric)
    }

    /// Whether their cycles are totals of equally many positions. Otherwise refusing one would be a speed-up.
    pub(crate) fn answered_as_many_as(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|subject| subject.figure(ANSWERED).map(|figure| figure.estimate().value));
        own == other
    }

    /// A name for one of its figures that is unique in a run.
    pub(crate) fn title(&self, figure: &Figure) -> String {
        format!("{} ({}): {}", self.name, self.setting, figure.metric)
    }
}

impl Figure {
    fn exact(metric: &'static str, unit: Unit, amount: u64) -> Self {
        Self { metric, unit, value: Value::Exact(amount) }
    }

    fn time(samples: Vec<f64>, boards: &str, bound: Bound) -> Option<Self> {
        let timing = (!samples.is_empty()).then(|| Timing { samples, boards: boards.to_owned(), bound })?;
        Some(Self { metric: "time", unit: Unit::NsPerBoard, value: Value::Timed(timing) })
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let exactly = |value| Estimate { value, low: value, high: value };
        match &self.value {
            Value::Exact(amount) => exactly(*amount as f64),
            Value::Timed(timing) => Estimate::median(&timing.samples, RISK).unwrap_or(exactly(0.0)),
        }
    }
}

/// Everything in a run that is somebody's work. The floor and start-up times are only yardsticks.
pub(crate) fn subjects(run: &Run) -> Vec<Subject> {
    let series = run.bench.iter().flat_map(|bench| &bench.series);
    let series = series.filter(|series| series.role != Role::Floor && series.case.name != Case::START_UP);
    let entries = run.contest.iter().flat_map(|contest| contest.entries.iter().map(|entry| of_entry(contest, entry)));
    let firmware = run.avr.iter().flat_map(|avr| avr.summaries().into_iter().map(|one| of_firmware(avr, &one)));
    series.map(of_series).chain(entries).chain(firmware).collect()
}

fn of_series(series: &Series) -> Subject {
    let on_one_core = series.role != Role::Program && series.threads == 1 && series.case.name != Case::OUT_OF_CACHE;
    let bound = if on_one_core { Bound::Core } else { Bound::System { threads: series.threads } };
    Subject {
        name: series.name.clone(),
        setting: series.setting(),
        failure: series.failure.as_ref().map(|failure| failure.status.clone()),
        wrong: series.wrong.clone(),
        figures: Figure::time(series.ns_per_board(), &series.case.sha256, bound).into_iter().collect(),
    }
}

fn of_entry(contest: &Contest, entry: &Entry) -> Subject {
    let mut figures = vec![Figure::exact("points", Unit::Points, contest.scoring.points(&entry.tally))];
    figures.extend(entry.cycles.map(|cycles| Figure::exact("cycles", Unit::Cycles, cycles.0)));
    if let Some(speed) = &contest.speed {
        let rounds = entry.rounds_ns.iter().map(|time| time.0.max(1) as f64 / speed.boards.max(1) as f64);
        figures.extend(Figure::time(rounds.collect(), &speed.sha256, Bound::Unknown));
    }
    Subject {
        name: entry.name.clone(),
        setting: CONTEST.to_owned(),
        failure: (entry.status != Status::Ok).then(|| entry.status.name().to_owned()),
        wrong: Wrong { count: entry.tally.wrong(), lines: Vec::new() },
        figures,
    }
}

fn of_firmware(avr: &Avr, summary: &Summary) -> Subject {
    let (measured, complete) = (summary.measured, summary.status == avr::OK);
    let mut figures = Vec::new();
    if let Some(cycles) = summary.cycles {
        figures.push(Figure::exact("cycles", Unit::Cycles, cycles.total));
        figures.extend((!complete).then(|| Figure::exact(ANSWERED, Unit::Boards, cycles.calls)));
    }
    if let Some(memory) = measured.memory {
        figures.push(Figure::exact("flash", Unit::Bytes, memory.flash_bytes));
        figures.push(Figure::exact("static RAM", Unit::Bytes, memory.static_ram_bytes));
        figures.extend(complete.then(|| Figure::exact("heap", Unit::Bytes, memory.heap_bytes)));
        figures.extend(memory.stack_bytes.filter(|_| complete).map(|bytes| Figure::exact("stack", Unit::Bytes, bytes)));
    }
    Subject {
        name: measured.firmware.clone(),
        setting: format!("{}, {}", measured.mcu, avr.workload.name()),
        failure: (!complete).then(|| summary.status.to_owned()),
        wrong: Wrong::at(summary.wrong.iter().map(|&line| line.saturating_sub(1) as usize)),
        figures,
    }
}
