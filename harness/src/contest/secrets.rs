//! Warns when contestants could work out a contest's secret boards.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{FILE, Settings};
use boardjudge_base::terminal;

/// The kit's samples follow from the seed, so each guess can be checked against them. Years, dates and telephone numbers
/// are all below this, and fewer than one random seed in a million is.
const GUESSABLE_BELOW: u64 = 1_000_000_000_000;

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
