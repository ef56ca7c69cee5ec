//! One output file that the user has named.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::staging::Staging;
use super::writeback::Writeback;
use super::{cannot_write, parent};
use boardjudge_base::inputs;

/// A file that takes its name only when committed. `-` is standard output.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// Absent for standard output, pipes and devices, which cannot be renamed into place.
    partial: Option<(PathBuf, Staging)>,
    writeback: Writeback,
}

impl OutputFile {
    /// Fails at once if the path cannot be written, is one of the command's inputs, or holds a file and `replace` is off.
    pub fn create(path: &Path, replace: bool) -> Result<Self> {
        let mut path = path.to_owned();
        let (file, partial) = match fs::metadata(&path) {
            _ if path == Path::new("-") => (File::from(rustix::io::dup(io::stdout())?), None),
            Ok(found) if found.is_dir() => bail!("{} is a folder; name a file to write", path.display()),
            Ok(found) if !found.is_file() => {
                (File::options().write(true).open(&path).with_context(|| cannot_write(&path))?, None)
            }
            found => {
                inputs::announce_output(&path)?;
                // An empty file, as from `mktemp`, holds nothing to lose. A link that leads nowhere does.
                if !replace && found.map_or(path.is_symlink(), |found| found.len() > 0) {
                    bail!("{} already exists; choose another name, or add --force to replace it", path.display());
                }
                let target = fs::canonicalize(&path).ok().filter(|_| path.is_symlink()).unwrap_or_else(|| path.clone());
                let staging = Staging::open(parent(&target)).with_context(|| cannot_write(&path))?;
                let (file, partial) = staging.file_for(&target, false).with_context(|| cannot_write(&path))?;
                path = target;
                (file, Some((partial, staging)))
            }
        };
        Ok(Self { path, writer: BufWriter::with_capacity(1 << 16, file), partial, writeback: Writeback::default() })
    }

    pub fn commit(self) -> Result<()> {
        Self::commit_all([self])
    }

    /// Commits files that belong together. None gets its name until all are on the disk.
    pub fn commit_all(files: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut complete = Vec::new();
        for Self { path, writer, partial, .. } in files {
            let file = writer.into_inner().map_err(io::IntoInnerError::into_error);
            let file = file.with_context(|| cannot_write(&path))?;
            if let Some(partial) = partial {
                file.sync_data().with_context(|| cannot_write(&path))?;
                complete.push((path, partial));
            }
        }
        complete
            .iter()
            .try_for_each(|(path, (partial, _))| fs::rename(partial, path).with_context(|| cannot_write(path)))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.writer.write(bytes).map_err(|error| self.named(error))?;
        if self.partial.is_some() {
            self.writeback.wrote(self.writer.get_ref(), count);
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}
