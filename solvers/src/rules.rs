//! The switches that decide which boards are invalid, and the named presets of them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Fault;

/// The four switches on which readings of the challenge differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Rules {
    /// A pawn on rank 1 or 8 is a fault.
    pub back_rank_pawn: bool,
    /// Both kings in check is a fault.
    pub both_in_check: bool,
    /// A check that no last move can have given is a fault.
    pub impossible_check: bool,
    /// Missing pawns may have been promoted, so extra pieces and same-coloured bishops can be valid.
    pub promotion: bool,
}

impl Rules {
    /// Only what the challenge spells out.
    pub const LITERAL: Self =
        Self { back_rank_pawn: false, both_in_check: false, impossible_check: false, promotion: false };
    /// The default: `literal`, and no back-rank pawn or mutual check.
    pub const CHALLENGE: Self = Self { back_rank_pawn: true, both_in_check: true, ..Self::LITERAL };
    /// `challenge`, and every check must have a possible last move.
    pub const STRICT: Self = Self { impossible_check: true, ..Self::CHALLENGE };
    /// Ordinary chess: `strict` with promotion.
    pub const STANDARD: Self = Self { promotion: true, ..Self::STRICT };

    /// The presets by name.
    pub const PRESETS: [(&str, Self); 4] = [
        ("literal", Self::LITERAL),
        ("challenge", Self::CHALLENGE),
        ("strict", Self::STRICT),
        ("standard", Self::STANDARD),
    ];

    /// The preset with exactly these switches, if there is one.
    pub fn preset_name(self) -> Option<&'static str> {
        Self::PRESETS.iter().find(|(_, rules)| *rules == self).map(|(name, _)| *name)
    }

    /// Each switch, by the name it has in files.
    pub const fn switches(self) -> [(&'static str, bool); 4] {
        [
            ("back-rank-pawn", self.back_rank_pawn),
            ("both-in-check", self.both_in_check),
            ("impossible-check", self.impossible_check),
            ("promotion", self.promotion),
        ]
    }

    /// Whether a line can have this fault under these rules.
    pub const fn tests(self, fault: Fault) -> bool {
        match fault {
            Fault::Bishops => !self.promotion,
            Fault::BackRankPawn => self.back_rank_pawn,
            Fault::BothInCheck => self.both_in_check,
            Fault::ImpossibleCheck => self.impossible_check,
            _ => true,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::CHALLENGE
    }
}

/// A preset's name, or `literal` and the switches that are on, as in `literal+promotion`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.preset_name() {
            return f.pad(name);
        }
        let on = self.switches().into_iter().filter(|(_, on)| *on).map(|(name, _)| name);
        f.pad(&["literal"].into_iter().chain(on).collect::<Vec<_>>().join("+"))
    }
}

/// Reads what `Display` writes: a preset, then any `+switch` to turn on.
impl FromStr for Rules {
    type Err = UnknownPreset;

    fn from_str(text: &str) -> Result<Self, UnknownPreset> {
        let unknown = || UnknownPreset(text.to_owned());
        let mut words = text.split('+');
        let preset = words.next().unwrap_or_default();
        let (_, mut rules) =
            Self::PRESETS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(preset)).ok_or_else(unknown)?;
        for switch in words {
            match switch.to_ascii_lowercase().as_str() {
                "back-rank-pawn" => rules.back_rank_pawn = true,
                "both-in-check" => rules.both_in_check = true,
                "impossible-check" => rules.impossible_check = true,
                "promotion" => rules.promotion = true,
                _ => return Err(unknown()),
            }
        }
        Ok(rules)
    }
}

/// A name that is not one of the rule presets.
#[derive(Debug, thiserror::Error)]
#[error("unknown rules {0:?}; choose literal, challenge, strict or standard")]
pub struct UnknownPreset(String);
