//! The openings of a match: the built-in ones, or those of a file.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use boardjudge_avr_bench::game::Opening;
use boardjudge_datasets::{ReadSettings, Source};
use boardjudge_reports::record::DatasetInfo;
use boardjudge_reports::units;
use itertools::Itertools;

use crate::input::dataset_name;
use boardjudge_base::{provenance, terminal};

/// The most games in a match.
pub(crate) const MOST_GAMES: usize = 100_000;
/// How many repeated openings are named by their lines.
const NAMED_REPEATS: usize = 5;

/// One opening for each pair of games.
pub(crate) struct Openings {
    name: String,
    pub(super) list: Vec<Opening>,
}

impl Openings {
    /// Passes over `skipped` openings, and takes one for each pair, or else all that are left.
    ///
    /// No position is used twice: two firmwares would only repeat their games, and the interval would narrow falsely.
    pub(crate) fn load(path: Option<&Path>, skipped: usize, pairs: Option<usize>) -> Result<Self> {
        let most = skipped + pairs.unwrap_or(MOST_GAMES / 2);
        let (name, mut list) = match path {
            Some(path) => (dataset_name(path), read(path, most)?),
            None => ("built-in".to_owned(), Opening::built_in().take(most).collect()),
        };
        let found = units::counted(list.len() as u64, "different opening");
        ensure!(list.len() > skipped, "{name} has only {found}; lower --first-opening");
        let list = list.split_off(skipped);
        let name = if skipped == 0 { name } else { format!("{name}, from opening {}", skipped + 1) };
        ensure!(
            list.len() >= pairs.unwrap_or(1),
            "{name}: {} can give at most {} games; lower --games, or give --openings with more",
            units::counted(list.len() as u64, "different opening"),
            2 * list.len()
        );
        Ok(Self { name, list })
    }

    /// Describes the openings of so many games.
    pub(crate) fn info(&self, games: usize) -> DatasetInfo {
        let used = &self.list[..games / 2];
        let sha256 = provenance::sha256(used.iter().map(|opening| format!("{opening}\r\n")).join(""));
        DatasetInfo { name: self.name.clone(), boards: used.len() as u64, sha256, seed: None, generator: None }
    }
}

/// Each position of a file, or the last of each game, until there are enough. It says what it leaves out.
fn read(path: &Path, wanted: usize) -> Result<Vec<Opening>> {
    let name = path.display();
    let mut reader = Source::open(path, &ReadSettings::default())?.reader()?;
    let mut openings = Vec::new();
    let mut first_lines = HashMap::new();
    let mut repeats = Vec::new();
    while openings.len() < wanted
        && let Some(record) = reader.next_record()?
    {
        let line = record.line;
        let position = record
            .position
            .with_context(|| format!("{name}: it does not say whose move it is; give FEN, EPD or PGN"))?;
        if reader.game_goes_on() {
            continue;
        }
        let opening = Opening::from_fen(&position.to_string());
        let opening = opening.map_err(|reason| anyhow!("{name}, line {line}: {reason}; remove this opening"))?;
        if let Some(&first) = first_lines.get(&opening.key()) {
            repeats.push((line, first));
        } else {
            first_lines.insert(opening.key(), line);
            openings.push(opening);
        }
    }
    reader.notes().iter().for_each(|note| terminal::warn(format!("{name}: {note}")));
    if !repeats.is_empty() {
        let named = repeats.iter().take(NAMED_REPEATS).map(|(line, first)| format!("line {line} repeats line {first}"));
        let named = named.chain((repeats.len() > NAMED_REPEATS).then(|| "and so on".to_owned())).join(", ");
        terminal::warn(format!(
            "{name}: left out {}: {named}",
            units::counted(repeats.len() as u64, "repeated position")
        ));
    }
    Ok(openings)
}
