//! The flags that say how to read a file of positions, and loading such a file into memory.

use std::num::NonZero;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_datasets::{Dataset, Format, Position, ReadSettings, Record, Records, Source};
use boardjudge_reports::record::DatasetInfo;
use boardjudge_solvers::Rules;

use super::reading::{self, dataset_name, stream_batches};

/// The most bytes of lines that are held in memory.
const MOST_BYTES: usize = 80 * Dataset::MOST_LINES;

#[derive(clap::Args, Clone, Default)]
pub(crate) struct ReadOptions {
    /// The input's format, if its extension does not say: boards, fen, epd, diagram, csv, tsv, jsonl, pgn or p24
    #[arg(long, value_name = "FORMAT")]
    pub(crate) from: Option<Format>,
    /// The column of a table that holds the positions, by header or by number from 1; in JSON Lines, the key
    #[arg(long, value_name = "NAME")]
    pub(crate) column: Option<String>,
    /// Skip and count unreadable records, instead of stopping at the first
    #[arg(long)]
    pub(crate) skip_bad: bool,
}

/// A dataset in memory, with what a run records about it.
pub(crate) struct Boards {
    pub(crate) dataset: Dataset,
    pub(crate) info: DatasetInfo,
}

impl Boards {
    pub(super) fn new(name: String, dataset: Dataset, seed: Option<u64>, generator: Option<u32>) -> Self {
        let info = DatasetInfo { name, boards: dataset.len() as u64, sha256: dataset.sha256(), seed, generator };
        Self { dataset, info }
    }
}

impl ReadOptions {
    pub(crate) fn open(&self, path: &Path) -> Result<Source> {
        boardjudge_store::output::protect_input(path)?;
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
        let boards = |records: &mut Records<'_>| records.boards();
        stream_batches(self.open(path)?, rules, None, boards, |batch| {
            dataset.append(&batch);
            within_memory(path, dataset.len() <= Dataset::MOST_LINES && dataset.crlf().len() <= MOST_BYTES)
        })?;
        let mut boards = Boards::new(dataset_name(path), dataset, None, None);
        if let Some(manifest) = reading::manifest_of(path, &boards.info.sha256) {
            (boards.info.seed, boards.info.generator) = (Some(manifest.seed), Some(manifest.generator));
        }
        Ok(boards)
    }

    /// Reads a file whose records say whose move it is.
    pub(crate) fn positions(&self, path: &Path) -> Result<Vec<(Position, Record)>> {
        let mut positions = Vec::new();
        let mut add = |record: Record| {
            let position = record.position.with_context(|| {
                format!("{}, line {}: a bare board has no side to move; give FEN or EPD", path.display(), record.line)
            })?;
            positions.push((position, record));
            within_memory(path, positions.len() <= MOST_BYTES / size_of::<(Position, Record)>())
        };
        let copies =
            |records: &mut Records<'_>| std::iter::from_fn(|| records.next_record().cloned()).collect::<Vec<_>>();
        stream_batches(self.open(path)?, Rules::STANDARD, NonZero::new(1), copies, |batch| {
            batch.into_iter().try_for_each(&mut add)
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
