//! Cuts a file into parts that several threads can parse side by side.
//!
//! A cut is made only where a parser is certain to be between two records, so the parts give the same records, line
//! numbers and errors as one reader of the whole file.

use std::io::{self, Cursor, Read};

use memchr::memrchr2;

use super::reader::{PartParser, part_parser};
use super::scanner::{Scanner, count_lines};
use super::{ReadError, ReadSettings, Reader, Remarks, Stream, pgn};
use crate::{Format, text};

/// If this many bytes have no place for a cut, the rest of the file is not cut. This bounds the memory.
const LARGEST: usize = 1 << 20;

/// A file as a series of [`Part`]s, followed by a [rest](Parts::rest) that could not be cut.
///
/// FEN, EPD, JSON Lines and PGN are cut. A file in any other format is all rest.
///
/// ```
/// use boardjudge_datasets::{Format, ReadSettings, Remarks, Source};
///
/// let settings = ReadSettings { format: Some(Format::Pgn), ..ReadSettings::default() };
/// let mut parts = Source::from_reader(&b"1. e4 e5 *\n1. d4 *\n"[..], "games", &settings)?.parts(16);
/// let (mut positions, mut remarks) = (0, Remarks::default());
/// while let Some(part) = parts.next_part()? {
///     // This much can be done on another thread.
///     let mut reader = part.reader();
///     while reader.next_record()?.is_some() {
///         positions += 1;
///     }
///     remarks.merge(reader.remarks());
/// }
/// let mut reader = parts.rest(remarks)?;
/// while reader.next_record()?.is_some() {
///     positions += 1;
/// }
/// assert_eq!(positions, 3);
/// # Ok::<(), boardjudge_datasets::ReadError>(())
/// ```
pub struct Parts {
    name: String,
    format: Format,
    settings: ReadSettings,
    stream: Stream,
    size: usize,
    /// What has been read beyond the last cut, and the number of its first line.
    unfinished: Vec<u8>,
    line: u64,
    stopped: bool,
}

/// Some whole records of a file, not yet parsed.
pub struct Part {
    name: String,
    settings: ReadSettings,
    parser: PartParser,
    text: Vec<u8>,
    line: u64,
}

impl Part {
    /// Its records, with the line numbers that they have in the file.
    pub fn reader(self) -> Reader {
        let parser = (self.parser)(Scanner::of_text(self.text, self.line), &self.settings);
        Reader::of_part(self.name, parser, &self.settings)
    }
}

impl Parts {
    pub(super) fn new(name: String, format: Format, stream: Stream, settings: ReadSettings, size: usize) -> Self {
        let stream = if part_parser(format).is_some() { text::without_mark(stream) } else { stream };
        let size = size.clamp(1, LARGEST);
        Self { name, format, settings, stream, size, unfinished: Vec::new(), line: 1, stopped: false }
    }

    /// The next part. After `None` or an error, there is no other.
    pub fn next_part(&mut self) -> Result<Option<Part>, ReadError> {
        let Some(parser) = part_parser(self.format).filter(|_| !self.stopped) else { return Ok(None) };
        let cut = self.read_to_cut();
        self.stopped = !matches!(cut, Ok(Some(_)));
        let Some(cut) = cut.map_err(|error| ReadError::new(&self.name, error.into()))? else { return Ok(None) };
        let beyond = self.unfinished.split_off(cut);
        let (text, line) = (std::mem::replace(&mut self.unfinished, beyond), self.line);
        self.line += count_lines(&text);
        Ok(Some(Part { name: self.name.clone(), settings: self.settings.clone(), parser, text, line }))
    }

    fn read_to_cut(&mut self) -> io::Result<Option<usize>> {
        let mut wanted = self.size;
        while self.unfinished.len() + wanted <= LARGEST {
            self.unfinished.reserve(wanted);
            if self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.unfinished)? < wanted {
                // A terminal would wait for more if it were asked again.
                self.stream = Box::new(io::empty());
                break;
            }
            let last_cut = if self.format == Format::Pgn { pgn::last_game_start } else { last_line_start };
            if let Some(cut) = last_cut(&self.unfinished) {
                return Ok(Some(cut));
            }
            wanted = self.unfinished.len();
        }
        Ok(None)
    }

    /// The reader of what follows the parts. `earlier` holds their remarks, merged in order, so that this reader's
    /// notes and warning are those of the whole file.
    pub fn rest(self, earlier: Remarks) -> Result<Reader, ReadError> {
        let Some(parser) = part_parser(self.format) else {
            return Reader::new(self.name, self.format, self.stream, &self.settings);
        };
        let scanner = Scanner::of_decoded(Box::new(Cursor::new(self.unfinished).chain(self.stream)), self.line);
        Ok(Reader::of_part(self.name, parser(scanner, &self.settings), &self.settings).after(earlier))
    }
}

/// Where the last line that is not empty starts, unless that is the start of the text.
fn last_line_start(text: &[u8]) -> Option<usize> {
    let last = text.iter().rposition(|byte| !b"\r\n".contains(byte))?;
    Some(memrchr2(b'\r', b'\n', &text[..last])? + 1)
}
