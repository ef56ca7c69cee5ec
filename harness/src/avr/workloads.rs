//! Converts each AVR workload (validate, perft, mate) and its results into the types of the record.

use std::collections::BTreeMap;

use boardjudge_avr_bench::chess::{self, Answer, Task};
use boardjudge_avr_bench::workload::{Boards, Checked, Interface, Positions, Reply, Request};
use boardjudge_avr_bench::{Call, Failure, FailureKind, Workload};
use boardjudge_datasets::Dataset;
use boardjudge_reports::record::Cycles;
use boardjudge_reports::record::avr::{self as record, Avr, BoardResults, OK, PositionResult, Results};
use boardjudge_solvers::{Rules, Verdict};

use super::PositionSet;

/// A workload that has a place in the record.
pub(crate) trait Recorded: Sync {
    type Answer;
    /// What is kept of one firmware's calls.
    type Kept: Default + Extend<Result<Call<Self::Answer>, Failure>> + Send;

    /// What the firmware is called with.
    fn calls(&self) -> impl Workload<Answer = Self::Answer>;

    fn record(&self) -> record::Workload;

    /// The results of one firmware's calls, and the fault that cut them short, if one did.
    fn results(&self, calls: Self::Kept) -> (Results, Option<record::FirmwareFailure>);

    /// Whatever has to wait until every firmware is measured.
    fn complete(&self, avr: &mut Avr);

    /// The kinds of its boards, each with their indices.
    fn kinds(&self, _: Rules) -> Vec<(String, Vec<usize>)> {
        Vec::new()
    }
}

/// Boards with their true verdicts.
#[derive(Clone, Copy)]
pub(crate) struct Validation<'a> {
    pub(crate) boards: &'a Dataset,
    pub(crate) key: &'a [Verdict],
}

/// The same as [`Boards`], without its list of 16 bytes for each line.
impl Workload for Validation<'_> {
    type Answer = Option<Verdict>;

    fn interface(&self) -> Interface {
        Boards(&[]).interface()
    }

    fn items(&self) -> usize {
        self.boards.len()
    }

    fn request(&self, item: usize) -> Request {
        Boards(self.boards.get(item).as_slice()).request(0)
    }

    fn answer(&self, item: usize, reply: Reply) -> Self::Answer {
        Boards(self.boards.get(item).as_slice()).answer(0, reply)
    }
}

impl Recorded for Validation<'_> {
    type Answer = Option<Verdict>;
    type Kept = BoardCalls;

    fn calls(&self) -> impl Workload<Answer = Self::Answer> {
        *self
    }

    fn record(&self) -> record::Workload {
        let key = self.key.iter().map(|verdict| char::from(verdict.letter())).collect();
        record::Workload::Validate { key, quoted: BTreeMap::new() }
    }

    fn results(&self, calls: Self::Kept) -> (Results, Option<record::FirmwareFailure>) {
        let BoardCalls { boards, fault } = calls;
        let line = boards.cycles.len() as u64 + 1;
        (Results::Boards(boards), fault.map(|fault| record_failure(fault, Some(line))))
    }

    fn complete(&self, avr: &mut Avr) {
        avr.quote_boards(|index| self.boards.get(index));
    }

    fn kinds(&self, rules: Rules) -> Vec<(String, Vec<usize>)> {
        boardjudge_measure::instructions::kinds::of(self.boards.iter(), rules)
    }
}

/// A validator's calls, and the fault that ended them.
#[derive(Default)]
pub(crate) struct BoardCalls {
    pub(super) boards: BoardResults,
    pub(super) fault: Option<Failure>,
}

impl Extend<Result<Call<Option<Verdict>>, Failure>> for BoardCalls {
    fn extend<I: IntoIterator<Item = Result<Call<Option<Verdict>>, Failure>>>(&mut self, calls: I) {
        for call in calls {
            match call {
                Ok(call) => {
                    self.boards.answers.push(call.answer.map_or('?', |verdict| verdict.letter().into()));
                    self.boards.cycles.push(Cycles(call.cycles));
                }
                Err(fault) => self.fault = Some(fault),
            }
        }
    }
}

impl Recorded for PositionSet {
    type Answer = Checked;
    type Kept = Vec<Result<Call<Checked>, Failure>>;

    fn calls(&self) -> impl Workload<Answer = Checked> {
        Positions { task: self.task, positions: &self.positions }
    }

    fn record(&self) -> record::Workload {
        let record = |(position, note): (&chess::TestPosition, &super::positions::Note)| record::EnginePosition {
            line: note.line,
            fen: position.fen.clone(),
            depth: position.depth,
        };
        let positions = self.positions.iter().zip(&self.notes).map(record).collect();
        match self.task {
            Task::Perft => record::Workload::Perft { positions },
            Task::Mate => record::Workload::Mate { positions },
        }
    }

    fn results(&self, calls: Self::Kept) -> (Results, Option<record::FirmwareFailure>) {
        let results = calls.into_iter().zip(&self.positions).map(|(call, position)| match call {
            Ok(call) => position_result(call, position),
            Err(fault) => {
                let (status, result) = (fault.kind.name().to_owned(), format!("{fault}{}", remedy(fault.kind)));
                PositionResult { status, result, ..PositionResult::default() }
            }
        });
        (Results::Positions(results.collect()), None)
    }

    fn complete(&self, avr: &mut Avr) {
        self.warn_of_false_opcodes(avr);
    }
}

fn position_result(call: Call<Checked>, position: &chess::TestPosition) -> PositionResult {
    let Checked { answer, mistake, .. } = call.answer;
    let mut result = PositionResult {
        status: OK.to_owned(),
        result: answer.as_ref().map(Answer::to_string).unwrap_or_default(),
        mistake: mistake.map(|mistake| mistake.to_string()),
        nodes: answer.as_ref().filter(|answer| !matches!(answer, Answer::Refused(_))).map(Answer::nodes),
        cycles: Some(Cycles(call.cycles)),
        stack_bytes: Some(call.stack_bytes.into()),
        ..PositionResult::default()
    };
    match answer {
        Some(Answer::Paths(paths)) => result.paths = paths.into_iter().map(|(first, n)| (first, n.into())).collect(),
        Some(Answer::Mate { line, .. }) => result.mating_line = line,
        Some(Answer::Refused(refusal)) => result.status = refusal.name().to_owned(),
        Some(Answer::NoMate { .. }) | None => {}
    }
    if let Some(reason) = chess::why_illegal(&position.fen) {
        let unreachable = if result.status == OK { "no game reaches it: " } else { "" };
        result.result += &format!(" ({unreachable}{reason})");
    }
    result
}

pub(super) fn record_failure(failure: Failure, line: Option<u64>) -> record::FirmwareFailure {
    let Failure { kind, message, function, log, .. } = failure;
    let message = if line.is_some() { message + remedy(kind) } else { message };
    record::FirmwareFailure { status: kind.name().to_owned(), message, function, line, log }
}

fn remedy(kind: FailureKind) -> &'static str {
    if kind == FailureKind::CycleBudget { "; --max-cycles sets the budget" } else { "" }
}
