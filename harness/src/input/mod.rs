//! Gets the boards that a command works on, from a file in any format or from the generator.

mod options;
mod reading;
mod recipe;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_datasets::{Dataset, Format, GENERATOR, Generator, Position, Recipe};
use boardjudge_reports::record::DatasetInfo;
use boardjudge_solvers::Rules;

use crate::terminal;
pub(crate) use options::{DatasetOptions, ReadOptions};
pub(crate) use reading::{has_manifest, manifest_of, note_promotions, report_survey, stream};
pub(crate) use recipe::RecipeOptions;

/// The seed of every command that is given none.
pub(crate) const DEFAULT_SEED: u64 = 2007;

/// A dataset in memory, with what a run records about it.
pub(crate) struct Boards {
    pub(crate) dataset: Dataset,
    pub(crate) info: DatasetInfo,
}

impl Boards {
    fn new(name: String, dataset: Dataset) -> Self {
        let info =
            DatasetInfo { name, boards: dataset.len() as u64, sha256: dataset.sha256(), seed: None, generator: None };
        Self { dataset, info }
    }

    pub(crate) fn generate(recipe: &Recipe, seed: u64, rules: Rules) -> Result<Self> {
        let (generator, _) = generator(recipe, seed, rules, &ReadOptions::default())?;
        let mut boards = Self::new("generated".to_owned(), generator.dataset()?);
        (boards.info.seed, boards.info.generator) = (Some(seed), Some(GENERATOR));
        Ok(boards)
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
    let extension = path.extension().unwrap_or_default();
    ensure!(
        !["gz", "zip", "zst", "xz", "bz2"].iter().any(|packing| extension.eq_ignore_ascii_case(packing)),
        "{} names an archive, and archives are only read; write a plain file or -, and pack that",
        path.display()
    );
    Ok(Format::of_path(path))
}

/// The board line of a FEN. Any other text is a board line already.
pub(crate) fn board_of(text: &[u8]) -> Vec<u8> {
    Position::from_fen(text).map_or_else(|_| text.to_vec(), |position| position.board.to_vec())
}
