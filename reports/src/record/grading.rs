//! The grading scheme: marks for correctness, and tiers of speed against a pace-setter.

use serde::{Deserialize, Serialize};

/// How results become grades. The default gives 80 marks for correctness and 20 for speed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// The marks for having every answer right.
    pub correctness: f64,
    /// The built-in solver that times are set against.
    pub pace_setter: String,
    /// The tiers, fastest first. With none, speed earns nothing.
    pub tiers: Vec<Tier>,
}

/// The marks for one level of speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tier {
    /// The longest time that earns them, as a multiple of the pace-setter's.
    pub within: f64,
    /// The marks.
    pub marks: f64,
}

impl Default for Grading {
    /// `table` is ordinary code. The speed of `simd` depends on the processor's extensions, so it would not carry over.
    fn default() -> Self {
        let tiers = [(1.0, 20.0), (2.0, 15.0), (5.0, 10.0), (20.0, 5.0)].map(|(within, marks)| Tier { within, marks });
        Self { correctness: 80.0, pace_setter: "table".to_owned(), tiers: tiers.into() }
    }
}

impl Grading {
    /// The highest grade.
    pub fn most(&self) -> f64 {
        self.correctness + self.speed_marks(0.0)
    }

    /// What a time earns, given as a multiple of the pace-setter's.
    pub(crate) fn speed_marks(&self, ratio: f64) -> f64 {
        self.tiers.iter().filter(|tier| ratio <= tier.within).map(|tier| tier.marks).fold(0.0, f64::max)
    }
}
