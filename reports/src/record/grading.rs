//! The grading scheme: marks for correctness, and marks for speed against pace-setters.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How results become grades.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// The marks for being correct.
    pub correctness: f64,
    /// How wrong answers cost those marks.
    #[serde(default)]
    pub weighing: Weighing,
    /// The pace-setter whose time earns all of the scale's marks, and of whose time the tiers are multiples.
    pub pace_setter: String,
    /// The continuous scale of speed. A scheme has this or tiers, or else speed earns nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    /// The tiers, fastest first.
    pub tiers: Vec<Tier>,
    /// By language: the number by which its times are divided.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub allowance: BTreeMap<String, f64>,
}

/// How wrong answers cost marks. A record names its way, so that a published grade never moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weighing {
    /// Each of the contest's boards counts alike. This is the way of `contest.toml` format 1.
    #[default]
    ByAnswer,
    /// Each kind of board has a weight, and the required tests count together with the contest's boards.
    ByKind,
}

/// Marks that rise with the logarithm of speed, from one pace-setter to the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// The most that speed earns.
    pub marks: f64,
    /// The pace-setter whose time earns nothing.
    pub zero_at: String,
}

/// The marks for one level of speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tier {
    /// The longest time that earns them, as a multiple of the pace-setter's.
    pub within: f64,
    /// The marks.
    pub marks: f64,
}

/// A manual change of one grade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    /// The marks to add, or to take away if negative.
    pub marks: f64,
    /// Why, in the teacher's words.
    pub reason: String,
}

/// An entrant's result in a practice round, for their private page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierResult {
    pub(crate) round: String,
    pub(crate) entrant: String,
    /// The grade and the time, as that round's own page gave them.
    pub(crate) summary: String,
}

/// The scheme of `contest.toml` format 1, and of a record that names none: 80 marks for correctness, and 20 in tiers.
impl Default for Grading {
    /// `table` is ordinary code. The speed of `simd` depends on the processor's extensions, so it would not carry over.
    fn default() -> Self {
        let tiers = [(1.0, 20.0), (2.0, 15.0), (5.0, 10.0), (20.0, 5.0)].map(|(within, marks)| Tier { within, marks });
        Self {
            correctness: 80.0,
            weighing: Weighing::ByAnswer,
            pace_setter: "table".to_owned(),
            scale: None,
            tiers: tiers.into(),
            allowance: BTreeMap::new(),
        }
    }
}

impl Grading {
    /// The name of the pace-setter that is the C starter, and no built-in solver.
    pub const PLAIN: &str = "plain";

    /// The scheme of a new contest: 60 marks for correctness, and 40 on a scale from `plain` to `table`.
    pub fn continuous() -> Self {
        let scale = Some(Scale { marks: 40.0, zero_at: Self::PLAIN.to_owned() });
        Self { correctness: 60.0, weighing: Weighing::ByKind, scale, tiers: Vec::new(), ..Self::default() }
    }

    /// The highest grade.
    pub fn most(&self) -> f64 {
        self.correctness + self.most_for_speed()
    }

    /// The most that speed earns.
    pub fn most_for_speed(&self) -> f64 {
        self.scale.as_ref().map_or(self.tier_marks(0.0), |scale| scale.marks)
    }

    /// The pace-setters that entries are timed with: none, the one of the tiers, or the fast and the slow one.
    pub fn pace_setters(&self) -> Vec<&str> {
        match &self.scale {
            Some(scale) => vec![&self.pace_setter, &scale.zero_at],
            None if self.tiers.is_empty() => Vec::new(),
            None => vec![&self.pace_setter],
        }
    }

    /// What an entry with the time of this pace-setter would earn, if it is one of the scheme's.
    pub fn marks_of_pace_setter(&self, name: &str) -> Option<f64> {
        Some(match self.pace_setters().iter().position(|own| *own == name)? {
            0 if self.scale.is_some() => self.most(),
            0 => self.correctness + self.tier_marks(1.0),
            _ => self.correctness,
        })
    }

    /// What a time earns in the tiers, given as a multiple of the pace-setter's.
    pub(crate) fn tier_marks(&self, ratio: f64) -> f64 {
        self.tiers.iter().filter(|tier| ratio <= tier.within).map(|tier| tier.marks).fold(0.0, f64::max)
    }
}
