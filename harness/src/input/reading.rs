//! Streams the records of a file with a progress bar, and then prints any notes and warnings about the file.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use boardjudge_datasets::lines::Survey;
use boardjudge_datasets::{Manifest, Record, Source, invalid_only_by_promotion};
use boardjudge_reports::units;
use boardjudge_solvers::Rules;

use crate::terminal;

/// How many records pass between two looks at the progress bar.
const STRIDE: u64 = 1 << 14;

/// Whether the path is `-`, which stands for standard input or output.
pub(crate) fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

/// What a record calls the dataset from this file.
pub(crate) fn dataset_name(path: &Path) -> String {
    if is_stdio(path) { "stdin".to_owned() } else { path.file_name().unwrap_or_default().display().to_string() }
}

/// Shows `visit` every record, in bounded memory.
pub(crate) fn stream(source: Source, rules: Rules, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<()> {
    let (name, path, progress) = (source.name().to_owned(), source.path().to_owned(), source.progress());
    let generated = has_manifest(&path);
    let mut reader = source.reader()?;
    let (mut bar, mut records, mut promoted) = (None, 0, 0);
    while let Some(record) = reader.next_record()? {
        records += 1;
        if records % STRIDE == 0 {
            let bar = bar.get_or_insert_with(|| terminal::byte_progress(progress.total().unwrap_or(0)));
            bar.set_length(progress.total().unwrap_or(progress.read()));
            bar.set_position(progress.read());
            bar.set_message(units::counted(records, "position"));
        }
        promoted += u64::from(!generated && invalid_only_by_promotion(&record.board, rules));
        visit(record)?;
    }
    drop(bar);
    reader.notes().iter().for_each(|note| terminal::note(format!("{name}: {note}")));
    reader.warning().iter().for_each(|warning| terminal::warn(format!("{name}: {warning}")));
    reader.survey().map(|survey| report_survey(&path, survey)).transpose()?;
    // A file with lines of the wrong length is a set of test cases, whose extra queens are meant as faults.
    if reader.survey().is_none_or(Survey::is_regular) {
        note_promotions(&name, promoted, records, rules);
    }
    Ok(())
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

/// Prints what is suspicious about a file of board lines, and refuses one that has none.
pub(crate) fn report_survey(path: &Path, survey: &Survey) -> Result<()> {
    let name = if is_stdio(path) { "standard input".into() } else { path.to_string_lossy() };
    ensure!(survey.lines() > 0, "{name}: it is empty; give a file with at least one board");
    survey.warning().iter().for_each(|warning| terminal::warn(format!("{name}: {warning}")));
    if !has_manifest(path) {
        survey.notes().iter().for_each(|note| terminal::note(format!("{name}: {note}")));
    }
    Ok(())
}

/// Goes by the size alone, since a command that streams has no time for a digest.
pub(crate) fn has_manifest(path: &Path) -> bool {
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
