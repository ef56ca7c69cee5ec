//! The feedback page, which tells one entrant what went wrong.

use boardjudge_solvers::{Fault, Verdict};

use super::entrant::{add_hand_in, owner_and_name};
use super::explain::diagram;
use super::findings::{offence, sentence};
use super::leaderboard::decided;
use super::method::flags;
use super::own_grade::{add_costly_boards, add_examples};
use crate::analysis::Grade;
use crate::analysis::feedback::{Finding, Misses};
use crate::analysis::leaderboard::Leaderboard;
use crate::analysis::ranking::Standing;
use crate::document::text::meaning;
use crate::document::{Cell, Column, Document, Table, Tone, units};
use crate::record::{Entry, Status, Tally};

const BOARDS_DRAWN: usize = 12;

/// Who will read a feedback page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Organiser,
    /// The entry's owner, who is sent this page alone.
    Entrant,
    Anyone,
}

/// What there is to tell one entrant.
pub(super) struct Feedback<'a> {
    pub(super) board: &'a Leaderboard<'a>,
    pub(super) standing: &'a Standing<'a>,
    /// Absent if the boards are not at hand.
    pub(super) misses: Option<Misses<'a>>,
    pub(super) findings: Vec<Finding>,
}

impl Feedback<'_> {
    /// While the boards are secret, only the organiser sees any, or what the entry printed, which could quote one.
    /// A build sees no secret board, so its log is for the entrant too.
    pub(super) fn page(&self, reader: Reader) -> Document {
        let (entry, discreet) = (self.standing.entry, self.board.contest.secret && reader != Reader::Organiser);
        let has_log = !entry.log.trim().is_empty();
        let shows_log = has_log && (!discreet || (reader == Reader::Entrant && entry.status == Status::BuildFailed));
        let misses = self.misses.as_ref().filter(|misses| !misses.wrong.is_empty());
        let run = self.board.run;
        let grade =
            run.entrant_of(entry).filter(|_| reader != Reader::Anyone).and_then(|entrant| run.grade_of(entrant));
        let log = match (has_log, shows_log) {
            (false, _) => String::new(),
            (true, false) => " The organiser has its log.".to_owned(),
            (true, true) => format!(" See \"{}\" below.", log_heading(entry)),
        };
        let mut page = self.head(grade.as_ref(), &log);
        if reader != Reader::Entrant {
            page.navigate_to("Leaderboard", "../leaderboard.html").navigate_to("Index", "../index.html");
        }
        grade.iter().for_each(|grade| grade.add_account(&mut page, run));
        if shows_log && entry.status != Status::Ok {
            add_log(&mut page, entry);
        }
        if reader != Reader::Anyone {
            add_examples(&mut page, entry, run.rules);
        }
        if reader == Reader::Organiser {
            add_costly_boards(&mut page, entry, run.rules);
        }
        let notes = entry.warnings.iter().map(|warning| format!("Note: {}.", warning.trim_end_matches('.')));
        if !(entry.warnings.is_empty() && self.findings.is_empty()) {
            page.heading("What stands out").list(notes.chain(self.findings.iter().map(sentence)));
        }
        self.board.add_changed_boards(&mut page);
        if self.standing.rank.is_some() && entry.status != Status::BuildFailed {
            page.heading("Answers against the key").table(answers(&entry.tally));
        }
        if let Some(table) = misses.and_then(by_fault) {
            page.heading("Misses by fault").table(table);
        }
        if let Some(misses) = misses.filter(|_| !discreet) {
            add_boards(&mut page, misses);
        }
        if shows_log && entry.status == Status::Ok {
            add_log(&mut page, entry);
        }
        if discreet && (has_log != shows_log || misses.is_some()) {
            page.heading("Withheld").paragraph(
                "The boards are secret, so this page leaves out the wrong boards and whatever the entry or its \
                 compiler printed. The organiser has the full page.",
            );
        }
        page.heading("The entry").facts(particulars(self.board, self.standing));
        if let Some(entrant) = self.board.run.entrant_of(entry) {
            add_hand_in(&mut page, entrant);
        }
        page
    }

    /// `log` says where the log of a failed entry is.
    fn head(&self, grade: Option<&Grade>, log: &str) -> Document {
        let (Leaderboard { run, contest, .. }, entry) = (self.board, self.standing.entry);
        let mut page = Document::new(owner_and_name(run, entry));
        page.subtitle(format!("{}: feedback under {} rules and {} scoring", contest.title, run.rules, contest.scoring));
        page.warnings(flags(contest));
        if entry.status != Status::Ok {
            page.warning(format!("{}: {}", entry.status, entry.reason.replace('\n', " ")));
        }
        let headline = grade.map(|grade| grade.headline() + " ").unwrap_or_default();
        let failure = match entry.status {
            Status::Ok => String::new(),
            status => format!("This entry {}.{log} ", status.in_words()),
        };
        page.answer(failure + &headline + &answer(self.standing)).cautions(self.board.move_in_words(self.standing));
        if let Some(figures) = grade.map(Grade::highlights).filter(|figures| !figures.is_empty()) {
            page.highlights(figures);
        } else if self.standing.rank.is_some() {
            page.highlights(highlights(self.board, self.standing));
        }
        page
    }
}

