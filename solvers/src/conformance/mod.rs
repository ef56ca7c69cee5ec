//! The test suite that every solver must pass.

mod cases;

pub use cases::{Case, cases};
