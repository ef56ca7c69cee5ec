//! Takes entries from a git repository. It only reads git's objects, so it never touches the working tree or the index,
//! and runs none of the repository's hooks or filters.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_base::temporary::no_room;
use boardjudge_base::tree;
use boardjudge_entry::is_includable;
use boardjudge_reports::record::Commit;
use tempfile::TempDir;

/// What the user named: a path, or `REV:PATH`.
pub(crate) struct Source {
    /// As the user wrote it.
    pub(crate) label: String,
    /// Where its files can be read.
    pub(crate) path: PathBuf,
    pub(crate) commit: Option<Commit>,
    _copy: Option<TempDir>,
}

impl Source {
    /// A file that exists is taken as it is, even if its name has a colon.
    pub(crate) fn open(named: &Path) -> Result<Self> {
        let label = named.display().to_string();
        let Some((revision, path)) = split_revision(&label).filter(|_| named.symlink_metadata().is_err()) else {
            return Ok(Self { label, path: named.to_owned(), commit: None, _copy: None });
        };
        let from_git = || {
            let mut place = Place::of(Path::new(path))?;
            let commit = place.commits(&["--max-count=1"], &format!("{revision}^{{commit}}"))?.pop();
            let commit = commit.with_context(|| format!("git knows no revision {revision}"))?;
            if let Some(source) = place.in_commit(commit.clone())? {
                return Ok(source);
            }
            // git itself counts the path from the top of the repository.
            place.path = normalised(Path::new(path)).unwrap_or(place.path);
            let found = place.in_commit(Commit { path: place.name(), ..commit })?;
            found.with_context(|| format!("{revision} has no {path}; name a file or folder that is committed there"))
        };
        let source = from_git().with_context(|| format!("cannot read {label}, as a file or from git"))?;
        Ok(Self { label, ..source })
    }
}

/// Splits at the first colon outside braces, since `main@{10:30}` is a revision.
fn split_revision(text: &str) -> Option<(&str, &str)> {
    let is_outside = |&at: &usize| text[..at].matches('{').count() <= text[..at].matches('}').count();
    let colon = text.match_indices(':').map(|(at, _)| at).find(is_outside).filter(|&at| at > 0)?;
    Some((&text[..colon], &text[colon + 1..]))
}

