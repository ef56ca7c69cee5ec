//! Buffers the answers, because an answer file starts with the total time, which is known only at the end.

use std::env;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::time::Duration;

use boardjudge_solvers::Verdict;
use tempfile::SpooledTempFile;

use crate::answers::{self, ROW};

/// Answers beyond this many bytes wait in a temporary file.
const IN_MEMORY: usize = 1 << 20;
const BUFFER: usize = 1 << 17;

/// The answers for a file of any size.
pub struct Spool {
    rows: BufWriter<SpooledTempFile>,
    unfinished_row: Vec<Verdict>,
}

impl Spool {
    pub(super) fn new() -> Self {
        Self { rows: BufWriter::with_capacity(BUFFER, SpooledTempFile::new(IN_MEMORY)), unfinished_row: Vec::new() }
    }

    pub(super) fn push(&mut self, verdicts: &[Verdict]) -> io::Result<()> {
        self.unfinished_row.extend_from_slice(verdicts);
        let whole = self.unfinished_row.len() / ROW * ROW;
        answers::write_rows(&mut self.rows, &self.unfinished_row[..whole]).map_err(cannot_spool)?;
        self.unfinished_row.drain(..whole);
        Ok(())
    }

    /// Call this after the last answer, and before any is read back.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        answers::write_rows(&mut self.rows, &self.unfinished_row).and_then(|()| self.rows.flush()).map_err(cannot_spool)
    }

    /// Writes the answer file.
    pub fn write_file(&mut self, time: Duration, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(answers::time_line(time).as_bytes())?;
        self.replay(|text| out.write_all(text))
    }

    /// Writes the letters alone, on one line.
    pub fn write_letters(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.replay(|text| text.split(|&byte| byte == b'\n').try_for_each(|row| out.write_all(row)))
    }

    /// How many there are of each verdict, in the order of [`Verdict::ALL`].
    pub fn counts(&mut self) -> io::Result<[u64; 3]> {
        let mut counts = [0; 3];
        self.replay(|text| {
            for (count, verdict) in counts.iter_mut().zip(Verdict::ALL) {
                *count += memchr::memchr_iter(verdict.letter(), text).count() as u64;
            }
            Ok(())
        })?;
        Ok(counts)
    }

    fn replay(&mut self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut rows = BufReader::with_capacity(BUFFER, self.rows.get_mut());
        rows.rewind().map_err(cannot_spool)?;
        while let text @ [_, ..] = rows.fill_buf().map_err(cannot_spool)? {
            let length = text.len();
            visit(text)?;
            rows.consume(length);
        }
        Ok(())
    }
}

fn cannot_spool(error: io::Error) -> io::Error {
    let remedy = "set TMPDIR to a folder with a byte free for each board";
    let message = format!("cannot keep the answers in {} ({remedy}): {error}", env::temp_dir().display());
    io::Error::new(error.kind(), message)
}
