//! Reads TOML settings files. An error names the file and quotes the line.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

/// Far above any real settings file.
const MOST_BYTES: u64 = 1 << 20;

/// The text of a settings file, however it was saved.
pub(crate) struct Config {
    name: String,
    text: String,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        crate::output::protect_input(path)?;
        Self::read_as(path, path.display().to_string())
    }

    /// As [`Config::read`], calling the file `name` in messages.
    pub(crate) fn read_as(path: &Path, name: String) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        ensure!(bytes.len() as u64 <= MOST_BYTES, "{name} is over 1 MB, so it is not a settings file");
        Ok(Self { name, text: boardjudge_datasets::text::decode(&bytes) })
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| self.error_at(error.span().unwrap_or_default(), error.message()))
    }

    /// An error about the text at `span`, which quotes its line.
    pub(crate) fn error_at(&self, span: Range<usize>, message: impl fmt::Display) -> anyhow::Error {
        let before = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let line: String = self.text.lines().nth(before).unwrap_or_default().trim().chars().take(100).collect();
        anyhow!("{}, line {}: {message}; correct or remove this line:\n    {line}", self.name, before + 1)
    }
}

/// A value written as its name.
#[derive(Default)]
pub(crate) struct Named<T>(pub(crate) T);

impl<'de, T: FromStr<Err: fmt::Display>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}

/// Reads an optional value from its name, for `#[serde(deserialize_with)]`.
pub(crate) fn by_name<'de, D: Deserializer<'de>, T: FromStr<Err: fmt::Display>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Named::deserialize(from).map(|named| Some(named.0))
}
