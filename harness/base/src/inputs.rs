//! Keeps a command from writing over what it reads.
//!
//! Readers and writers both report here, in either order, and the second to name a file is refused. Files are told
//! apart by device and inode, so links and other spellings of a path make no difference.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, ensure};

type Identity = (u64, u64);

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    Written,
}

static FILES: Mutex<Vec<(Identity, Use)>> = Mutex::new(Vec::new());

/// Notes that the command reads this file. `-` is standard input, which a shell may have opened on a file.
pub fn protect_input(path: &Path) -> Result<()> {
    note(if path == Path::new("-") { Path::new("/dev/stdin") } else { path }, Use::Read)
}

/// Notes that the command will replace this file.
pub fn announce_output(path: &Path) -> Result<()> {
    note(path, Use::Written)
}

pub fn is_input(path: &Path) -> bool {
    identity(path).is_some_and(|file| FILES.lock().expect("no holder of the lock panics").contains(&(file, Use::Read)))
}

fn note(path: &Path, purpose: Use) -> Result<()> {
    let Some(file) = identity(path) else { return Ok(()) };
    let mut files = FILES.lock().expect("no holder of the lock panics");
    match files.iter().find(|(known, _)| *known == file) {
        Some(&(_, earlier)) => ensure!(earlier == purpose, "{}", overlap(path)),
        None => files.push((file, purpose)),
    }
    Ok(())
}

pub fn overlap(path: &Path) -> String {
    format!(
        "{} is the input, and not even --force writes over that; choose another name for the output",
        path.display()
    )
}

fn identity(path: &Path) -> Option<Identity> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|found| (found.dev(), found.ino()))
}
