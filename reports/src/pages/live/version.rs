//! The page of one version, and that of its profile.

use std::sync::Arc;

use itertools::Itertools;

use super::{Frame, Reader, figure};
use crate::analysis::Marks;
use crate::document::{Document, units};
use crate::live::{Competitor, Details, Finding, HandedIn, Route, State, Summary};
use crate::pages::own_grade::draw;
use crate::record::{BoardKind, Class, Profile, Status, file_stem};
use crate::text::sentence;

/// A page reloads sooner when its turn is near.
const NEAR_PLACES: usize = 5;

pub struct OneVersion<'a> {
    pub competitor: &'a Competitor,
    pub version: &'a HandedIn,
    pub state: State<Arc<Summary>>,
    pub details: Option<Details>,
    /// Whether the result is from before a change of the contest's settings.
    pub is_stale: bool,
    /// Why the queue is not moving for it, if it is not.
    pub delay: Option<&'static str>,
    pub files: Vec<StoredSource>,
    pub may_enter_again: bool,
}

pub struct StoredSource {
    pub name: String,
    pub bytes: u64,
    /// If it is short, and is text.
    pub text: Option<String>,
}

impl Frame<'_> {
    pub fn version(&self, one: &OneVersion) -> Document {
        let OneVersion { competitor, version, .. } = *one;
        let mut page = self.page(&format!("Version {}", version.number));
        let counts = competitor.counting().is_some_and(|counting| counting.id == version.id);
        let standing = if counts { "This version counts." } else { "This version does not count." };
        page.subtitle(format!("From {}, {}. {standing}", version.sender, self.arrival(version)));
        if self.reader == Reader::Organiser {
            page.navigate_to(&competitor.names(), &self.path(&Route::Entrant(file_stem(&competitor.entrant.id))));
        }
        match &one.state {
            State::Done(result) => {
                page.answer(conclusion(result, one.details.as_ref())).highlights(self.figures(version, result));
                page.cautions(one.is_stale.then_some("This result is from before a change of the contest's settings."));
                one.details.iter().for_each(|details| self.add_details(&mut page, version, result, details));
            }
            State::Idle => _ = page.answer("A newer version took its place in the queue."),
            waiting => _ = add_wait(&mut page, waiting, "It is safely stored, and").cautions(one.delay),
        }
        if one.may_enter_again && !counts {
            page.form(self.form(&Route::EnterAgain(version.id), Vec::new(), "Enter this version again"));
        }
        page.heading("Files");
        let card = |(place, file): (usize, &StoredSource)| {
            self.card(&file.name, &Route::File(version.id, place), &units::bytes(file.bytes))
        };
        page.links(one.files.iter().enumerate().map(card));
        for (name, text) in one.files.iter().filter_map(|file| Some((&file.name, file.text.as_ref()?))) {
            page.paragraph(format!("{name}:")).preformatted(text);
        }
        page
    }

    /// The large figures of a result.
    pub(super) fn figures(&self, version: &HandedIn, result: &Summary) -> Vec<[String; 3]> {
        let grade =
            |marks| figure("Predicted grade", version.grade(marks, self.terms), format!("of {}", result.most_marks));
        let boards = format!("of {} practice boards", units::count(result.tally.boards()));
        let figures = [
            result.marks.map(grade),
            (result.status == Status::Ok).then(|| figure("Wrong", units::count(result.tally.wrong()), boards)),
            result.ns_per_board.map(|ns| figure("Time a board", units::duration(ns), result.interval())),
            result.cycles_per_board.map(|cycles| figure("Cycles a board", units::figure(cycles), "")),
        ];
        figures.into_iter().flatten().collect()
    }

    fn add_details(&self, page: &mut Document, version: &HandedIn, result: &Summary, details: &Details) {
        let entry = &details.entry;
        add_findings(page, details);
        if result.marks.is_some() && entry.build.is_some() {
            page.heading("How the grade is reached");
            Marks::of(entry, &details.scheme).add_arithmetic(page);
            let penalty = self.terms.late.penalty_percent(version.days_late);
            let days = units::counted(version.days_late.into(), "day");
            page.list((penalty > 0.0).then(|| format!("Less {penalty}%, for {days} late.")));
            page.paragraph("The final grade comes from other boards, on this machine. It may differ by a mark or two.");
        }
        if entry.class == Class::Host && result.ns_per_board.is_some() {
            page.links([self.card("Profile", &Route::Profile(version.id), "Which lines cost the most")]);
        }
        page.heading("Build");
        if let Some(build) = &entry.build {
            let facts = [
                ("Program", Some(build.program.clone())),
                ("Built with", build.command()),
                ("Compiler", build.version.clone()),
            ];
            page.facts(facts.into_iter().filter_map(|(label, value)| Some((label, value?))));
        }
        page.list(entry.warnings.iter().map(|warning| sentence(warning)));
        match (&entry.build, details.build_log.trim()) {
            (Some(_), "") => page.paragraph("The build printed nothing."),
            (None, "") => page.paragraph(&entry.reason),
            (_, log) => page.preformatted(log),
        };
        if !entry.log.trim().is_empty() {
            page.heading("What it printed").preformatted(&entry.log);
        }
    }

    pub fn profile(&self, version: &HandedIn, state: &State<Profile>) -> Document {
        let mut page = self.page(&format!("Profile of version {}", version.number));
        page.navigate_to(&format!("Version {}", version.number), &self.path(&Route::Version(version.id)));
        match state {
            State::Done(profile) => profile.add_all(&mut page),
            State::Idle => {
                page.paragraph(
                    "A profile counts the instructions and the simulated misses of each line, in C, C++ or Rust.",
                );
                page.form(self.form(&Route::Profile(version.id), Vec::new(), "Make the profile"));
            }
            waiting => _ = add_wait(&mut page, waiting, "The profile"),
        }
        page
    }
}

