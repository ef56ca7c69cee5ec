//! `play`, `match` and `sketch`.

mod engines;
mod libraries;
mod matches;
mod play;
mod session;

use std::path::PathBuf;
use std::sync::OnceLock;

use crate::scratch::Scratch;

/// A folder with `chess.hex`, which is the player. It is built once, since that takes seconds.
fn with_hex() -> Scratch {
    static HEX: OnceLock<String> = OnceLock::new();
    let scratch = Scratch::new();
    let hex = HEX.get_or_init(|| {
        scratch.ok(&["sketch", "chess"]);
        scratch.read("chess/chess.hex")
    });
    scratch.write("chess.hex", hex);
    scratch
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// A record of a short match, whose games have castling, a capture en passant and a promotion.
pub(crate) fn stored_match() -> PathBuf {
    PathBuf::from("tests/cli/games/match-2.json").canonicalize().unwrap()
}
