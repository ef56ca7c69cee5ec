//! The sets of boards on which solvers are timed.

use std::str::FromStr;

use anyhow::Result;
use boardjudge_datasets::{Dataset, Mix, Recipe, Sources, generate};
use boardjudge_reports::record::Case;
use boardjudge_solvers::Rules;
use serde::Deserialize;

use crate::options::Count;
use boardjudge_measure::{BATCH, Feed, Pool};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Deserialize)]
#[serde(try_from = "String")]
pub(super) enum Kind {
    /// Positions from legal play
    Play,
    /// Valid boards with the pieces scattered at random
    Scattered,
    /// Lines that break a rule
    Invalid,
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let unknown = |_| format!("unknown kind {name:?}; choose among {}", Case::KINDS.join(", "));
        clap::ValueEnum::from_str(&name, true).map_err(unknown)
    }
}

impl Kind {
    pub(super) const ALL: [Self; 3] = [Self::Play, Self::Scattered, Self::Invalid];

    pub(super) fn name(self) -> &'static str {
        Case::KINDS[self as usize]
    }

    pub(super) fn generate(self, seed: u64, rules: Rules) -> Result<Dataset> {
        let (mix, sources) = match self {
            Self::Play => (Mix::LEGAL, Some(Sources::PLAY)),
            Self::Scattered => (Mix::LEGAL, Some(Sources::SCATTERED)),
            Self::Invalid => (Mix::INVALID, None),
        };
        Ok(generate(&Recipe { mix, sources, ..Recipe::default() }, seed, rules)?)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) enum Size {
    InCache,
    Boards(Count<20_000_000>),
    OutOfCache,
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "in-cache" => Ok(Self::InCache),
            Case::OUT_OF_CACHE => Ok(Self::OutOfCache),
            _ => text.parse().map(Self::Boards).map_err(|remedy| format!("{remedy}, in-cache or out-of-cache")),
        }
    }
}

impl TryFrom<toml::Value> for Size {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl Size {
    pub(super) fn feed<'a>(self, pool: &'a Pool<'a>, seed: u64) -> Feed<'a> {
        match self {
            Self::InCache => Feed::shuffled("in-cache", pool, BATCH, seed),
            Self::Boards(Count(boards)) => Feed::shuffled(&format!("{boards}-boards"), pool, boards, seed),
            Self::OutOfCache => Feed::out_of_cache(pool, seed),
        }
    }
}
