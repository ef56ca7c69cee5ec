//! Decides whether an upload is taken: by its files, by the clock, and by its sender's quota.

use std::io::Write;
use std::path::PathBuf;

use boardjudge_entry::{Kind, STARTERS, Starter, is_ignored};
use boardjudge_reports::live::Competitor;
use boardjudge_reports::record::LateRule;
use boardjudge_reports::units::counted;
use boardjudge_server::{Form, FormError, MOST_FILES, MOST_TEXT_BYTES};
use itertools::Itertools;

use super::terms::Terms;

/// Of one upload, with the form around its files.
pub(super) const MOST_MEGABYTES: u64 = 8;
const MOST_NAME_BYTES: usize = 100;
const HOUR: i64 = 3600;

/// Why a request is not met, in words for whoever sent it.
#[derive(Clone)]
pub(super) struct Refusal {
    pub(super) status: u16,
    pub(super) text: String,
    /// The seconds after which it is worth trying again.
    pub(super) retry_after: Option<i64>,
}

impl Refusal {
    pub(super) fn new(status: u16, text: impl Into<String>) -> Self {
        Self { status, text: text.into(), retry_after: None }
    }

    /// The cause is for the organiser alone, since it names the server's files.
    pub(super) fn not_stored() -> Self {
        let text =
            "The server could not store this, so it does not count. Try again, and tell the organiser if that fails.";
        Self { retry_after: Some(10), ..Self::new(503, text) }
    }

    pub(super) fn unknown_link() -> Self {
        Self::new(401, "This link or token is not valid. If it was, it has been replaced or closed: ask the organiser.")
    }
}

impl From<FormError> for Refusal {
    fn from(error: FormError) -> Self {
        match error {
            FormError::TooLarge => Self::new(413, format!("That is too large. {}", size_limits())),
            FormError::TooSlow => Self::new(408, "That took too long to arrive. Try again."),
            FormError::Malformed => {
                Self::new(400, "That form is malformed or was cut short. With curl, use -F file=@NAME.")
            }
            FormError::NotKept(_) => Self::not_stored(),
        }
    }
}

pub(super) fn size_limits() -> String {
    format!(
        "An upload may have {MOST_FILES} files and {MOST_MEGABYTES} MB, and pasted code {} KB.",
        MOST_TEXT_BYTES >> 10
    )
}

/// Whether an entrant may hand in now. `repeats` are the times of its uploads that were not stored, being the same again.
pub(super) fn admit(terms: &Terms, competitor: &Competitor, now: i64, repeats: &[i64]) -> Result<(), Refusal> {
    let settings = &terms.settings;
    let entrant = &competitor.entrant;
    if competitor.is_disqualified() {
        return Err(Refusal::new(403, "This entry is disqualified. Ask the organiser."));
    }
    check_opening(terms, now)?;
    if settings.course.late == LateRule::Refuse && terms.is_late(entrant, now) {
        let deadline = terms.deadline_of(entrant).map(|time| terms.shown(time)).unwrap_or_default();
        return Err(Refusal::new(403, format!("Your deadline was {deadline}, and late work is refused.")));
    }
    let stored = competitor.versions.iter().filter(|version| version.is_upload).filter_map(|version| version.time);
    let recent = stored.chain(repeats.iter().copied()).filter(|time| (now - time).abs() < HOUR).sorted().collect_vec();
    let quota = settings.serve.per_hour;
    let Some(oldest) = recent.len().checked_sub(quota).map(|at| recent[at]) else { return Ok(()) };
    let text = format!(
        "The limit is {} an hour. Your next is possible at {}.",
        counted(quota as u64, "upload"),
        terms.shown(oldest + HOUR)
    );
    Err(Refusal { retry_after: Some(oldest + HOUR - now), ..Refusal::new(429, text) })
}

pub(super) fn check_opening(terms: &Terms, now: i64) -> Result<(), Refusal> {
    let refusal = |opens| Err(Refusal::new(403, format!("The contest opens at {}.", terms.shown(opens))));
    terms.opening_after(now).map_or(Ok(()), refusal)
}

/// The languages in which code can be pasted.
pub(super) fn pasted_languages(terms: &Terms) -> impl Iterator<Item = Starter> {
    let offered = terms.settings.languages.offered();
    STARTERS
        .into_iter()
        .filter(|starter| starter.language != Kind::Firmware.language() && offered.has_language(starter.language))
}

/// The files of one upload, which last as long as this does.
pub(super) struct Work {
    /// Each one's name, and where it lies.
    pub(super) files: Vec<(PathBuf, PathBuf)>,
    pub(super) sha256: String,
    _form: Form,
}

impl Work {
    /// The form's files, or else its pasted code.
    pub(super) fn of(mut form: Form, terms: &Terms) -> Result<Self, Refusal> {
        if form.files.is_empty() && !form.field("code").trim().is_empty() {
            let starter = pasted_languages(terms).find(|starter| starter.language == form.field("language"));
            let starter =
                starter.ok_or_else(|| Refusal::new(400, "Choose one of the contest's languages for the code."))?;
            let name = format!("entry.{}", starter.path.rsplit('.').next().unwrap_or_default());
            let code = form.field("code").replace("\r\n", "\n");
            form.add_file(&name).and_then(|mut file| file.write_all(code.as_bytes())).map_err(FormError::NotKept)?;
        }
        let files: Vec<_> =
            form.files.iter().map(|(name, path)| Ok::<_, Refusal>((plain(name)?, path.clone()))).try_collect()?;
        if files.iter().all(|(_, path)| path.metadata().is_ok_and(|found| found.len() == 0)) {
            return Err(Refusal::new(400, "That holds no file, or only an empty one. With curl, use -F file=@NAME."));
        }
        if let Some((name, _)) = files.iter().duplicates_by(|(name, _)| name.to_string_lossy().to_lowercase()).next() {
            return Err(Refusal::new(
                400,
                format!("Two files are called {}. To keep folders, upload a zip.", name.display()),
            ));
        }
        Self::of_files(files, form)
    }

    pub(super) fn of_files(files: Vec<(PathBuf, PathBuf)>, form: Form) -> Result<Self, Refusal> {
        let sha256 = crate::course::digest(&files).map_err(|_| Refusal::not_stored())?;
        Ok(Self { files, sha256, _form: form })
    }
}

/// A file's name without its folders, if the judge would not pass it over. That rules out `..` too.
fn plain(sent: &str) -> Result<PathBuf, Refusal> {
    let name = sent.rsplit(['/', '\\']).next().unwrap_or_default();
    if name.is_empty() || name.len() > MOST_NAME_BYTES || name.contains(char::is_control) || is_ignored(name) {
        let rule = format!("A name has up to {MOST_NAME_BYTES} bytes, and is not that of a hidden file or a backup.");
        return Err(Refusal::new(400, format!("Rename {name:.100}. {rule}")));
    }
    Ok(name.into())
}
