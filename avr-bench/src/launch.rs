//! How the compiler and the simulator are started. Implement [`Launcher`] to run them in a sandbox.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// A run of the compiler or the simulator on some firmware.
#[derive(Debug)]
pub struct Launch<'a> {
    /// The program, by its full path: an installed tool, or a file in `folder`.
    pub program: &'a Path,
    /// Its arguments.
    pub args: Vec<OsString>,
    /// Its working folder, which holds all its input. What it writes there must be kept.
    pub folder: &'a Path,
    /// The named pipes that it must be able to open by their full paths.
    pub pipes: &'a [PathBuf],
    /// A time that only a runaway would need.
    pub time_limit: Duration,
}

/// How a launched program ended.
#[derive(Debug)]
pub struct Finished {
    /// Whether it exited with 0, within its limits.
    pub success: bool,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error, and the limit that stopped it, if one did.
    pub log: String,
}

/// Runs the programs that handle firmware. A judge of strangers' firmware implements this with its sandbox.
pub trait Launcher: Sync {
    /// Runs a program to its end. An error means that it could not be started.
    fn launch(&self, launch: &Launch) -> io::Result<Finished>;
}

/// Runs programs as they are, with no confinement and no limits: for trusted firmware.
#[derive(Clone, Copy, Debug)]
pub struct Direct;

impl Launcher for Direct {
    fn launch(&self, launch: &Launch) -> io::Result<Finished> {
        let mut command = Command::new(launch.program);
        command.args(&launch.args).current_dir(launch.folder).env("LC_ALL", "C").stdin(Stdio::null());
        let output = command.output()?;
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok(Finished { success: output.status.success(), stdout: output.stdout, log })
    }
}
