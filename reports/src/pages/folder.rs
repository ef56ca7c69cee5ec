//! Puts the pages of one run together: the files of its run folder, their index, and what is printed.

use std::cell::LazyCell;
use std::fmt::Display;

use boardjudge_solvers::Verdict;
use itertools::Itertools;
use serde_json::{Value, json};

use super::avr::BoardsFile;
use super::entrant::{absent_page, owner_and_name, private_path, recipients};
use super::exports::exports;
use super::feedback::{Feedback, Reader};
use super::layout::{PUBLIC, Part};
use super::method::{contest_facts, flags};
use super::separate::Separate;
use super::standing::feedback_path;
use super::{instructions, leaderboard, profile};
use crate::analysis::Evidence;
use crate::analysis::feedback::{ErrorPattern, Misses};
use crate::analysis::leaderboard::Leaderboard;
use crate::document::{Document, Report, units};
use crate::record::{Class, Entry, Record};

/// The report of one part of a run.
struct PartReport<'a> {
    stem: &'static str,
    label: &'static str,
    about: &'static str,
    report: Report,
    /// A further file, which is too long to keep in the report.
    boards: Option<BoardsFile<'a>>,
}

fn parts<'a>(run: &'a Record, board: Option<&Leaderboard>) -> Vec<PartReport<'a>> {
    let report_of = |part: Part| {
        let (label, about, report) = match part {
            Part::Leaderboard => ("Leaderboard", "The ranks, and what decided them", board?.report()),
            Part::Bench => ("Benchmark", "The speed of each solver", run.bench.as_ref()?.report(run)),
            Part::Avr => ("AVR", "Cycles, flash and RAM of firmware", run.avr.as_ref()?.report(run)),
            Part::Instructions => ("Instructions", "Exact counts, for comparing runs", instructions::report(run)?),
            Part::Profile => ("Profile", "Where the work goes, line by line", profile::report(run)?),
            Part::History => ("History", "Each commit, and those that made it slower", super::commits::report(run)?),
            Part::Match => ("Match", "The score, and each game", run.games.as_ref()?.report(run)),
        };
        let boards = run.avr.as_ref().filter(|_| part == Part::Avr).and_then(BoardsFile::of);
        Some(PartReport { stem: part.stem(), label, about, report, boards })
    };
    Part::ALL.into_iter().filter_map(report_of).collect()
}

/// The run's tables as plain text.
pub fn terminal(run: &Record) -> String {
    let parts = parts(run, Leaderboard::of(run).as_ref());
    // The history of some commits has their times and counts too.
    let shown = parts.iter().position(|part| part.stem == Part::History.stem()).map_or(parts.len(), |at| at + 1);
    parts[..shown].iter().map(|part| part.report.document.terminal()).join("\n")
}

/// The record, with the rows of its leaderboard under `leaderboard`.
pub fn json(run: &Record) -> Value {
    let mut value = json!(run);
    if let Some(board) = Leaderboard::of(run) {
        value["leaderboard"] = leaderboard::rows::json(&board).into();
    }
    value
}

/// Renders every report, one file at a time, and hands `write` its path in the run folder and its content.
///
/// `answers` gives an entry's saved answers. Without `evidence` it is not called, and the feedback pages have
/// no boards and no patterns. A long file is rendered as `write` formats it, so it is never whole in memory.
pub fn files<E>(
    run: &Record,
    evidence: Option<&Evidence>,
    answers: impl Fn(&Entry) -> Result<Vec<Option<Verdict>>, E>,
    mut write: impl FnMut(&str, &dyn Display) -> Result<(), E>,
) -> Result<(), E> {
    let board = Leaderboard::of(run);
    let parts = parts(run, board.as_ref());
    write_parts(run, board.as_ref(), &parts, false, &mut write)?;
    exports(run).iter().try_for_each(|(name, content)| write(name, content))?;
    let Some(board) = board else { return Ok(()) };
    let public_run = run.public();
    let public_board = board.for_copy(&public_run);
    let mut parts = parts;
    parts[0].report = public_board.report();
    // The other parts can quote boards, such as the one that cost a firmware most.
    let safe = if board.contest.secret { &parts[..1] } else { &parts };
    let mut write_public = |path: &str, content: &dyn Display| write(&format!("{PUBLIC}/{path}"), content);
    write_parts(&public_run, Some(&public_board), safe, true, &mut write_public)?;

    // Each pattern costs a pass over the boards, so they are made only if some entry has a wrong answer.
    let patterns = LazyCell::new(|| evidence.map(ErrorPattern::all).unwrap_or_default());
    let first_rules = board.contest.revisions.first().map(|first| first.previous_rules);
    let former = first_rules.zip(evidence).map(|(rules, evidence)| (rules, evidence.key_under(rules)));
    for (standing, public) in board.standings.iter().zip(&public_board.standings) {
        let (entry, path) = (standing.entry, feedback_path(standing.entry));
        let letters = evidence.map(|_| answers(entry)).transpose()?.unwrap_or_default();
        let misses = evidence.map(|evidence| Misses::new(evidence, board.contest, &letters));
        let findings = misses.as_ref().map(|misses| misses.findings(former.as_ref(), || &patterns)).unwrap_or_default();
        let feedback = Feedback { board: &board, standing, misses, findings };
        write(&path, &feedback.page(Reader::Organiser).html())?;
        if let Some(entrant) = run.entrant_of(entry) {
            write(&private_path(entrant), &feedback.page(Reader::Entrant).html())?;
        }
        let page = Feedback { board: &public_board, standing: public, ..feedback }.page(Reader::Anyone);
        write(&format!("{PUBLIC}/{}", feedback_path(public.entry)), &page.html())?;
    }
    if let Some(course) = &run.course {
        for entrant in &course.entrants {
            let page = absent_page(&board.contest.title, entrant);
            page.map_or(Ok(()), |page| write(&private_path(entrant), &page.html()))?;
        }
        write("private.csv", &recipients(&course.entrants))?;
    }
    Ok(())
}

