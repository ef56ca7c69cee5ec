//! Puts a finding into words, with its board drawn.

use boardjudge_reports::analysis::Explanation;
use boardjudge_reports::record::{Status, WrongBoard};
use boardjudge_reports::text::visible;
use boardjudge_reports::units;
use boardjudge_solvers::{Rules, Solver, Verdict, reference};
use itertools::Itertools;
use serde::Serialize;

use super::Line;
use super::case::{Case, Symptom, size};
use super::examine::Finding;
use boardjudge_entry::Failure;

const MOST_LOG_LINES: usize = 30;
const MOST_QUOTED_LINES: usize = 4;

/// One failure, as it is reported.
#[derive(Default, Serialize)]
pub struct Problem {
    pub title: String,
    /// The name of the known mistake.
    mistake: Option<String>,
    board: Option<String>,
    men: Option<usize>,
    expected: Option<Verdict>,
    answered: Option<Verdict>,
    /// How many lines it takes to show it.
    boards: usize,
    /// Everything that is printed under the title.
    pub text: String,
    #[serde(skip)]
    pub lines: Vec<Line>,
    /// For a page, which draws the board itself: the text without the drawing, and the board.
    #[serde(skip)]
    pub remarks: String,
    #[serde(skip)]
    pub shown: Option<WrongBoard>,
}

impl Problem {
    /// A failure that belongs to no board.
    pub fn general(title: String, log: &str) -> Self {
        Self { title, text: excerpt(log), remarks: excerpt(log), ..Self::default() }
    }

    pub fn of(finding: &Finding, rules: Rules) -> Self {
        let (case, line) = (&finding.case, finding.case.line());
        let expected = reference::verdict(line, rules);
        let answered = case.answer().filter(|_| !case.symptom.is_failure());
        let lead = match (&case.reply.failure, answered) {
            (Some(Failure { reason, .. }), _) => visible(reason),
            (None, Some(answer)) => format!("It answers {answer}, and the right answer is {expected}."),
            (None, None) => format!("It gives none of I, V and C, and the right answer is {expected}."),
        };
        let log = case.reply.failure.iter().map(|failure| excerpt(&failure.log));
        let drawing = Explanation::new(line, rules, None).document().terminal();
        let text = |drawing: Option<String>| {
            let parts = [lead.clone()].into_iter().chain(company(finding)).chain(drawing).chain(log.clone());
            parts.filter(|part| !part.is_empty()).map(|part| part.trim_end().to_owned()).join("\n\n")
        };
        Self {
            title: match finding.known {
                Some(known) => format!("It {} (the known mistake `{}`)", known.mistake(), known.name()),
                None => title(case),
            },
            mistake: finding.known.map(|known| known.name().to_owned()),
            board: Some(line.escape_ascii().to_string()),
            men: Some(size(line).0),
            expected: Some(expected),
            answered,
            boards: case.lines.len(),
            text: text(Some(drawing)),
            remarks: text(None),
            shown: Some(WrongBoard { line: line.clone(), answer: answered }),
            lines: case.lines.to_vec(),
        }
    }
}

fn title(case: &Case) -> String {
    match case.symptom {
        Symptom::Failed(Status::TimeLimit) => "It hangs".to_owned(),
        Symptom::Failed(Status::Crashed) => "It crashes".to_owned(),
        Symptom::Failed(status) => format!("It fails with the status {}", status.name()),
        _ if case.lines.len() > 1 => "Its answer depends on the other lines".to_owned(),
        Symptom::Accepts(fault) => format!("It accepts a line with the fault `{fault}`"),
        Symptom::Rejects => "It rejects a valid board".to_owned(),
        Symptom::FalseCheck => "It sees a check where there is none".to_owned(),
        Symptom::NoAnswer => "It gives no answer".to_owned(),
        Symptom::MissedCheck(man) => {
            let names = [(b'Q', "queen"), (b'R', "rook"), (b'B', "bishop"), (b'N', "knight")];
            format!("It misses a check by a {}", names.iter().find(|name| name.0 == man).map_or("pawn", |name| name.1))
        }
    }
}

/// What else it takes to see the failure.
fn company(Finding { case, repeats, .. }: &Finding) -> Vec<String> {
    let (count, mut notes) = (case.lines.len(), Vec::new());
    if !repeats {
        notes.push(
            "A second run on the same lines did not fail. Look for memory that is not initialised, or a race."
                .to_owned(),
        );
    } else if count > 1 {
        let calls = match &case.calls[..] {
            [] => String::new(),
            [size] => format!(", given in calls of {size}"),
            sizes => format!(", given in calls of {}, {} and so on", sizes[0], sizes[1]),
        };
        let (place, count) = (units::count(case.target as u64 + 1), units::count(count as u64));
        notes.push(format!("The line below is number {place} of {count}{calls}. By itself it does not fail."));
    }
    if (2..=MOST_QUOTED_LINES).contains(&count) {
        let quote = |line: &Line| match line.get(..80) {
            Some(start) => format!("    \"{}\"... ({} bytes)", start.escape_ascii(), units::count(line.len() as u64)),
            None => format!("    \"{}\"", line.escape_ascii()),
        };
        notes.push(case.lines.iter().map(quote).join("\n"));
    }
    if case.reply.failure.is_none() && case.reply.answers.len() != count {
        let answers = units::counted(case.reply.answers.len() as u64, "answer");
        notes.push(format!("It wrote {answers} for {}.", units::counted(count as u64, "line")));
    }
    notes
}

/// A sanitizer's report ends with a map of its own memory, which helps nobody here.
fn excerpt(log: &str) -> String {
    let lines = log.trim().lines().take_while(|line| !line.starts_with("Shadow bytes")).take(MOST_LOG_LINES);
    lines.map(|line| visible(&line.replace('\t', "    "))).join("\n")
}