fn add_wait<'a, T>(page: &'a mut Document, state: &State<T>, subject: &str) -> &'a mut Document {
    match *state {
        State::Queued(place) => {
            page.answer(format!("{subject} is number {place} in the queue."));
            page.reload_after(if place <= NEAR_PLACES { 2 } else { 10 })
        }
        _ => page.answer(format!("{subject} is being built and run now.")).reload_after(2),
    };
    page.paragraph("This page updates by itself.")
}

fn conclusion(result: &Summary, details: Option<&Details>) -> String {
    let has_failed_timing = details.and_then(|details| details.entry.timing.as_ref()?.failure.as_ref());
    match (result.status, has_failed_timing) {
        (Status::Ok, _) if !result.is_correct => "It gives wrong answers.".to_owned(),
        (Status::Ok, Some(failure)) => sentence(failure),
        (Status::Ok, None) if result.mistakes.is_empty() => "Every answer is right.".to_owned(),
        (Status::Ok, None) => {
            "It passes the graded tests, but has a problem that the final boards may show.".to_owned()
        }
        (status, _) => format!("The status is {status}. {}", details.map_or("", |details| &details.entry.reason)),
    }
}

/// What `check` found, and then the wrong boards of the graded runs that are of other kinds.
fn add_findings(page: &mut Document, Details { entry, findings, rules, .. }: &Details) {
    let kind = |line: &[u8]| BoardKind::of(line, *rules);
    let found = findings.iter().filter_map(|finding| Some(kind(&finding.board.as_ref()?.line))).collect_vec();
    let of_tests = entry.correctness.iter().flat_map(|correctness| &correctness.examples);
    let others = of_tests.chain(entry.timing.iter().flat_map(|timing| &timing.examples));
    let others =
        others.filter(|board| !found.contains(&kind(&board.line))).unique_by(|board| kind(&board.line)).collect_vec();
    if findings.is_empty() && others.is_empty() {
        return;
    }
    page.heading("What to mend");
    for Finding { title, remarks, board } in findings {
        page.warning(sentence(title));
        match remarks.contains('\n') {
            true => page.preformatted(remarks),
            false => page.paragraph(remarks),
        };
        if let Some(board) = board {
            draw(page, [board], *rules);
        }
    }
    if !others.is_empty() {
        page.paragraph(if findings.is_empty() {
            "It answers these wrongly:"
        } else {
            "It also answers these wrongly:"
        });
        draw(page, others, *rules);
    }
}
