//! Refuses secret boards that anyone can make, and warns when contestants could work them out.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Result, ensure};
use boardjudge_datasets::{Manifest, Recipe, generate};
use boardjudge_solvers::Rules;
use itertools::Itertools;

use super::{FILE, Settings};
use crate::input::{Boards, DEFAULT_SEED};
use boardjudge_base::terminal;

/// The kit's samples follow from the seed, so each guess can be checked against them. Years, dates and telephone numbers
/// are all below this, and fewer than one random seed in a million is.
const GUESSABLE_BELOW: u64 = 1_000_000_000_000;

/// A file with no manifest is compared with the default boards if it has at most so many, which take a moment to make.
const MOST_COMPARED: u64 = 200_000;

/// Refuses a secret contest whose boards came from the seed that `generate` once used by default. Anyone can make those
/// at home, and hand in a table of their answers. `file` is where the final boards were read, unless they were generated.
pub(super) fn refuse_known_boards(settings: &Settings, file: Option<&Path>, boards: &Boards) -> Result<()> {
    if !settings.secret {
        return Ok(());
    }
    let drawn_on = settings.recipe.file.as_deref().filter(|_| file.is_none());
    for path in [file, drawn_on, settings.speed.dataset.as_deref()].into_iter().flatten() {
        let manifest = fs::read(Manifest::path_beside(path)).ok().and_then(|bytes| Manifest::from_json(&bytes).ok());
        let seed = manifest.map(|manifest| manifest.seed);
        let is_known =
            seed.map_or_else(|| Some(path) == file && are_default(settings, boards), |seed| seed == DEFAULT_SEED);
        ensure!(
            !is_known,
            "{} was generated from the seed {DEFAULT_SEED}, which was once the default, so anyone can make these boards; \
             generate them again with no --seed, or put `secret = false` in {FILE}",
            path.display()
        );
        if seed.is_some_and(|seed| seed < GUESSABLE_BELOW) {
            terminal::warn(format!(
                "the seed of {} is short, so contestants can guess it; for a real contest, generate it with no --seed",
                path.display()
            ));
        }
    }
    Ok(())
}

/// Boards that went to standard output, or were copied alone, have no manifest to tell their seed.
fn are_default(settings: &Settings, boards: &Boards) -> bool {
    let recipe = Recipe { count: boards.info.boards, ..Recipe::default() };
    let is_made_under = |rules| generate(&recipe, DEFAULT_SEED, rules).is_ok_and(|made| made == boards.dataset);
    recipe.count <= MOST_COMPARED && [Rules::default(), settings.rules].into_iter().dedup().any(is_made_under)
}

pub(crate) fn warn_of_weak_seed(settings: &Settings) {
    if settings.secret && settings.dataset.is_none() && settings.seed.is_some_and(|seed| seed < GUESSABLE_BELOW) {
        terminal::warn(
            "the seed is short, so contestants can find it, and the final boards, by trying seeds against the kit; \
             for a real contest, use 18 random digits, as `init` does without --seed",
        );
    }
}

/// `init` makes the file private, but the first release did not, and neither does a copy or a checkout.
pub(crate) fn warn_if_readable(settings: &Settings) {
    let allows_others = |path: &Path, bit| path.metadata().is_ok_and(|found| found.permissions().mode() & bit != 0);
    let generates = settings.dataset.is_none();
    let file = settings.dataset.clone().unwrap_or_else(|| settings.folder.join(FILE));
    let is_open = |real: &Path| allows_others(real, 0o4) && real.ancestors().skip(1).all(|up| allows_others(up, 0o1));
    if settings.secret && file.canonicalize().is_ok_and(|real| is_open(&real)) {
        let (file, secret) = (file.display(), if generates { "seed" } else { "final boards" });
        terminal::warn(format!("every user of this machine can read the {secret} in {file}; run `chmod o-r` on it"));
    }
}
