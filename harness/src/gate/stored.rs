//! Opens two stored runs for a comparison.

use anyhow::{Context, Result};
use boardjudge_base::terminal;
use boardjudge_measure::mistakes;
use boardjudge_reports::analysis::WrongLines;
use boardjudge_reports::record::{Record, Wrong};
use boardjudge_store::results::{self, Saved};

use super::Source;

pub(crate) fn is_run(source: &Source) -> Result<bool> {
    let Source { path, label, .. } = source;
    let remedy = "name a run folder, an entry or a boardjudge executable";
    path.metadata().with_context(|| format!("cannot read {label} ({remedy})"))?;
    Ok(path.join(results::RECORD).exists() || path.extension().is_some_and(|extension| extension == "json"))
}

/// The two records, and the lines that each contest entry got wrong. Without those, an entry with any is inconclusive.
pub(crate) fn open(sources: &[Source; 2]) -> Result<([Record; 2], Option<[WrongLines; 2]>)> {
    let old = Saved::open(&sources[0].path)?;
    let new = Saved::open(&sources[1].path)?;
    let wrong = wrong_lines(&old).and_then(|old| Ok([old, wrong_lines(&new)?]));
    let wrong = wrong.inspect_err(|error| terminal::note(format!("the answers are not at hand: {error:#}")));
    Ok(([old.run, new.run], wrong.ok()))
}

fn wrong_lines(saved: &Saved) -> Result<WrongLines> {
    let Some(contest) = &saved.run.contest else { return Ok(WrongLines::new()) };
    let key = saved.boards()?.key(saved.run.rules);
    let mut wrong = WrongLines::new();
    for entry in &contest.entries {
        wrong.insert(entry.name.clone(), Wrong::at(mistakes(&key, &saved.answers(entry)?).into_keys()));
    }
    Ok(wrong)
}