/// The run folder's `index.html`, for when these reports belong with it.
pub fn index_with(run: &Record, reports: &[Separate]) -> String {
    let board = Leaderboard::of(run);
    index(run, board.as_ref(), &parts(run, board.as_ref()), false, reports).html()
}

fn write_parts<E>(
    run: &Record,
    board: Option<&Leaderboard>,
    parts: &[PartReport],
    public: bool,
    write: &mut impl FnMut(&str, &dyn Display) -> Result<(), E>,
) -> Result<(), E> {
    for PartReport { stem, report, boards, .. } in parts {
        let mut page = report.document.clone();
        for other in parts.iter().filter(|other| other.stem != *stem) {
            page.navigate_to(other.label, &format!("{}.html", other.stem));
        }
        write(&format!("{stem}.html"), &page.navigate_to("Index", "index.html").html())?;
        write(&format!("{stem}.md"), &report.document.markdown())?;
        report.files.iter().try_for_each(|(name, content)| write(name, content))?;
        boards.iter().try_for_each(|boards| write(BoardsFile::NAME, boards))?;
    }
    write("index.html", &index(run, board, parts, public, &[]).html())
}

fn index(
    run: &Record,
    board: Option<&Leaderboard>,
    parts: &[PartReport],
    public: bool,
    reports: &[Separate],
) -> Document {
    let mut page =
        Document::new(board.map_or(format!("boardjudge {}", run.command), |board| board.contest.title.clone()));
    page.subtitle(board.map_or(run.extent() + &run.rules_suffix(), Leaderboard::subtitle));
    let mut pages: Vec<_> =
        parts.iter().map(|part| [part.label, &format!("{}.html", part.stem), part.about].map(str::to_owned)).collect();
    pages.extend(reports.iter().map(|report| report.link()));
    if let Some(first) = parts.first() {
        page.open_like(&first.report.document);
    }
    if let Some(board) = board {
        page.warnings(flags(board.contest));
        if !public && board.contest.secret {
            page.warning(format!("This folder gives the secret boards away. Publish only its {PUBLIC} folder."));
        } else if !public && run.course.is_some() {
            page.warning(format!("This folder has personal data. Publish only its {PUBLIC} folder."));
        }
        if !public {
            pages.push(["Public pages", &format!("{PUBLIC}/index.html"), "What is safe to publish"].map(str::to_owned));
        }
        board.add_moves(page.highlights(board.highlights()));
    }
    page.heading("Pages").links(pages);
    if let Some(board) = board.filter(|board| !board.standings.is_empty()) {
        page.heading("Feedback for each entry").links(board.standings.iter().map(|standing| {
            let class = if standing.entry.class == Class::Avr { "AVR " } else { "" };
            let note = standing.rank.map_or("unranked".to_owned(), |rank| {
                let points = format!(", {}", units::counted(standing.points, "point"));
                format!(
                    "{class}rank {rank}{}",
                    if board.contest.counts_points(standing.entry.class) { &points } else { "" }
                )
            });
            [owner_and_name(run, standing.entry), feedback_path(standing.entry), note]
        }));
    }
    let names = |part: &PartReport| {
        let boards = part.boards.as_ref().map(|_| BoardsFile::NAME.to_owned());
        part.report
            .files
            .iter()
            .map(|file| file.0.clone())
            .chain(boards)
            .chain([format!("{}.md", part.stem)])
            .collect_vec()
    };
    page.heading("Files").links(parts.iter().flat_map(names).map(|name| [name.clone(), name, String::new()]));
    let facts = board.map(|board| contest_facts(run, board.contest));
    page.heading("Method").facts(facts.unwrap_or_else(|| run.facts()));
    page
}
