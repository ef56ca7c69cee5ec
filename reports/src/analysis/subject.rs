//! Gives solvers, programs, contest entries and firmware one shape, so that comparisons, histories and exports can
//! treat them alike.

use serde::Serialize;

use super::avr::Summary;
use super::{Estimate, RISK};
use crate::record::avr::{self, Avr};
use crate::record::games::Match;
use crate::record::{Case, Clock, Contest, Entry, InstructionCount, Record, Role, Series, Status, Wrong};

/// One thing measured in one setting. Its name and setting together find it in another run.
pub(crate) struct Subject {
    pub(crate) name: String,
    pub(crate) setting: Setting,
    /// The status that it ended with, if it gave no result.
    pub(crate) failure: Option<String>,
    pub(crate) wrong: Wrong,
    pub(crate) figures: Vec<(Metric, Value)>,
    /// A digest of what ran, if it is known.
    pub(crate) code: Option<String>,
    /// Whether it is a built-in solver that was timed only to put the user's entries in context.
    pub(crate) is_context: bool,
}

/// How a subject was run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Setting {
    Contest,
    InProcess {
        case: String,
        threads: usize,
    },
    Function {
        case: String,
    },
    Program {
        case: String,
    },
    /// Under valgrind.
    Counted,
    Firmware {
        mcu: String,
        workload: &'static str,
    },
    Match {
        mcu: Option<String>,
        opponent: String,
        move_time_ms: u64,
    },
}

/// What a figure measures, or what else a row of a comparison is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Metric {
    Time,
    Points,
    /// The share of a match's points.
    Score,
    Forfeits,
    Cycles,
    /// The cycles of the board that takes firmware longest.
    #[serde(rename = "worst board")]
    WorstBoard,
    Instructions,
    /// Instructions and simulated misses together.
    #[serde(rename = "simulated cost")]
    SimulatedCost,
    /// How many positions an engine answered, if it refused some.
    Answered,
    Flash,
    #[serde(rename = "static RAM")]
    StaticRam,
    Heap,
    Stack,
    #[serde(rename = "wrong answers")]
    WrongAnswers,
    Status,
    /// Whether the subject is in the run at all.
    #[serde(rename = "row")]
    Presence,
}

pub(crate) enum Value {
    /// The same on every machine.
    Exact(u64),
    Timed(Timing),
    /// A percentage of the points of some games.
    Scored(Estimate),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    #[serde(rename = "ns/board")]
    NsPerBoard,
    Cycles,
    Instructions,
    Bytes,
    Points,
    Boards,
    Percent,
    Games,
}

impl Metric {
    pub(crate) fn unit(self) -> Option<Unit> {
        match self {
            Self::Time => Some(Unit::NsPerBoard),
            Self::Points => Some(Unit::Points),
            Self::Score => Some(Unit::Percent),
            Self::Forfeits => Some(Unit::Games),
            Self::Cycles | Self::WorstBoard => Some(Unit::Cycles),
            Self::Instructions | Self::SimulatedCost => Some(Unit::Instructions),
            Self::Answered | Self::WrongAnswers => Some(Unit::Boards),
            Self::Flash | Self::StaticRam | Self::Heap | Self::Stack => Some(Unit::Bytes),
            Self::Status | Self::Presence => None,
        }
    }
}

impl Setting {
    pub(crate) fn of(series: &Series) -> Self {
        let (case, threads) = (series.case.name.clone(), series.threads);
        match series.clock() {
            Clock::InProcess => Self::InProcess { case, threads },
            Clock::Function => Self::Function { case },
            Clock::Process => Self::Program { case },
        }
    }
}

impl Subject {
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.name == other.name && self.setting == other.setting
    }

    pub(crate) fn figure(&self, metric: Metric) -> Option<&Value> {
        self.figures.iter().find(|figure| figure.0 == metric).map(|(_, value)| value)
    }
}

impl Value {
    pub(crate) fn estimate(&self) -> Estimate {
        match self {
            &Self::Exact(amount) => Estimate::exactly(amount as f64),
            &Self::Scored(score) => score,
            Self::Timed(timing) => Estimate::median(&timing.samples, RISK).expect("a timing has a sample"),
        }
    }
}

fn time(samples: Vec<f64>, boards: &str, bound: Bound) -> Option<(Metric, Value)> {
    (!samples.is_empty()).then(|| (Metric::Time, Value::Timed(Timing { samples, boards: boards.to_owned(), bound })))
}

/// Every subject of a run. The floor and start-up times are left out, since they only put other times in context.
pub(crate) fn subjects(run: &Record) -> Vec<Subject> {
    let series = run.bench.iter().flat_map(|bench| &bench.series);
    let series = series.filter(|series| series.role != Role::Floor && series.case.name != Case::START_UP);
    let entries = run.contest.iter().flat_map(|contest| contest.entries.iter().map(|entry| of_entry(contest, entry)));
    let firmware = run.avr.iter().flat_map(|avr| avr.summaries().into_iter().map(|one| of_firmware(avr, &one)));
    let has_entries = series.clone().any(|series| series.build.is_some());
    series.map(|series| of_series(series, has_entries)).chain(entries).chain(firmware).collect()
}

