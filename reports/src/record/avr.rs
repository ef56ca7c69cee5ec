//! The AVR part of a record: the cycles of every call, from which all other figures are worked out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Cycles;

/// The status of a call or measurement that ran to its end, with a right or a wrong answer.
pub const OK: &str = "ok";

/// Firmware measured on one workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avr {
    /// What the firmware was asked.
    pub workload: Workload,
    /// For each chip, the routines that the simulator first counted exactly, and their cycles.
    pub calibration: BTreeMap<String, BTreeMap<String, Cycles>>,
    /// One for each firmware, optimisation level and chip.
    pub measured: Vec<Measured>,
}

/// What firmware is asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "kebab-case")]
pub enum Workload {
    /// The verdict of each board.
    Validate {
        /// The true verdicts, a letter for each board.
        key: String,
        /// The boards that reports quote, by line, with unprintable bytes spelt out.
        quoted: BTreeMap<String, String>,
    },
    /// The move paths from each position.
    Perft {
        /// The positions, with depths in plies.
        positions: Vec<EnginePosition>,
    },
    /// The shortest forced mate in each position.
    Mate {
        /// The positions, with depths in moves.
        positions: Vec<EnginePosition>,
    },
}

/// One question to an engine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EnginePosition {
    /// Its line in its file, or its number in the built-in list.
    pub line: u64,
    /// The position.
    pub fen: String,
    /// How far it is searched.
    pub depth: u8,
}

/// One firmware on one chip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// Its name, which is untrusted text. It ends with the level if the run has several, as in `plain-O2`.
    pub firmware: String,
    /// `c`, `c++`, `assembly` or `elf`.
    pub language: String,
    /// The optimisation flag, for what was compiled with one.
    pub level: Option<String>,
    /// The chip.
    pub mcu: String,
    /// The fault that ended the measurement, if one did.
    pub failure: Option<FirmwareFailure>,
    /// Its memory, if it could be loaded.
    pub memory: Option<Memory>,
    /// The cycles spent in each function, without those it calls, most first.
    pub profile: Vec<(String, Cycles)>,
    /// What each call gave.
    pub results: Results,
}

/// A fault of the firmware's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FirmwareFailure {
    /// Its kind, such as `stack-overflow`.
    pub status: String,
    /// What happened.
    pub message: String,
    /// The function that was running.
    pub function: Option<String>,
    /// The line of the board that it was given.
    pub line: Option<u64>,
    /// What the tools said.
    pub log: String,
}

/// Memory used and memory to be had, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    /// The program.
    pub flash_bytes: u64,
    /// Its variables.
    pub static_ram_bytes: u64,
    /// The most RAM that it took above its variables.
    pub heap_bytes: u64,
    /// Its deepest stack, if any call returned.
    pub stack_bytes: Option<u64>,
    /// The chip's flash.
    pub chip_flash_bytes: u64,
    /// The chip's RAM.
    pub chip_ram_bytes: u64,
}

/// The calls of one measurement, in the order of the workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Results {
    /// Of `validate`, up to the first fault.
    Boards(BoardResults),
    /// Of `perft` or `mate`.
    Positions(Vec<PositionResult>),
}

/// The calls of a validator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoardResults {
    /// A letter for each board; `?` where it returned anything but I, V or C.
    pub answers: String,
    /// The cycles of each board.
    pub cycles: Vec<Cycles>,
}

/// One call of an engine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PositionResult {
    /// `ok` if it answered, or else its reason for refusing, or its fault.
    pub status: String,
    /// Its answer, or what happened instead, in words.
    pub result: String,
    /// What the host found wrong with that.
    pub mistake: Option<String>,
    /// For perft, the paths by first move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<(String, u64)>,
    /// For a mate, its moves in SAN.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mating_line: Vec<String>,
    /// The paths counted, or the nodes that the engine says it searched.
    pub nodes: Option<u64>,
    /// The cycles of the call, if it returned.
    pub cycles: Option<Cycles>,
    /// Its deepest stack, if it returned.
    pub stack_bytes: Option<u64>,
}

impl Workload {
    /// `validate`, `perft` or `mate`.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Validate { .. } => "validate",
            Self::Perft { .. } => "perft",
            Self::Mate { .. } => "mate",
        }
    }

    /// How many boards or positions it has.
    pub fn items(&self) -> u64 {
        (self.key().len() + self.positions().len()) as u64
    }

    /// The depth of its positions, if all have the same.
    pub(crate) fn depth(&self) -> Option<u8> {
        let depth = self.positions().first()?.depth;
        self.positions().iter().all(|position| position.depth == depth).then_some(depth)
    }

    pub(crate) fn key(&self) -> &[u8] {
        match self {
            Self::Validate { key, .. } => key.as_bytes(),
            Self::Perft { .. } | Self::Mate { .. } => &[],
        }
    }

    pub(crate) fn positions(&self) -> &[EnginePosition] {
        match self {
            Self::Validate { .. } => &[],
            Self::Perft { positions } | Self::Mate { positions } => positions,
        }
    }

    pub(crate) fn quote(&self, line: u64) -> &str {
        match self {
            Self::Validate { quoted, .. } => quoted.get(&line.to_string()).map_or("", String::as_str),
            Self::Perft { .. } | Self::Mate { .. } => "",
        }
    }
}

impl Memory {
    /// The chip's RAM less variables, heap and stack. The caller's input has to come out of this.
    pub(crate) fn ram_left_bytes(&self) -> Option<u64> {
        let used = self.static_ram_bytes.saturating_add(self.heap_bytes).saturating_add(self.stack_bytes?);
        Some(self.chip_ram_bytes.saturating_sub(used))
    }
}

impl Measured {
    pub(crate) fn boards(&self) -> impl Iterator<Item = (u64, u8, u64)> {
        let boards = match &self.results {
            Results::Boards(boards) => Some(boards),
            Results::Positions(_) => None,
        };
        let calls = boards.into_iter().flat_map(|boards| boards.answers.bytes().zip(&boards.cycles));
        (1..).zip(calls).map(|(line, (answer, cycles))| (line, answer, cycles.0))
    }

    pub(crate) fn positions(&self) -> &[PositionResult] {
        match &self.results {
            Results::Boards(_) => &[],
            Results::Positions(positions) => positions,
        }
    }
}
