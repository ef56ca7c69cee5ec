//! The `.p24` format: any legal position of ordinary chess in 24 bytes. `docs/p24.md` specifies the bits.

mod record;

use sha2::{Digest, Sha256};

pub use record::{PackError, UnpackError, pack, unpack};

/// The bytes of one position, and of the file's header.
pub(crate) const RECORD: usize = 24;
pub(crate) const TRAILER: usize = 48;
/// As in PNG, the first byte and the line endings show when a transfer has treated the file as text.
pub(crate) const MAGIC: &[u8; 8] = b"\x89P24\r\n\x1A\n";
const END: &[u8; 8] = b"P24 END\n";
const VERSION: u32 = 1;

pub(crate) fn header() -> [u8; RECORD] {
    let mut header = [0; RECORD];
    header[..8].copy_from_slice(MAGIC);
    header[8..12].copy_from_slice(&VERSION.to_be_bytes());
    header
}

/// `digest` has had the header and every record.
pub(crate) fn trailer(count: u64, digest: Sha256) -> Vec<u8> {
    [END, &count.to_be_bytes()[..], &digest.finalize()].concat()
}

pub(crate) fn check_header(found: &[u8]) -> Result<(), String> {
    if !MAGIC.starts_with(&found[..found.len().min(MAGIC.len())]) {
        return Err("it is not a .p24 file, or its header is corrupt; name its true format with --from".to_owned());
    }
    if found.len() < RECORD {
        return Err("the file is truncated inside its header; get a fresh copy".to_owned());
    }
    let version = u32::from_be_bytes([found[8], found[9], found[10], found[11]]);
    if version > VERSION {
        return Err(format!(
            "it is .p24 version {version} (or its header is corrupt), and this release reads version {VERSION}; \
             upgrade boardjudge"
        ));
    }
    if found != header() {
        return Err("the file is corrupt in its header; get a fresh copy".to_owned());
    }
    Ok(())
}

/// `found` is all that follows the last record.
pub(crate) fn check_trailer(found: &[u8], count: u64, digest: Sha256) -> Result<(), String> {
    let expected = trailer(count, digest);
    let cause = if found == expected {
        return Ok(());
    } else if found.len() > TRAILER && found.starts_with(&expected) {
        "corrupt: bytes follow its trailer".to_owned()
    } else if found.len() == TRAILER && (found.starts_with(END) || found.ends_with(&expected[16..])) {
        format!("corrupt: its trailer does not match the count and checksum of its {count} records")
    } else {
        format!("truncated: it has no whole trailer after record {count}")
    };
    Err(format!("the file is {cause}; get a fresh copy"))
}
