//! The job's working folder. Input is copied in before timing starts, and output is collected after all processes end.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, fchown, lchown, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::{DirEntry, WalkDir};

use crate::protocol::{Ending, MEGABYTE, Output, Report, Request};
use boardjudge_base::tree;

/// A single file with this name is linked into the folder if everyone may run it.
const SHARED_PROGRAM: &str = ".entry";

/// What a file costs against the output limit even when it is empty.
const BYTES_PER_FILE: u64 = 1024;

/// With less room than this left, a job that failed may have failed for lack of it. A compiler deletes what it could
/// not finish, so the disk need not be full any more.
const ROOM_TO_BLAME_MB: u64 = 32;

pub(super) struct Folder<'a> {
    request: &'a Request,
    work: PathBuf,
    /// Standard output and error are nameless files in `scratch`: no reader can slow the job, and they share its limit.
    streams: [File; 2],
}

impl<'a> Folder<'a> {
    pub(super) fn fill(request: &'a Request) -> io::Result<Self> {
        let work = request.scratch.join("work");
        fs::create_dir(&work)?;
        for (from, name) in &request.files {
            // A pace-setter is the whole boardjudge binary, which takes longer to copy than to run.
            let is_public_program =
                fs::metadata(from).is_ok_and(|found| found.is_file() && found.mode() & 0o005 == 0o005);
            if is_public_program && name == SHARED_PROGRAM {
                symlink(from, work.join(name))?;
            } else {
                tree::copy(Path::new(from), &work.join(name))?;
            }
        }
        let stream =
            || tempfile::Builder::new().append(true).tempfile_in(&request.scratch).map(|file| file.into_file());
        let streams = [stream()?, stream()?];
        if let user @ Some(_) = request.user {
            streams.iter().try_for_each(|stream| fchown(stream, user, user))?;
            chown(&request.scratch, user, user)?;
            for entry in WalkDir::new(&work) {
                lchown(entry?.path(), user, user)?;
            }
        }
        Ok(Self { request, work, streams })
    }

    pub(super) fn attach(&self, command: &mut Command) -> io::Result<()> {
        let stdin = self.request.stdin.as_ref();
        let stdin = stdin.map_or(Ok(Stdio::null()), |name| File::open(self.work.join(name)).map(Stdio::from))?;
        let [stdout, stderr] = &self.streams;
        command.current_dir(&self.work).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        Ok(())
    }

    pub(super) fn bytes_used(&self) -> io::Result<u64> {
        if self.request.confined {
            let room = rustix::fs::statvfs(&self.request.scratch)?;
            return Ok((room.f_blocks - room.f_bfree) * room.f_frsize + (room.f_files - room.f_ffree) * BYTES_PER_FILE);
        }
        let [stdout, stderr] = &self.streams;
        Ok(tree::disk_bytes(&self.request.scratch)? + stdout.metadata()?.len() + stderr.metadata()?.len())
    }

    /// Fails if the job may have run out of room below its output limit. In a sandbox it has its own file system.
    pub(super) fn check_room(&self, ending: &Ending) -> io::Result<()> {
        let needed = match ending {
            _ if self.request.confined => return Ok(()),
            Ending::OutputLimit => return Ok(()),
            Ending::Exited(0) => 1,
            _ => self.request.limits.output_mb.min(ROOM_TO_BLAME_MB) * MEGABYTE,
        };
        let room = rustix::fs::statvfs(&self.request.scratch)?;
        // A file system that has no size reports no blocks at all.
        let is_short = room.f_blocks > 0 && room.f_bavail.saturating_mul(room.f_frsize) < needed;
        if is_short { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    /// Writes the report and then the outputs, which are cut where together they pass the limit.
    pub(super) fn send(&self, report: &mut Report, out: &mut impl Write) -> io::Result<()> {
        let [stdout, stderr] = &self.streams;
        let stream = |name: &str, file: &File| {
            file.metadata().map(|found| Output { name: name.to_owned(), bytes: found.len(), executable: false })
        };
        let mut files = Vec::new();
        let _ = allow_access(&self.request.scratch);
        if !self.work.is_symlink() && allow_access(&self.work).is_ok() {
            self.find_written(&self.work, &mut files);
        }
        let mut room = self.request.limits.output_mb.saturating_mul(MEGABYTE);
        // Smallest first, so that a flood does not crowd out the answers. Sparse files and links show only here.
        files.sort_by_key(|file| file.bytes);
        for file in &mut files {
            if file.bytes > room {
                (file.bytes, report.ending) = (room, Ending::OutputLimit);
            }
            room -= file.bytes;
        }
        report.outputs = [stream("stdout", stdout)?, stream("stderr", stderr)?].into_iter().chain(files).collect();

        out.write_all((serde_json::to_string(report)? + "\n").as_bytes())?;
        for (index, output) in report.outputs.iter().enumerate() {
            let mut file =
                self.streams.get(index).map_or_else(|| File::open(self.work.join(&output.name)), File::try_clone)?;
            file.rewind()?;
            io::copy(&mut file.take(output.bytes), out)?;
        }
        Ok(())
    }

    /// Adds the regular files that the job made or changed. Links are never followed, and whatever the job has made
    /// unreadable for good is left out: that is not the judge's error.
    fn find_written(&self, folder: &Path, files: &mut Vec<Output>) {
        let name = |entry: &DirEntry| tree::relative(entry, &self.work).to_str().map(str::to_owned);
        let is_usable =
            |entry: &DirEntry| !entry.path_is_symlink() && name(entry).is_some_and(|name| name.len() < 1024);
        for entry in tree::walk(folder).into_iter().filter_entry(is_usable) {
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
                Ok((found, entry)) => {
                    if allow_access(entry.path()).is_ok() && found.is_file() && !tree::is_untouched_copy(&found) {
                        let (bytes, executable) = (found.len(), tree::is_executable(&found));
                        files.extend(name(&entry).map(|name| Output { name, bytes, executable }));
                    }
                }
                // The walk opens a folder before it shows it, which is too early for one that the job has locked.
                Err(error) => {
                    error.path().iter().filter(|&&path| path != folder).for_each(|path| self.find_written(path, files))
                }
            }
        }
    }

    /// A sandbox's folder goes with it; another must go even if the judge was killed.
    pub(super) fn clear(&self) {
        if !self.request.confined {
            let _ = fs::remove_dir_all(&self.request.scratch);
        }
    }
}

fn allow_access(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o700))
}
