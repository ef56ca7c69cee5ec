//! Loads the positions of a perft or mate workload, and chooses the search depth of each.

use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_avr_bench::chess::{Task, TestPosition};
use boardjudge_datasets::Format;
use boardjudge_reports::record::DatasetInfo;
use boardjudge_reports::record::avr::{Avr, OK, PositionResult, Results};

use crate::input::{DatasetOptions, ReadOptions, dataset_name, is_stdio};
use boardjudge_base::{provenance, terminal};

/// Perft suites list counts to depth 6, which would take minutes for each position.
const USUAL_PERFT_DEPTH: u8 = 4;

pub(crate) struct PositionSet {
    pub(super) task: Task,
    pub(super) positions: Vec<TestPosition>,
    pub(super) notes: Vec<Note>,
    name: String,
}

/// What its file says about a position.
pub(super) struct Note {
    pub(super) line: u64,
    /// The paths at the chosen depth, or the moves to mate.
    claim: Option<u64>,
}

impl PositionSet {
    /// The named file, or else the task's own positions. `depth` overrides whatever they say.
    pub(crate) fn load(task: Task, options: &DatasetOptions, depth: Option<u8>) -> Result<Self> {
        let Some(path) = &options.dataset else {
            let mut positions = task.default_positions();
            positions.iter_mut().for_each(|position| position.depth = depth.unwrap_or(position.depth));
            let notes = (1..=positions.len() as u64).map(|line| Note { line, claim: None }).collect();
            return Ok(Self { task, positions, notes, name: "built-in".to_owned() });
        };
        let (mut positions, mut notes) = (Vec::new(), Vec::new());
        for (position, record) in as_positions(&options.read, path).positions(path)? {
            let operand = |opcode: &str| str::from_utf8(record.operand(opcode)?).ok();
            let depth = depth.map_or_else(|| depth_by_opcode(task, operand), Ok);
            let depth = depth.with_context(|| format!("{}, line {}", path.display(), record.line))?;
            let claim = operand(&opcode(task, depth)).and_then(|claim| claim.parse().ok());
            notes.push(Note { line: record.line, claim });
            positions.push(TestPosition { fen: position.to_string(), depth });
        }
        Ok(Self { task, positions, notes, name: dataset_name(path) })
    }

    /// The digest covers the depths too, so that runs of unlike work are never compared.
    pub(crate) fn info(&self) -> DatasetInfo {
        let lines: String =
            self.positions.iter().map(|TestPosition { fen, depth }| format!("{fen};{depth}\r\n")).collect();
        let boards = self.positions.len() as u64;
        DatasetInfo { name: self.name.clone(), boards, sha256: provenance::sha256(lines), seed: None, generator: None }
    }

    /// Answers are checked by cozy-chess, never by the file, so where a checked answer differs the file is wrong.
    pub(super) fn warn_of_false_opcodes(&self, avr: &Avr) {
        for (index, (position, note)) in self.positions.iter().zip(&self.notes).enumerate() {
            let mut results = avr.measured.iter().filter_map(|measured| match &measured.results {
                Results::Positions(results) => results.get(index),
                Results::Boards(_) => None,
            });
            if let Some(checked) = results.find(|result| result.status == OK && result.mistake.is_none())
                && let Some(claim) = note.claim.filter(|&claim| self.contradicts(checked, position, claim))
            {
                let (name, line, found) = (&self.name, note.line, &checked.result);
                let opcode = opcode(self.task, position.depth);
                terminal::warn(format!(
                    "{name}, line {line}: it says `{opcode} {claim}`, but the checked result is {found}"
                ));
            }
        }
    }

    fn contradicts(&self, checked: &PositionResult, position: &TestPosition, claim: u64) -> bool {
        match self.task {
            Task::Perft => checked.nodes != Some(claim),
            Task::Mate if checked.mating_line.is_empty() => claim <= position.depth.into(),
            Task::Mate => claim != checked.mating_line.len().div_ceil(2) as u64,
        }
    }
}

/// Bare boards are of no use to an engine, so standard input and a `.txt` file are taken for FEN or EPD.
fn as_positions(read: &ReadOptions, path: &Path) -> ReadOptions {
    let is_plain = is_stdio(path) || Format::of_path(path) == Some(Format::Boards);
    ReadOptions { from: read.from.or(is_plain.then_some(Format::Epd)), ..read.clone() }
}

/// The opcode whose operand is the result at this depth.
fn opcode(task: Task, depth: u8) -> String {
    if task == Task::Perft { format!("D{depth}") } else { "dm".to_owned() }
}

/// For perft that is `D4`, or else the deepest count below it, or else the shallowest above.
fn depth_by_opcode<'a>(task: Task, operand: impl Fn(&str) -> Option<&'a str>) -> Result<u8> {
    if task == Task::Mate {
        let moves = operand("dm").context("there is no `dm` opcode to set the depth; add --depth N")?;
        let depth = moves.parse().ok().filter(|&depth| depth > 0);
        return depth.with_context(|| format!("`dm {moves}` is not a number of moves; correct it, or add --depth N"));
    }
    let mut depths = (0..=USUAL_PERFT_DEPTH).rev().chain(USUAL_PERFT_DEPTH + 1..=u8::MAX);
    let depth = depths.find(|&depth| operand(&opcode(task, depth)).is_some());
    depth.context("there is no opcode such as `D4` to set the depth; add --depth N")
}
