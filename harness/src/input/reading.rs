//! Streams a file with a progress bar, and gives the user the notes and warnings about it.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};
use boardjudge_datasets::lines::Survey;
use boardjudge_datasets::{Findings, Manifest, Records, Source, Streaming};
use boardjudge_reports::units;
use boardjudge_solvers::Rules;

use boardjudge_base::terminal;

/// More threads than this only wait for the file, and each has buffers of its own.
const MOST_THREADS: usize = 64;

/// Whether the path is `-`, which stands for standard input or output.
pub(crate) fn is_stdio(path: &Path) -> bool {
    path == Path::new("-")
}

/// What a record calls the dataset from this file.
pub(crate) fn dataset_name(path: &Path) -> String {
    if is_stdio(path) { "stdin".to_owned() } else { path.file_name().unwrap_or_default().display().to_string() }
}

/// Lets `read` go through a whole file, on `threads` threads or else one for each core. It shows progress, and at the
/// end prints what the user should know about the file.
pub(crate) fn stream<T>(
    source: Source,
    rules: Rules,
    threads: Option<NonZero<usize>>,
    read: impl FnOnce(Source, &Streaming) -> Result<(T, Findings)>,
) -> Result<T> {
    let origin = Origin::of(&source);
    let size = source.progress().total();
    let bar = OnceLock::new();
    let progress = |bytes, records| {
        let bar = bar.get_or_init(|| terminal::byte_progress(0));
        bar.set_length(size.unwrap_or(bytes));
        bar.set_position(bytes);
        bar.set_message(units::counted(records, "position"));
    };
    let threads = threads.map_or_else(boardjudge_base::provenance::cores, usize::from).min(MOST_THREADS);
    let streaming = Streaming { threads, promotion: (!origin.generated).then_some(rules), progress: &progress };
    let (result, findings) = read(source, &streaming)?;
    drop(bar);
    origin.report(&findings, rules)?;
    Ok(result)
}

/// Where some records come from.
struct Origin {
    name: String,
    /// Whether a manifest shows that the file's bad lines are meant.
    generated: bool,
    path: PathBuf,
    format_stated: bool,
}

impl Origin {
    fn of(source: &Source) -> Self {
        let name = source.name().to_owned();
        let path = source.path().to_owned();
        Self { name, generated: has_manifest(&path), path, format_stated: source.is_format_stated() }
    }

    fn report(&self, findings: &Findings, rules: Rules) -> Result<()> {
        let name = &self.name;
        let Findings { records, promoted, notes, warning, survey } = findings;
        notes.iter().for_each(|note| terminal::note(format!("{name}: {note}")));
        warning.iter().for_each(|warning| terminal::warn(format!("{name}: {warning}")));
        survey.iter().try_for_each(|survey| self.report_survey(survey))?;
        // A file with lines of the wrong length is a set of test cases, whose extra queens are meant as faults.
        if *promoted > 0 && survey.as_ref().is_none_or(Survey::is_regular) {
            terminal::note(format!(
                "{name}: {promoted} of {records} boards {} I only because the rules `{rules}` know no promotion; \
                 --rules standard allows it",
                if *promoted == 1 { "is" } else { "are" }
            ));
        }
        Ok(())
    }

    /// Prints what is suspicious about a file of board lines, and refuses one that has none.
    fn report_survey(&self, survey: &Survey) -> Result<()> {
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

/// As [`stream`], but gives each batch of records to `work`, and each result to `consume` in the file's order.
pub(crate) fn stream_batches<T: Send>(
    source: Source,
    rules: Rules,
    threads: Option<NonZero<usize>>,
    work: impl Fn(&mut Records<'_>) -> T + Sync,
    consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    stream(source, rules, threads, |source, streaming| Ok(((), source.batches(streaming, work, consume)?)))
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
