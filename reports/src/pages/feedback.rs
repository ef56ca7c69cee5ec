//! The page that tells an entrant what went wrong.

use boardjudge_solvers::{Fault, Faults, Verdict, reference};

use crate::analysis::explain;
use crate::analysis::feedback::{Misses, offence};
use crate::analysis::ranking::Standing;
use crate::document::text::meaning;
use crate::document::units;
use crate::document::{Cell, Chessboard, Column, Document, Table, Tone};
use crate::pages::leaderboard::{self, Leaderboard};
use crate::record::{Entry, Status, Tally};

const BOARDS_DRAWN: usize = 12;

/// What there is to tell one entrant.
pub(crate) struct Feedback<'a> {
    board: &'a Leaderboard<'a>,
    standing: &'a Standing<'a>,
    /// Absent if the boards are not at hand.
    misses: Option<Misses<'a>>,
    findings: Vec<String>,
}

impl<'a> Feedback<'a> {
    pub(crate) fn new(board: &'a Leaderboard, standing: &'a Standing, misses: Option<Misses<'a>>) -> Self {
        let mut findings: Vec<String> =
            standing.entry.warnings.iter().map(|warning| format!("Note: {}.", warning.trim_end_matches('.'))).collect();
        findings.extend(misses.iter().flat_map(Misses::patterns));
        Self { board, standing, misses, findings }
    }

    /// A `discreet` page has no board, and none of the entry's own words, which could quote one.
    pub(crate) fn page(&self, discreet: bool) -> Document {
        let entry = self.standing.entry;
        let has_log = !entry.log.trim().is_empty();
        let misses = self.misses.as_ref().filter(|misses| !misses.wrong.is_empty());
        let mut page = self.head();
        if has_log && !discreet && entry.status != Status::Ok {
            add_log(&mut page, entry);
        }
        if !self.findings.is_empty() {
            page.heading("What stands out").list(&self.findings);
        }
        if self.standing.rank.is_some() {
            page.heading("Answers against the key").table(answers(&entry.tally));
        }
        if let Some(table) = misses.and_then(by_fault) {
            page.heading("Misses by fault").table(table);
        }
        if let Some(misses) = misses.filter(|_| !discreet) {
            add_boards(&mut page, misses);
        }
        if has_log && !discreet && entry.status == Status::Ok {
            add_log(&mut page, entry);
        }
        if discreet && (has_log || misses.is_some()) {
            page.heading("Withheld").paragraph(
                "The boards are secret, so this page leaves out the wrong boards and whatever the entry or its \
                 compiler printed. The organiser has the full page.",
            );
        }
        page.heading("The entry").facts(particulars(self.standing));
        page
    }

    fn head(&self) -> Document {
        let (Leaderboard { run, contest, .. }, entry) = (self.board, self.standing.entry);
        let mut page = Document::new(&entry.name);
        page.navigate_to("Leaderboard", "../leaderboard.html").navigate_to("Index", "../index.html");
        page.subtitle(format!("{}: feedback under {} rules and {} scoring", contest.title, run.rules, contest.scoring));
        for flag in leaderboard::flags(contest) {
            page.warning(flag);
        }
        if entry.status != Status::Ok {
            page.warning(format!("{}: {}", entry.status, entry.reason.replace('\n', " ")));
        }
        if self.standing.rank.is_some() {
            page.highlights(highlights(self.board, self.standing));
        }
        page
    }
}

fn add_log(page: &mut Document, entry: &Entry) {
    page.heading(if entry.status == Status::BuildFailed { "Build log" } else { "Last words" }).preformatted(&entry.log);
}

fn add_boards(page: &mut Document, misses: &Misses) {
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
        let title = format!("Line {} is {}; answered {answer}", index + 1, examination.verdict);
        (Chessboard::new(line, &examination), title, explain::reasons(&examination))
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
            let name = Cell::text(fault.name()).detail(offence(fault));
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
        let range = time.bounded().map(|time| format!(" ({})", units::duration_range(time.low, time.high)));
        let rounds = units::counted(entry.rounds_ns.len() as u64, "round");
        format!("{}{} over {rounds}", units::duration(time.value), range.unwrap_or_default())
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
        ("Startup", entry.startup_ns.map(|time| duration(time.0))),
        ("Claimed time", entry.claimed_ns.map(|time| duration(time.0))),
        ("Peak memory", entry.peak_memory_bytes.map(units::bytes)),
        ("Cycles", entry.cycles.map(|cycles| units::count(cycles.0))),
        ("Submission SHA-256", entry.source_sha256.clone()),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
