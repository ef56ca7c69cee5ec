//! Compiler flags and include folders, beyond those that every firmware gets.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::compile::Sources;
use crate::firmware::{Reader, as_utf8};

/// How firmware is built, and whether a [`Profile`](crate::Profile) is made of it.
///
/// Flags and include folders apply to sources and sketches. With an ELF they give [`Error::AlreadyLinked`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    flags: Vec<String>,
    includes: Vec<Vec<(PathBuf, Vec<u8>)>>,
    pub(crate) profile: bool,
}

impl Options {
    /// Adds flags for avr-gcc, when compiling and when linking. They come after the usual ones.
    #[must_use]
    pub fn flags(mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Reads a folder, and puts its copy on the include path.
    pub fn include(mut self, folder: &Path) -> Result<Self, Error> {
        let read = || match folder.is_dir() {
            true => Reader::default().walk(&folder.canonicalize()?),
            false => Err(std::io::Error::other("this is not a folder; name the folder that holds the headers")),
        };
        let files =
            read().map_err(|problem| Error::NotFirmware { path: folder.to_owned(), problem: problem.to_string() })?;
        self.includes.push(files.into_iter().map(|(name, bytes)| (name, as_utf8(bytes))).collect());
        Ok(self)
    }

    /// Asks for a profile. That adds debug information, which changes no instruction.
    #[must_use]
    pub fn profiled(self) -> Self {
        Self { profile: true, ..self }
    }

    /// Whether there are flags or include folders, which only a build from source can use.
    pub(crate) fn needs_sources(&self) -> bool {
        !self.flags.is_empty() || !self.includes.is_empty()
    }

    pub(crate) fn apply(&self, mut sources: Sources) -> Sources {
        // avr-gcc's plain -g gives stabs.
        sources.flags.extend(self.profile.then(|| "-gdwarf-2".to_owned()));
        self.includes.iter().enumerate().for_each(|(number, files)| sources.include(number, files));
        sources.flags.extend_from_slice(&self.flags);
        sources
    }
}
