//! The page that tells an entrant what went wrong.

mod habit;
mod misses;

use boardjudge_solvers::{Fault, Faults, Verdict, reference};
pub(crate) use habit::Habit;
pub(crate) use misses::Misses;

use crate::document::{Cell, Chessboard, Column, Document, Table, Tone};
use crate::leaderboard::{self, Leaderboard};
use crate::ranking::Standing;
use crate::record::{Entry, Status, Tally};
use crate::text::{meaning, sentence};
use crate::units;

const BOARDS_DRAWN: usize = 12;

/// The page but for what could give a board away.
pub(crate) fn discreet(board: &Leaderboard, standing: &Standing, misses: Option<&Misses>) -> Document {
    let entry = standing.entry;
    let mut page = Document::new(&entry.name);
    page.navigate_to("Leaderboard", "../leaderboard.html").navigate_to("Index", "../index.html");
    page.subtitle(format!(
        "Feedback from {}: {} rules, {} scoring",
        board.contest.title, board.run.rules, board.contest.scoring
    ));
    for flag in leaderboard::flags(board.contest) {
        page.warning(flag);
    }
    if entry.status != Status::Ok {
        page.warning(format!("Status {}. {}", entry.status, sentence(&entry.reason.replace('\n', " "))));
    }
    if standing.rank.is_none() {
        return page;
    }
    page.highlights(highlights(board, standing));
    let remarks = entry.warnings.iter().map(|warning| format!("Note: {warning}."));
    let findings: Vec<String> = misses.map(Misses::patterns).unwrap_or_default().into_iter().chain(remarks).collect();
    if !findings.is_empty() {
        page.heading("What stands out").list(findings);
    }
    page.heading("Answers against the key").table(answers(&entry.tally));
    if let Some(table) = misses.and_then(by_fault) {
        page.heading("Misses by fault").table(table);
    }
    page.heading("The entry").facts(particulars(standing));
    page
}

/// Says what a public page leaves out.
pub(crate) fn withhold(page: &mut Document, entry: &Entry) {
    if entry.tally.wrong() > 0 || !entry.log.is_empty() {
        page.heading("Withheld").paragraph(
            "The boards are secret, so this page leaves out the wrong boards and whatever the entry or its compiler \
             printed. The organiser has the full page.",
        );
    }
}

/// Adds the entry's own words and its first wrong boards.
pub(crate) fn disclose(page: &mut Document, entry: &Entry, misses: Option<&Misses>) {
    if !entry.log.trim().is_empty() {
        page.heading(if entry.status == Status::BuildFailed { "Build log" } else { "Last words" });
        page.preformatted(&entry.log);
    }
    let Some(misses) = misses.filter(|misses| !misses.wrong.is_empty()) else { return };
    let drawn = first_of_each_kind(misses);
    page.heading("First wrong boards");
    if drawn.len() < misses.wrong.len() {
        let all = units::count(misses.wrong.len() as u64);
        page.paragraph(format!("{} of {all}: the earliest, and the first of each kind of miss.", drawn.len()));
    }
    page.chessboards(drawn.into_iter().map(|index| {
        let line = misses.evidence.lines[index];
        let examination = reference::examine(line, misses.evidence.rules);
        let answer = misses.answer(index).map_or("a stray character".to_owned(), |answer| answer.to_string());
        let title = format!("Line {}: answered {answer}, should be {}", index + 1, examination.verdict);
        (Chessboard::new(line, &examination), title, crate::explain::reasons(&examination))
    }));
}

