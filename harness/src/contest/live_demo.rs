//! The contest that `demo --serve` makes: a place for the newcomer, and a few starters to compete with.

use std::fs;

use anyhow::{Context, Result};
use boardjudge_base::temporary::no_room;
use boardjudge_entry::{STARTERS, with_switches};
use boardjudge_reports::record::Scoring;
use boardjudge_solvers::Rules;
use boardjudge_store::output::RunFolder;

use super::kit::{self, Purpose, Starters};
use super::{FILE, Settings};
use crate::course;

/// The ID of the entrant who has handed in nothing yet.
pub(crate) const NEWCOMER: &str = "you";

/// Each rival's ID, and the language of the starter that it hands in.
const RIVALS: [(&str, &str); 3] = [("starter-c", "c"), ("starter-cpp", "cpp"), ("starter-rust", "rust")];
/// It hands in the C starter, set for other rules.
const MISTAKEN: &str = "other-rules";

/// Fills an empty folder as `init --solutions` and `import` would.
pub(crate) fn make(folder: &RunFolder, rules: Rules, scoring: Scoring) -> Result<()> {
    let text = kit::contest_file(crate::input::fresh_seed()?, rules, Purpose::Contest(scoring));
    folder.keep_secret(|name| name == FILE);
    folder.write(FILE, text.replace("pace_setters = []", "pace_setters = [\"simd\"]"))?;
    let settings = Settings::read(folder.path())?;
    kit::write(folder, &settings, Starters::Solutions)?;

    let scratch = tempfile::tempdir().with_context(no_room)?;
    let download = scratch.path().join("download");
    let other_rules = Rules { back_rank_pawn: !rules.back_rank_pawn, ..rules };
    let mut roster = format!("id,name,alias\n{NEWCOMER},You,{NEWCOMER}\n");
    for (id, language, rules) in
        RIVALS.map(|(id, language)| (id, language, rules)).into_iter().chain([(MISTAKEN, "c", other_rules)])
    {
        let starter = STARTERS.iter().find(|starter| starter.language == language).expect("the kit has it");
        let write = || fs::write(download.join(id).join(starter.file_name()), with_switches(starter.solution, rules));
        fs::create_dir_all(download.join(id)).and_then(|()| write()).with_context(no_room)?;
        roster += &format!("{id},{id},{id}\n");
    }
    let list = scratch.path().join("roster.csv");
    fs::write(&list, roster).with_context(no_room)?;
    let request = course::Request { downloads: &[download], rosters: &[list], assignment: None, choices: &[] };
    course::import(folder.path(), &settings.course, &request).map(drop)
}
