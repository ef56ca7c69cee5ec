//! Which names in a folder belong to a run, and which folders are no place for one.

use std::path::Path;

use anyhow::{Result, bail};
use boardjudge_reports::pages::{PUBLIC, Part};
use boardjudge_reports::record::Command;

use super::{BOARDS, RECORD};
use crate::output::RunFolder;

/// The folders of a contest that hold its hand-out, its entries and their builds.
const OF_A_CONTEST: [&str; 4] = ["kit", "entries", "handins", ".builds"];

/// Takes a folder for a run of `command`, if nothing is in the way of the files that such a run has.
pub fn claim(path: &Path, command: Command, replace: bool) -> Result<RunFolder> {
    refuse_for_run(path)?;
    let folder = RunFolder::claim(path, replace)?;
    folder.reserve(command.files())?;
    if command.parts().contains(&Part::Leaderboard) {
        // Answers are named by their digest, so only their folder can be in the way.
        folder.reserve([BOARDS, "answers/"])?;
    }
    folder.reserve([RECORD])?;
    Ok(folder)
}

/// Nearly every file of a run but the public pages gives away the boards, their key, their seed or personal data.
pub fn keep_secret(folder: &RunFolder) {
    folder.keep_secret(|name| !Path::new(name).starts_with(PUBLIC));
}

/// Refuses a folder where a run's private files would be published, handed out or taken for entries.
pub fn refuse_for_run(path: &Path) -> Result<()> {
    if let Some(public) =
        enclosing(path, &[PUBLIC], "index.html").filter(|public| public.join("leaderboard.csv").exists())
    {
        bail!("{} holds public pages, and a run is private; choose another --out", public.display());
    }
    refuse_for_report(path)
}

pub(super) fn refuse_for_report(path: &Path) -> Result<()> {
    match enclosing(path, &OF_A_CONTEST, "contest.toml") {
        Some(place) => {
            bail!("{} is part of a contest, and no place for results; choose another --out", place.display())
        }
        None => Ok(()),
    }
}

/// The folder at or above `path` that has one of these names and lies beside `marker`. `path` need not exist yet.
fn enclosing(path: &Path, names: &[&str], marker: &str) -> Option<std::path::PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let real =
        path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))?;
    // The path as it was typed counts too, since the kit may itself be a link.
    let typed = path.ancestors().take_while(|above| !above.ends_with(".."));
    let is_it = |above: &&Path| names.iter().any(|name| above.ends_with(name)) && above.with_file_name(marker).exists();
    real.ancestors().chain(typed).find(is_it).map(Path::to_owned)
}
