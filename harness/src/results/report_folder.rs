//! Where a report goes that is not part of any run's own pages, such as an audit.

use std::path::Path;

use anyhow::{Result, bail};
use boardjudge_reports::document::Report;

use crate::output::RunFolder;
use crate::terminal;

/// A folder that may take `STEM.html`, `STEM.md` and the report's further files.
pub(crate) struct ReportFolder {
    folder: RunFolder,
    stem: &'static str,
}

impl ReportFolder {
    /// The folder may hold a run, but an earlier report of this kind is replaced only if `replace` is on.
    pub(crate) fn claim(path: &Path, stem: &'static str, replace: bool) -> Result<Self> {
        let names = ["html", "md", "csv"].map(|extension| format!("{stem}.{extension}"));
        if !replace && let Some(found) = names.iter().find(|name| path.join(name).exists()) {
            bail!("{} already holds {found}; choose another --out, or add --force to replace it", path.display());
        }
        Ok(Self { folder: RunFolder::claim(path, true)?, stem })
    }

    pub(crate) fn next(stem: &'static str) -> Result<Self> {
        Ok(Self { folder: RunFolder::next(stem)?, stem })
    }

    pub(crate) fn write(self, report: &Report) -> Result<()> {
        let Self { folder, stem } = self;
        report.files.iter().try_for_each(|(name, content)| folder.write(name, content))?;
        folder.write(format!("{stem}.md"), report.document.markdown())?;
        folder.write(format!("{stem}.html"), report.document.html())?;
        terminal::note(format!("open {}/{stem}.html", folder.path().display()));
        Ok(())
    }
}
