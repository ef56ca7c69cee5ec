//! Generating boards, and reading and writing every format.

mod archives;
mod corpus;
mod diagrams;
mod epd;
mod generator;
mod jsonl;
mod p24;
mod parts;
mod pgn;
mod reading;
mod selection;
mod tables;
