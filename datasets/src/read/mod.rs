//! Reads position files of every format, in bounded memory.
//!
//! A [`Source`] opens and unpacks the file and decides its format. Its [`Reader`] then gives one record at a time,
//! using the [`Parser`] of that format. Each parser has a module of its own.

mod archive;
mod boards;
mod diagram;
mod epd;
mod packed;
mod parser;
mod pgn;
mod progress;
mod reader;
mod scanner;
mod sniff;
mod source;
mod table;

pub use parser::ReadError;
use parser::{Parser, Problem, Stream};
pub use progress::Progress;
pub use reader::{ReadSettings, Reader};
pub use source::Source;
