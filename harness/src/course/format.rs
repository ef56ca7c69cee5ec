//! The version of a `contest.toml`, which decides what its absent keys mean.

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use boardjudge_base::config::Config;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// Absent keys keep the defaults of the releases that wrote this format. Those releases did not need the `format` key,
    /// so a file without it is of this format too.
    V1,
    /// An absent key means what `init` writes.
    V2,
}

#[derive(Deserialize)]
struct Version {
    format: Option<Spanned<u32>>,
}

impl Format {
    /// Read this before the other keys, since a later file is likely to have keys that are unknown here.
    pub(crate) fn of(config: &Config) -> Result<Self> {
        let Version { format: Some(number) } = config.parse()? else { return Ok(Self::V1) };
        match number.get_ref() {
            1 => Ok(Self::V1),
            2 => Ok(Self::V2),
            _ => {
                let message = "this boardjudge reads formats 1 and 2, and a later one needs a later boardjudge";
                Err(config.error_at(number.span(), message))
            }
        }
    }
}
