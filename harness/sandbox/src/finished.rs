//! The result of a job: how it ended, what it used, and its output, which stays in a temporary file until it is read.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_reports::record::ProcessTime;

use crate::protocol::{Called, Ending, Output, Report};
use boardjudge_base::tree;

/// Enough for a compiler's complaint or a stack trace.
const EXCERPT_BYTES: u64 = 4000;

pub struct Finished {
    pub ending: Ending,
    pub time: ProcessTime,
    pub(crate) was_suspended: bool,
    pub peak_memory_bytes: u64,
    /// How many processes were still there when the first one exited, and were ended with it.
    pub left_running: usize,
    /// What the calls of a function entry gave, if it answered them all.
    pub called: Option<Called>,
    /// Each output with its offset in `archive`.
    outputs: Vec<(Output, u64)>,
    archive: File,
}

impl Finished {
    pub(crate) fn read(mut archive: File) -> Result<Self> {
        archive.rewind()?;
        let mut line = String::new();
        let mut end = BufReader::new(&archive).read_line(&mut line)? as u64;
        let Report { ending, time, was_suspended, peak_memory_bytes, left_running, called, outputs } =
            serde_json::from_str(&line).context("the supervisor's report is unreadable")?;
        let place = |output: Output| {
            let start = end;
            end += output.bytes;
            (output, start)
        };
        let outputs = outputs.into_iter().map(place).collect();
        Ok(Self { ending, time, was_suspended, peak_memory_bytes, left_running, called, outputs, archive })
    }

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn stdout(&self) -> Result<Vec<u8>> {
        self.whole(0)
    }

    /// The start and the end of standard error or, if that is empty, of standard output.
    pub fn log_excerpt(&self) -> Result<String> {
        let (output, start) = &self.outputs[usize::from(self.outputs[1].0.bytes > 0)];
        let text =
            |from, bytes| self.bytes(start + from, bytes).map(|text| String::from_utf8_lossy(&text).into_owned());
        // A compiler's first error is the telling one, and a program's last line.
        let half = EXCERPT_BYTES / 2;
        Ok(if output.bytes <= EXCERPT_BYTES {
            text(0, output.bytes)?
        } else {
            format!("{}\n[...]\n{}", text(0, half)?, text(output.bytes - half, half)?)
        })
    }

    pub fn wrote_to_stderr(&self) -> bool {
        self.outputs[1].0.bytes > 0
    }

    /// The regular files that it made or changed in its working folder, each read in its turn.
    pub fn files(&self) -> impl Iterator<Item = Result<Vec<u8>>> {
        (2..self.outputs.len()).map(|index| self.whole(index))
    }

    /// Copies those files into a folder that holds no links, replacing what is in their way.
    pub fn unpack(&self, folder: &Path) -> io::Result<()> {
        for (output, start) in &self.outputs[2..] {
            let path = folder.join(&output.name);
            for above in path.ancestors().take_while(|above| *above != folder).filter(|above| above.is_file()) {
                fs::remove_file(above)?;
            }
            if path.is_dir() {
                fs::remove_dir_all(&path)?;
            }
            (&self.archive).seek(SeekFrom::Start(*start))?;
            io::copy(&mut (&self.archive).take(output.bytes), &mut tree::create(&path, output.executable)?)?;
        }
        Ok(())
    }

    fn whole(&self, index: usize) -> Result<Vec<u8>> {
        let (output, start) = &self.outputs[index];
        self.bytes(*start, output.bytes)
    }

    fn bytes(&self, start: u64, length: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(length)?];
        self.archive.read_exact_at(&mut bytes, start).context("the supervisor's report is cut short")?;
        Ok(bytes)
    }
}
