//! Writes `check.json`, from which `check --kit` takes a contest's terms.
//!
//! The file is public. It holds what the statement says, and never a seed, a recipe or the name of a dataset.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Settings;
use boardjudge_entry::Languages;
use boardjudge_reports::record::Grading;

pub(crate) const KIT_FILE: &str = "check.json";
pub(crate) const FORMAT: u64 = 2;

/// What a kit says of how its contest is graded.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GradingTerms {
    pub(crate) scheme: Grading,
    /// `count` and `budget_seconds` of the contest's `[speed]`.
    pub(crate) timed_boards: Option<u64>,
    pub(crate) budget_seconds: Option<f64>,
}

/// The content of a contest's [`KIT_FILE`].
pub(super) fn content(settings: &Settings) -> String {
    let by_name =
        |languages: &Languages| Vec::<(String, Value)>::deserialize(json!(languages)).expect("they are named");
    let built_in = by_name(&Languages::built_in());
    let own: Map<_, _> = by_name(&settings.languages).into_iter().filter(|one| !built_in.contains(one)).collect();
    let file = json!({
        "format": FORMAT,
        "rules": settings.rules.to_string(),
        "boards": settings.recipe.count,
        "limits": settings.limits,
        "cores": settings.cores,
        "clock": settings.speed.clock,
        "mcu": settings.mcu.name(),
        "cycle_budget": settings.cycle_budget,
        "languages": own,
        "offer": settings.languages.offered(),
        "grading": GradingTerms {
            scheme: settings.course.grading.clone(),
            timed_boards: settings.speed.count,
            budget_seconds: settings.speed.budget_seconds,
        },
    });
    format!("{file:#}\n")
}
