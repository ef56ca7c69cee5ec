//! Counts what a reader has given, skipped and passed over. The counts of a file's parts add up to those of the file.

use crate::text::counted;

/// How many other variants of chess are told apart. This bounds the memory.
const KEPT_VARIANTS: usize = 1000;
/// How many of those a note names.
const NAMED_VARIANTS: usize = 20;
const OTHER_VARIANTS: &str = "(others)";

/// What the reader of one part of a file has counted. See [`Parts`](super::Parts).
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub(super) records: u64,
    skipped: u64,
    first_skipped: Option<String>,
    /// Games of other variants, in the order in which the variants first appear.
    variants: Vec<(String, u64)>,
    pub(super) moveless: u64,
}

impl Remarks {
    /// Adds the counts of a later part.
    pub fn merge(&mut self, later: Self) {
        self.records += later.records;
        self.skipped += later.skipped;
        self.first_skipped = self.first_skipped.take().or(later.first_skipped);
        self.moveless += later.moveless;
        later.variants.iter().for_each(|(name, games)| self.add_variant(name, *games));
    }

    pub(super) fn add_skipped(&mut self, line: u64, cause: &str) {
        self.skipped += 1;
        self.first_skipped.get_or_insert_with(|| format!("line {line}: {cause}"));
    }

    pub(super) fn add_variant(&mut self, name: &str, games: u64) {
        match self.variants.iter().position(|(known, _)| known == name) {
            Some(index) => self.variants[index].1 += games,
            None if self.variants.len() == KEPT_VARIANTS => self.variants[KEPT_VARIANTS - 1].1 += games,
            None => self.variants.push((name.to_owned(), games)),
        }
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let (named, others) = self.variants.split_at(self.variants.len().min(NAMED_VARIANTS));
        let mut variants: Vec<_> = named.iter().map(|(name, games)| (name.as_str(), *games)).collect();
        variants.sort_unstable();
        variants.extend((!others.is_empty()).then(|| (OTHER_VARIANTS, others.iter().map(|(_, games)| games).sum())));
        let skipped = |(name, games)| format!("skipped {} of the variant {name}", counted(games, "game"));
        let moveless = (self.moveless > 0).then(|| format!("found {} with no moves", counted(self.moveless, "game")));
        variants.into_iter().map(skipped).chain(moveless).collect()
    }

    pub(super) fn warning(&self) -> Option<String> {
        let first = self.first_skipped.as_ref()?;
        Some(format!("skipped {}, the first at {first}", counted(self.skipped, "bad record")))
    }
}
