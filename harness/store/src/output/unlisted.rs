//! Decides what may become of the pages in a folder that has no inventory.
//!
//! The pages of a run are rendered again from its record. If this release wrote them, that shows exactly which ones have
//! been edited. Any other page may or may not have been, so a copy is kept before anything in the folder changes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use boardjudge_reports::units::counted;

use super::inventory::digest_of;
use super::{parent, released};
use crate::results::page_digests;
use boardjudge_base::terminal;

/// What an inventory would have said, as far as the files themselves tell.
#[derive(Default)]
pub(super) struct Recognised {
    /// The digests that each of boardjudge's files has while it is unchanged.
    pub(super) digests: BTreeMap<String, BTreeSet<String>>,
    /// The pages that only look like boardjudge's. They are listed with the digest that they have now.
    pub(super) unproven: Vec<String>,
}

impl Recognised {
    pub(super) fn of(folder: &Path) -> Self {
        let pages = released::pages_in(folder);
        let rendered = if pages.is_empty() { Vec::new() } else { page_digests(folder).unwrap_or_default() };
        let now = |name: &str| digest_of(&folder.join(name));
        let is_as_rendered = |(name, digest): &(String, String)| now(name).as_ref() == Some(digest);
        let is_of_this_release = rendered.iter().filter(|(name, _)| name.ends_with(".html")).any(is_as_rendered);

        let mut found = Self::default();
        for page in rendered.into_iter().filter(|page| is_of_this_release || is_as_rendered(page)) {
            found.digests.entry(page.0).or_default().insert(page.1);
        }
        found.unproven = pages.into_iter().filter(|name| !found.digests.contains_key(name)).collect();
        for name in released::data_in(folder).iter().chain(&found.unproven) {
            found.digests.insert(name.clone(), now(name).into_iter().collect());
        }
        found
    }
}

/// Copies pages to a new folder under `earlier/`, which other users cannot enter.
pub(super) fn keep_copies(folder: &Path, pages: &[String]) -> io::Result<()> {
    let mut places = (1..).map(|number| folder.join(format!("earlier/pages-{number}")));
    let place = places.find(|place| place.symlink_metadata().is_err()).expect("the numbers do not end");
    fs::create_dir_all(parent(&place))?;
    DirBuilder::new().mode(0o700).create(&place)?;
    for name in pages.iter().filter(|name| folder.join(name).is_file()) {
        fs::create_dir_all(parent(&place.join(name)))?;
        fs::copy(folder.join(name), place.join(name))?;
    }
    let pages = counted(pages.len() as u64, "page");
    terminal::note(format!("nothing tells whether {pages} had been edited, so copies are kept in {}", place.display()));
    Ok(())
}
