//! One private folder for a command's temporary files. It is removed even if the command is killed.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// Waits until its input closes, which happens only when this process has gone or is done with the folder.
/// A signal handler could not serve a kill, and would pull files from under the threads that are still judging.
const CLEAN_UP: &str = r#"trap '' HUP INT TERM; read -r _; command -p rm -rf -- "$0""#;

/// While this lives, every temporary file of the process is made in its folder. A process has at most one.
pub(crate) struct Temporary {
    _folder: TempDir,
    /// Without a shell, the folder still goes on an orderly exit.
    cleaner: Option<Child>,
}

impl Temporary {
    pub(crate) fn open() -> Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("boardjudge-").permissions(private).tempdir();
        let folder = folder.with_context(no_room)?;
        tempfile::env::override_temp_dir(folder.path()).expect("a process opens one temporary folder");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", CLEAN_UP]).arg(folder.path()).process_group(0);
        let cleaner = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Ok(Self { _folder: folder, cleaner })
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.cleaner.as_mut().map(Child::wait);
    }
}

/// What to say when a temporary file cannot be written.
pub(crate) fn no_room() -> String {
    format!("cannot write in {}; make room, or set TMPDIR", std::env::temp_dir().display())
}
