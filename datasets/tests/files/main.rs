//! Reading and writing every format.

mod archives;
mod corpus;
mod diagrams;
mod epd;
mod p24;
mod pgn;
mod reading;
mod selection;
mod tables;
