//! Reads a stream of any size as blocks of whole lines.

use std::io::{self, Cursor, Read, Seek, Write};

use super::{Ending, LONGEST};
use crate::text;

/// Small enough to stay in a core's own cache between being read and being used.
const BLOCK: usize = 1 << 18;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// A text stream, in blocks of whole lines. A line of over [`LONGEST`] bytes may lose some of those beyond that many.
pub struct Blocks<'a> {
    reader: Reader<'a>,
    ending: Ending,
    unfinished: Vec<u8>,
    ended: bool,
}

impl<'a> Blocks<'a> {
    /// Drops a byte-order mark, decodes UTF-16 and finds the line ending.
    pub fn new(reader: impl Read + Send + 'a) -> io::Result<Self> {
        let (ending, reader) = find_ending(text::without_mark(reader))?;
        Ok(Self { reader, ending, unfinished: Vec::new(), ended: false })
    }

    /// How to split the blocks.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Reads the next block into `buffer`, which is best used again and again.
    pub fn next<'b>(&mut self, buffer: &'b mut Vec<u8>) -> io::Result<Option<&'b [u8]>> {
        if self.ended {
            return Ok(None);
        }
        buffer.resize(BLOCK, 0);
        let mut filled = self.unfinished.len();
        buffer[..filled].copy_from_slice(&self.unfinished);
        loop {
            filled += fill(&mut self.reader, &mut buffer[filled..])?;
            if filled < BLOCK {
                self.ended = true;
                return Ok((filled > 0).then_some(&buffer[..filled]));
            }
            let (whole, unfinished) = buffer.split_at(self.ending.whole(buffer));
            if !whole.is_empty() {
                let length = whole.len();
                unfinished.clone_into(&mut self.unfinished);
                return Ok(Some(&buffer[..length]));
            }
            filled = shorten(buffer);
        }
    }
}

/// Shortens a buffer that is all one line, keeping it overlong, and keeping its last byte, which may begin an ending.
fn shorten(buffer: &mut [u8]) -> usize {
    buffer[LONGEST + 1] = buffer[buffer.len() - 1];
    LONGEST + 2
}

/// Reads until the buffer is full or the stream ends.
fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// Looks ahead for the first LF, and returns a reader that starts from the beginning again.
fn find_ending(mut reader: Reader<'_>) -> io::Result<(Ending, Reader<'_>)> {
    // Only its end shows that a file has no LF, so a large one that is split at CR waits on disk.
    let mut seen = tempfile::spooled_tempfile(4 * BLOCK);
    let mut in_first_line = true;
    let mut buffer = vec![0; BLOCK];
    let mut filled = 0;
    loop {
        filled += fill(&mut reader, &mut buffer[filled..])?;
        let ended = filled < BLOCK;
        if ended || buffer[..BLOCK - 1].contains(&b'\n') {
            buffer.truncate(filled);
            seen.rewind()?;
            let ending = Ending::detect(&buffer).unwrap_or(Ending::Cr);
            let rest: Reader<'_> = if ended { Box::new(io::empty()) } else { reader };
            return Ok((ending, Box::new(seen.chain(Cursor::new(buffer)).chain(rest))));
        }
        in_first_line &= !buffer.contains(&b'\r');
        if in_first_line {
            filled = shorten(&mut buffer);
        } else {
            // The last two bytes stay, since the ending depends on both neighbours of the first LF.
            seen.write_all(&buffer[..BLOCK - 2])?;
            buffer.copy_within(BLOCK - 2.., 0);
            filled = 2;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lines::cut;

    fn read(bytes: &[u8]) -> Vec<Vec<u8>> {
        let mut blocks = Blocks::new(bytes).unwrap();
        let (mut lines, mut buffer) = (Vec::new(), Vec::new());
        while let Some(block) = blocks.next(&mut buffer).unwrap() {
            lines.extend(blocks.ending().split(block).map(|line| cut(line).to_vec()));
        }
        lines
    }

    #[test]
    fn lines_are_split_by_the_rules() {
        let cases: [(&[u8], &[&[u8]]); 13] = [
            (b"", &[]),
            (b"\n", &[b""]),
            (b"a\r\nb\nc", &[b"a", b"b", b"c"]),
            (b"a\r\n\r\nb\r\n", &[b"a", b"", b"b"]),
            (b"a\r\r\n b \n", &[b"a\r", b" b "]),
            (b"a\rb\nc\r", &[b"a\rb", b"c\r"]),
            (b"a\n\r\n\rb\n\r", &[b"a", b"", b"b"]),
            (b"a\nb\n\rc", &[b"a", b"b", b"\rc"]),
            (b"a\r\rb\r", &[b"a", b"", b"b"]),
            (b"\xEF\xBB\xBFa\n", &[b"a"]),
            (b"\xFF\xFEa\0\r\0\n\0b\0", &[b"a", b"b"]),
            (b"\xFE\xFF\0a\0\n", &[b"a"]),
            (b"\xE9\0\n", &[b"\xE9\0"]),
        ];
        for (file, lines) in cases {
            assert_eq!(read(file), lines, "{}", file.escape_ascii());
        }
    }

    #[test]
    fn the_edge_of_a_block_changes_nothing() {
        for ending in ["\n", "\r\n", "\n\r", "\r"] {
            for length in (BLOCK - 6..BLOCK + 2).chain([2 * BLOCK - LONGEST - 3, 6 * BLOCK]) {
                let long = "x".repeat(length);
                for lines in [[&long, "", "b", &long], ["a", &long, "", "b"]] {
                    let file = lines.join(ending) + ending;
                    assert!(read(file.as_bytes()) == lines.map(|line| cut(line.as_bytes())), "{ending:?} {length}");
                }
            }
        }
    }

    #[test]
    fn one_late_lf_means_that_cr_ends_no_line() {
        let mut file = b"abc\r".repeat(2 * BLOCK);
        assert_eq!(read(&file).len(), 2 * BLOCK);
        file.extend(b"\nlast");
        assert_eq!(read(&file).len(), 2);
    }
}
