//! The AVR part of a run, and its reports.

use serde::{Deserialize, Serialize};

/// What `avr` measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Avr {}
