//! The input file given to other programs, and the expected answers. The answers stay in this process.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_reports::record::Limits;
use boardjudge_solvers::Verdict;
use tempfile::NamedTempFile;

use crate::feed::{LINE_END, Pool};
use boardjudge_base::temporary::no_room;
use boardjudge_sandbox::DEFAULT_LIMITS;

pub struct BoardFile {
    file: NamedTempFile,
    pub key: Vec<Verdict>,
}

impl BoardFile {
    pub fn whole(pool: &Pool) -> Result<Self> {
        Self::of(pool, 0..pool.lines.len())
    }

    /// A file of the boards at these positions in the pool.
    pub fn of(pool: &Pool, positions: impl Iterator<Item = usize>) -> Result<Self> {
        let write = || -> std::io::Result<_> {
            let (mut file, mut key) = (BufWriter::new(NamedTempFile::with_suffix(".txt")?), Vec::new());
            for at in positions {
                file.write_all(pool.lines[at]).and_then(|()| file.write_all(LINE_END))?;
                key.push(pool.key[at]);
            }
            Ok(Self { file: file.into_inner()?, key })
        };
        write().with_context(no_room)
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }
}

/// A contest's limits, with as much again for each further 100,000 boards. Outside a contest they only stop a runaway.
pub fn limits_for(boards: usize) -> Limits {
    let Limits { wall_seconds, cpu_seconds, memory_mb, output_mb, .. } = DEFAULT_LIMITS;
    let (times, millions) = (boards.div_ceil(100_000) as f64, boards as u64 / 1_000_000);
    Limits {
        wall_seconds: wall_seconds * times,
        cpu_seconds: cpu_seconds * times,
        memory_mb: memory_mb + 512 * millions,
        output_mb: output_mb + 4 * millions,
        processes: 1024,
    }
}
