//! What can be timed. To add a kind, add a file here that implements [`Target`](super::Target).

pub(crate) mod codec;
pub(crate) mod control;
pub(crate) mod function;
pub(crate) mod program;
pub(crate) mod release;
pub(crate) mod solver;
