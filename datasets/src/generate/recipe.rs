//! The generator's settings: how many lines, and the shares of verdicts, sources and faults.

use std::path::PathBuf;

use boardjudge_solvers::{Fault, Rules, Verdict};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

use super::GENERATOR;

/// With a seed and rules, a recipe fixes every byte of a dataset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Recipe {
    /// The generator's version; 1 if none is given. A manifest stores it beside the recipe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generator: Option<u32>,
    /// How many lines to make.
    pub count: u64,
    /// Whether bad lines may hold bytes other than printable ASCII. They never hold CR or LF.
    pub any_bytes: bool,
    /// The faults that invalid lines share equally. By default, all that the rules test.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "faults_in_any_case")]
    pub faults: Option<Vec<Fault>>,
    /// A file of real positions to draw on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// The shares of the three verdicts.
    pub mix: Mix,
    /// Where boards come from. By default `file` alone if there is one, and otherwise all the other sources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sources: Option<Sources>,
}

fn faults_in_any_case<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<Fault>>, D::Error> {
    let fault = |name: String| Fault::deserialize(name.to_lowercase().into_deserializer());
    Option::<Vec<String>>::deserialize(from)?.map(|names| names.into_iter().map(fault).collect()).transpose()
}

impl Default for Recipe {
    fn default() -> Self {
        let mix = Mix { invalid: 30, valid: 45, check: 25 };
        Self { generator: None, count: 10_000, any_bytes: false, faults: None, file: None, mix, sources: None }
    }
}

/// Weights of the verdicts. One that is left out of a file is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mix {
    /// Near misses, each with exactly one fault.
    #[serde(default)]
    pub invalid: u32,
    /// Valid boards with no check.
    #[serde(default)]
    pub valid: u32,
    /// Valid boards with a check.
    #[serde(default)]
    pub check: u32,
}

impl Mix {
    /// Near misses only.
    pub const INVALID: Self = Self { invalid: 1, valid: 0, check: 0 };
    /// No invalid line, and about as many checks as games have.
    pub const LEGAL: Self = Self { invalid: 0, valid: 92, check: 8 };
}

/// Weights of the sources of valid boards, which are also what near misses are made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sources {
    /// Positions from legal games.
    #[serde(default)]
    pub play: u32,
    /// Pieces placed at random.
    #[serde(default)]
    pub scattered: u32,
    /// Boards built around a mistake that careless validators make.
    #[serde(default)]
    pub traps: u32,
    /// The valid boards of the recipe's file.
    #[serde(default)]
    pub file: u32,
}

impl Sources {
    const NONE: Self = Self { play: 0, scattered: 0, traps: 0, file: 0 };
    /// Legal play only.
    pub const PLAY: Self = Self { play: 1, ..Self::NONE };
    /// Scattered pieces only.
    pub const SCATTERED: Self = Self { scattered: 1, ..Self::NONE };
}

/// Why a recipe cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// The count is 0, or over the limit that follows it.
    #[error("the count must be from 1 to {1}, not {0}")]
    Count(u64, u64),
    /// There is no generator of this version.
    #[error(
        "this release has the generators 1 to {GENERATOR}, and not {0}; choose one of those, or upgrade boardjudge"
    )]
    Version(u32),
    /// The named part of the recipe leaves nothing to choose from.
    #[error("`{0}` leaves nothing to choose from; give it at least one entry, with a weight above 0 if it takes one")]
    Nothing(&'static str),
    /// No line can have this fault under the rules.
    #[error("`{0}` is no fault under the rules `{1}`; leave it out, or choose other rules")]
    Untested(Fault, Rules),
    /// The source `file` has a weight and there is no file, or the other way round.
    #[error("the source `file` needs both a file of positions and a weight above 0; give both or neither")]
    File,
    /// The file has no board with a verdict that the mix asks for.
    #[error("the file has no board with the verdict {0} under the rules `{1}`; change the mix, the rules or the file")]
    Lacking(Verdict, Rules),
    /// The boards drawn on never gave a line of the kind wanted.
    #[error("no {0} could be made from these sources; add another source, or leave that kind of line out")]
    Exhausted(String),
}

impl Recipe {
    /// The largest count, which makes a file of about 660 GB.
    const MOST_LINES: u64 = 10_000_000_000;

    /// The default recipe, with the latest generator.
    pub fn latest() -> Self {
        Self { generator: Some(GENERATOR), ..Self::default() }
    }

    /// The version of the generator that makes it.
    pub fn version(&self) -> u32 {
        self.generator.unwrap_or(1)
    }

    /// The same recipe with its defaults spelt out, if it can be made under these rules.
    pub fn settled(&self, rules: Rules) -> Result<Self, RecipeError> {
        let (sources, faults) = (self.source_weights(), self.fault_list(rules));
        if !(1..=GENERATOR).contains(&self.version()) {
            return Err(RecipeError::Version(self.version()));
        }
        if !(1..=Self::MOST_LINES).contains(&self.count) {
            return Err(RecipeError::Count(self.count, Self::MOST_LINES));
        }
        if self.mix == (Mix { invalid: 0, valid: 0, check: 0 }) {
            return Err(RecipeError::Nothing("mix"));
        }
        if sources == Sources::NONE {
            return Err(RecipeError::Nothing("sources"));
        }
        if faults.is_empty() && self.mix.invalid > 0 {
            return Err(RecipeError::Nothing("faults"));
        }
        if let Some(&fault) = faults.iter().find(|&&fault| !rules.tests(fault)) {
            return Err(RecipeError::Untested(fault, rules));
        }
        if (sources.file > 0) != self.file.is_some() {
            return Err(RecipeError::File);
        }
        Ok(Self { sources: Some(sources), faults: Some(faults), ..self.clone() })
    }

    pub(super) fn source_weights(&self) -> Sources {
        self.sources.unwrap_or(match self.file {
            Some(_) => Sources { file: 1, ..Sources::NONE },
            None => Sources { play: 50, scattered: 25, traps: 25, file: 0 },
        })
    }

    pub(super) fn fault_list(&self, rules: Rules) -> Vec<Fault> {
        let wanted = |fault: &Fault| self.faults.as_ref().map_or(rules.tests(*fault), |faults| faults.contains(fault));
        Fault::ALL.into_iter().filter(wanted).collect()
    }
}
