//! Which names in a folder belong to a run, and which folders are no place for one.

use std::path::Path;

use anyhow::{Result, bail};

use super::{BOARDS, RECORD};
use crate::output::RunFolder;

/// The pages that are safe to publish.
const PUBLIC: &str = "public";

/// The figures of a run, for the services that track benchmarks.
pub(crate) const EXPORTS: [&str; 2] = ["github-benchmark.json", "bencher.json"];

/// The folders of a contest that hold its hand-out, its entries and their builds.
const OF_A_CONTEST: [&str; 4] = ["kit", "entries", "handins", ".builds"];

/// Takes a folder for a run of `command`, if nothing is in the way of the files that such a run has.
pub(crate) fn claim(path: &Path, command: &str, replace: bool) -> Result<RunFolder> {
    refuse_for_run(path)?;
    let folder = RunFolder::claim(path, replace)?;
    folder.reserve(files_of(command))?;
    Ok(folder)
}

/// Glob patterns for what a command writes. One that ranks no entries has the pages of its own name.
fn files_of(command: &str) -> Vec<String> {
    let (is_contest, stems): (bool, &[&str]) = match command {
        "judge" | "score" => (true, &["leaderboard"]),
        "demo" | "rejudge" => (true, &["leaderboard", "bench", "avr"]),
        "match" => (false, &["match", "games"]),
        "avr" => (false, &["avr", "profile"]),
        _ => (false, &[command]),
    };
    let mut pages = vec!["index.html".to_owned()];
    for stem in stems {
        pages.extend(["html", "md", "csv"].map(|extension| format!("{stem}.{extension}")));
        match *stem {
            "avr" => pages.extend(["profile", "boards", "positions", "moves"].map(|part| format!("avr-{part}.csv"))),
            "games" => pages.push("games.pgn".to_owned()),
            _ => {}
        }
    }
    if is_contest {
        pages.push("feedback/*.html".to_owned());
        pages.extend(pages.clone().iter().map(|page| format!("{PUBLIC}/{page}")));
        // Answers are named by their digest, so only their folder can be in the way.
        pages.extend([BOARDS.to_owned(), "answers/".to_owned()]);
    }
    if ["judge", "rejudge", "demo"].contains(&command) {
        pages.extend(["private/*.html", "private.csv"].map(str::to_owned));
    }
    if stems != ["leaderboard"] {
        pages.extend(EXPORTS.map(str::to_owned));
    }
    pages.push(RECORD.to_owned());
    pages
}

/// Whether one of boardjudge's own files is a page of a run, as opposed to its data or a report that lies beside it.
pub(super) fn is_page(name: &str) -> bool {
    let first_word = name.split(['/', '.', '-']).next().unwrap_or_default();
    [PUBLIC, "private", "feedback", "index", "leaderboard", "bench", "avr", "match", "games", "profile", "instructions"]
        .contains(&first_word)
}

/// In a run with secret boards, nearly every file but the public pages gives away the boards, their key or their seed.
pub(crate) fn keep_secret(folder: &RunFolder) {
    folder.keep_secret(|name| !Path::new(name).starts_with(PUBLIC));
}

/// Refuses a folder where a run's private files would be published, handed out or taken for entries.
pub(crate) fn refuse_for_run(path: &Path) -> Result<()> {
    if let Some(public) =
        enclosing(path, &[PUBLIC], "index.html").filter(|public| public.join("leaderboard.csv").exists())
    {
        bail!("{} holds public pages, and a run is private; choose another --out", public.display());
    }
    refuse_for_report(path)
}

pub(super) fn refuse_for_report(path: &Path) -> Result<()> {
    match enclosing(path, &OF_A_CONTEST, "contest.toml") {
        Some(place) => {
            bail!("{} is part of a contest, and no place for results; choose another --out", place.display())
        }
        None => Ok(()),
    }
}

/// The folder at or above `path` that has one of these names and lies beside `marker`. `path` need not exist yet.
fn enclosing(path: &Path, names: &[&str], marker: &str) -> Option<std::path::PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let real =
        path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))?;
    // The path as it was typed counts too, since the kit may itself be a link.
    let typed = path.ancestors().take_while(|above| !above.ends_with(".."));
    let is_it = |above: &&Path| names.iter().any(|name| above.ends_with(name)) && above.with_file_name(marker).exists();
    real.ancestors().chain(typed).find(is_it).map(Path::to_owned)
}
