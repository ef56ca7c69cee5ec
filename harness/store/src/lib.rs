//! Every file that a command leaves behind.
//!
//! [`output`] writes files and folders safely. [`results`] saves a record with its reports, and opens it again.
//! [`progress`] keeps finished steps, so that a command can take up where it stopped.

// Only the boardjudge binary uses this crate, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

pub mod output;
pub mod progress;
pub mod results;