fn answer(standing: &Standing) -> String {
    let Some(rank) = standing.rank else { return "It has no rank.".to_owned() };
    let (tally, holds) = (&standing.entry.tally, if standing.shared { "shares" } else { "has" });
    let subject = if standing.entry.status == Status::Ok { "This entry" } else { "It" };
    if standing.entry.status != Status::Ok && tally.correct() == 0 {
        return format!("{subject} {holds} rank {rank}.");
    }
    let answers = match tally.wrong() {
        0 => "every answer to the contest's boards right".to_owned(),
        wrong => format!("{} of {} wrong or missing", units::count(wrong), units::counted(tally.boards(), "answer")),
    };
    format!("{subject} {holds} rank {rank}, with {answers}.")
}

fn log_heading(entry: &Entry) -> &'static str {
    if entry.status == Status::BuildFailed { "Build log" } else { "Error output" }
}

fn add_log(page: &mut Document, entry: &Entry) {
    page.heading(log_heading(entry)).preformatted(&entry.log);
}

fn add_boards(page: &mut Document, misses: &Misses) {
    let drawn = misses.examples(BOARDS_DRAWN);
    page.heading("First wrong boards");
    if drawn.len() < misses.wrong.len() {
        let all = units::count(misses.wrong.len() as u64);
        page.paragraph(format!("{} of {all}: the earliest, and the first of each kind of miss.", drawn.len()));
    }
    page.chessboards(drawn.into_iter().map(|index| {
        let answer = misses.answer(index).map_or("a stray character".to_owned(), |answer| answer.to_string());
        let title = format!("Line {} is {}; answered {answer}", index + 1, misses.evidence.key[index]);
        diagram(misses.evidence, index, title)
    }));
}

fn highlights(board: &Leaderboard, standing: &Standing) -> Vec<[String; 3]> {
    let tally = &standing.entry.tally;
    let ranked = board.class(standing.entry.class).iter().filter(|other| other.rank.is_some()).count();
    let figure = |label: &str, value, of| [label.to_owned(), units::count(value), format!("of {}", units::count(of))];
    let rank = if standing.shared { "Shared rank" } else { "Rank" };
    let mut figures = vec![figure(rank, standing.rank.unwrap_or(0) as u64, ranked as u64)];
    if board.contest.counts_points(standing.entry.class) {
        figures.push(figure("Points", standing.points, board.max_points));
    }
    figures.push(figure("Right answers", tally.correct(), tally.boards()));
    figures.push(figure("Checks found", tally.checks_found(), tally.boards_with(Verdict::Check)));
    figures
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

fn particulars(board: &Leaderboard, standing: &Standing) -> Vec<(&'static str, String)> {
    let entry = standing.entry;
    let duration = |nanoseconds: u64| units::duration(nanoseconds as f64);
    let gap = board.gap_to_next_rank(standing);
    let (steps, reason) = decided::in_words(standing, gap);
    let function = board.run.function_samples(entry);
    let speed = standing.time.map(|time| {
        let time = if function.is_some() { time.map(|time| time / board.timed_boards(standing)) } else { time };
        let each = if function.is_some() { " a board," } else { "" };
        let range = time.bounded().map(|time| format!(" ({})", units::duration_range(time.low, time.high)));
        let rounds = units::counted(entry.rounds_ns.len() as u64, "round");
        format!("{}{}{each} over {rounds}", units::duration(time.value), range.unwrap_or_default())
    });
    let (decision, gap) = match gap.and_then(|(above, _)| above.rank) {
        _ if reason.is_empty() => (steps, None),
        Some(rank) => (steps, Some(format!("{reason} (rank {rank})"))),
        None => (format!("{steps} ({reason})"), None),
    };
    let facts = [
        ("Language", Some(entry.language.clone())),
        ("Status", Some(entry.status.to_string())),
        ("Place decided by", Some(decision)),
        ("Gap to the next rank", gap),
        ("Speed round", speed),
        (
            "Function clock",
            function.map(|samples| {
                let [timed, warm_up] =
                    [samples.timed_boards, samples.warm_up_boards].map(|boards| units::counted(boards, "board"));
                format!("{timed} in each round, after a warm-up of {warm_up}")
            }),
        ),
        ("Scoring run", entry.scoring_ns.map(|time| duration(time.0))),
        ("Startup", entry.startup_ns.map(|time| duration(time.0))),
        ("Claimed time", board.claim(entry).map(|time| duration(time.0))),
        ("Peak memory", entry.peak_memory_bytes.map(units::bytes)),
        ("Cycles", entry.cycles.map(|cycles| units::count(cycles.0))),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
