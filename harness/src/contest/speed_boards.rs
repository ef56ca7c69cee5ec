//! Which boards a speed round uses.

use anyhow::Result;
use boardjudge_datasets::{Dataset, Recipe};
use boardjudge_reports::record::DatasetInfo;
use boardjudge_solvers::Rules;
use serde::Serialize;

use super::Settings;
use crate::input::{Boards, ReadOptions};
use boardjudge_measure::FUNCTION_BOARDS;

/// What serialises is all that decides the boards.
#[derive(Serialize)]
pub(super) struct SpeedBoards {
    /// The boards that `[speed]` names, for both clocks. Without them, programs are timed on the scoring boards.
    #[serde(skip)]
    pub(super) named: Option<Dataset>,
    named_sha256: Option<String>,
    /// The recipe of the boards for functions, if they are timed on more boards than programs.
    for_functions: Option<Recipe>,
    /// The recipe of the boards on which functions warm up.
    pub(super) warm_up: Recipe,
    seed: u64,
    /// The rules by which answers are checked. After `rejudge`, they are not the rules by which boards are made.
    pub(super) checked_under: Rules,
}

impl SpeedBoards {
    pub(super) fn new(settings: &Settings, scored_on: &DatasetInfo, checked_under: Rules) -> Result<Self> {
        let (seed, recipe) = (settings.seed_for("speed boards"), |count| Recipe { count, ..settings.recipe.clone() });
        let named = match (&settings.speed.dataset, settings.speed.count) {
            (Some(path), _) => Some(ReadOptions::default().load(path, settings.rules)?),
            (None, count) => count.map(|count| Boards::generate(&recipe(count), seed, settings.rules)).transpose()?,
        };
        let has_more = settings.generates_any_number() && scored_on.generator.is_some();
        let wants_more = named.is_none() && scored_on.boards < FUNCTION_BOARDS;
        Ok(Self {
            named_sha256: named.as_ref().map(|boards| boards.info.sha256.clone()),
            named: named.map(|boards| boards.dataset),
            for_functions: (has_more && wants_more).then(|| recipe(FUNCTION_BOARDS)),
            warm_up: if has_more { settings.recipe.clone() } else { Recipe::default() },
            seed,
            checked_under,
        })
    }

    /// The further boards for functions, if there are any.
    pub(super) fn generate_for_functions(&self, rules: Rules) -> Result<Option<Dataset>> {
        self.for_functions.as_ref().map(|recipe| Ok(Boards::generate(recipe, self.seed, rules)?.dataset)).transpose()
    }
}