/// Half of the places go to the earliest misses, and the rest first to kinds of miss that are not yet shown.
fn first_of_each_kind(misses: &Misses) -> Vec<usize> {
    let kind = |index: usize| (misses.evidence.key[index], misses.answer(index), misses.evidence.faults[index]);
    let (earliest, later) = misses.wrong.split_at(misses.wrong.len().min(BOARDS_DRAWN / 2));
    let mut drawn = earliest.to_vec();
    let mut kinds: Vec<(Verdict, Option<Verdict>, Faults)> = drawn.iter().map(|&index| kind(index)).collect();
    for &index in later {
        if drawn.len() < BOARDS_DRAWN && !kinds.contains(&kind(index)) {
            kinds.push(kind(index));
            drawn.push(index);
        }
    }
    let fillers: Vec<usize> =
        later.iter().copied().filter(|index| !drawn.contains(index)).take(BOARDS_DRAWN - drawn.len()).collect();
    drawn.extend(fillers);
    drawn.sort_unstable();
    drawn
}

fn highlights(board: &Leaderboard, standing: &Standing) -> [[String; 3]; 4] {
    let tally = &standing.entry.tally;
    let ranked = board.class(standing.entry.class).iter().filter(|other| other.rank.is_some()).count();
    let figure = |label: &str, value, of| [label.to_owned(), units::count(value), format!("of {}", units::count(of))];
    [
        figure(if standing.shared { "Shared rank" } else { "Rank" }, standing.rank.unwrap_or(0) as u64, ranked as u64),
        figure("Points", standing.points, board.max_points),
        figure("Right answers", tally.correct(), tally.boards()),
        figure("Checks found", tally.checks_found(), tally.boards_with(Verdict::Check)),
    ]
}

fn answers(tally: &Tally) -> Table {
    let answers = Verdict::ALL.map(|verdict| Column::number(format!("Answered {verdict}")));
    let columns = [Column::text("True verdict")].into_iter().chain(answers).chain([Column::number("No answer")]);
    let mut table = Table::new(columns).unsortable();
    for truth in Verdict::ALL {
        let cell = |answer| match tally.count(truth, answer) {
            0 => Cell::count(0).tone(Tone::Quiet),
            count => Cell::count(count).tone(if answer == Some(truth) { Tone::Good } else { Tone::Bad }),
        };
        let answers = Verdict::ALL.into_iter().map(Some).chain([None]).map(cell);
        table.row([Cell::text(format!("{truth}, {}", meaning(truth)))].into_iter().chain(answers));
    }
    table
}

fn by_fault(misses: &Misses) -> Option<Table> {
    if !misses.wrong.iter().any(|&index| misses.evidence.key[index] == Verdict::Invalid) {
        return None;
    }
    let mut table = Table::new([Column::text("Fault"), Column::number("Boards"), Column::number("Accepted")]);
    for fault in Fault::ALL {
        let (boards, accepted) = misses.of_fault(fault);
        if accepted > 0 {
            let name = Cell::text(fault.name()).detail(habit::offence(fault));
            table.row([name, Cell::count(boards), Cell::count(accepted).bar(accepted as f64, boards as f64)]);
        }
    }
    (!table.is_empty()).then_some(table)
}

fn particulars(standing: &Standing) -> Vec<(&'static str, String)> {
    let entry = standing.entry;
    let duration = |nanoseconds: u64| units::duration(nanoseconds as f64);
    let (step, detail) = leaderboard::decision(standing);
    let speed = standing.time.map(|time| {
        let [median, low, high] = [time.value, time.low, time.high].map(units::duration);
        format!("{median} ({low} to {high}) over {}", units::counted(entry.rounds_ns.len() as u64, "round"))
    });
    let facts = [
        ("Language", Some(entry.language.clone())),
        ("Status", Some(entry.status.to_string())),
        (
            "Place decided by",
            Some(if standing.against.is_some() { format!("{step} ({detail})") } else { step.to_owned() }),
        ),
        ("Speed round", speed),
        ("Scoring run", entry.scoring_ns.map(|time| duration(time.0))),
        ("Start-up", entry.startup_ns.map(|time| duration(time.0))),
        ("Claimed time", entry.claimed_ns.map(|time| duration(time.0))),
        ("Peak memory", entry.peak_memory_bytes.map(units::bytes)),
        ("Cycles", entry.cycles.map(|cycles| units::count(cycles.0))),
        ("Submission SHA-256", entry.source_sha256.clone()),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
