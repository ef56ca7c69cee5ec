//! Writes results to an [`OutputFile`] or a [`RunFolder`]. Paths are checked before slow work starts, and a file gets
//! its name only when it is complete.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempPath;
use walkdir::DirEntry;

/// Marks the files that are still being written.
const PARTIAL: &str = ".partial-";

/// A file that takes its name only when committed. `-` is standard output.
pub(crate) struct OutputFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// Absent for standard output, pipes and devices, which cannot be renamed into place.
    partial: Option<TempPath>,
}

impl OutputFile {
    /// Fails at once if the path cannot be written, or holds a file and `replace` is off.
    pub(crate) fn create(path: &Path, replace: bool) -> Result<Self> {
        let mut path = path.to_owned();
        let (file, partial) = match fs::metadata(&path) {
            _ if path == Path::new("-") => (File::from(rustix::io::dup(io::stdout())?), None),
            Ok(found) if found.is_dir() => bail!("{} is a folder; name a file to write", path.display()),
            Ok(found) if !found.is_file() => {
                (File::options().write(true).open(&path).with_context(|| cannot_write(&path))?, None)
            }
            Ok(found) if found.len() > 0 && !replace => {
                bail!("{} already exists; choose another name, or add --force to replace it", path.display())
            }
            _ => {
                let target = fs::canonicalize(&path).ok().filter(|_| path.is_symlink()).unwrap_or_else(|| path.clone());
                let (file, partial) = partial_in(parent(&target)).with_context(|| cannot_write(&path))?;
                path = target;
                (file, Some(partial))
            }
        };
        Ok(Self { path, writer: BufWriter::with_capacity(1 << 16, file), partial })
    }

    pub(crate) fn commit(self) -> Result<()> {
        let Self { path, writer, partial } = self;
        let finish = || -> io::Result<()> {
            let file = writer.into_inner().map_err(io::IntoInnerError::into_error)?;
            if let Some(partial) = partial {
                file.sync_data()?;
                partial.persist(&path).map_err(|failure| failure.error)?;
            }
            Ok(())
        };
        finish().with_context(|| cannot_write(&path))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}

/// A folder known to be writable. If nothing is written, a folder made for the purpose goes again.
pub(crate) struct RunFolder {
    path: PathBuf,
    made: bool,
}

impl RunFolder {
    /// Refuses a folder that holds results, unless `replace` is on.
    pub(crate) fn claim(path: &Path, replace: bool) -> Result<Self> {
        ensure!(!path.is_file(), "{} is a file; name a folder for the results", path.display());
        let made = !path.exists();
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        let folder = Self { path: path.to_owned(), made };
        partial_in(path).with_context(|| cannot_write(path))?;
        let results =
            ["run.json", "index.html", "boards.txt", "leaderboard.csv", "bench.csv", "avr.csv", "compare.csv"];
        if !replace && let Some(found) = results.iter().find(|name| path.join(name).exists()) {
            bail!("{} already holds {found}; choose another --out, or add --force to replace it", path.display());
        }
        Ok(folder)
    }

    /// Makes `runs/COMMAND-N` with the first free N.
    pub(crate) fn next(command: &str) -> Result<Self> {
        let runs = Path::new("runs");
        fs::create_dir_all(runs).with_context(|| cannot_write(runs))?;
        let mut number = 1;
        loop {
            let path = runs.join(format!("{command}-{number}"));
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Self { path, made: true }),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(error).with_context(|| cannot_write(&path)),
            }
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the unfinished files of a writer that was killed. Only for a folder that no other process writes to.
    pub(crate) fn sweep(&self) {
        // A folder with progress of its own is another run's.
        let is_ours = |entry: &DirEntry| !entry.path().join("progress").exists();
        for entry in crate::tree::walk(&self.path).max_depth(3).into_iter().filter_entry(is_ours).flatten() {
            if entry.file_type().is_file() && entry.file_name().to_string_lossy().starts_with(PARTIAL) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Writes one file, making the folders on its way.
    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path.join(name);
        fs::create_dir_all(parent(&path)).with_context(|| cannot_write(&path))?;
        let mut file = OutputFile::create(&path, true)?;
        file.write_all(bytes.as_ref())?;
        file.commit()
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        if self.made {
            // This fails, as it should, unless the folder is empty.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn partial_in(folder: &Path) -> io::Result<(File, TempPath)> {
    let made = tempfile::Builder::new().prefix(PARTIAL).permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
    // The library's message names its own random file, which means nothing to the user.
    made.map(tempfile::NamedTempFile::into_parts).map_err(|error| error.kind().into())
}

fn cannot_write(path: &Path) -> String {
    if path == Path::new("-") {
        return "cannot write to standard output".to_owned();
    }
    format!("cannot write {} (check that its folder exists, is writable and has room)", path.display())
}
