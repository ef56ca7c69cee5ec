//! An output folder, which may also hold the user's own files.
//!
//! When a run is replaced, its pages and its audit are removed, also those of entries that are no longer in it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::Digest;
use boardjudge_reports::pages::Separate;

use super::inventory::{Found, Inventory, digest_of};
use super::staging::Staging;
use super::{cannot_write, parent};
use boardjudge_base::inputs;

/// One of these is in every folder of results.
const RESULTS: [&str; 7] =
    ["run.json", "boards.txt", "leaderboard.csv", "bench.csv", "avr.csv", "match.csv", "compare.csv"];

/// A folder known to be writable, in which only boardjudge's own files are replaced or deleted.
/// If nothing is written, a folder made for the purpose goes again.
pub struct RunFolder {
    path: PathBuf,
    replace: bool,
    state: Mutex<State>,
    staging: Staging,
    /// The last field, so that it is dropped after the staging folder.
    _made: Option<Made>,
}

struct State {
    inventory: Inventory,
    /// The files that this command has written.
    written: BTreeSet<String>,
    /// Complete files that wait for [`RunFolder::publish`].
    held: BTreeMap<String, Staged>,
    holding: bool,
    is_secret: fn(&str) -> bool,
}

struct Staged {
    path: PathBuf,
    digest: String,
}

/// A file, and the digest of what has been written to it.
struct Hashed(fs::File, Digest);

impl Write for Hashed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

struct Made(PathBuf);

impl Drop for Made {
    fn drop(&mut self) {
        // This fails, as it should, unless the folder is empty.
        let _ = fs::remove_dir(&self.0);
    }
}

impl RunFolder {
    /// Refuses a folder that holds results, unless `replace` is on. That never lets a user's own file be replaced.
    pub fn claim(path: &Path, replace: bool) -> Result<Self> {
        ensure!(!path.is_file(), "{} is a file; name a folder for the results", path.display());
        let made = (!path.exists()).then(|| Made(path.to_owned()));
        fs::create_dir_all(path).with_context(|| cannot_write(path))?;
        let folder = Self::open(path, replace, made)?;
        RESULTS.into_iter().filter(|name| !replace && folder.owns(name)).try_for_each(|name| folder.check(name))?;
        // An index that only lists reports holds nothing that a run's index would lose.
        if !folder.has_run_pages() && Separate::ALL.iter().any(|report| folder.owns(&report.page())) {
            folder.state().written.insert("index.html".to_owned());
        }
        Ok(folder)
    }

    /// Whether the folder has a run, or the pages of one.
    pub(crate) fn has_run_pages(&self) -> bool {
        RESULTS.into_iter().any(|name| name != "compare.csv" && self.owns(name))
    }

    /// Makes `runs/COMMAND-N` with the first free N.
    pub fn next(command: &str) -> Result<Self> {
        let runs = Path::new("runs");
        fs::create_dir_all(runs).with_context(|| cannot_write(runs))?;
        let mut number = 1;
        loop {
            let path = runs.join(format!("{command}-{number}"));
            match fs::create_dir(&path) {
                Ok(()) => return Self::open(&path, false, Some(Made(path.clone()))),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(error).with_context(|| cannot_write(&path)),
            }
        }
    }

