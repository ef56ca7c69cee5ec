//! Reads TOML settings files. An error names the file and quotes the line.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Far above any real settings file.
const MOST_BYTES: u64 = 1 << 20;

/// The text of a settings file, however it was saved.
pub struct Config {
    name: String,
    written: String,
    /// What is parsed: the same lines, with counts such as `1e6` written out.
    text: String,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        crate::inputs::protect_input(path)?;
        Self::read_as(path, path.display().to_string())
    }

    /// As [`Config::read`], calling the file `name` in messages.
    pub fn read_as(path: &Path, name: String) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        Self::of_bytes(&bytes, name)
    }

    /// The same for a file that has been read already.
    pub fn of_bytes(bytes: &[u8], name: String) -> Result<Self> {
        ensure!(bytes.len() as u64 <= MOST_BYTES, "{name} is over 1 MB, so it is not a settings file");
        let written = boardjudge_datasets::text::decode(bytes);
        // Read as Latin-1, the dashes and quotes of a Windows code page become control characters.
        if let Some(line) = written.lines().position(|line| line.contains(|c| ('\u{80}'..='\u{9F}').contains(&c))) {
            bail!("{name}, line {}: the text is in another encoding than UTF-8; save the file as UTF-8", line + 1);
        }
        Ok(Self { name, text: with_plain_counts(&written), written })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| self.error_at(error.span().unwrap_or_default(), error.message()))
    }

    /// An error about the text at `span`, which quotes its line.
    pub fn error_at(&self, span: Range<usize>, message: impl fmt::Display) -> anyhow::Error {
        let before = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let line: String = self.written.lines().nth(before).unwrap_or_default().trim().chars().take(100).collect();
        anyhow!("{}, line {}: {message}; correct or remove this line:\n    {line}", self.name, before + 1)
    }
}

/// To TOML, `1e6` is a float, which no count accepts. As an integer it suits every key that takes a number.
fn with_plain_counts(written: &str) -> String {
    let Ok(table) = DeTable::parse(written) else { return written.to_owned() };
    let (mut values, mut floats): (Vec<&Spanned<DeValue>>, _) = (table.get_ref().values().collect(), Vec::new());
    while let Some(value) = values.pop() {
        match value.get_ref() {
            DeValue::Table(table) => values.extend(table.values()),
            DeValue::Array(array) => values.extend(array.iter()),
            DeValue::Float(_) => floats.push(value.span()),
            _ => {}
        }
    }
    floats.sort_by_key(|span| span.start);
    let mut text = written.to_owned();
    for span in floats.into_iter().rev() {
        if let Ok(count) = crate::count::parse::<i64>(&written[span.clone()]) {
            text.replace_range(span, &count.to_string());
        }
    }
    text
}

/// A value written as its name.
#[derive(Default)]
pub struct Named<T>(pub T);

impl<'de, T: FromStr<Err: fmt::Display>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}

/// Reads an optional value from its name, for `#[serde(deserialize_with)]`.
pub fn by_name<'de, D: Deserializer<'de>, T: FromStr<Err: fmt::Display>>(from: D) -> Result<Option<T>, D::Error> {
    Named::deserialize(from).map(|named| Some(named.0))
}
