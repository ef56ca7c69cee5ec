//! One entry of a contest's AVR class.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{Chip, Error, Failure, FailureKind, Firmware, Lab, Trial};
use boardjudge_reports::avr::BoardResults;
use boardjudge_reports::record::{Cycles, Status};
use boardjudge_solvers::Rules;

use super::workloads::board_results;
use crate::entry::Submission;
use crate::sandbox::Sandbox;

/// What an entry did, in the leaderboard's terms.
#[derive(Default)]
pub(crate) struct Judged {
    pub(crate) status: Status,
    /// This may be published while the boards are secret. Firmware could spell a board in an address, a function's
    /// name or the line on which it stops, so those are in `log`.
    pub(crate) reason: String,
    pub(crate) log: String,
    /// A letter for each board up to the first fault; `?` where it returned anything but I, V or C.
    pub(crate) answers: String,
    /// Of all the boards, unless there was a fault.
    pub(crate) cycles: Option<Cycles>,
    pub(crate) tools: BTreeMap<String, String>,
}

/// The simulator of one contest. It is opened when the first firmware entry needs it.
#[derive(Default)]
pub(crate) struct Simulator(Mutex<Option<Arc<Lab>>>);

impl Simulator {
    fn lab(&self) -> Result<Arc<Lab>, Error> {
        let mut opened = self.0.lock().expect("no holder of the lock panics");
        let lab = opened.take().map_or_else(|| Lab::open().map(Arc::new), Ok)?;
        Ok(opened.insert(lab).clone())
    }

    /// Builds and simulates an entry. `budget` is the cycles allowed for one board.
    pub(crate) fn judge(
        &self,
        submission: &Submission,
        chip: Chip,
        rules: Rules,
        budget: u64,
        lines: &[&[u8]],
        sandbox: &Sandbox,
    ) -> Result<Judged> {
        let firmware = match Firmware::open(submission.folder()) {
            Err(Error::NotFirmware { problem, .. }) => {
                let reason = "It cannot be read as firmware.".to_owned();
                return Ok(Judged { status: Status::BuildFailed, reason, log: problem, ..Judged::default() });
            }
            other => other?,
        };
        let lab = match self.lab() {
            Err(missing @ Error::MissingTool(_)) => {
                return Ok(Judged { status: Status::Unavailable, reason: missing.to_string(), ..Judged::default() });
            }
            other => other?,
        };
        let judged = Judged { tools: lab.versions().clone(), ..Judged::default() };

        let trial = Trial { budget: Some(budget), launcher: sandbox, ..Trial::new(&firmware, chip, rules) };
        Ok(match lab.measure(&trial, &Boards(lines))?.calls.map(board_results) {
            Ok((BoardResults { answers, cycles }, None)) => {
                Judged { answers, cycles: Some(Cycles(cycles.iter().map(|cycles| cycles.0).sum())), ..judged }
            }
            Ok((BoardResults { answers, .. }, Some(fault))) => {
                let place = format!(" on line {}", answers.len() + 1);
                failed(Judged { answers, ..judged }, fault, &place)
            }
            Err(failure) => failed(judged, failure, ""),
        })
    }
}

fn failed(judged: Judged, failure: Failure, place: &str) -> Judged {
    let status = match failure.kind {
        FailureKind::CycleBudget => Status::TimeLimit,
        FailureKind::TooBig | FailureKind::StackOverflow => Status::MemoryLimit,
        _ if failure.function.is_some() => Status::Crashed,
        _ => Status::BuildFailed,
    };
    let log = format!("{}{place}: {failure}\n{}", failure.kind.name(), failure.log).trim_end().to_owned();
    Judged { status, reason: failure.kind.sentence().to_owned(), log, ..judged }
}
