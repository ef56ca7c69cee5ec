//! The manifest: a JSON file beside a generated dataset, with all that is needed to generate it again.

use std::path::{Path, PathBuf};

use boardjudge_solvers::Rules;
use serde::{Deserialize, Serialize};

use crate::{Counts, Recipe};

/// How a dataset was generated, and what came out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of this format.
    pub format: u32,
    /// The generator's version.
    pub generator: u32,
    /// The seed.
    pub seed: u64,
    /// The rules under which the lines were chosen and counted.
    pub rules: Rules,
    /// The recipe, with its defaults spelt out.
    pub recipe: Recipe,
    /// The SHA-256 of the boards of the recipe's file, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_sha256: Option<String>,
    /// Verdicts and faults.
    pub counts: Counts,
    /// The size of the dataset's file.
    pub bytes: u64,
    /// The SHA-256 of the dataset's file.
    pub sha256: String,
}

/// Why a manifest cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ManifestError {
    /// It was written by a later release.
    #[error("it has format {0}, and this release reads format {known}; upgrade boardjudge", known = Manifest::FORMAT)]
    Newer(u32),
    /// It is not a manifest.
    #[error("it is not a manifest: {0}")]
    Malformed(#[from] serde_json::Error),
}

impl Manifest {
    /// The version of the format that this release writes.
    pub const FORMAT: u32 = 1;

    /// Where the manifest of a dataset's file belongs.
    pub fn path_beside(dataset: &Path) -> PathBuf {
        dataset.with_added_extension("manifest.json")
    }

    /// Reads the bytes of a manifest's file.
    pub fn from_json(bytes: &[u8]) -> Result<Self, ManifestError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let text = crate::text::decode(bytes);
        match serde_json::from_str(&text)? {
            Version { format } if format > Self::FORMAT => Err(ManifestError::Newer(format)),
            _ => {
                let mut manifest: Self = serde_json::from_str(&text)?;
                manifest.recipe.generator = Some(manifest.generator);
                Ok(manifest)
            }
        }
    }
}
