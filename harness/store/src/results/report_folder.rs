//! Where a report goes that is not part of any run's own pages, such as an audit.

use std::path::Path;

use anyhow::{Result, bail};
use boardjudge_reports::document::Report;

use super::layout;
use crate::output::RunFolder;
use boardjudge_base::terminal;

/// A folder that may take `STEM.html`, `STEM.md` and the report's further files.
pub struct ReportFolder {
    folder: RunFolder,
    stem: &'static str,
}

impl ReportFolder {
    /// The folder may hold a run, but an earlier report of this kind is replaced only if `replace` is on.
    pub fn claim(path: &Path, stem: &'static str, replace: bool) -> Result<Self> {
        layout::refuse_for_report(path)?;
        let folder = RunFolder::claim(path, true)?;
        let names = ["html", "md", "csv"].map(|extension| format!("{stem}.{extension}"));
        folder.reserve(&names)?;
        if !replace && let Some(found) = names.iter().find(|name| folder.owns(name)) {
            bail!("{} already holds {found}; choose another --out, or add --force to replace it", path.display());
        }
        Ok(Self { folder, stem })
    }

    /// Refuses now if one of the user's files is in the way of these further files of the report.
    pub fn reserve(&self, names: &[&str]) -> Result<()> {
        self.folder.reserve(names)
    }

    /// For a report that shows secret boards.
    pub fn keep_secret(&self) {
        self.folder.keep_secret(|_| true);
    }

    pub fn next(stem: &'static str) -> Result<Self> {
        Ok(Self { folder: RunFolder::next(stem)?, stem })
    }

    pub fn write(self, report: &Report) -> Result<()> {
        let Self { folder, stem } = self;
        report.files.iter().try_for_each(|(name, content)| folder.hold(name, content))?;
        folder.hold(&format!("{stem}.md"), report.document.markdown())?;
        folder.hold(&format!("{stem}.html"), report.document.html())?;
        folder.publish(None, |_| false)?;
        terminal::note(format!("open {}/{stem}.html", folder.path().display()));
        Ok(())
    }
}
