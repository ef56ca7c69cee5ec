//! Copies a file, a folder or an archive into a private folder. Links and [`clutter`] are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use walkdir::DirEntry;

use crate::clutter::{self, Fate, is_document, is_ignored};
use crate::sources::is_header;
use crate::submission::extension;
use crate::{Failure, archive, listed};
use boardjudge_base::tree;

const MOST_MEGABYTES: u64 = 64;
const MOST_FILES: usize = 10_000;
/// With those that are left out.
const MOST_MEMBERS: usize = 100_000;
const MOST_NAME_BYTES: usize = 250;
/// How many layers of archives are opened inside the entry.
const MOST_NESTING: usize = 3;

fn unreadable(error: io::Error) -> Failure {
    Failure::unavailable(format!("The judge cannot read it ({error}); check its permissions."))
}

pub(crate) struct Unpacker<'a> {
    folder: &'a Path,
    room: u64,
    /// The entrant's own files.
    pub(crate) files: Vec<String>,
    /// The files whose fate is [`Fate::Support`].
    pub(crate) support: Vec<String>,
    pub(crate) warnings: Vec<String>,
    passed_over: BTreeSet<String>,
}

impl<'a> Unpacker<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        let (files, support, warnings, passed_over) = Default::default();
        Self { folder, room: MOST_MEGABYTES << 20, files, support, warnings, passed_over }
    }

    /// `included` are files in the folder of a single source file, which come with it.
    pub(crate) fn unpack(&mut self, path: &Path, included: &[PathBuf]) -> Result<()> {
        let found = path.symlink_metadata().map_err(unreadable)?;
        let name = path.file_name().unwrap_or_default();
        if found.is_dir() {
            self.take_folder(path)?;
        } else if !found.is_file() {
            bail!(Failure::build("It is a link or a special file, which could lead anywhere; hand in the file itself."))
        } else if archive::stem(&name.to_string_lossy()).is_some() {
            self.take_archive(&File::open(path).map_err(unreadable)?, Path::new(""))?;
        } else {
            self.take_file(path, Path::new(name), &Fate::Own)?;
            for name in included {
                // An included source file must not be compiled a second time.
                let fate = if is_header(&name.to_string_lossy()) { Fate::Own } else { Fate::Support };
                self.take_file(&path.with_file_name(name), name, &fate)?;
            }
        }
        (0..MOST_NESTING).try_for_each(|_| self.open_nested())?;

        if let archives @ [_, ..] = &self.archives()[..] {
            self.warnings.push(format!("not opened, since it has other files than documents: {}", listed(archives)));
        }
        if !self.passed_over.is_empty() {
            self.warnings.push(format!("left out, as hidden or made by a build tool: {}", listed(&self.passed_over)));
        }
        Ok(())
    }

    fn archives(&self) -> Vec<String> {
        self.files.iter().filter(|file| archive::stem(file).is_some()).cloned().collect()
    }

    /// Archives beside a program are backups or data. With only documents beside them, they are the entry.
    fn open_nested(&mut self) -> Result<()> {
        let archives = self.archives();
        let is_note = |file: &str| is_document(file) || extension(file) == "txt" || file.eq_ignore_ascii_case("readme");
        if archives.is_empty() || self.files.iter().any(|file| archive::stem(file).is_none() && !is_note(file)) {
            return Ok(());
        }
        for name in &archives {
            let file = File::open(self.folder.join(name))?;
            self.remove(name)?;
            let place = if archives.len() == 1 { "" } else { archive::stem(name).unwrap_or_default() };
            self.take_archive(&file, Path::new(place))?;
        }
        Ok(())
    }

    fn remove(&mut self, name: &str) -> io::Result<()> {
        self.files.retain(|file| file != name);
        fs::remove_file(self.folder.join(name))
    }

    fn take_file(&mut self, path: &Path, name: &Path, fate: &Fate) -> Result<()> {
        let file = File::open(path).map_err(unreadable)?;
        let executable = tree::is_executable(&file.metadata().map_err(unreadable)?);
        self.add(name, fate, file, executable, unreadable)
    }

    fn take_folder(&mut self, root: &Path) -> Result<()> {
        let (mut wanted, mut left) = (Vec::new(), Vec::new());
        let fate_of = |entry: &DirEntry| clutter::fate(tree::relative(entry, root), |path| root.join(path).exists());
        let is_wanted = |entry: &DirEntry| match fate_of(entry) {
            Fate::Own | Fate::Support => true,
            fate => {
                left.push(fate);
                false
            }
        };
        for entry in tree::walk(root).into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|error| unreadable(error.into_io_error().expect("no link is followed")))?;
            let (name, kind) = (tree::relative(&entry, root), entry.file_type());
            match fate_of(&entry) {
                fate if kind.is_file() => wanted.push((name.to_owned(), fate)),
                Fate::Own if !kind.is_dir() => self.leave_out(name),
                _ => {}
            }
            ensure!(wanted.len() <= MOST_FILES, too_large());
        }
        left.into_iter().for_each(|fate| _ = self.keeps(fate));
        let wrapper = wrapper(wanted.iter().map(|(name, _)| name));
        let take = |(name, fate): &(PathBuf, Fate)| {
            self.take_file(&root.join(name), name.strip_prefix(&wrapper).unwrap_or(name), fate)
        };
        wanted.iter().try_for_each(take)
    }

    /// The archive is read twice, since a file's fate depends on the files beside it.
    fn take_archive(&mut self, file: &File, place: &Path) -> Result<()> {
        ensure!(file.metadata().map_err(unreadable)?.len() <= MOST_MEGABYTES << 20, too_large());
        let (mut names, mut members) = (BTreeSet::new(), 0);
        archive::read(file, &mut |member, _| {
            members += 1;
            ensure!(members <= MOST_MEMBERS, too_large());
            ensure!(member.name.as_os_str().len() <= 4 * MOST_NAME_BYTES, bad_name(&member.name.to_string_lossy()));
            match member.is_file {
                true => _ = names.insert(member.name),
                false if is_plain(&member.name) => self.leave_out(&member.name),
                false => {}
            }
            Ok(())
        })?;
        // A folder with every member in it is the entry itself, whatever tool has been run there.
        let whole = wrapper(names.iter().filter(|name| is_plain(name)));
        let exists = |path: &Path| path.parent() != Some(&whole) && names.contains(path);
        let wanted: BTreeMap<&PathBuf, Fate> =
            names.iter().filter_map(|name| Some((name, self.keeps(clutter::fate(name, exists))?))).collect();
        let wrapper = wrapper(wanted.keys().copied());
        let outer: BTreeSet<PathBuf> = self.files.iter().map_into().collect();
        archive::read(file, &mut |member, bytes| {
            let Some(fate) = wanted.get(&member.name).filter(|_| member.is_file) else { return Ok(()) };
            let name = place.join(member.name.strip_prefix(&wrapper).unwrap_or(&member.name));
            if outer.contains(&name) {
                // A write-up is often handed in both beside the archive and in it.
                self.remove(&name.to_string_lossy())?;
            }
            self.add(&name, fate, bytes, member.executable, archive::damaged)
        })
    }

    fn keeps(&mut self, fate: Fate) -> Option<Fate> {
        if let Fate::PassedOver(path) = &fate {
            self.passed_over.insert(path.display().to_string());
        }
        matches!(fate, Fate::Own | Fate::Support).then_some(fate)
    }

    fn leave_out(&mut self, name: &Path) {
        if self.warnings.len() < 5 {
            self.warnings.push(format!("{} is a link or a special file, and was left out", name.display()));
        }
    }

    fn add(
        &mut self,
        name: &Path,
        fate: &Fate,
        mut from: impl Read,
        executable: bool,
        on_error: fn(io::Error) -> Failure,
    ) -> Result<()> {
        let name = name.to_string_lossy().into_owned();
        ensure!(self.files.len() + self.support.len() < MOST_FILES, too_large());
        let path = self.folder.join(&name);
        ensure!(
            name.len() <= MOST_NAME_BYTES && !path.exists() && !path.ancestors().any(Path::is_file),
            bad_name(&name)
        );
        let mut to = tree::create(&path, executable)?;
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = from.read(&mut buffer).map_err(on_error)? {
            self.room = self.room.checked_sub(length as u64).ok_or_else(too_large)?;
            to.write_all(&buffer[..length])?;
        }
        if *fate == Fate::Own { &mut self.files } else { &mut self.support }.push(name);
        Ok(())
    }
}

fn too_large() -> Failure {
    Failure::build(format!("It has over {MOST_MEGABYTES} MB or {MOST_FILES} files; hand in the sources alone."))
}

fn bad_name(name: &str) -> Failure {
    Failure::build(format!("The name {name:.80} is used twice or is over {MOST_NAME_BYTES} bytes; rename it."))
}

fn is_plain(name: &Path) -> bool {
    !name.iter().any(|part| is_ignored(&part.to_string_lossy()))
}

/// The folders that hold every file, as when a folder is zipped whole.
pub(crate) fn wrapper<'a>(names: impl Iterator<Item = &'a PathBuf> + Clone) -> PathBuf {
    let mut around_first = names.clone().take(1).flat_map(|first| first.ancestors().skip(1));
    around_first
        .find(|folder| names.clone().all(|name| name.starts_with(folder)))
        .map(Path::to_owned)
        .unwrap_or_default()
}
