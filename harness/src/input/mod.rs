//! Gets the boards that a command works on, from a file in any format or from the generator.
//!
//! [`DatasetOptions`] chooses between the two. [`options`] loads a file, and [`reading`] streams one and prints
//! the notes about it. [`recipe`] sets up the generator.

mod options;
mod reading;
mod recipe;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_datasets::{Format, Generator, Position, Recipe, is_archive_name};
use boardjudge_solvers::Rules;

use boardjudge_base::terminal;
pub(crate) use options::{Boards, ReadOptions};
pub(crate) use reading::{dataset_name, is_stdio, manifest_of, stream, stream_batches};
pub(crate) use recipe::{DEFAULT_SEED, RecipeOptions, fresh_seed};

#[derive(clap::Args, Clone, Default)]
pub(crate) struct DatasetOptions {
    /// The boards: board lines, FEN, EPD, CSV, JSONL, PGN or .p24, also compressed, or - for standard input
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
        self.load_or_follow(&Recipe::default(), rules, seed)
    }

    /// The named file, or else this recipe's boards.
    pub(crate) fn load_or_follow(&self, recipe: &Recipe, rules: Rules, seed: u64) -> Result<Boards> {
        let generate = || self.read.refuse_without("--dataset").and_then(|()| Boards::generate(recipe, seed, rules));
        self.load(rules)?.map_or_else(generate, Ok)
    }
}

impl Boards {
    pub(crate) fn generate(recipe: &Recipe, seed: u64, rules: Rules) -> Result<Self> {
        let (generator, _) = generator(recipe, seed, rules, &ReadOptions::default())?;
        Ok(Self::new("generated".to_owned(), generator.dataset()?, Some(seed), Some(recipe.version())))
    }
}

/// A generator, and the SHA-256 of the boards of the file that it draws on.
pub(crate) fn generator(
    recipe: &Recipe,
    seed: u64,
    rules: Rules,
    read: &ReadOptions,
) -> Result<(Generator, Option<String>)> {
    const CANNOT: &str = "cannot follow the recipe";
    // A mistake in the recipe is reported before a large file is read.
    recipe.settled(rules).context(CANNOT)?;
    if recipe.file.is_none() {
        read.refuse_without("--file")?;
    }
    let file = recipe.file.as_deref().map(|path| read.load(path, rules)).transpose()?;
    let generator = Generator::new(recipe, seed, rules, file.as_ref().map(|file| &file.dataset)).context(CANNOT)?;
    generator.warnings().into_iter().for_each(terminal::warn);
    Ok((generator, file.map(|file| file.info.sha256)))
}

/// The format that an output's extension asks for, if it names one.
pub(crate) fn format_to_write(path: &Path) -> Result<Option<Format>> {
    ensure!(
        !is_archive_name(path),
        "{} names an archive, and archives are only read; write a plain file or -, and pack that",
        path.display()
    );
    Ok(Format::of_path(path))
}

/// The board line of a FEN. Any other text is a board line already.
pub(crate) fn board_of(text: &[u8]) -> Vec<u8> {
    Position::from_uci(text).map_or_else(|_| text.to_vec(), |position| position.board.to_vec())
}
