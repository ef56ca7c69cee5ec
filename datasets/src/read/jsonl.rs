//! Reads JSON Lines: one object to a line, with a FEN or a board under one of its keys.

use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::scanner::Scanner;
use super::{Parser, Problem, uci};
use crate::position::is_board;
use crate::{Record, text};

/// The keys that are read unless the user names one. If an object has several, the first of this list wins.
const KEYS: [&str; 4] = ["fen", "epd", "board", "position"];

pub(super) struct JsonLines {
    scanner: Scanner,
    keys: Vec<String>,
}

impl JsonLines {
    pub(super) fn new(scanner: Scanner, key: Option<&str>) -> Self {
        Self { scanner, keys: key.map_or_else(|| KEYS.map(str::to_owned).into(), |key| vec![key.trim().to_owned()]) }
    }
}

impl Parser for JsonLines {
    fn advance(&mut self, record: &mut Record) -> Result<bool, Problem> {
        while let Some((line, text)) = self.scanner.next_line()? {
            let text = text::trimmed(text);
            // With these two allowances, an array that has one object to a line is read too.
            let text = text.strip_suffix(b",").unwrap_or(text);
            if matches!(text, [] | b"[" | b"]" | [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]) {
                continue;
            }
            let (key, value) =
                find(&text::utf8_or_latin1(text), &self.keys).map_err(|cause| Problem::at(line, cause))?;
            match uci::position(value.as_bytes()) {
                Ok((position, operations)) => record.set_position(line, position, operations),
                // As in a file of board lines, a bad board is a test case.
                _ if is_board(value.as_bytes()) || key.eq_ignore_ascii_case("board") && !value.contains('\n') => {
                    record.set_board(line, value.as_bytes());
                }
                Err(error) => return Err(Problem::at(line, error)),
            }
            return Ok(true);
        }
        Ok(false)
    }
}

/// The first of `keys` that an object has, and its value.
fn find<'k>(object: &str, keys: &'k [String]) -> Result<(&'k str, String), String> {
    let search = |object: &str| {
        let mut json = serde_json::Deserializer::from_str(object);
        json.deserialize_map(Search(keys)).and_then(|found| json.end().map(|()| found))
    };
    // Python writes these numbers, which JSON lacks.
    let found =
        search(object).or_else(|_| search(&object.replace("NaN", "0").replace("Infinity", "0"))).map_err(|error| {
            format!("{} is not one JSON object (at column {})", text::excerpt(object.as_bytes()), error.column())
        })?;
    match found {
        Some((index, serde_json::Value::String(value))) => Ok((&keys[index], value)),
        Some((index, _)) => Err(format!("the value of {:?} is not a string", keys[index])),
        None => Err(format!("the object has no key {:?} (--column names another)", keys[0])),
    }
}

/// Skips the other values without building them, since an engine's evaluations are most of each line.
struct Search<'k>(&'k [String]);

impl<'de> Visitor<'de> for Search<'_> {
    type Value = Option<(usize, serde_json::Value)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut found: Self::Value = None;
        while let Some(key) = object.next_key::<String>()? {
            let better = &self.0[..found.as_ref().map_or(self.0.len(), |&(index, _)| index)];
            match better.iter().position(|wanted| wanted.eq_ignore_ascii_case(key.trim())) {
                Some(index) => found = Some((index, object.next_value()?)),
                None => drop(object.next_value::<IgnoredAny>()?),
            }
        }
        Ok(found)
    }
}
