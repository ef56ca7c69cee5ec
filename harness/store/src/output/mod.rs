//! Writes results to an [`OutputFile`] or a [`RunFolder`], and loses nobody's file on the way.
//!
//! Paths are checked before slow work starts. A file is written in a `staging` folder, and gets its name only when it
//! is complete. In a folder, only the files in its `inventory` are ever replaced or deleted; `released` and
//! `unlisted` recognise those of a folder that has none. No output takes the place of one of the command's inputs.

mod file;
mod folder;
mod inventory;
mod released;
mod staging;
mod unlisted;
mod writeback;

use std::path::Path;

pub use boardjudge_base::inputs::protect_input;
pub use file::OutputFile;
pub use folder::RunFolder;
pub use inventory::digest_of;

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> String {
    if path == Path::new("-") {
        return "cannot write to standard output".to_owned();
    }
    format!("cannot write {} (check that its folder exists, is writable and has room)", path.display())
}
