//! The reasons why a line can be invalid ([`Fault`]), and sets of them ([`Faults`]).

use std::fmt;

use serde::{Deserialize, Serialize};

/// A reason for the verdict `I`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// The line is not 64 bytes long.
    Length,
    /// A byte is none of `KQRBNPkqrbnp.`.
    Character,
    /// A side has no king, or several.
    Kings,
    /// A side has more men of some kind than the rules allow.
    Material,
    /// Two bishops of one side stand on squares of one colour.
    Bishops,
    /// The kings touch.
    AdjacentKings,
    /// A pawn stands on rank 1 or 8.
    BackRankPawn,
    /// Each king is attacked by a man other than a king.
    BothInCheck,
    /// No last move can have given the check.
    ImpossibleCheck,
}

impl Fault {
    /// Every fault, in the order of testing.
    pub const ALL: [Self; 9] = [
        Self::Length,
        Self::Character,
        Self::Kings,
        Self::Material,
        Self::Bishops,
        Self::AdjacentKings,
        Self::BackRankPawn,
        Self::BothInCheck,
        Self::ImpossibleCheck,
    ];

    /// The name used in files and messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Length => "length",
            Self::Character => "character",
            Self::Kings => "kings",
            Self::Material => "material",
            Self::Bishops => "bishops",
            Self::AdjacentKings => "adjacent-kings",
            Self::BackRankPawn => "back-rank-pawn",
            Self::BothInCheck => "both-in-check",
            Self::ImpossibleCheck => "impossible-check",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of faults.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Faults(u16);

impl Faults {
    /// Adds a fault to the set.
    pub const fn insert(&mut self, fault: Fault) {
        self.0 |= 1 << fault as u16;
    }

    /// Whether the set holds this fault.
    pub const fn contains(self, fault: Fault) -> bool {
        self.0 & (1 << fault as u16) != 0
    }

    /// Whether there is no fault.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The faults, in the order of [`Fault::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Fault> {
        Fault::ALL.into_iter().filter(move |&fault| self.contains(fault))
    }
}

impl FromIterator<Fault> for Faults {
    fn from_iter<T: IntoIterator<Item = Fault>>(faults: T) -> Self {
        let mut set = Self::default();
        faults.into_iter().for_each(|fault| set.insert(fault));
        set
    }
}

impl fmt::Debug for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
