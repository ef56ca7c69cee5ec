//! An entrant's own page, the statement and the kit.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use anyhow::Result;
use boardjudge_base::tree;
use boardjudge_entry::is_ignored;
use boardjudge_reports::live::Route;
use boardjudge_reports::pages::live::{Handing, Own};
use boardjudge_reports::units::counted;
use boardjudge_server::{Bytes, Response};
use itertools::Itertools;
use zip::write::SimpleFileOptions;

use super::Visit;
use crate::contest::{kit, statement};
use crate::course::desk::Stamp;
use crate::serve::admission::{Refusal, admit, pasted_languages, size_limits};
use crate::serve::links::Holder;
use crate::serve::lock;

/// The kit as a zip, and the files that it was made from.
pub(super) struct Kit {
    files: Vec<(PathBuf, Stamp)>,
    zip: Bytes,
}

fn no_kit() -> Refusal {
    Refusal::new(404, "The contest has no kit. The organiser can write one with `boardjudge init --kit`.")
}

impl Visit {
    pub(super) fn home(&self) -> Result<Response, Refusal> {
        if self.holder() == Some(Holder::Organiser) {
            return Ok(self.redirect(&Route::Organiser));
        }
        let terms = &self.view.terms;
        let member = &self.view.roll.members[self.member()?];
        let own = self.own(member.competitor);
        let entrant = &own.competitor.entrant;
        let token = self.token();
        let example =
            pasted_languages(terms).next().and_then(|starter| starter.path.rsplit('.').next()).unwrap_or("zip");
        let api = boardjudge_entry::quoted(&[self.live.address.url(&Route::ApiSubmit)]);
        let handing = Handing {
            name: &member.name,
            refusal: admit(terms, own.competitor, self.now, &[]).err().map(|refusal| refusal.text),
            has_opened: terms.opening_after(self.now).is_none(),
            deadline: terms.deadline_of(entrant),
            is_late: terms.is_late(entrant, self.now),
            languages: pasted_languages(terms).map(|starter| starter.language.to_owned()).collect(),
            limits: format!(
                "You have {} an hour. {}",
                counted(terms.settings.serve.per_hour as u64, "upload"),
                size_limits()
            ),
            curl: format!("curl -H 'Authorization: Bearer {token}' -F file=@mine.{example} {api}"),
            link: self.live.address.link(&token),
        };
        Ok(self.page(|frame| frame.home(&own, &handing)))
    }

    pub(super) fn own(&self, at: usize) -> Own<'_> {
        let competitor = &self.view.roll.competitors[at];
        let states = competitor.versions.iter().map(|version| self.live.state_of(version)).collect();
        Own { competitor, states, rank: self.public_rank(at), page: self.page_number() }
    }

    pub(super) fn statement(&self) -> Result<Response, Refusal> {
        let read =
            |name| fs::read(self.kit_folder().join(name)).ok().map(|bytes| boardjudge_datasets::text::decode(&bytes));
        let files = [statement::STATEMENT, statement::DETAILS].into_iter().filter_map(read).collect_vec();
        if files.is_empty() { Err(no_kit()) } else { Ok(self.page(|frame| frame.statement(&files))) }
    }

    /// Links are left out, since one could lead to the seed or the solutions.
    pub(super) fn kit(&self) -> Result<Response, Refusal> {
        let folder = self.kit_folder();
        let found =
            tree::walk(&folder).into_iter().filter_entry(|entry| !is_ignored(&entry.file_name().to_string_lossy()));
        let found = found.flatten().filter(|entry| entry.file_type().is_file());
        let files =
            found.map(|entry| (tree::relative(&entry, &folder).to_owned(), Stamp::of(entry.path()))).collect_vec();
        let mut cache = lock(&self.site.kit);
        let kit = match cache.take().filter(|kit| kit.files == files) {
            Some(kit) => kit,
            None => Kit { zip: zipped(&folder, &files).ok().filter(|_| !files.is_empty()).ok_or_else(no_kit)?, files },
        };
        let response = Response::new(200, "application/zip", cache.insert(kit).zip.clone());
        Ok(response.with("content-disposition", "attachment; filename=\"kit.zip\""))
    }

    fn kit_folder(&self) -> PathBuf {
        self.live.folder.contest.join(kit::FOLDER)
    }
}

fn zipped(folder: &Path, files: &[(PathBuf, Stamp)]) -> Result<Bytes> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, _) in files {
        let mut file = File::open(folder.join(name))?;
        let mode = if tree::is_executable(&file.metadata()?) { 0o755 } else { 0o644 };
        zip.start_file(
            Path::new(kit::FOLDER).join(name).display(),
            SimpleFileOptions::default().unix_permissions(mode),
        )?;
        io::copy(&mut file, &mut zip)?;
    }
    Ok(zip.finish()?.into_inner().into())
}