    fn open(path: &Path, replace: bool, made: Option<Made>) -> Result<Self> {
        let staging = Staging::open(path).with_context(|| cannot_write(path))?;
        let (inventory, written, held) = (Inventory::read(path)?, BTreeSet::new(), BTreeMap::new());
        let state = Mutex::new(State { inventory, written, held, holding: false, is_secret: |_| false });
        Ok(Self { path: path.to_owned(), replace, state, staging, _made: made })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses now, before any slow work, if something is in the way of the files that match these glob patterns.
    /// One that ends in `/` asks only for a folder.
    pub fn reserve(&self, patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        for pattern in patterns {
            let (place, file) = pattern.as_ref().rsplit_once('/').unwrap_or(("", pattern.as_ref()));
            let place = Path::new(place);
            for above in place.ancestors().map(|above| self.path.join(above)) {
                ensure!(above.is_dir() || fs::symlink_metadata(&above).is_err(), "{}", not_ours(&above));
            }
            let file = glob::Pattern::new(file)?;
            let names =
                fs::read_dir(self.path.join(place)).into_iter().flatten().flatten().map(|found| found.file_name());
            for name in names.filter(|name| file.matches(&name.to_string_lossy())).collect::<BTreeSet<_>>() {
                self.check(&place.join(name).to_string_lossy())?;
            }
        }
        Ok(())
    }

    /// Whether boardjudge wrote this file, and nobody has changed it since.
    pub fn owns(&self, name: &str) -> bool {
        matches!(self.state().inventory.look_at(name), Found::Ours(_))
    }

    /// Whether some pages here may have been edited, so that the first change keeps copies of them under `earlier/`.
    pub fn has_unproven_pages(&self) -> bool {
        self.state().inventory.has_unproven_pages()
    }

    /// From now on, the files whose names pass this test are not readable by other users.
    pub fn keep_secret(&self, is_secret: fn(&str) -> bool) {
        self.state().is_secret = is_secret;
    }

    /// Writes one file, making the folders on its way.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
        let name = name.as_ref().to_string_lossy();
        if self.state().holding {
            return self.hold(&name, bytes);
        }
        let staged = self.stage(&name, bytes.as_ref())?;
        self.check_for(&name, &staged)?;
        self.place(&[(name.into_owned(), staged)], || ())
    }

    /// Writes at once a file whose name holds a digest. No user picks such a name, so a damaged copy is replaced.
    pub fn write_by_digest(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
        let name = name.as_ref().to_string_lossy();
        self.place(&[(name.to_string(), self.stage(&name, bytes.as_ref())?)], || ())
    }

    /// Writes a file that gets its name only in [`RunFolder::publish`].
    pub fn hold(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.hold_staged(name, self.stage(name, bytes.as_ref())?)
    }

    /// As [`RunFolder::hold`], for a text that is written as it is formatted.
    pub fn hold_text(&self, name: &str, text: &dyn Display) -> Result<()> {
        self.hold_staged(name, self.stage_with(name, |file| write!(file, "{text}"))?)
    }

    fn hold_staged(&self, name: &str, staged: Staged) -> Result<()> {
        self.check_for(name, &staged)?;
        self.state().held.insert(name.to_owned(), staged);
        Ok(())
    }

