//! One entry of a contest's AVR class.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use boardjudge_avr_bench::workload::Boards;
use boardjudge_avr_bench::{Chip, Error, Failure, FailureKind, Firmware, Lab, Trial};
use boardjudge_reports::avr::BoardResults;
use boardjudge_reports::record::{Cycles, Status};
use boardjudge_solvers::Rules;

use super::workloads::board_results;
use crate::sandbox::Sandbox;

/// What an entry did, in the leaderboard's terms.
#[derive(Default)]
pub(crate) struct Judged {
    pub(crate) status: Status,
    /// It names a board by its line alone, since the boards may be secret.
    pub(crate) reason: String,
    pub(crate) log: String,
    /// A letter for each board up to the first fault; `?` where it returned anything but I, V or C.
    pub(crate) answers: String,
    /// Of all the boards, unless there was a fault.
    pub(crate) cycles: Option<Cycles>,
    pub(crate) tools: BTreeMap<String, String>,
}

/// Builds and simulates a source file, a folder or an ELF. `budget` is the cycles allowed for one board.
pub(crate) fn judge_entry(
    path: &Path,
    chip: Chip,
    rules: Rules,
    budget: Option<u64>,
    lines: &[&[u8]],
    sandbox: &Sandbox,
) -> Result<Judged> {
    let firmware = match Firmware::open(path) {
        Err(Error::NotFirmware { problem, .. }) => {
            return Ok(Judged { status: Status::BuildFailed, reason: problem, ..Judged::default() });
        }
        other => other?,
    };
    let lab = match Lab::open() {
        Err(missing @ Error::MissingTool(_)) => {
            return Ok(Judged { status: Status::Unavailable, reason: missing.to_string(), ..Judged::default() });
        }
        other => other?,
    };
    let judged = Judged { tools: lab.versions().clone(), ..Judged::default() };

    let trial = Trial { budget, launcher: sandbox, ..Trial::new(&firmware, chip, rules) };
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

fn failed(judged: Judged, failure: Failure, place: &str) -> Judged {
    let status = match failure.kind {
        FailureKind::CycleBudget => Status::TimeLimit,
        FailureKind::TooBig | FailureKind::StackOverflow => Status::MemoryLimit,
        _ if failure.function.is_some() => Status::Crashed,
        _ => Status::BuildFailed,
    };
    Judged { status, reason: format!("{}{place}: {failure}", failure.kind.name()), log: failure.log, ..judged }
}
