//! The benchmark part of a run, and its reports.

use serde::{Deserialize, Serialize};

/// What `bench` measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bench {}
