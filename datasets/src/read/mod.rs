//! Reads position files of every format, in bounded memory.
//!
//! A [`Source`] opens and unpacks the file and decides its format. Its [`Reader`] then gives one record at a time,
//! using the [`Parser`] of that format. Each parser has a module of its own. For reading on several threads,
//! [`Parts`] cuts the file, and each part gets a reader. [`Source::batches`] does that for a whole file.

mod archive;
mod batches;
mod boards;
mod diagram;
mod epd;
mod jsonl;
mod packed;
mod parser;
mod parts;
mod pgn;
mod progress;
mod reader;
mod remarks;
mod scanner;
mod sniff;
mod source;
mod table;
mod uci;

pub use archive::is_archive_name;
pub use batches::{Findings, Records, Streaming};
pub use parser::ReadError;
use parser::{Parser, Problem, Stream};
pub use parts::{Part, Parts};
pub use progress::Progress;
pub use reader::{ReadSettings, Reader};
pub use remarks::Remarks;
pub use source::{Source, unpacked};
