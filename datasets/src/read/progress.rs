//! Counts the bytes read from a source, for progress bars.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Stream;

/// How much of a source has been read.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    read: Arc<AtomicU64>,
    total: Option<u64>,
}

impl Progress {
    pub(super) fn new(total: Option<u64>) -> Self {
        Self { total, ..Self::default() }
    }

    /// The bytes taken from the file so far, before any unpacking.
    pub fn read(&self) -> u64 {
        self.read.load(Ordering::Relaxed)
    }

    /// The size of the file. A pipe has none.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    pub(super) fn restart(&self) {
        self.read.store(0, Ordering::Relaxed);
    }

    pub(super) fn track(&self, reader: impl Read + Send + 'static) -> Stream {
        Box::new(CountingReader(reader, self.clone()))
    }
}

struct CountingReader<R>(R, Progress);

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
