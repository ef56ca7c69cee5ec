//! The three answers that a line can get: invalid, valid or check.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The answer for one line. Each value is its own letter, so a slice of them is an answer row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Verdict {
    /// The line has a fault under the rules in force.
    #[serde(rename = "I")]
    Invalid = b'I',
    /// A valid board on which no king is attacked.
    #[serde(rename = "V")]
    Valid = b'V',
    /// A valid board on which a king is attacked.
    #[serde(rename = "C")]
    Check = b'C',
}

impl Verdict {
    /// Every verdict, in the order that tables use.
    pub const ALL: [Self; 3] = [Self::Invalid, Self::Valid, Self::Check];

    /// The upper-case letter of an answer file.
    pub const fn letter(self) -> u8 {
        self as u8
    }

    /// Reads a letter of either case.
    pub const fn from_letter(letter: u8) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            b'I' => Some(Self::Invalid),
            b'V' => Some(Self::Valid),
            b'C' => Some(Self::Check),
            _ => None,
        }
    }

    /// The position in [`Verdict::ALL`].
    pub const fn index(self) -> usize {
        match self {
            Self::Invalid => 0,
            Self::Valid => 1,
            Self::Check => 2,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(self.letter()).fmt(f)
    }
}
