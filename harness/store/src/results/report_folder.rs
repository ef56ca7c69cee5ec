//! Where a report goes that is not part of any run's own pages, such as an audit.

use std::path::Path;

use anyhow::{Result, bail};
use boardjudge_reports::document::Report;
use boardjudge_reports::pages::Separate;

use super::{INDEX, SIDES, Saved, layout, link_reports};
use crate::output::RunFolder;
use boardjudge_base::terminal;

/// A folder that may take `STEM.html`, `STEM.md` and the report's further files.
pub struct ReportFolder {
    folder: RunFolder,
    kind: Separate,
}

impl ReportFolder {
    /// The folder may hold a run, but an earlier report of this kind is replaced only if `replace` is on.
    pub fn claim(path: &Path, kind: Separate, replace: bool) -> Result<Self> {
        let stem = kind.stem();
        layout::refuse_for_report(path)?;
        let folder = RunFolder::claim(path, true)?;
        let names = ["html", "md", "csv"].map(|extension| format!("{stem}.{extension}"));
        folder.reserve(&names)?;
        if !replace && let Some(found) = names.iter().find(|name| folder.owns(name)) {
            bail!("{} already holds {found}; choose another --out, or add --force to replace it", path.display());
        }
        Ok(Self { folder, kind })
    }

    /// Refuses now if one of the user's files is in the way of these further files of the report.
    pub fn reserve(&self, names: &[&str]) -> Result<()> {
        self.folder.reserve(names)
    }

    /// For a report that shows secret boards.
    pub fn keep_secret(&self) {
        self.folder.keep_secret(|_| true);
    }

    pub fn next(kind: Separate) -> Result<Self> {
        Ok(Self { folder: RunFolder::next(kind.stem())?, kind })
    }

    /// Writes the report, and puts it on the folder's index unless the user has made that page their own.
    pub fn write(self, report: &Report) -> Result<()> {
        let Self { folder, kind } = &self;
        report.files.iter().try_for_each(|(name, content)| folder.hold(name, content))?;
        folder.hold(&format!("{}.md", kind.stem()), report.document.markdown())?;
        folder.hold(&kind.page(), Separate::html(&report.document))?;
        let has_own_index = folder.path().join(INDEX).symlink_metadata().is_ok() && !folder.owns(INDEX);
        if !has_own_index && !folder.has_run_pages() {
            folder.hold(INDEX, self.index(report))?;
        }
        folder.publish(None, |_| false)?;
        if let Ok(saved) = Saved::open(folder.path()) {
            link_reports(&saved.run, folder)?;
        }
        terminal::note(format!("open {}", folder.path().join(kind.page()).display()));
        Ok(())
    }

    fn index(&self, report: &Report) -> String {
        let is_here = |name: &str| self.folder.source_of(name).is_file();
        let reports = Vec::from_iter(Separate::ALL.into_iter().filter(|report| is_here(&report.page())));
        let sides = SIDES.into_iter().filter(|side| is_here(&format!("{side}/{INDEX}")));
        let runs = Vec::from_iter(sides.filter(|_| reports.contains(&Separate::Comparison)));
        let files =
            reports.iter().flat_map(|report| ["csv", "json", "md"].map(|end| format!("{}.{end}", report.stem())));
        Separate::index(&report.document, &reports, &runs, &Vec::from_iter(files.filter(|name| is_here(name))))
    }
}
