//! Boards in a temporary file, for other programs to read.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_datasets::Dataset;
use boardjudge_reports::record::Limits;
use tempfile::TempPath;

use crate::sandbox::DEFAULT_LIMITS;

pub(super) struct BoardFile(TempPath);

impl BoardFile {
    pub(super) fn of(dataset: &Dataset, copies: usize) -> Result<Self> {
        let write = || -> std::io::Result<_> {
            let mut file = tempfile::Builder::new().prefix("boardjudge-").suffix(".txt").tempfile()?;
            (0..copies).try_for_each(|_| file.write_all(dataset.crlf()))?;
            Ok(file.into_temp_path())
        };
        let no_room = || format!("cannot write in {}; make room, or set TMPDIR", std::env::temp_dir().display());
        write().map(Self).with_context(no_room)
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

/// A contest's limits, with as much again for each further 100,000 boards. Here they only stop a runaway.
pub(super) fn limits_for(boards: usize) -> Limits {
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
