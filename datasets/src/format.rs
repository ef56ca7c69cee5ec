//! The formats of position files, with their names and file extensions.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// A way to write positions down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The challenge's lines of 64 bytes.
    Boards,
    /// One FEN to a line.
    Fen,
    /// One EPD record to a line. FEN and EPD are read alike.
    Epd,
    /// Eight rows of eight squares to a board.
    Diagram,
    /// A table with a FEN or board column. The separator is found from the content.
    Csv,
    /// As `Csv`, and written with tabs.
    Tsv,
    /// Games, which give the position after each main-line move.
    Pgn,
    /// 24 bytes to a position.
    P24,
    /// One JSON object to a line, with a `fen` key.
    Jsonl,
}

impl Format {
    const ALL: [Self; 9] =
        [Self::Boards, Self::Fen, Self::Epd, Self::Diagram, Self::Csv, Self::Tsv, Self::Pgn, Self::P24, Self::Jsonl];

    const fn name(self) -> &'static str {
        match self {
            Self::Boards => "boards",
            Self::Fen => "fen",
            Self::Epd => "epd",
            Self::Diagram => "diagram",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Pgn => "pgn",
            Self::P24 => "p24",
            Self::Jsonl => "jsonl",
        }
    }

    /// The format that a file's extension announces, in either letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        match text.trim_start_matches('.').to_ascii_lowercase().as_str() {
            "txt" | "lines" | "board" => Ok(Self::Boards),
            "fens" => Ok(Self::Fen),
            "ndjson" => Ok(Self::Jsonl),
            "diagrams" => Ok(Self::Diagram),
            name => {
                Self::ALL.into_iter().find(|format| format.name() == name).ok_or_else(|| UnknownFormat(text.into()))
            }
        }
    }
}

/// A name that is not one of the formats.
#[derive(Debug, thiserror::Error)]
#[error("unknown format {0:?}; choose boards, fen, epd, diagram, csv, tsv, jsonl, pgn or p24")]
pub struct UnknownFormat(String);
