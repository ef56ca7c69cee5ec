//! The job's working folder: filled before the clock starts, and read after the last process has gone.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{PermissionsExt, chown, fchown};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::sandbox::protocol::{Ending, MEGABYTE, Orders, Output, Report};
use crate::tree;

/// What a file costs against the output limit even when it is empty.
const BYTES_PER_FILE: u64 = 1024;

pub(super) struct Folder {
    scratch: PathBuf,
    work: PathBuf,
    confined: bool,
    most_bytes: u64,
    /// Standard output and error are nameless files in `scratch`: no reader can slow the job, and they share its limit.
    streams: [File; 2],
}

impl Folder {
    pub(super) fn fill(orders: &Orders) -> io::Result<Self> {
        let work = orders.scratch.join("work");
        fs::create_dir(&work)?;
        for (from, name) in &orders.files {
            tree::copy(Path::new(from), &work.join(name))?;
        }
        let stream = || tempfile::Builder::new().append(true).tempfile_in(&orders.scratch).map(|file| file.into_file());
        let streams = [stream()?, stream()?];
        if let user @ Some(_) = orders.user {
            streams.iter().try_for_each(|stream| fchown(stream, user, user))?;
            [&orders.scratch, &work].into_iter().try_for_each(|folder| chown(folder, user, user))?;
            tree::walk(&work, &mut |name, _| chown(work.join(name), user, user).map(|()| true))?;
        }
        let most_bytes = orders.limits.output_mb.saturating_mul(MEGABYTE);
        Ok(Self { scratch: orders.scratch.clone(), work, confined: orders.confined, most_bytes, streams })
    }

    pub(super) fn attach(&self, command: &mut Command, stdin: Option<&str>) -> io::Result<()> {
        let stdin = stdin.map_or(Ok(Stdio::null()), |name| File::open(self.work.join(name)).map(Stdio::from))?;
        let [stdout, stderr] = &self.streams;
        command.current_dir(&self.work).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        Ok(())
    }

    pub(super) fn bytes_used(&self) -> io::Result<u64> {
        if self.confined {
            let room = rustix::fs::statvfs(&self.scratch)?;
            return Ok((room.f_blocks - room.f_bfree) * room.f_frsize + (room.f_files - room.f_ffree) * BYTES_PER_FILE);
        }
        let [stdout, stderr] = &self.streams;
        Ok(tree::disk_bytes(&self.scratch)? + stdout.metadata()?.len() + stderr.metadata()?.len())
    }

    /// Writes the report and then the outputs, which are cut where together they pass the limit.
    pub(super) fn send(&self, report: &mut Report, out: &mut impl Write) -> io::Result<()> {
        let [stdout, stderr] = &self.streams;
        let stream = |name: &str, file: &File| {
            file.metadata().map(|found| Output { name: name.to_owned(), bytes: found.len(), executable: false })
        };
        let mut files = self.written();
        let mut room = self.most_bytes;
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

    /// The regular files that the job made or changed. Links are never followed.
    fn written(&self) -> Vec<Output> {
        let mut files = Vec::new();
        let take_back = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
        let _ = take_back(&self.scratch);
        if self.work.is_symlink() || take_back(&self.work).is_err() {
            return files;
        }
        // A job can wreck its folder beyond reading. That costs it the files not yet found, and is not the judge's error.
        let _ = tree::walk(&self.work, &mut |name, found| {
            let Some(name) = name.to_str().filter(|name| name.len() < 1024 && !found.is_symlink()) else {
                return Ok(false);
            };
            take_back(&self.work.join(name))?;
            if found.is_file() && !tree::is_untouched_copy(found) {
                files.push(Output {
                    name: name.to_owned(),
                    bytes: found.len(),
                    executable: tree::is_executable(found),
                });
            }
            Ok(true)
        });
        files
    }

    /// A sandbox's folder goes with it; another must go even if the judge was killed.
    pub(super) fn clear(&self) {
        if !self.confined {
            let _ = fs::remove_dir_all(&self.scratch);
        }
    }
}
