//! A file in `entries/` that is named after an imported entrant is judged in place of that entrant's hand-in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use boardjudge_base::terminal;
use boardjudge_entry::names;
use boardjudge_reports::record::Participation;
use itertools::Itertools;

use super::ENTRIES;
use crate::course::entrants::Imported;
use crate::course::exceptions;

/// Applies those of the files that replace a hand-in, and returns the others.
pub(super) fn apply(imported: &mut [Imported], files: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let entrants = imported.iter().map(|one| &one.entrant).collect_vec();
    let mut replacements = BTreeMap::new();
    let mut others = Vec::new();
    for file in files {
        let Some(at) = exceptions::find(&names::of_path(&file), &entrants) else {
            others.push(file);
            continue;
        };
        if let Some(first) = replacements.insert(at, file.clone()) {
            bail!("{} and {} are both for {}; keep one of them", first.display(), file.display(), entrants[at].id);
        }
    }
    replacements.into_iter().for_each(|(at, file)| replace(&mut imported[at], file));
    Ok(others)
}

/// The hand-in's lateness stays: an appeal about the files is none about the deadline.
fn replace(imported: &mut Imported, file: PathBuf) {
    let entrant = &mut imported.entrant;
    let name = Path::new(ENTRIES).join(file.file_name().unwrap_or_default());
    let name = name.display();
    let Some((number, _)) = entrant.version else {
        entrant.lateness_known = true;
        entrant.notes.push(format!("judged from {name}, which counts as on time"));
        imported.path = Some(file);
        return;
    };
    if entrant.participation == Participation::TooLate {
        entrant.notes.push(format!("{name} keeps the lateness of the hand-in that it replaces"));
        return;
    }
    if imported.follows_replacement {
        let choose = boardjudge_entry::quoted(&[format!("{}=VERSION", entrant.id)]);
        imported.obstacle = Some(format!(
            "version {number} came after {name} was put there; remove that to judge the new version, or say which \
             version it replaces with `import --use {choose}`"
        ));
        imported.path = None;
        return;
    }
    terminal::note(format!("{} is judged in place of what was imported for {}", file.display(), entrant.id));
    entrant.notes.push(format!("{name} replaces the hand-in, and keeps its lateness"));
    if imported.lateness_depends_on_obstacle {
        entrant.held = imported.obstacle.clone();
    }
    imported.obstacle = None;
    imported.path = Some(file);
}
