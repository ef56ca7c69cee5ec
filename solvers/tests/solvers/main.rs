//! The crate, used through its public interface.

mod reference;
