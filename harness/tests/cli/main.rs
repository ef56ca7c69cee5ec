//! The binary, used as its users would.

mod avr;
mod bench;
mod datasets;
mod reports;
mod scratch;
mod validate;
