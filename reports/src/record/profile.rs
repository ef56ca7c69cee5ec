//! The exact costs in a record: instruction counts, and profiles of entries and firmware.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A file of at most this many lines is kept whole. Of a longer one, only what ran is kept, with its neighbours.
const SHORT_FILE: usize = 600;
pub(crate) const NEIGHBOURS: u32 = 2;
const LONGEST_LINE: usize = 200;

/// The instructions that one function or solver ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InstructionCount {
    /// The name of its row in the benchmark.
    pub name: String,
    /// How many of the dataset's boards it was given.
    pub boards: u64,
    /// The count, unless there is none.
    pub instructions: Option<u64>,
    /// Why there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl InstructionCount {
    /// A count, or the reason why there is none.
    pub fn new(name: &str, boards: u64, counted: Result<u64, String>) -> Self {
        Self { name: name.to_owned(), boards, instructions: counted.as_ref().ok().copied(), reason: counted.err() }
    }
}

/// What a part of a program cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// Instructions on the host, and cycles on a chip.
    pub amount: u64,
    /// Mispredicted branches, where they are simulated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub misses: Option<u64>,
    /// The calls of a function, or the boards of a kind, where they are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub times: Option<u64>,
}

impl Cost {
    /// A cost with these figures.
    pub fn new(amount: u64, misses: Option<u64>, times: Option<u64>) -> Self {
        Self { amount, misses, times }
    }
}

/// Where the work of one entry or firmware went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    /// The entry or firmware.
    pub name: String,
    /// The chip, for firmware.
    pub mcu: Option<String>,
    /// How many boards or positions it covers.
    pub items: u64,
    /// Why it has no figures, or none by line.
    pub reason: Option<String>,
    /// Each function, without those that it calls.
    pub functions: Vec<(String, Cost)>,
    /// Each stretch of firmware from one label to the next.
    pub labels: Vec<(String, Cost)>,
    /// Each kind of board.
    pub kinds: Vec<(String, Cost)>,
    /// The files kept with it, by their paths in the run folder.
    pub files: Vec<String>,
    pub(crate) sources: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub(crate) path: String,
    pub(crate) lines: Vec<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceLine {
    pub(crate) number: u32,
    pub(crate) text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cost: Option<Cost>,
}

impl Profile {
    /// Adds a source file, with the cost of each line that ran. The text may be empty, if it is not to be had.
    pub fn add_source(&mut self, path: &str, text: &str, costs: &BTreeMap<u32, Cost>) {
        let mut texts: BTreeMap<u32, &str> = (1..).zip(text.lines()).collect();
        if texts.len() > SHORT_FILE {
            texts.retain(|&at, _| costs.range(at.saturating_sub(NEIGHBOURS)..=at + NEIGHBOURS).next().is_some());
        }
        costs.keys().for_each(|&number| _ = texts.entry(number).or_default());
        let line = |(number, text): (u32, &str)| SourceLine {
            number,
            text: text[..text.floor_char_boundary(LONGEST_LINE)].to_owned(),
            cost: costs.get(&number).copied(),
        };
        self.sources.push(Source { path: path.to_owned(), lines: texts.into_iter().map(line).collect() });
    }

    pub(crate) fn total(&self) -> u64 {
        self.functions.iter().map(|(_, cost)| cost.amount).fold(0, u64::saturating_add)
    }
}
