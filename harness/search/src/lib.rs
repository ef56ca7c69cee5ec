//! Finds the boards that an entry gets wrong, for `check` and for grades.
//!
//! A [`validator`] is an entry on the [`host`] or [`firmware`] on a chip. The `search` gives it the [`suites`], and keeps
//! a [`case`] of each kind of failure. [`examine`] has each one shrunk and named, and [`words`] describes it.
//!
//! A grade counts the [`RequiredTests`] alone, and shows [`examples`] of their failures.

// Only the boardjudge binary uses this crate, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

pub mod case;
pub mod examine;
mod examples;
pub mod firmware;
pub mod host;
mod known;
mod required;
mod search;
mod shrink;
pub mod suites;
pub mod validator;
pub mod words;

#[cfg(test)]
mod tests;

pub use examples::examples;
pub use required::RequiredTests;

pub type Line = Vec<u8>;
