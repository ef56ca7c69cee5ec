//! Reads a form. Its files go to a temporary folder as they arrive, so that memory does not grow with them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use futures_util::stream::{self, Stream, StreamExt};
use hyper::body::{Body, Incoming};
use multer::{Constraints, Multipart, SizeLimit};
use tempfile::TempDir;

pub const MOST_FILES: usize = 50;
/// Of all other fields together.
pub const MOST_TEXT_BYTES: usize = 256 << 10;
const MOST_FIELDS: usize = MOST_FILES + 10;
/// The parser keeps a part's headers in memory, however long they are. This bounds what it holds.
const MOST_UNPARSED_BYTES: usize = 512 << 10;
/// The only field whose files are kept.
const FILE_FIELD: &str = "file";

#[derive(Default)]
pub struct Form {
    fields: BTreeMap<String, String>,
    /// Of the field `file`: the name that the client gave each, which may be anything, and where it lies.
    pub files: Vec<(String, PathBuf)>,
    folder: Option<TempDir>,
}

pub enum FormError {
    TooLarge,
    TooSlow,
    Malformed,
    /// The server's own failure to keep it.
    NotKept(io::Error),
}

impl Form {
    /// An absent field is empty.
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }

    /// Adds an empty file, which lasts as long as the form.
    pub fn add_file(&mut self, name: &str) -> io::Result<File> {
        let folder = self.folder.take().map_or_else(TempDir::new, Ok)?;
        let path = self.folder.insert(folder).path().join(self.files.len().to_string());
        let file = File::create(&path)?;
        self.files.push((name.to_owned(), path));
        Ok(file)
    }
}

pub(crate) async fn read(body: &mut Incoming, content_type: &str, most_bytes: u64) -> Result<Form, FormError> {
    let frames = stream::poll_fn(|context| Pin::new(&mut *body).poll_frame(context));
    let pieces = frames.map(|frame| Ok(frame.map_err(io::Error::other)?.into_data().unwrap_or_default()));
    match multer::parse_boundary(content_type) {
        Ok(boundary) => read_parts(pieces, boundary, most_bytes).await,
        Err(_) => read_pairs(pieces, MOST_TEXT_BYTES.min(most_bytes as usize)).await,
    }
}

async fn read_pairs(
    mut pieces: impl Stream<Item = io::Result<Bytes>> + Unpin,
    most_bytes: usize,
) -> Result<Form, FormError> {
    let mut bytes = Vec::new();
    while let Some(piece) = pieces.next().await {
        bytes.extend_from_slice(&piece.map_err(|_| FormError::Malformed)?);
        if bytes.len() > most_bytes {
            return Err(FormError::TooLarge);
        }
    }
    Ok(Form { fields: form_urlencoded::parse(&bytes).into_owned().take(MOST_FIELDS).collect(), ..Form::default() })
}

async fn read_parts(
    pieces: impl Stream<Item = io::Result<Bytes>> + Send,
    boundary: String,
    most_bytes: u64,
) -> Result<Form, FormError> {
    let unparsed = AtomicUsize::new(0);
    let pieces = pieces.map(|piece| {
        let piece = piece?;
        let is_within_bounds = unparsed.fetch_add(piece.len(), Ordering::Relaxed) <= MOST_UNPARSED_BYTES;
        if is_within_bounds { Ok(piece) } else { Err(io::Error::from(io::ErrorKind::InvalidData)) }
    });
    let constraints = Constraints::new().size_limit(SizeLimit::new().whole_stream(most_bytes));
    let mut parts = Multipart::with_constraints(pieces, boundary, constraints);
    let mut form = Form::default();
    let mut text_bytes = 0;
    for _ in 0..=MOST_FIELDS {
        let Some(mut part) = parts.next_field().await? else { return Ok(form) };
        let name = part.name().unwrap_or_default().to_owned();
        // A browser sends a file with no name if none was chosen.
        let file_name = part.file_name().filter(|file_name| name == FILE_FIELD && !file_name.is_empty());
        let mut file = file_name.map(|file_name| form.add_file(file_name)).transpose().map_err(FormError::NotKept)?;
        let mut text = Vec::new();
        text_bytes += name.len();
        while let Some(piece) = part.chunk().await? {
            unparsed.store(0, Ordering::Relaxed);
            if let Some(file) = &mut file {
                file.write_all(&piece).map_err(FormError::NotKept)?;
            } else {
                text_bytes += piece.len();
                text.extend_from_slice(&piece);
            }
            if text_bytes > MOST_TEXT_BYTES || form.files.len() > MOST_FILES {
                return Err(FormError::TooLarge);
            }
        }
        form.fields.insert(name, String::from_utf8_lossy(&text).into_owned());
    }
    Err(FormError::TooLarge)
}

impl From<multer::Error> for FormError {
    fn from(error: multer::Error) -> Self {
        match error {
            multer::Error::StreamSizeExceeded { .. } => Self::TooLarge,
            _ => Self::Malformed,
        }
    }
}
