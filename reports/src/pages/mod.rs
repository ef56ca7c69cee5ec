//! Every file and every printed line that a run gives.

mod avr;
mod bench;
mod comparison;
mod exports;
mod feedback;
mod history;
pub(crate) mod leaderboard;
mod method;

use boardjudge_solvers::Verdict;
use serde_json::{Value, json};

use crate::analysis::evidence::Evidence;
use crate::analysis::feedback::Misses;
use crate::document::units;
use crate::document::{Document, Report};
use crate::record::{Class, Entry, Record, file_stem};
pub use exports::exports;
use feedback::Feedback;
pub use history::history;
use leaderboard::Leaderboard;

/// The folder, inside a contest's run folder, of what is safe to publish.
const PUBLIC: &str = "public";

/// The report of one part of a run.
struct Part {
    stem: &'static str,
    label: &'static str,
    about: &'static str,
    report: Report,
}

fn parts(run: &Record, board: Option<&Leaderboard>) -> Vec<Part> {
    let part = |stem, label, about, report: Option<Report>| Some(Part { stem, label, about, report: report? });
    let parts = [
        part("leaderboard", "Leaderboard", "Ranks, points and times", board.map(Leaderboard::report)),
        part("bench", "Benchmark", "The speed of each solver", run.bench.as_ref().map(|bench| bench.report(run))),
        part("avr", "AVR", "Cycles, flash and RAM of firmware", run.avr.as_ref().map(|avr| avr.report(run))),
    ];
    parts.into_iter().flatten().collect()
}

/// The run's tables as plain text.
pub fn terminal(run: &Record) -> String {
    let parts = parts(run, Leaderboard::of(run).as_ref());
    parts.iter().map(|part| part.report.document.terminal()).collect::<Vec<_>>().join("\n")
}

/// The record, with the rows of its leaderboard under `leaderboard`.
pub fn json(run: &Record) -> Value {
    let mut value = json!(run);
    if let Some(board) = Leaderboard::of(run) {
        value["leaderboard"] = leaderboard::json(&board);
    }
    value
}

/// Renders every report, one file at a time, and hands `write` its path in the run folder and its content.
///
/// `answers` gives an entry's saved answers. Without `evidence` it is not called, and the feedback pages have
/// no boards and no patterns.
pub fn files<E>(
    run: &Record,
    evidence: Option<&Evidence>,
    answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    mut write: impl FnMut(&str, &str) -> Result<(), E>,
) -> Result<(), E> {
    let board = Leaderboard::of(run);
    let parts = parts(run, board.as_ref());
    write_parts(run, board.as_ref(), &parts, false, &mut write)?;
    exports(run).iter().try_for_each(|(name, content)| write(name, content))?;
    let Some(board) = board else { return Ok(()) };
    // The other parts can quote boards, such as the one that cost a firmware most.
    let safe = if board.contest.secret { &parts[..1] } else { &parts };
    write_parts(run, Some(&board), safe, true, &mut |path, content| write(&format!("{PUBLIC}/{path}"), content))?;

    for standing in &board.standings {
        let (entry, path) = (standing.entry, feedback_path(standing.entry));
        let letters = evidence.map(|_| answers(entry)).transpose()?.unwrap_or_default();
        let misses = evidence.map(|evidence| Misses::new(evidence, board.contest, &letters));
        let feedback = Feedback::new(&board, standing, misses);
        write(&path, &feedback.page(false).html())?;
        write(&format!("{PUBLIC}/{path}"), &feedback.page(board.contest.secret).html())?;
    }
    Ok(())
}

/// The run folder's `index.html`, for when `audit.html` lies beside it.
pub fn index_with_audit(run: &Record) -> String {
    let board = Leaderboard::of(run);
    let audit = ["Audit", "audit.html", "How sound the contest was"].map(str::to_owned);
    index(run, board.as_ref(), &parts(run, board.as_ref()), false, Some(audit)).html()
}

pub(crate) fn feedback_path(entry: &Entry) -> String {
    format!("feedback/{}.html", file_stem(&entry.name))
}

fn write_parts<E>(
    run: &Record,
    board: Option<&Leaderboard>,
    parts: &[Part],
    public: bool,
    write: &mut impl FnMut(&str, &str) -> Result<(), E>,
) -> Result<(), E> {
    for Part { stem, report, .. } in parts {
        let mut page = report.document.clone();
        for other in parts.iter().filter(|other| other.stem != *stem) {
            page.navigate_to(other.label, &format!("{}.html", other.stem));
        }
        write(&format!("{stem}.html"), &page.navigate_to("Index", "index.html").html())?;
        write(&format!("{stem}.md"), &report.document.markdown())?;
        report.files.iter().try_for_each(|(name, content)| write(name, content))?;
    }
    write("index.html", &index(run, board, parts, public, None).html())
}

fn index(
    run: &Record,
    board: Option<&Leaderboard>,
    parts: &[Part],
    public: bool,
    further: Option<[String; 3]>,
) -> Document {
    let mut page =
        Document::new(board.map_or(format!("boardjudge {}", run.command), |board| board.contest.title.clone()));
    let rules = if run.is_on_positions() { String::new() } else { format!(", {} rules", run.rules) };
    page.subtitle(board.map_or(run.extent() + &rules, Leaderboard::subtitle));
    let mut pages: Vec<_> =
        parts.iter().map(|part| [part.label, &format!("{}.html", part.stem), part.about].map(str::to_owned)).collect();
    pages.extend(further);
    if let Some(board) = board {
        for flag in leaderboard::flags(board.contest) {
            page.warning(flag);
        }
        if !public && board.contest.secret {
            page.warning(format!("This folder gives the secret boards away. Publish only its {PUBLIC} folder."));
        }
        if !public {
            pages.push(["Public pages", &format!("{PUBLIC}/index.html"), "What is safe to publish"].map(str::to_owned));
        }
        page.highlights(board.highlights());
    }
    page.heading("Pages").links(pages);
    if let Some(board) = board.filter(|board| !board.standings.is_empty()) {
        page.heading("Feedback for each entry").links(board.standings.iter().map(|standing| {
            let class = if standing.entry.class == Class::Avr { "AVR " } else { "" };
            let note = standing.rank.map_or("unranked".to_owned(), |rank| {
                format!("{class}rank {rank}, {}", units::counted(standing.points, "point"))
            });
            [standing.entry.name.clone(), feedback_path(standing.entry), note]
        }));
    }
    let names = |part: &Part| {
        let others: Vec<String> = part.report.files.iter().map(|(name, _)| name.clone()).collect();
        others.into_iter().chain([format!("{}.md", part.stem)])
    };
    page.heading("Files").links(parts.iter().flat_map(names).map(|name| [name.clone(), name, String::new()]));
    page.heading("Method").facts(board.map_or_else(|| run.facts(), |board| leaderboard::method(run, board.contest)));
    page
}

#[cfg(test)]
mod tests;
