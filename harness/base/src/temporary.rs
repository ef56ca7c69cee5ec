//! One private folder for a command's temporary files. It is removed even if the command is killed.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// Waits until its input closes, which happens only when this process has gone or is done with the folder.
/// A signal handler could not serve a kill, and would pull files from under the threads that are still judging.
const CLEAN_UP: &str = r#"trap '' HUP INT TERM; read -r _; command -p rm -rf -- "$0""#;

/// While this lives, every temporary file of the process is made in its folder. A process has at most one.
pub struct Temporary {
    _cleaner: Cleaner,
}

impl Temporary {
    pub fn open() -> Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("boardjudge-").permissions(private).tempdir();
        let folder = folder.with_context(no_room)?.keep();
        tempfile::env::override_temp_dir(&folder).expect("a process opens one temporary folder");
        Ok(Self { _cleaner: Cleaner::of(&folder) })
    }
}

/// Removes a folder when it is dropped, or when the process dies.
pub struct Cleaner {
    folder: PathBuf,
    /// Without a shell, the folder still goes on an orderly exit.
    shell: Option<Child>,
}

impl Cleaner {
    pub fn of(folder: &Path) -> Self {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", CLEAN_UP]).arg(folder).process_group(0);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        Self { folder: folder.to_owned(), shell }
    }
}

impl Drop for Cleaner {
    fn drop(&mut self) {
        let is_gone = std::fs::remove_dir_all(&self.folder).is_ok();
        if let Some(shell) = &mut self.shell {
            if is_gone {
                let _ = shell.kill();
            }
            // Waiting closes its input first.
            let _ = shell.wait();
        }
    }
}

/// What to say when a temporary file cannot be written.
pub fn no_room() -> String {
    format!("cannot write in {}; make room, or set TMPDIR", std::env::temp_dir().display())
}

/// Whether a full disk or a used-up quota caused this error.
pub fn is_out_of_room(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded))
}
