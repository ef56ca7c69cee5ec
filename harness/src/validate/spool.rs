//! Buffers the answers, because an answer file starts with the total time, which is known only at the end.

use std::env;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use boardjudge_datasets::answers::{self, ROW};
use boardjudge_solvers::Verdict;
use tempfile::SpooledTempFile;

/// Answers beyond this many bytes wait in a temporary file.
const IN_MEMORY: usize = 1 << 20;
const BUFFER: usize = 1 << 17;

pub(crate) struct Spool {
    rows: BufWriter<SpooledTempFile>,
    unfinished_row: Vec<Verdict>,
}

impl Spool {
    pub(crate) fn new() -> Self {
        Self { rows: BufWriter::with_capacity(BUFFER, SpooledTempFile::new(IN_MEMORY)), unfinished_row: Vec::new() }
    }

    pub(crate) fn push(&mut self, verdicts: &[Verdict]) -> Result<()> {
        self.unfinished_row.extend_from_slice(verdicts);
        let whole = self.unfinished_row.len() / ROW * ROW;
        answers::write_rows(&mut self.rows, &self.unfinished_row[..whole]).with_context(cannot_spool)?;
        self.unfinished_row.drain(..whole);
        Ok(())
    }

    /// Call this after the last answer, and before any is read back.
    pub(crate) fn finish(&mut self) -> Result<()> {
        answers::write_rows(&mut self.rows, &self.unfinished_row)
            .and_then(|()| self.rows.flush())
            .with_context(cannot_spool)
    }

    pub(crate) fn write_file(&mut self, time: Duration, out: &mut impl Write) -> Result<()> {
        out.write_all(answers::time_line(time).as_bytes())?;
        self.replay(|text| out.write_all(text))
    }

    pub(crate) fn write_letters(&mut self, out: &mut impl Write) -> Result<()> {
        self.replay(|text| text.split(|&byte| byte == b'\n').try_for_each(|row| out.write_all(row)))
    }

    /// How many there are of each verdict, in the order of [`Verdict::ALL`].
    pub(crate) fn counts(&mut self) -> Result<[u64; 3]> {
        let mut counts = [0; 3];
        self.replay(|text| {
            for (count, verdict) in counts.iter_mut().zip(Verdict::ALL) {
                *count += memchr::memchr_iter(verdict.letter(), text).count() as u64;
            }
            Ok(())
        })?;
        Ok(counts)
    }

    fn replay(&mut self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> Result<()> {
        let mut rows = BufReader::with_capacity(BUFFER, self.rows.get_mut());
        rows.rewind().with_context(cannot_spool)?;
        while let text @ [_, ..] = rows.fill_buf().with_context(cannot_spool)? {
            let length = text.len();
            visit(text)?;
            rows.consume(length);
        }
        Ok(())
    }
}

fn cannot_spool() -> String {
    format!(
        "cannot keep the answers in {} (set TMPDIR to a folder with a byte free for each board)",
        env::temp_dir().display()
    )
}
