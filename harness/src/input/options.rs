//! The flags that name a dataset and say how to read it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_datasets::{Dataset, Format, Position, ReadSettings, Recipe, Record, Source};
use boardjudge_solvers::Rules;

use super::{Boards, reading, stream};

/// The most bytes of lines that are held in memory.
const MOST_BYTES: usize = 80 * Dataset::MOST_LINES;

#[derive(clap::Args, Clone, Default)]
pub(crate) struct ReadOptions {
    /// The input's format, if its extension does not say: boards, fen, epd, diagram, csv, tsv, pgn or p24
    #[arg(long, value_name = "FORMAT")]
    pub(crate) from: Option<Format>,
    /// The column of a table that holds the positions, by header or by number from 1
    #[arg(long, value_name = "NAME")]
    pub(crate) column: Option<String>,
    /// Count the records that cannot be read and go on, instead of stopping at the first
    #[arg(long)]
    pub(crate) skip_bad: bool,
}

/// A position, with its place in its file and its EPD operations.
pub(crate) struct Located {
    pub(crate) line: u64,
    pub(crate) position: Position,
    record: Record,
}

impl Located {
    pub(crate) fn operand(&self, opcode: &str) -> Option<&str> {
        str::from_utf8(self.record.operand(opcode)?).ok()
    }
}

impl ReadOptions {
    pub(crate) fn open(&self, path: &Path) -> Result<Source> {
        let settings = ReadSettings { format: self.from, column: self.column.clone(), skip_bad: self.skip_bad };
        Ok(Source::open(path, &settings)?)
    }

    /// These flags mean nothing without a file, and someone who gives them has forgotten to name it.
    pub(super) fn refuse_without(&self, flag: &str) -> Result<()> {
        let unused = self.from.is_none() && self.column.is_none() && !self.skip_bad;
        ensure!(unused, "--from, --column and --skip-bad say how to read a file; name one with {flag}");
        Ok(())
    }

    /// Reads a whole file, and prints what the user should know about it.
    pub(crate) fn load(&self, path: &Path, rules: Rules) -> Result<Boards> {
        let mut dataset = Dataset::default();
        stream(self.open(path)?, rules, |record| {
            dataset.push(&record.board);
            within_memory(path, dataset.len() <= Dataset::MOST_LINES && dataset.crlf().len() <= MOST_BYTES)
        })?;
        let name = if path == Path::new("-") {
            "stdin".into()
        } else {
            path.file_name().unwrap_or_default().to_string_lossy()
        };
        let mut boards = Boards::new(name.into_owned(), dataset);
        if let Some(manifest) = reading::manifest_of(path, &boards.info.sha256) {
            (boards.info.seed, boards.info.generator) = (Some(manifest.seed), Some(manifest.generator));
        }
        Ok(boards)
    }

    /// Reads a file whose records say whose move it is.
    pub(crate) fn positions(&self, path: &Path) -> Result<Vec<Located>> {
        let mut positions = Vec::new();
        stream(self.open(path)?, Rules::STANDARD, |record| {
            let position = record.position.with_context(|| {
                format!("{}, line {}: a bare board has no side to move; give FEN or EPD", path.display(), record.line)
            })?;
            positions.push(Located { line: record.line, position, record: record.clone() });
            within_memory(path, positions.len() <= MOST_BYTES / size_of::<Located>())
        })?;
        Ok(positions)
    }
}

fn within_memory(path: &Path, fits: bool) -> Result<()> {
    ensure!(
        fits,
        "{} is over the limit for a dataset in memory ({} boards or 4 GB); take part of it with `convert --sample`",
        path.display(),
        Dataset::MOST_LINES
    );
    Ok(())
}

#[derive(clap::Args, Clone, Default)]
pub(crate) struct DatasetOptions {
    /// The boards: board lines, FEN, EPD, CSV, PGN or .p24, also in .gz or .zip, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) dataset: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) read: ReadOptions,
}

impl DatasetOptions {
    pub(crate) fn load(&self, rules: Rules) -> Result<Option<Boards>> {
        self.dataset.as_deref().map(|path| self.read.load(path, rules)).transpose()
    }

    /// The named file, or else the default recipe's boards.
    pub(crate) fn load_or_generate(&self, rules: Rules, seed: u64) -> Result<Boards> {
        match self.load(rules)? {
            Some(boards) => Ok(boards),
            None => {
                self.read.refuse_without("--dataset").and_then(|()| Boards::generate(&Recipe::default(), seed, rules))
            }
        }
    }
}
