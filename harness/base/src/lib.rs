//! What every part of the harness needs from the machine: settings files, temporary folders, the terminal and digests.

// Only the boardjudge binary uses this crate, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

pub mod config;
pub mod count;
pub mod inputs;
pub mod provenance;
pub mod temporary;
pub mod terminal;
pub mod tree;
