//! The settings that an entry is checked under, which a kit's `check.json` may give.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use boardjudge_avr_bench::Chip;
use boardjudge_reports::record::{Clock, Limits};
use boardjudge_solvers::Rules;
use serde::Deserialize;
use serde_json::Value;

use crate::contest::kit_terms::{FORMAT, GradingTerms, KIT_FILE};
use boardjudge_base::config::Named;
use boardjudge_entry::{Conditions, Language, Languages};

/// The most boards of the run under the contest's limits.
const MOST_BOARDS: u64 = 1_000_000;

pub(crate) struct Settings {
    pub(crate) conditions: Conditions,
    pub(super) is_from_kit: bool,
    pub(crate) languages: Languages,
    /// A kit of format 1 does not say how it is graded.
    pub(super) grading: Option<GradingTerms>,
}

#[derive(Deserialize)]
struct File {
    rules: Named<Rules>,
    boards: u64,
    limits: Limits,
    cores: Option<usize>,
    clock: Clock,
    mcu: Named<Chip>,
    cycle_budget: u64,
    languages: BTreeMap<String, Language>,
    offer: Option<Vec<String>>,
    grading: Option<GradingTerms>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { conditions: Conditions::default(), is_from_kit: false, languages: Languages::built_in(), grading: None }
    }
}

impl Settings {
    /// `folder` is a kit, or a contest that has one.
    pub(crate) fn of_kit(folder: &Path) -> Result<Self> {
        let found = [folder.join(KIT_FILE), folder.join("kit").join(KIT_FILE)].into_iter().find(|path| path.is_file());
        let path = found.with_context(|| {
            format!(
                "{} has no {KIT_FILE}; name the kit's folder, or give --rules for a kit that lacks the file",
                folder.display()
            )
        })?;
        let read = || {
            ensure!(path.metadata()?.len() < 1 << 20, "it is over 1 MB");
            let value: Value = serde_json::from_str(&boardjudge_datasets::text::decode(&std::fs::read(&path)?))?;
            let format = value["format"].as_u64().context("it has no `format`")?;
            ensure!(format <= FORMAT, "it has format {format}, which needs a later boardjudge");
            let file = File::deserialize(value)?;
            let seconds = [file.limits.wall_seconds, file.limits.cpu_seconds];
            ensure!(
                seconds.iter().all(|seconds| (0.01..=86_400.0).contains(seconds)),
                "a time limit is not from 0.01 s to a day"
            );
            let timed_boards = file.grading.as_ref().and_then(|terms| terms.timed_boards);
            ensure!(
                timed_boards.is_none_or(|boards| (1..=100_000_000).contains(&boards)),
                "`timed_boards` is out of range"
            );
            Ok(file)
        };
        let file: File = read().with_context(|| format!("cannot read {} (get the kit again)", path.display()))?;
        let conditions = Conditions {
            rules: file.rules.0,
            limits: file.limits,
            cores: file.cores.filter(|&cores| cores > 0),
            clock: file.clock,
            boards: file.boards.clamp(1, MOST_BOARDS),
            chip: file.mcu.0,
            cycle_budget: file.cycle_budget,
        };
        let mut languages = Languages::with_untrusted(file.languages);
        if let Some(offer) = file.offer {
            languages = languages.offering(&offer).with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(Self { conditions, is_from_kit: true, languages, grading: file.grading })
    }
}
