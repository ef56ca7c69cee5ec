//! Opens a file or a stream, unpacks it if it is an archive, and decides its format.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use super::{Parts, Problem, Progress, ReadError, ReadSettings, Reader, Stream, archive, sniff};
use crate::lines::Blocks;
use crate::{Format, text};

/// How much of a file is looked at to tell what it is.
const HEAD: u64 = 1 << 13;

/// A position file that is ready to be read.
///
/// ```
/// use boardjudge_datasets::{Format, ReadSettings, Source};
///
/// let settings = ReadSettings { format: Some(Format::Pgn), ..ReadSettings::default() };
/// let mut reader = Source::from_reader(&b"1. e4 e5 *"[..], "a game", &settings)?.reader()?;
/// let mut positions = 0;
/// while let Some(record) = reader.next_record()? {
///     assert_eq!(record.board.len(), 64);
///     positions += 1;
/// }
/// assert_eq!(positions, 2);
/// # Ok::<(), boardjudge_datasets::ReadError>(())
/// ```
pub struct Source {
    name: String,
    path: PathBuf,
    format: Format,
    settings: ReadSettings,
    stream: Stream,
    file: Option<File>,
    progress: Progress,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, settings: &ReadSettings) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::from_reader(io::stdin(), "standard input", settings);
        }
        let name = path.display().to_string();
        let unreadable = |error| ReadError(format!("cannot read {name}: {error}; check the path and its permissions"));
        let file = File::open(path).map_err(unreadable)?;
        let metadata = file.metadata().map_err(unreadable)?;
        if metadata.is_dir() {
            return Err(ReadError(format!("{name} is a folder; name a file of positions")));
        }
        let progress = Progress::new(metadata.is_file().then_some(metadata.len()));
        let seekable = metadata.is_file().then(|| file.try_clone()).transpose().map_err(unreadable)?;
        Self::new(progress.track(file), seekable, progress, &name, Some(path), settings)
    }

    /// Reads a stream, which holds board lines unless the settings say otherwise. `name` is for messages.
    pub fn from_reader(
        reader: impl Read + Send + 'static,
        name: &str,
        settings: &ReadSettings,
    ) -> Result<Self, ReadError> {
        let progress = Progress::default();
        Self::new(progress.track(reader), None, progress, name, None, settings)
    }

    fn new(
        stream: Stream,
        file: Option<File>,
        progress: Progress,
        name: &str,
        path: Option<&Path>,
        settings: &ReadSettings,
    ) -> Result<Self, ReadError> {
        let mut source = Self {
            name: name.to_owned(),
            path: path.unwrap_or(Path::new("-")).to_owned(),
            format: Format::Boards,
            settings: settings.clone(),
            stream,
            file,
            progress,
        };
        match source.settle(path) {
            Ok(()) => Ok(source),
            Err(problem) => Err(ReadError::new(&source.name, problem)),
        }
    }

    fn settle(&mut self, path: Option<&Path>) -> Result<(), Problem> {
        let mut path = path.map(Path::to_owned);
        let mut head = self.peek()?;
        if let Some(packing) = archive::Packing::of(&head, path.as_deref())? {
            path = self.unpack(packing, path)?;
            head = self.peek()?;
            if archive::Packing::of(&head, None)?.is_some() {
                return Err(Problem::File("it is an archive inside an archive; unpack the outer one first".into()));
            }
        }
        self.format = match self.settings.format {
            Some(format) => format,
            None => sniff::format(&head, path.as_deref())?,
        };
        if text::is_unmarked_utf16(&head) && !matches!(self.format, Format::Boards | Format::P24) {
            return Err(Problem::File("it is UTF-16 with no byte-order mark; save it as UTF-8".into()));
        }
        if self.settings.column.is_some() && !matches!(self.format, Format::Csv | Format::Tsv | Format::Jsonl) {
            let cause = format!("--column is for tables, and this is read as {}; add --from csv", self.format);
            return Err(Problem::File(cause));
        }
        Ok(())
    }

    fn peek(&mut self) -> Result<Vec<u8>, Problem> {
        let mut head = Vec::new();
        self.stream.by_ref().take(HEAD).read_to_end(&mut head)?;
        if head.is_empty() {
            return Err(Problem::File("it is empty; give a file with at least one board".into()));
        }
        self.stream = Box::new(Cursor::new(head.clone()).chain(self.take_stream()));
        Ok(head)
    }

    fn take_stream(&mut self) -> Stream {
        std::mem::replace(&mut self.stream, Box::new(io::empty()))
    }

    /// Returns the name that the content would have as a file of its own.
    fn unpack(&mut self, packing: archive::Packing, path: Option<PathBuf>) -> Result<Option<PathBuf>, Problem> {
        let (stream, file) = (self.take_stream(), self.file.take());
        match packing {
            archive::Packing::Compressed(compression) => {
                self.stream = archive::decompress(compression, stream, &self.progress)?;
                Ok(path.map(|path| if Format::of_path(&path).is_some() { path } else { path.with_extension("") }))
            }
            archive::Packing::Zip => {
                let member;
                (member, self.stream) = archive::unzip(stream, file, &self.progress)?;
                self.name = format!("{} ({member})", self.name);
                Ok(Some(member.into()))
            }
        }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that was opened, or `-` for a stream.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format in which it will be read.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the settings named that format, so that it was not chosen by extension or content.
    pub fn is_format_stated(&self) -> bool {
        self.settings.format.is_some()
    }

    /// A view of how far reading has got.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The file itself, if it is a regular one and not packed. Read it only at stated offsets.
    pub(crate) fn plain_file(&self) -> Option<&File> {
        self.file.as_ref()
    }

    /// The content as blocks of lines, whatever its format.
    pub fn blocks(self) -> Result<Blocks<'static>, ReadError> {
        Blocks::new(self.stream).map_err(|error| ReadError::new(&self.name, error.into()))
    }

    /// The content as records.
    pub fn reader(self) -> Result<Reader, ReadError> {
        Reader::new(self.name, self.format, self.stream, &self.settings)
    }

    /// The content as parts of about `size` bytes, for several threads to parse.
    pub fn parts(self, size: usize) -> Parts {
        Parts::new(self.name, self.format, self.stream, self.settings, size)
    }
}

/// What a small packed file holds, up to `limit` bytes. `None` if it is not packed. `name` is for messages.
pub fn unpacked(bytes: &[u8], name: &str, limit: u64) -> Result<Option<Vec<u8>>, ReadError> {
    if matches!(archive::Packing::of(bytes, None), Ok(None)) {
        return Ok(None);
    }
    let settings = ReadSettings { format: Some(Format::Boards), ..ReadSettings::default() };
    let (source, mut content) = (Source::from_reader(Cursor::new(bytes.to_vec()), name, &settings)?, Vec::new());
    source.stream.take(limit).read_to_end(&mut content).map_err(|error| ReadError::new(name, error.into()))?;
    Ok(Some(content))
}
