//! What is known of a file that is being read, and the notes and warnings that the user gets about it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use boardjudge_datasets::lines::Survey;
use boardjudge_datasets::{Manifest, Source};
use boardjudge_solvers::Rules;

use crate::terminal;

/// Whether the path is `-`, which stands for standard input or output.
pub(crate) fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

/// What a record calls the dataset from this file.
pub(crate) fn dataset_name(path: &Path) -> String {
    if is_stdio(path) { "stdin".to_owned() } else { path.file_name().unwrap_or_default().display().to_string() }
}

/// Names the remedy, if any boards are `I` only because of promotion.
pub(crate) fn note_promotions(name: &str, promoted: u64, records: u64, rules: Rules) {
    if promoted > 0 {
        terminal::note(format!(
            "{name}: {promoted} of {records} boards {} I only because the rules `{rules}` know no promotion; \
             --rules standard allows it",
            if promoted == 1 { "is" } else { "are" }
        ));
    }
}

/// Where some records come from.
pub(crate) struct Origin {
    pub(crate) name: String,
    /// Whether a manifest shows that the file's bad lines are meant.
    pub(crate) generated: bool,
    path: PathBuf,
    format_stated: bool,
}

impl Origin {
    pub(crate) fn of(source: &Source) -> Self {
        let (name, path) = (source.name().to_owned(), source.path().to_owned());
        Self { name, generated: has_manifest(&path), path, format_stated: source.is_format_stated() }
    }

    /// Prints what is suspicious about a file of board lines, and refuses one that has none.
    pub(crate) fn report_survey(&self, survey: &Survey) -> Result<()> {
        let name = if is_stdio(&self.path) { "standard input".into() } else { self.path.to_string_lossy() };
        ensure!(survey.lines() > 0, "{name}: it is empty; give a file with at least one board");
        if let Some(refusal) = survey.refusal().filter(|_| !self.generated && !self.format_stated) {
            bail!("{name}: {refusal}");
        }
        survey.warning().iter().for_each(|warning| terminal::warn(format!("{name}: {warning}")));
        if !self.generated {
            survey.notes().iter().for_each(|note| terminal::note(format!("{name}: {note}")));
        }
        Ok(())
    }
}

/// Goes by the size alone, since a command that streams has no time for a digest.
fn has_manifest(path: &Path) -> bool {
    let manifest = fs::read(Manifest::path_beside(path)).ok().and_then(|bytes| Manifest::from_json(&bytes).ok());
    manifest.is_some_and(|manifest| fs::metadata(path).is_ok_and(|file| file.len() == manifest.bytes))
}

/// The manifest beside a file, if it describes boards with this digest. Any other gets a warning.
pub(crate) fn manifest_of(path: &Path, sha256: &str) -> Option<Manifest> {
    let beside = Manifest::path_beside(path);
    let cause = match Manifest::from_json(&fs::read(&beside).ok()?) {
        Ok(manifest) if manifest.sha256 == sha256 => return Some(manifest),
        Ok(_) => format!("the SHA-256 shows that {} has changed since it was generated", path.display()),
        Err(error) => error.to_string(),
    };
    terminal::warn(format!("{} is ignored: {cause}", beside.display()));
    None
}
