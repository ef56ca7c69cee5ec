//! What can be timed. To add a kind, add a file here that implements [`Target`](super::Target).

pub mod codec;
pub mod control;
pub mod function;
pub mod program;
pub mod solver;
pub mod unbuilt;
