//! The answer files of the challenge.
