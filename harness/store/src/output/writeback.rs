//! Sends a large file to the disk while it is being written, so that little is left for the sync that commits it.

use std::fs::File;
use std::num::NonZero;

use rustix::fs::{Advice, fadvise};

const STEP: u64 = 4 << 20;

#[derive(Default)]
pub(super) struct Writeback {
    written: u64,
    sent: u64,
}

impl Writeback {
    pub(super) fn wrote(&mut self, file: &File, bytes: usize) {
        self.written += bytes as u64;
        if self.written - self.sent >= STEP {
            // For pages that are not yet on the disk, Linux takes this advice by starting to write them, and keeps
            // them in its cache. If it is refused, the sync does all the work.
            let _ = fadvise(file, self.sent, NonZero::new(self.written - self.sent), Advice::DontNeed);
            self.sent = self.written;
        }
    }
}
