//! The binary, used as its users would.

mod avr;
mod bench;
mod building;
mod contest;
mod course;
mod datasets;
mod demo;
mod games;
mod gate;
mod library;
mod manual;
mod released;
mod reports;
mod safety;
mod scratch;
mod serve;
mod tuning;
mod validate;
