//! The openings of a match: the built-in ones, or those of a file.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use boardjudge_avr_bench::game::Opening;
use boardjudge_datasets::{Position, ReadSettings, Source};
use boardjudge_reports::record::DatasetInfo;
use boardjudge_reports::units;
use itertools::Itertools;

use crate::input::dataset_name;
use boardjudge_base::provenance;

/// One opening for each pair of games.
pub(crate) struct Openings {
    name: String,
    pub(super) list: Vec<Opening>,
}

impl Openings {
    /// No opening is used twice: two firmwares would only repeat their games, and the interval would narrow falsely.
    pub(crate) fn load(path: Option<&Path>, pairs: usize) -> Result<Self> {
        let (name, mut list) = match path {
            Some(path) => (dataset_name(path), read(path, pairs)?),
            None => ("built-in".to_owned(), Opening::built_in()),
        };
        ensure!(
            list.len() >= pairs,
            "{name}: {} can give at most {} games; lower --games, or give --openings with more",
            units::counted(list.len() as u64, "different opening"),
            2 * list.len()
        );
        list.truncate(pairs);
        Ok(Self { name, list })
    }

    pub(crate) fn info(&self) -> DatasetInfo {
        let sha256 = provenance::sha256(self.list.iter().map(|opening| format!("{opening}\r\n")).join(""));
        DatasetInfo { name: self.name.clone(), boards: self.list.len() as u64, sha256, seed: None, generator: None }
    }
}

/// Each position of a file, or the last of each game, until there are enough.
fn read(path: &Path, wanted: usize) -> Result<Vec<Opening>> {
    let source = Source::open(path, &ReadSettings::default())?;
    let has_games = source.format() == boardjudge_datasets::Format::Pgn;
    let mut reader = source.reader()?;
    let ply = |position: &Position| 2 * u64::from(position.move_number) + u64::from(position.black_to_move);
    let (mut openings, mut last) = (Vec::new(), None::<(u64, Position)>);
    while openings.len() < wanted {
        let remedy = || format!("{}: it does not say whose move it is; give FEN, EPD or PGN", path.display());
        let next = reader.next_record()?.map(|record| record.position.map(|position| (record.line, position)));
        let next = next.map(|whole| whole.with_context(remedy)).transpose()?;
        let goes_on = |position: &Position| has_games && next.is_some_and(|(_, next)| ply(&next) == ply(position) + 1);
        if let Some((line, position)) = last.filter(|(_, position)| !goes_on(position)) {
            let opening = Opening::from_fen(&position.to_string());
            let opening =
                opening.map_err(|reason| anyhow!("{}, line {line}: {reason}; remove this opening", path.display()))?;
            if !openings.contains(&opening) {
                openings.push(opening);
            }
        }
        last = next;
        if last.is_none() {
            break;
        }
    }
    Ok(openings)
}
