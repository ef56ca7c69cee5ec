//! All that timing adds to one entry. It is saved, so that the entry is timed only once.

use boardjudge_reports::record::{Clock, Entry, FunctionRound, Pace, ProcessTime, Record, SpeedRound, Timing};
use serde::{Deserialize, Serialize};

/// How the warning starts that a later measurement makes void.
pub(super) const NO_TIME: &str = "it has no time, because";

/// Its name in its own [`FunctionRound`]. One measurement serves every entry with the same files.
pub(super) const OWN: &str = "";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub(crate) timing: Timing,
    pub(super) rounds_ns: Vec<ProcessTime>,
    pub(super) startup_ns: Option<ProcessTime>,
    pub(super) pace: Option<Pace>,
    /// What it printed when it failed.
    pub(super) log: Option<String>,
    pub(crate) round: SpeedRound,
    /// Present if its times are on the function clock.
    pub(super) functions: Option<FunctionRound>,
}

impl Measurement {
    /// The measurement that a record holds of one of its entries.
    pub(crate) fn of(entry: &Entry, record: &Record) -> Option<Self> {
        let timing = entry.timing.clone()?;
        Some(Self {
            rounds_ns: entry.rounds_ns.clone(),
            startup_ns: entry.startup_ns,
            pace: entry.pace.clone(),
            log: timing.failure.as_ref().map(|_| entry.log.clone()),
            round: record.contest.as_ref()?.speed.clone()?,
            functions: record.function_round.as_ref().and_then(|round| round.of_one(&entry.name, OWN)),
            timing,
        })
    }

    /// The clock of its times, unless it has none.
    pub(crate) fn clock(&self) -> Option<Clock> {
        (!self.rounds_ns.is_empty()).then_some(if self.functions.is_some() { Clock::Function } else { Clock::Process })
    }

    /// What the record says of the function clock for the entry of this name.
    pub(crate) fn function_round(&self, name: &str) -> Option<FunctionRound> {
        self.functions.as_ref()?.of_one(OWN, name)
    }

    /// Takes every measurement off an entry.
    pub(crate) fn clear(entry: &mut Entry) {
        entry.warnings.retain(|warning| !warning.starts_with(NO_TIME));
        entry.rounds_ns.clear();
        entry.startup_ns = None;
        entry.timing = None;
        entry.pace = None;
    }

    pub(crate) fn enter(&self, entry: &mut Entry) {
        Self::clear(entry);
        entry.rounds_ns.clone_from(&self.rounds_ns);
        entry.startup_ns = self.startup_ns;
        entry.timing = Some(self.timing.clone());
        entry.pace.clone_from(&self.pace);
        if let Some(failure) = &self.timing.failure {
            entry.warnings.push(failure.clone());
            entry.scoring_ns = None;
        }
        if let Some(log) = &self.log {
            entry.log.clone_from(log);
        }
    }
}
