//! Builds and simulates one firmware entry of a contest, and gives its status, answers and cycles.

use std::collections::BTreeMap;

use anyhow::Result;
use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{Chip, Error, Failure, FailureKind, Firmware, Options, RunConfig, Testbench};
use boardjudge_reports::avr::BoardResults;
use boardjudge_reports::record::{Cycles, Status};
use boardjudge_solvers::Rules;
use once_cell::sync::OnceCell;

use super::workloads::BoardCalls;
use crate::entry::Submission;
use crate::sandbox::Sandbox;

/// What an entry did, in the leaderboard's terms.
#[derive(Default)]
pub(crate) struct Outcome {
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
pub(crate) struct Simulator(OnceCell<Testbench>);

impl Simulator {
    /// Builds and simulates an entry. `budget` is the cycles allowed for one board.
    pub(crate) fn judge(
        &self,
        submission: &Submission,
        chip: Chip,
        rules: Rules,
        budget: u64,
        lines: &[&[u8]],
        sandbox: &Sandbox,
    ) -> Result<Outcome> {
        let firmware = match Firmware::open(submission.folder()) {
            Err(Error::NotFirmware { problem, .. }) => {
                let reason = "It cannot be read as firmware.".to_owned();
                return Ok(Outcome { status: Status::BuildFailed, reason, log: problem, ..Outcome::default() });
            }
            other => other?,
        };
        let testbench = match self.0.get_or_try_init(Testbench::open) {
            Err(missing @ Error::MissingTool(_)) => {
                return Ok(Outcome { status: Status::Unavailable, reason: missing.to_string(), ..Outcome::default() });
            }
            other => other?,
        };
        let outcome = Outcome { tools: testbench.versions().clone(), ..Outcome::default() };

        let config = RunConfig { budget: Some(budget), launcher: sandbox, ..RunConfig::new(&firmware, chip, rules) };
        let options = Options::default().flags(submission.flags());
        Ok(match testbench.measure_into::<_, BoardCalls>(&config, &options, &Boards(lines))?.0.calls {
            Ok(BoardCalls { boards: BoardResults { answers, cycles }, fault: None }) => {
                Outcome { answers, cycles: Some(Cycles(cycles.iter().map(|cycles| cycles.0).sum())), ..outcome }
            }
            Ok(BoardCalls { boards: BoardResults { answers, .. }, fault: Some(fault) }) => {
                let place = format!(" on line {}", answers.len() + 1);
                failed(Outcome { answers, ..outcome }, fault, &place)
            }
            Err(failure) => failed(outcome, failure, ""),
        })
    }
}

fn failed(outcome: Outcome, failure: Failure, place: &str) -> Outcome {
    let status = match failure.kind {
        FailureKind::CycleBudget => Status::TimeLimit,
        FailureKind::TooBig | FailureKind::StackOverflow => Status::MemoryLimit,
        _ if failure.function.is_some() => Status::Crashed,
        _ => Status::BuildFailed,
    };
    let log = format!("{}{place}: {failure}\n{}", failure.kind.name(), failure.log).trim_end().to_owned();
    Outcome { status, reason: failure.kind.sentence().to_owned(), log, ..outcome }
}