/// The subjects of a record's run, and one for each instruction count.
pub(crate) fn with_counts(record: &Record) -> Vec<Subject> {
    let counted = |count: &InstructionCount| {
        let mut figures = vec![(Metric::Instructions, Value::Exact(count.instructions?))];
        figures.extend(count.simulated_cost().map(|cost| (Metric::SimulatedCost, Value::Exact(cost))));
        Some(Subject {
            name: count.name.clone(),
            setting: Setting::Counted,
            failure: None,
            wrong: Wrong::default(),
            figures,
            code: None,
            is_context: false,
        })
    };
    subjects(record).into_iter().chain(record.instructions.iter().filter_map(counted)).collect()
}

/// Only A is followed, since its gain is B's loss. It goes by that letter, so that two files can be compared.
pub(crate) fn of_match(games: &Match) -> Subject {
    let (own, other) = (games.performance(0), &games.players[1]);
    let options = other.options.iter().map(|(option, value)| format!("{option}={value}"));
    let name = if other.id.is_empty() { &other.name } else { &other.id };
    let opponent = [name.clone()].into_iter().chain(other.mcu.clone()).chain(options).collect::<Vec<_>>().join(" ");
    let exact = [
        (Metric::Forfeits, Some(own.forfeits)),
        (Metric::Flash, own.player.flash_bytes),
        (Metric::StaticRam, own.static_ram_bytes),
    ];
    let mut figures = vec![(Metric::Score, Value::Scored(own.score.map(|share| 100.0 * share)))];
    figures.extend(exact.into_iter().filter_map(|(metric, amount)| Some((metric, Value::Exact(amount?)))));
    Subject {
        name: "A".to_owned(),
        setting: Setting::Match { mcu: own.player.mcu.clone(), opponent, move_time_ms: games.move_time_ms },
        failure: None,
        wrong: Wrong::default(),
        figures,
        code: None,
        is_context: false,
    }
}

fn of_series(series: &Series, run_has_entries: bool) -> Subject {
    let on_one_core =
        series.clock() == Clock::InProcess && series.threads == 1 && series.case.name != Case::OUT_OF_CACHE;
    let bound = if on_one_core { Bound::Core } else { Bound::System { threads: series.threads } };
    Subject {
        name: series.name.clone(),
        setting: Setting::of(series),
        failure: series.failure.as_ref().map(|failure| failure.status.clone()),
        wrong: series.wrong.clone(),
        figures: time(series.ns_per_board(), &series.case.sha256, bound).into_iter().collect(),
        code: series.code_sha256.clone(),
        is_context: run_has_entries && series.build.is_none() && series.failure.is_none(),
    }
}

fn of_entry(contest: &Contest, entry: &Entry) -> Subject {
    let mut figures = vec![(Metric::Points, Value::Exact(contest.scoring.points(&entry.tally)))];
    figures.extend(entry.cycles.map(|cycles| (Metric::Cycles, Value::Exact(cycles.0))));
    if let Some(speed) = &contest.speed {
        let rounds = entry.rounds().into_iter().map(|time| time / speed.boards.max(1) as f64);
        figures.extend(time(rounds.collect(), &speed.sha256, Bound::Unknown));
    }
    Subject {
        name: entry.name.clone(),
        setting: Setting::Contest,
        failure: (entry.status != Status::Ok).then(|| entry.status.name().to_owned()),
        wrong: Wrong { count: entry.tally.wrong(), lines: Vec::new() },
        figures,
        code: entry.source_sha256.clone(),
        is_context: false,
    }
}

fn of_firmware(avr: &Avr, summary: &Summary) -> Subject {
    let (measured, complete) = (summary.measured, summary.status == avr::OK);
    let (cycles, memory) = (summary.cycles, measured.memory);
    let figures = [
        (Metric::Cycles, cycles.map(|cycles| cycles.total)),
        (Metric::WorstBoard, summary.worst_board().map(|(_, cycles)| cycles)),
        (Metric::Answered, cycles.filter(|_| !complete).map(|cycles| cycles.calls)),
        (Metric::Flash, memory.map(|memory| memory.flash_bytes)),
        (Metric::StaticRam, memory.map(|memory| memory.static_ram_bytes)),
        (Metric::Heap, memory.filter(|_| complete).map(|memory| memory.heap_bytes)),
        (Metric::Stack, memory.filter(|_| complete).and_then(|memory| memory.stack_bytes)),
    ];
    let figures = figures.into_iter().filter_map(|(metric, amount)| Some((metric, Value::Exact(amount?)))).collect();
    Subject {
        name: measured.firmware.clone(),
        setting: Setting::Firmware { mcu: measured.mcu.clone(), workload: avr.workload.name() },
        failure: (!complete).then(|| summary.status.to_owned()),
        wrong: Wrong::at(summary.wrong.iter().map(|&line| line.saturating_sub(1) as usize)),
        figures,
        code: None,
        is_context: false,
    }
}
