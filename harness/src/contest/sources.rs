//! Finds the sources that a run judged, for the audit to compare and for a copy detector such as JPlag.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use boardjudge_reports::analysis::{SourceFile, Sources};
use boardjudge_reports::record::{Record, file_stem};

use super::{Competition, Settings, kit};
use boardjudge_base::{terminal, tree};
use boardjudge_entry::{Languages, STARTERS, Submission};
use boardjudge_store::output::RunFolder;

/// A contest's folder, in which the hand-ins of one of its runs are looked for.
pub(crate) struct HandIns<'a> {
    competition: Competition,
    run: &'a Record,
}

impl<'a> HandIns<'a> {
    pub(crate) fn open(contest: &Path, run: &'a Record) -> Result<Self> {
        let gathered = Settings::read(contest).and_then(Competition::gather);
        let competition = gathered.with_context(|| format!("cannot find the sources in {}", contest.display()))?;
        Ok(Self { competition, run })
    }

    /// Visits each submission that is still as it was judged, with its entrant's ID.
    fn for_each(&self, mut visit: impl FnMut(&str, Submission) -> Result<()>) -> Result<()> {
        let entrants = || self.run.course.iter().flat_map(|course| &course.entrants);
        for entry in self.run.contest.iter().flat_map(|contest| &contest.entries) {
            let owner = entrants().find(|entrant| entrant.entry() == Some(&entry.name));
            let mut contestants = self.competition.contestants.iter();
            match contestants.find(|one| entry.source_sha256.as_ref() == Some(&one.sha256)) {
                Some(contestant) => {
                    let Some(path) = &contestant.path else { continue };
                    visit(owner.map_or(&entry.name, |owner| &owner.id), contestant.open(path)?)?;
                }
                None if entry.language == super::PACE_SETTER => {}
                None => {
                    terminal::warn(format!("{} has changed since this run, and is left out; judge again", entry.name))
                }
            }
        }
        Ok(())
    }

    /// Writes one folder for each entrant.
    pub(crate) fn write(&self, out: &Path, replace: bool) -> Result<()> {
        let folder = RunFolder::claim(out, replace)?;
        folder.keep_secret(|_| true);
        self.for_each(|id, submission| {
            let files = tree::walk(submission.folder()).into_iter().flatten();
            for file in files.filter(|file| file.file_type().is_file()) {
                let name = tree::relative(&file, submission.folder()).display();
                folder.hold(&format!("{}/{name}", file_stem(id)), fs::read(file.path())?)?;
            }
            Ok(())
        })?;
        folder.publish(None, |_| false)?;
        terminal::note(format!("the sources are in {}", out.display()));
        Ok(())
    }

    /// The entrants' code, the kit's, and the solutions: boardjudge's, and any that the organiser has put beside them.
    pub(crate) fn sources(&self) -> Result<Sources> {
        let Settings { folder, languages, .. } = &self.competition.settings;
        let built_in = |name: &str, text: &str| SourceFile { name: name.to_owned(), text: text.to_owned() };
        let mut sources = Sources {
            handed_out: code_in(&folder.join(kit::FOLDER), languages)?,
            solutions: code_in(&folder.join(kit::SOLUTIONS), languages)?,
            ..Sources::default()
        };
        sources.handed_out.extend(STARTERS.map(|starter| built_in(starter.file_name(), starter.skeleton)));
        sources.solutions.extend(STARTERS.map(|starter| built_in(starter.file_name(), starter.solution)));
        self.for_each(|id, submission| {
            sources.entrants.insert(id.to_owned(), submission.code(languages));
            Ok(())
        })?;
        Ok(sources)
    }
}

/// The code in each of a folder's files and subfolders. There is none if the folder is absent.
fn code_in(folder: &Path, languages: &Languages) -> Result<Vec<SourceFile>> {
    let mut code = Vec::new();
    for item in fs::read_dir(folder).into_iter().flatten() {
        code.extend(Submission::open(&item?.path())?.code(languages));
    }
    Ok(code)
}