/// The path without `.` and `..`, unless it leads out of its folder.
fn normalised(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// A path in a repository.
pub(super) struct Place {
    top: PathBuf,
    /// From the top. It is empty for the whole repository.
    path: PathBuf,
}

/// A file in a commit.
struct Blob {
    mode: String,
    id: String,
    /// From the top of the repository.
    path: PathBuf,
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["--literal-pathspecs", "-c", "log.showSignature=false"]).stdin(Stdio::null());
    command
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git; install it")?;
    ensure!(output.status.success(), "git says: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

impl Place {
    /// The path need not be in the working tree.
    pub(super) fn of(path: &Path) -> Result<Self> {
        let path = std::path::absolute(Path::new(".").join(path))?;
        let folder = path.ancestors().find(|above| above.is_dir()).context("the current folder has gone")?;
        let top = output(git(folder).args(["rev-parse", "--show-toplevel"]))?;
        let top = Path::new(OsStr::from_bytes(top.strip_suffix(b"\n").unwrap_or(&top))).canonicalize()?;
        let whole = folder.canonicalize()?.join(path.strip_prefix(folder)?);
        let inside = whole.strip_prefix(&top).ok().and_then(normalised);
        Ok(Self { path: inside.with_context(|| format!("{} is outside the repository", path.display()))?, top })
    }

    fn name(&self) -> String {
        if self.path.as_os_str().is_empty() { ".".to_owned() } else { self.path.display().to_string() }
    }

    /// The commits that `git log` lists with these options, for one revision or range.
    pub(super) fn commits(&self, options: &[&str], revisions: &str) -> Result<Vec<Commit>> {
        let mut log = git(&self.top);
        log.args(["log", "--encoding=UTF-8", "--format=%H %h %s"]).args(options);
        let listed = output(log.args(["--end-of-options", revisions, "--"])).with_context(|| {
            let name = revisions.trim_end_matches("^{commit}");
            format!("cannot find {name} (check its spelling and, in a shallow clone, run `git fetch --unshallow`)")
        })?;
        let commit = |line: &str| {
            let mut fields = line.splitn(3, ' ').map(str::to_owned);
            let hash = fields.next()?;
            Some(Commit { hash, short_hash: fields.next()?, subject: fields.next()?, path: self.name() })
        };
        Ok(String::from_utf8_lossy(&listed).lines().filter_map(commit).collect())
    }

    /// The files at or below a path.
    fn blobs(&self, commit: &Commit, below: &Path) -> Result<Vec<Blob>> {
        let mut list = git(&self.top);
        list.args(["ls-tree", "-r", "-z", &commit.hash, "--"]).args((below != Path::new("")).then_some(below));
        let blob = |entry: &[u8]| {
            let tab = entry.iter().position(|&byte| byte == b'\t')?;
            let mut fields = str::from_utf8(&entry[..tab]).ok()?.split(' ').map(str::to_owned);
            let path = normalised(Path::new(OsStr::from_bytes(&entry[tab + 1..])))?;
            Some(Blob { mode: fields.next()?, id: fields.nth(1)?, path })
        };
        Ok(output(&mut list)?.split(|&byte| byte == 0).filter_map(blob).collect())
    }

    /// A copy of the path as it is in this commit, if it is there.
    pub(super) fn in_commit(&self, commit: Commit) -> Result<Option<Source>> {
        const LINK: &str = "120000";
        const SUBMODULE: &str = "160000";
        let mut blobs = self.blobs(&commit, &self.path)?;
        match &blobs[..] {
            [] => return Ok(None),
            [only] if only.path == self.path && only.mode == LINK => {
                bail!("{} is a link in {}; name what it leads to", self.name(), commit.short_hash)
            }
            // A single source brings the headers beside it, and a tab its sketch.
            [only] if only.path == self.path && only.mode != SUBMODULE => {
                let is_tab = self.path.extension().is_some_and(|extension| extension == "ino");
                blobs = self.blobs(&commit, self.path.parent().unwrap_or(Path::new("")))?;
                blobs.retain(|blob| is_tab || blob.path == self.path || is_includable(&blob.path));
            }
            _ => {}
        }
        if let Some(Blob { path, .. }) = blobs.iter().find(|blob| blob.mode == SUBMODULE) {
            bail!(
                "{} is a submodule; check {} out with `git worktree add`, and name that",
                path.display(),
                commit.short_hash
            );
        }
        // An entry's links are never followed.
        blobs.retain(|blob| blob.mode != LINK);
        let copy = TempDir::new().with_context(no_room)?;
        let top = copy.path().join(self.top.file_name().unwrap_or(OsStr::new("repository")));
        self.write(&blobs, &top)?;
        let label = format!("{}:{}", commit.short_hash, self.name());
        Ok(Some(Source { label, path: top.join(&self.path), commit: Some(commit), _copy: Some(copy) }))
    }

    fn write(&self, blobs: &[Blob], top: &Path) -> Result<()> {
        let mut ids = tempfile::tempfile().with_context(no_room)?;
        blobs
            .iter()
            .try_for_each(|blob| writeln!(ids, "{}", blob.id))
            .and_then(|()| ids.rewind())
            .with_context(no_room)?;
        let mut child = git(&self.top).args(["cat-file", "--batch"]).stdin(ids).stdout(Stdio::piped()).spawn()?;
        let mut objects = BufReader::new(child.stdout.take().context("git has no output")?);
        // Each object is a line that ends with its size, then its bytes, and then a line break.
        let written = blobs.iter().try_for_each(|blob| {
            let mut header = String::new();
            objects.read_line(&mut header)?;
            let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok());
            let size =
                size.with_context(|| format!("git lacks the content of {}; run `git fetch`", blob.path.display()))?;
            let mut file = tree::create(&top.join(&blob.path), blob.mode == "100755").with_context(no_room)?;
            io::copy(&mut objects.by_ref().take(size), &mut file).with_context(no_room)?;
            Ok(objects.read_exact(&mut [0])?)
        });
        drop(objects);
        child.wait()?;
        written
    }
}