    /// Holds every file that `work` writes, so that a refusal or a full disk leaves the folder as it was.
    pub fn holding<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.state().holding = true;
        let done = work();
        self.state().holding = false;
        done
    }

    /// Where a file can be read now, even if it is being held.
    pub fn source_of(&self, name: &str) -> PathBuf {
        self.state().held.get(name).map_or_else(|| self.path.join(name), |staged| staged.path.clone())
    }

    /// Gives the held files their names, and deletes those of boardjudge's earlier files that are `stale`.
    ///
    /// The file called `seal` vouches for the others. If it changes, the old one goes first and the new one comes
    /// last, so that it is never seen beside files that it does not describe.
    pub fn publish(&self, seal: Option<&str>, stale: impl Fn(&str) -> bool) -> Result<()> {
        let mut files = Vec::from_iter(std::mem::take(&mut self.state().held));
        files.sort_by_key(|(name, _)| Some(&**name) == seal);
        // The user may have saved a file here since the folder was claimed.
        files.iter().try_for_each(|(name, staged)| self.check_for(name, staged))?;
        let new_seal = files.last().filter(|(name, staged)| Some(&**name) == seal && !self.has(name, staged));
        self.place(&files, || {
            if let Some((name, _)) = new_seal {
                let _ = fs::remove_file(self.path.join(name));
            }
            let kept: BTreeSet<&str> = files.iter().map(|(name, _)| &**name).collect();
            self.remove(|name| !kept.contains(name) && stale(name));
        })?;
        // An untidy list is still a true one.
        let _ = self.state().inventory.tidy(&self.staging);
        Ok(())
    }

    /// Deletes those of boardjudge's files that pass the test, and the subfolders that this leaves empty.
    pub fn remove(&self, unwanted: impl Fn(&str) -> bool) {
        let names: Vec<String> = self.state().inventory.names().cloned().collect();
        for name in names.iter().filter(|name| unwanted(name)) {
            let (path, found) = (self.path.join(name), self.state().inventory.look_at(name));
            if found == Found::Edited {
                boardjudge_base::terminal::warn(format!(
                    "{} is out of date, but stays because it has been edited",
                    path.display()
                ));
            } else if matches!(found, Found::Ours(_)) && !inputs::is_input(&path) && fs::remove_file(path).is_ok() {
                let above = Path::new(name).ancestors().skip(1).filter(|above| !above.as_os_str().is_empty());
                above.for_each(|above| drop(fs::remove_dir(self.path.join(above))));
            }
        }
    }

    /// A free path on the folder's file system, for something to be renamed into it. It goes when the command ends.
    pub fn scratch_path(&self) -> PathBuf {
        self.staging.new_name()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder of the lock panics")
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> Result<Staged> {
        self.stage_with(name, |file| file.write_all(bytes))
    }

    fn stage_with(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Staged> {
        let (target, secret) = (self.path.join(name), (self.state().is_secret)(name));
        let staged = self.staging.file_for(&target, secret).and_then(|(file, path)| {
            let mut writer = BufWriter::new(Hashed(file, Digest::default()));
            fill(&mut writer)?;
            let Hashed(file, digest) = writer.into_inner()?;
            file.sync_data()?;
            Ok(Staged { path, digest: digest.finish() })
        });
        staged.with_context(|| cannot_write(&target))
    }

    /// Whether the folder has this very file already, in which case writing it loses nothing.
    fn has(&self, name: &str, staged: &Staged) -> bool {
        let path = self.path.join(name);
        !path.is_symlink() && digest_of(&path).as_ref() == Some(&staged.digest)
    }

    fn check_for(&self, name: &str, staged: &Staged) -> Result<()> {
        let path = self.path.join(name);
        if !self.has(name, staged) {
            ensure!(!inputs::is_input(&path), "{}", inputs::overlap(&path));
            self.check(name)?;
        }
        Ok(())
    }

    fn check(&self, name: &str) -> Result<()> {
        let (path, state) = (self.path.join(name), self.state());
        match state.inventory.look_at(name) {
            Found::Ours(_) if !self.replace && !state.written.contains(name) => bail!(
                "{} already holds {name}; choose another --out, or add --force to replace it",
                self.path.display()
            ),
            Found::Nothing | Found::Ours(_) => Ok(()),
            Found::Edited => {
                bail!("{} has been edited, so it is not replaced; move it away, or delete it", path.display())
            }
            Found::Foreign => bail!(not_ours(&path)),
        }
    }

    /// All that needs room on the disk is done before `clear` runs. After it there are only renames.
    fn place(&self, files: &[(String, Staged)], clear: impl FnOnce()) -> Result<()> {
        // If no file arrives, the new folders go again, the deepest first.
        let above = files.iter().flat_map(|(name, _)| Path::new(name).ancestors().skip(1));
        let missing: BTreeSet<_> = above.map(|above| self.path.join(above)).filter(|path| !path.exists()).collect();
        let _made: Vec<Made> = missing.into_iter().rev().map(Made).collect();
        let make_folders = || {
            let mut paths = files.iter().map(|(name, _)| self.path.join(name));
            paths.try_for_each(|path| fs::create_dir_all(parent(&path)).with_context(|| cannot_write(&path)))
        };
        make_folders()?;
        let listed = files.iter().map(|(name, staged)| (&**name, &*staged.digest));
        self.state().inventory.add(listed, &self.staging).with_context(|| cannot_write(&self.path))?;
        clear();
        // Clearing may have emptied and removed one of them.
        make_folders()?;
        for (name, staged) in files {
            let path = self.path.join(name);
            rename(&staged.path, &path).with_context(|| cannot_write(&path))?;
            self.state().written.insert(name.clone());
        }
        Ok(())
    }
}

/// A subfolder may be a link to another file system, such as a web server's.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let staging = Staging::open(parent(to))?;
            let copy = staging.new_name();
            fs::copy(from, &copy).and_then(|_| fs::rename(copy, to))
        }
        done => done,
    }
}

fn not_ours(path: &Path) -> String {
    format!(
        "{} is in the way, and boardjudge replaces only what it wrote itself; move it, or choose another folder",
        path.display()
    )
}
