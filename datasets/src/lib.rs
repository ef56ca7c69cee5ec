//! Seeded board generators, and readers and writers of position files.
//!
//! [`generate()`] makes a [`Dataset`] from a [`Recipe`]. [`Source`] reads a file in any [`Format`], and [`Converter`]
//! writes one. [`answers`] reads and writes the answer files of entries, and [`validate`] makes one.
//!
//! ```
//! use boardjudge_datasets::{Recipe, generate};
//! use boardjudge_solvers::{Rules, Verdict};
//!
//! let dataset = generate(&Recipe { count: 100, ..Recipe::default() }, 7, Rules::CHALLENGE)?;
//! let key = dataset.key(Rules::CHALLENGE);
//! assert_eq!(key.iter().filter(|&&verdict| verdict == Verdict::Invalid).count(), 30);
//! # Ok::<(), boardjudge_datasets::RecipeError>(())
//! ```

pub mod answers;
mod convert;
mod dataset;
mod digest;
mod format;
mod game;
mod generate;
pub mod lines;
mod manifest;
pub mod p24;
pub mod packing;
mod parallel;
mod position;
mod random;
mod read;
mod record;
mod summary;
pub mod text;
pub mod validate;

pub use convert::{ConvertError, Converted, Converter, Encoded, Intake, Selection};
pub use dataset::Dataset;
pub use digest::{Digest, sha256};
pub use format::{Format, UnknownFormat};
pub use generate::{Batch, GENERATOR, Generator, Mix, Recipe, RecipeError, Sources, generate, played_positions};
pub use manifest::{Manifest, ManifestError};
pub use position::{FenError, Position};
pub use read::{
    Findings, Part, Parts, Progress, ReadError, ReadSettings, Reader, Records, Remarks, Source, Streaming,
    is_archive_name, unpacked,
};
pub use record::Record;
pub use summary::{Counts, Summary};
