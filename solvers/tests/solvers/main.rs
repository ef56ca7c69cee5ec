//! The crate, used through its public interface.

mod buggy;
mod conformance;
mod reference;
