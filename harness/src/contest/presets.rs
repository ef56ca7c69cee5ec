//! Reads `rules` and `scoring` in `contest.toml`. Each is a preset's name, or a table that changes parts of a preset.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use boardjudge_reports::record::Scoring;
use boardjudge_solvers::Rules;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use boardjudge_base::config::Named;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulesTable {
    #[serde(default)]
    preset: Named<Rules>,
    #[serde(alias = "back-rank-pawn")]
    back_rank_pawn: Option<bool>,
    #[serde(alias = "both-in-check")]
    both_in_check: Option<bool>,
    #[serde(alias = "impossible-check")]
    impossible_check: Option<bool>,
    promotion: Option<bool>,
}

impl From<RulesTable> for Rules {
    fn from(table: RulesTable) -> Self {
        let preset = table.preset.0;
        Self {
            back_rank_pawn: table.back_rank_pawn.unwrap_or(preset.back_rank_pawn),
            both_in_check: table.both_in_check.unwrap_or(preset.both_in_check),
            impossible_check: table.impossible_check.unwrap_or(preset.impossible_check),
            promotion: table.promotion.unwrap_or(preset.promotion),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScoringTable {
    #[serde(default)]
    preset: Named<Scoring>,
    correct: Option<u32>,
    check: Option<u32>,
    #[serde(alias = "false-check")]
    false_check: Option<u32>,
    #[serde(alias = "missed-check")]
    missed_check: Option<u32>,
}

impl From<ScoringTable> for Scoring {
    fn from(table: ScoringTable) -> Self {
        let preset = table.preset.0;
        Self {
            correct: table.correct.unwrap_or(preset.correct),
            check: table.check.unwrap_or(preset.check),
            false_check: table.false_check.unwrap_or(preset.false_check),
            missed_check: table.missed_check.unwrap_or(preset.missed_check),
        }
    }
}

pub(super) fn rules<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
    deserializer.deserialize_any(NameOrTable::<Rules, RulesTable>(PhantomData))
}

pub(super) fn scoring<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Scoring, D::Error> {
    deserializer.deserialize_any(NameOrTable::<Scoring, ScoringTable>(PhantomData))
}

/// An untagged enum would lose the reason and the line of a mistake inside the table.
struct NameOrTable<T, Table>(PhantomData<(T, Table)>);

impl<'de, T: FromStr<Err: fmt::Display> + From<Table>, Table: Deserialize<'de>> Visitor<'de> for NameOrTable<T, Table> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a preset's name in quotes, or a table")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        name.parse().map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(map)).map(T::from)
    }
}
