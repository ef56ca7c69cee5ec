//! The crate, used through its public interface.

mod buggy;
mod conformance;
mod corpus;
mod last_move;
mod reference;
