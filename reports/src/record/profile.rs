//! The exact costs in a record: instruction counts, and profiles of entries and firmware.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A file of at most this many lines is kept whole. Of a longer one, only what ran is kept, with its neighbours.
const SHORT_FILE: usize = 600;
pub(crate) const NEIGHBOURS: u32 = 2;
const LONGEST_LINE: usize = 200;
/// What a miss costs, in instructions. These are the round figures that callgrind's own viewers use.
const BRANCH_MISS_WEIGHT: u64 = 10;
const CACHE_MISS_WEIGHT: u64 = 10;
const LAST_LEVEL_MISS_WEIGHT: u64 = 100;

/// The instructions that one function, solver or program ran.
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
    /// Its misses on a simulated processor. Earlier releases did not count them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub misses: Option<Misses>,
    /// Whether it covers a program from start to exit, and not only the calls of a function.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whole_program: bool,
}

/// Events that cost a processor much more than an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Misses {
    /// Mispredicted branches.
    pub branch: u64,
    /// Accesses that missed a first-level cache.
    pub cache: u64,
    /// Those of them that missed the last-level cache too.
    pub last_level: u64,
}

impl InstructionCount {
    /// A count, or the reason why there is none.
    pub fn new(name: &str, boards: u64, whole_program: bool, counted: Result<(u64, Misses), String>) -> Self {
        let (instructions, misses) = counted.as_ref().ok().copied().unzip();
        Self { name: name.to_owned(), boards, instructions, reason: counted.err(), misses, whole_program }
    }

    /// The instructions and the misses in one figure.
    pub(crate) fn simulated_cost(&self) -> Option<u64> {
        Some(Cost::simulated(self.instructions?, self.misses?).weight())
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
    /// Misses of a first-level cache, where they are simulated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_misses: Option<u64>,
    /// Those of them that missed the last-level cache too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_level_misses: Option<u64>,
    /// The calls of a function, or the boards of a kind, where they are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub times: Option<u64>,
}

impl Cost {
    /// A cost with these figures.
    pub fn new(amount: u64, misses: Option<u64>, times: Option<u64>) -> Self {
        Self { amount, misses, times, ..Self::default() }
    }

    /// The cost of these instructions on a simulated processor.
    pub fn simulated(instructions: u64, misses: Misses) -> Self {
        let cost = Self::new(instructions, Some(misses.branch), None);
        Self { cache_misses: Some(misses.cache), last_level_misses: Some(misses.last_level), ..cost }
    }

    /// The amount, with each miss counted as the instructions that it is worth.
    pub fn weight(self) -> u64 {
        let misses = [
            (self.misses, BRANCH_MISS_WEIGHT),
            (self.cache_misses, CACHE_MISS_WEIGHT),
            (self.last_level_misses, LAST_LEVEL_MISS_WEIGHT),
        ];
        let weights = misses.map(|(count, weight)| count.unwrap_or(0).saturating_mul(weight));
        weights.into_iter().fold(self.amount, u64::saturating_add)
    }
}

/// One machine instruction of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instruction {
    /// In the executable.
    pub address: u64,
    /// The symbol that it belongs to.
    pub function: String,
    /// As objdump shows it.
    pub text: String,
    /// Its source file and line, if it has one in the entry.
    pub place: Option<(String, u32)>,
    /// Its amount is the number of times that it ran.
    pub cost: Cost,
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
    /// The costliest instructions of a host entry, in order of address.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assembly: Vec<Instruction>,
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
