//! Lets several threads read one file, each taking the next numbered block of whole lines.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Mutex;

use crate::lines::{Blocks, Ending, LONGEST};
use crate::{Progress, ReadError, Source, text};

/// Small enough to stay in a core's own cache between being read and being judged.
const BLOCK: usize = 1 << 18;

pub(super) struct BlockReader {
    pub(super) ending: Ending,
    input: Input,
    progress: Progress,
}

enum Input {
    /// Only the cutting is done in turn; the threads then read side by side.
    File(File, Mutex<Cursor<Option<u64>>>),
    /// A pipe, an archive or text that needs decoding, which one thread at a time reads.
    Stream(Mutex<Cursor<Blocks<'static>>>),
}

struct Cursor<T> {
    number: usize,
    /// Where the next block comes from; for a file, its offset until the end is reached.
    next: T,
}

impl<T> Cursor<T> {
    fn first(next: T) -> Mutex<Self> {
        Mutex::new(Self { number: 0, next })
    }

    fn take<R>(
        cursor: &Mutex<Self>,
        claim: impl FnOnce(&mut T) -> io::Result<Option<R>>,
    ) -> Option<(usize, io::Result<R>)> {
        let mut cursor = cursor.lock().ok()?;
        let claimed = claim(&mut cursor.next).transpose()?;
        cursor.number += 1;
        Some((cursor.number - 1, claimed))
    }
}

impl BlockReader {
    pub(super) fn new(source: Source) -> Result<Self, ReadError> {
        let unreadable = |error| unreadable(source.name(), error);
        let progress = source.progress();
        if let Some(file) = source.plain_file() {
            let mut head = [0; 1 << 12];
            let head = read_at(file, 0, &mut head).map_err(unreadable)?;
            // What follows the first LF is part of the evidence, so the head must not stop there.
            let has_first_ending = head.split_last().is_some_and(|(_, before)| before.contains(&b'\n'));
            if let Some(ending) = Ending::detect(head).filter(|_| has_first_ending && !text::has_mark(head)) {
                let file = file.try_clone().map_err(unreadable)?;
                return Ok(Self { ending, input: Input::File(file, Cursor::first(Some(0))), progress });
            }
        }
        let blocks = source.blocks()?;
        Ok(Self { ending: blocks.ending(), input: Input::Stream(Cursor::first(blocks)), progress })
    }

    /// How many threads can have something to do, if that is known.
    pub(super) fn most_blocks(&self) -> Option<u64> {
        let size = self.progress.total().filter(|_| matches!(self.input, Input::File(..)))?;
        Some(size / BLOCK as u64 + 1)
    }

    /// How many bytes of the file have been read once this many blocks are done.
    pub(super) fn progress(&self, blocks: usize) -> u64 {
        match self.input {
            Input::File(..) => blocks as u64 * BLOCK as u64,
            Input::Stream(_) => self.progress.read(),
        }
    }

    /// The next block and its number. A failure to read has a number too.
    pub(super) fn next_block<'a>(&self, buffer: &'a mut Vec<u8>) -> Option<(usize, io::Result<&'a [u8]>)> {
        match &self.input {
            Input::Stream(cursor) => Cursor::take(cursor, |blocks| blocks.next(buffer)),
            Input::File(file, cursor) => {
                let (number, cut) = Cursor::take(cursor, |next| {
                    let Some(start) = next.take() else { return Ok(None) };
                    *next = next_line_start(file, self.ending, start + BLOCK as u64)?;
                    Ok(Some((start, *next)))
                })?;
                Some((number, cut.and_then(|(start, end)| read_block(file, start, end, buffer))))
            }
        }
    }
}

pub(super) fn unreadable(name: &str, error: io::Error) -> ReadError {
    ReadError(format!("cannot read {name}: {error}"))
}

/// Only the last line can reach past [`BLOCK`], so a read that stops at the limit leaves that line overlong.
fn read_block<'a>(file: &File, start: u64, end: Option<u64>, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
    const LIMIT: usize = BLOCK + LONGEST + 4;
    buffer.resize(LIMIT, 0);
    let length = end.map_or(LIMIT, |end| (end - start).min(LIMIT as u64) as usize);
    read_at(file, start, &mut buffer[..length])
}

/// The offset after the first ending from `offset` on, or `None` if the file has no more.
fn next_line_start(file: &File, ending: Ending, mut offset: u64) -> io::Result<Option<u64>> {
    let mut window = vec![0; 256];
    loop {
        let size = window.len();
        let bytes = read_at(file, offset, &mut window)?;
        let (_, rest) = ending.split_first(bytes);
        if !rest.is_empty() {
            return Ok(Some(offset + (bytes.len() - rest.len()) as u64));
        }
        if bytes.len() < size {
            return Ok(None);
        }
        // An ending may lie in the last two bytes, so they are read again.
        offset += size as u64 - 2;
        window.resize(LONGEST, 0);
    }
}

/// Reads until the buffer is full or the file ends.
fn read_at<'a>(file: &File, offset: u64, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.read_at(&mut buffer[filled..], offset + filled as u64) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(&buffer[..filled])
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::{Format, ReadSettings};

    /// The length of each line, where any that is overlong counts the same.
    fn lengths(bytes: &[u8]) -> Vec<usize> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        let settings = ReadSettings { format: Some(Format::Boards), ..ReadSettings::default() };
        let reader = BlockReader::new(Source::open(file.path(), &settings).unwrap()).unwrap();
        assert!(matches!(reader.input, Input::File(..)));
        let (mut lengths, mut buffer) = (Vec::new(), Vec::new());
        while let Some((_, block)) = reader.next_block(&mut buffer) {
            lengths.extend(reader.ending.split(block.unwrap()).map(|line| line.len().min(LONGEST + 1)));
        }
        lengths
    }

    #[test]
    fn the_edge_of_a_block_or_of_a_window_changes_nothing() {
        let edges = [BLOCK, BLOCK + 256, BLOCK + 254 + LONGEST, 3 * BLOCK];
        for ending in ["\n", "\r\n", "\n\r"] {
            for length in edges.into_iter().flat_map(|edge| edge - 8..edge + 2) {
                let file = ["a", &"x".repeat(length), "", "bb", "ccc"].join(ending);
                assert_eq!(lengths(file.as_bytes()), [1, LONGEST + 1, 0, 2, 3], "{ending:?} {length}");
                let file = ["a", &"x".repeat(length), ""].join(ending);
                assert_eq!(lengths(file.as_bytes()), [1, LONGEST + 1], "{ending:?} {length}");
            }
        }
    }
}
