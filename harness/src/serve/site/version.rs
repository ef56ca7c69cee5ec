//! One version: its page, its JSON, its files and its profile.

use std::fs::{self, File};
use std::path::PathBuf;

use boardjudge_reports::live::{Competitor, HandedIn, Route, State};
use boardjudge_reports::pages::live::{OneVersion, StoredSource};
use boardjudge_server::Response;
use serde_json::json;

use super::{Visit, json_response, not_found};
use crate::course::files_in;
use crate::serve::admission::{Refusal, admit};
use crate::serve::queue::{Job, Lane, Task};
use crate::serve::results::{key_of, key_of_profile};

/// An import may have thousands.
const MOST_FILES_LISTED: usize = 200;
/// The page shows so much text of its files.
const MOST_BYTES_SHOWN: u64 = 64 << 10;

impl Visit {
    pub(super) fn version(&self, id: usize) -> Result<(&Competitor, &HandedIn), Refusal> {
        let (owner, version) = self.view.roll.version(id).ok_or_else(not_found)?;
        Ok((&self.view.roll.competitors[owner], version))
    }

    pub(super) fn version_page(&self, id: usize) -> Result<Response, Refusal> {
        let (competitor, version) = self.version(id)?;
        let state = self.live.state_of(version);
        let mut room = MOST_BYTES_SHOWN;
        let source = |(name, path): (PathBuf, PathBuf)| {
            let bytes = path.metadata().map_or(0, |found| found.len());
            let left = room.checked_sub(bytes).inspect(|left| room = *left);
            let text = left.and_then(|_| fs::read_to_string(path).ok()).filter(|text| !text.contains('\0'));
            StoredSource { name: name.display().to_string(), bytes, text }
        };
        let delay = self.live.queue().delay_of(&key_of(version));
        let one = OneVersion {
            competitor,
            version,
            details: matches!(state, State::Done(_)).then(|| self.live.results.details(version)).flatten(),
            is_stale: matches!(&state, State::Done(result) if result.settings != self.view.terms.digest),
            state,
            delay,
            files: self.files_of(version).take(MOST_FILES_LISTED).map(source).collect(),
            may_enter_again: self.member().is_ok() && admit(&self.view.terms, competitor, self.now, &[]).is_ok(),
        };
        Ok(self.page(|frame| frame.version(&one)))
    }

    pub(super) fn version_json(&self, id: usize) -> Result<Response, Refusal> {
        let (competitor, version) = self.version(id)?;
        let (state, place, result) = match self.live.state_of(version) {
            State::Queued(place) => ("queued", Some(place), None),
            State::Running => ("running", None, None),
            State::Done(result) => ("done", None, Some(result)),
            State::Idle => ("replaced", None, None),
        };
        let result = result.as_deref();
        let marks = result.and_then(|result| result.marks);
        let value = json!({
            "id": id,
            "version": version.number,
            "counts": competitor.counting().is_some_and(|counting| counting.id == id),
            "days_late": version.days_late,
            "state": state,
            "place": place,
            "status": result.map(|result| result.status),
            "wrong": result.filter(|_| marks.is_some()).map(|result| result.tally.wrong()),
            "problems": result.map(|result| &result.mistakes),
            "ns_per_board": result.and_then(|result| result.ns_per_board),
            "ns_per_board_interval": result.and_then(|result| result.interval_ns),
            "grade": marks.map(|marks| version.grade(marks, &self.view.terms.settings.course)),
        });
        Ok(json_response(200, &value))
    }

    /// Whatever it holds, a browser saves it and never shows it.
    pub(super) fn file(&self, id: usize, place: usize) -> Result<Response, Refusal> {
        let (name, path) = self.files_of(self.version(id)?.1).nth(place).ok_or_else(not_found)?;
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c), "_");
        let response = File::open(path).and_then(|file| Response::file("application/octet-stream", file));
        let response =
            response.map_err(|_| not_found())?.with("content-security-policy", "sandbox; default-src 'none'");
        Ok(response.with("content-disposition", &format!("attachment; filename=\"{name}\"")))
    }

    /// The store makes no links, and one that was put there is not followed.
    fn files_of(&self, version: &HandedIn) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        files_in(&self.view.roll.folder_of(version)).into_iter().filter(|(_, path)| !path.is_symlink())
    }

    pub(super) fn profile(&self, id: usize) -> Result<Response, Refusal> {
        let (_, version) = self.version(id)?;
        // The queue comes first, since a job leaves it only after its result is saved.
        let state = self.live.queue().state_of(&key_of_profile(version));
        let state = self.live.results.profile(version).map_or(state, State::Done);
        Ok(self.page(|frame| frame.profile(version, &state)))
    }

    pub(super) fn ask_for_profile(&self, id: usize) -> Result<Response, Refusal> {
        let (competitor, version) = self.version(id)?;
        if self.live.results.of(version).is_none_or(|result| result.ns_per_board.is_none()) {
            return Err(Refusal::new(409, "Only a version that has a time can be profiled."));
        }
        if self.live.results.profile(version).is_none() {
            let job = Job::new(Some(&competitor.entrant.id), Task::Profile(id), key_of_profile(version), Lane::Profile);
            self.live.queue().ask_for_profile(job);
        }
        Ok(self.redirect(&Route::Profile(id)))
    }
}
