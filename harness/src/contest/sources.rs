//! Writes out the sources that a run judged, one folder for each entrant, for a copy detector such as JPlag.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_reports::record::file_stem;

use super::{Competition, Settings, folder_around};
use boardjudge_base::temporary::Temporary;
use boardjudge_base::{terminal, tree};
use boardjudge_store::output::RunFolder;
use boardjudge_store::results::Saved;

/// The run must lie in its contest's folder, which has the hand-ins.
pub(crate) fn write_sources(saved: &Saved, out: &Path, replace: bool) -> Result<()> {
    let _temporary = Temporary::open()?;
    let outside =
        || format!("{} lies in no contest's folder, where the sources are; move it there", saved.folder.display());
    let competition = Competition::gather(Settings::read(&folder_around(&saved.folder).with_context(outside)?)?)?;
    let folder = RunFolder::claim(out, replace)?;
    folder.keep_secret(|_| true);
    for entry in &saved.contest()?.entries {
        let entrants = saved.run.course.as_ref().into_iter().flat_map(|course| &course.entrants);
        let owner = entrants.into_iter().find(|entrant| entrant.entry() == Some(&entry.name));
        let same = competition.contestants.iter().find(|one| entry.source_sha256.as_ref() == Some(&one.sha256));
        let Some(contestant) = same else {
            terminal::warn(format!("{} has changed since this run, and is left out; judge again", entry.name));
            continue;
        };
        let Some(path) = &contestant.path else { continue };
        let (submission, place) = (contestant.open(path)?, file_stem(owner.map_or(&entry.name, |owner| &owner.id)));
        for file in tree::walk(submission.folder()).into_iter().flatten().filter(|file| file.file_type().is_file()) {
            let name = tree::relative(&file, submission.folder()).display();
            folder.hold(&format!("{place}/{name}"), fs::read(file.path())?)?;
        }
    }
    folder.publish(None, |_| false)?;
    terminal::note(format!("the sources are in {}", out.display()));
    Ok(())
}
