//! Uploads, from a form or the API, and earlier versions that are entered again.

use std::sync::Arc;

use boardjudge_reports::live::Route;
use boardjudge_server::{Form, Reply, Response, Step};
use jiff::Timestamp;
use serde_json::json;

use super::{MOST_FORM_BYTES, Site, Visit, json_response};
use crate::contest::FILE;
use crate::course::desk::Stamp;
use crate::course::files_in;
use crate::serve::admission::{MOST_MEGABYTES, Refusal, Work, admit};
use crate::serve::keeper::Change;
use crate::serve::lock;

/// So many of one entrant's uploads may be on their way. That bounds the temporary files that it can cause.
const MOST_AT_ONCE: usize = 4;

/// One of an entrant's uploads that are on their way.
struct Uploading(Arc<Site>, String);

impl Drop for Uploading {
    fn drop(&mut self) {
        lock(&self.0.uploading).entry(self.1.clone()).and_modify(|count| *count -= 1);
    }
}

impl Visit {
    /// Takes the request's files, or those of the version with the ID `again`.
    pub(super) fn hand_in(self, again: Option<usize>) -> Step {
        let most_bytes = if again.is_some() { MOST_FORM_BYTES } else { MOST_MEGABYTES << 20 };
        match self.begin_upload() {
            Ok(uploading) => self
                .read_form(most_bytes, Box::new(move |visit, form, reply| visit.take(form, again, uploading, reply))),
            Err(refusal) => Step::Respond(self.refuse(&refusal)),
        }
    }

    /// Refuses what it can before the body is read. The keeper decides again, and alone if the settings have just changed.
    fn begin_upload(&self) -> Result<Uploading, Refusal> {
        let roll = &self.view.roll;
        let competitor = &roll.competitors[roll.members[self.member()?].competitor];
        if self.view.terms.stamp == Stamp::of(&self.live.folder.contest.join(FILE)) {
            admit(&self.view.terms, competitor, self.now, &[])?;
        }
        let mut uploading = lock(&self.site.uploading);
        let count = uploading.entry(competitor.entrant.id.clone()).or_default();
        if *count >= MOST_AT_ONCE {
            let text = format!("You have {MOST_AT_ONCE} uploads on their way already. Wait for those.");
            return Err(Refusal { retry_after: Some(2), ..Refusal::new(429, text) });
        }
        *count += 1;
        Ok(Uploading(self.site.clone(), competitor.entrant.id.clone()))
    }

    /// Its time is that of its last byte. Otherwise an upload could be begun before the deadline, and written after it.
    fn take(self, form: Form, again: Option<usize>, uploading: Uploading, reply: Reply) {
        let time = Timestamp::now();
        let work = match again {
            Some(id) => self.stored_work(id, form),
            None => Work::of(form, &self.view.terms),
        };
        let token = self.token();
        match work {
            Ok(work) => self.change(
                reply,
                |done| Change::Upload { token, work, time, done },
                move |visit, id| {
                    drop(uploading);
                    visit.acknowledge(id)
                },
            ),
            Err(refusal) => reply.send(self.refuse(&refusal)),
        }
    }

    fn stored_work(&self, id: usize, form: Form) -> Result<Work, Refusal> {
        let (_, version) = self.version(id)?;
        let work = Work::of_files(files_in(&self.view.roll.folder_of(version)), form)?;
        let is_intact = work.sha256 == version.sha256 && !work.files.is_empty();
        is_intact
            .then_some(work)
            .ok_or_else(|| Refusal::new(409, "That version's files are gone or have changed. Upload them again."))
    }

    fn acknowledge(&self, id: usize) -> Response {
        if !self.is_api {
            return self.redirect(&Route::Version(id));
        }
        let address = &self.live.address;
        let url = address.url(&Route::ApiVersion(id));
        json_response(202, &json!({ "id": id, "url": url, "page": address.url(&Route::Version(id)) }))
            .with("location", &url)
    }
}
