//! Which boards entries are timed on.

use std::path::Path;

use anyhow::Result;
use boardjudge_datasets::{Dataset, Recipe};
use boardjudge_measure::FUNCTION_BOARDS;
use boardjudge_reports::record::Clock;
use boardjudge_solvers::Rules;
use once_cell::sync::OnceCell;
use serde::Serialize;

use crate::input::{Boards, ReadOptions};

/// The most boards that a whole program gets when its speed is graded. Even a JVM then spends most of its time on them.
const PROGRAM_BOARDS: u64 = 1_000_000;

/// What a contest or a kit says of the boards.
pub(crate) struct Wanted<'a> {
    /// A file of boards for both clocks.
    pub(crate) dataset: Option<&'a Path>,
    /// So many generated boards for both clocks.
    pub(crate) count: Option<u64>,
    pub(crate) recipe: &'a Recipe,
    /// Whether the recipe gave the scoring boards, and can give any number more.
    pub(crate) has_more: bool,
    pub(crate) scored_boards: u64,
    /// Whether whole programs get enough boards to hide their start-up.
    pub(crate) hides_start_up: bool,
    pub(crate) seed: u64,
    /// The rules by which boards are made.
    pub(crate) made_under: Rules,
    /// The rules by which answers are checked. They differ only after `rejudge`.
    pub(crate) checked_under: Rules,
}

/// What serialises is all that decides the boards.
#[derive(Serialize)]
pub(crate) struct SpeedBoards {
    /// Absent if the scoring boards serve.
    for_functions: Option<Source>,
    for_programs: Option<Source>,
    /// Whether each whole program gets only as many of those boards as it needs.
    pub(super) hides_start_up: bool,
    /// The recipe of the boards on which functions warm up.
    warm_up: Recipe,
    pub(super) seed: u64,
    made_under: Rules,
    pub(super) checked_under: Rules,
    /// The boards of the file, which both clocks use, and those that have been generated for each clock.
    #[serde(skip)]
    file: Option<Dataset>,
    #[serde(skip)]
    generated: [OnceCell<Dataset>; 2],
}

#[derive(Clone, Serialize)]
enum Source {
    /// With this SHA-256.
    File(String),
    Generated(Recipe),
}

impl Wanted<'_> {
    /// The most boards that a whole program is timed on, if start-up is hidden.
    pub(crate) const MOST_FOR_PROGRAMS: u64 = PROGRAM_BOARDS;

    pub(crate) fn prepare(self) -> Result<SpeedBoards> {
        let generated = |count| Source::Generated(Recipe { count, ..self.recipe.clone() });
        let file = self.dataset.map(|path| ReadOptions::default().load(path, self.made_under)).transpose()?;
        let named = file.as_ref().map(|file| Source::File(file.info.sha256.clone())).or(self.count.map(generated));
        let more = |count| (self.has_more && self.scored_boards < count).then(|| generated(count));
        Ok(SpeedBoards {
            for_functions: named.clone().or(more(FUNCTION_BOARDS)),
            for_programs: named.clone().or(more(PROGRAM_BOARDS).filter(|_| self.hides_start_up)),
            hides_start_up: self.hides_start_up && self.has_more && named.is_none(),
            warm_up: if self.has_more { self.recipe.clone() } else { Recipe::default() },
            seed: self.seed,
            made_under: self.made_under,
            checked_under: self.checked_under,
            file: file.map(|file| file.dataset),
            generated: Default::default(),
        })
    }
}

impl SpeedBoards {
    /// The boards for this clock, unless the scoring boards serve.
    pub(super) fn on(&self, clock: Clock) -> Result<Option<&Dataset>> {
        let is_function = clock == Clock::Function;
        match if is_function { &self.for_functions } else { &self.for_programs } {
            None => Ok(None),
            Some(Source::File(_)) => Ok(self.file.as_ref()),
            Some(Source::Generated(recipe)) => {
                self.generated[usize::from(is_function)].get_or_try_init(|| self.generate(recipe, self.seed)).map(Some)
            }
        }
    }

    pub(super) fn warm_up(&self, count: u64, seed: u64) -> Result<Dataset> {
        self.generate(&Recipe { count, ..self.warm_up.clone() }, seed)
    }

    fn generate(&self, recipe: &Recipe, seed: u64) -> Result<Dataset> {
        Ok(Boards::generate(recipe, seed, self.made_under)?.dataset)
    }
}
