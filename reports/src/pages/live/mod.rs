//! The pages of a live contest. Each is a method of the [`Frame`], which holds what they all share.
//!
//! Pages decide nothing about access. Each shows all that it is given.

// Only the boardjudge binary uses this module, so its items are documented where a name does not say enough.
#![allow(missing_docs)]

mod board;
mod home;
mod organiser;
mod statement;
mod version;

use std::ops::Range;
use std::sync::Arc;

pub use home::{Handing, Own};
pub use organiser::{Overview, Waiting};
pub use version::{OneVersion, StoredSource};

use crate::document::{Cell, Document, Field, Form, Tone, units};
use crate::live::{Route, State, Summary};
use crate::record::{CourseTerms, Status};

/// The field that proves a form to be from one of these pages.
pub const FORM_TOKEN: &str = "form_token";

/// A longer table goes on over several pages.
const ROWS_ON_A_PAGE: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Anyone,
    Entrant,
    Organiser,
}

pub struct Frame<'a> {
    pub title: &'a str,
    /// The path under which the site lies, with no slash at its end.
    pub root: &'a str,
    pub reader: Reader,
    pub form_token: &'a str,
    pub terms: &'a CourseTerms,
    /// Puts seconds from 1970 into words.
    pub shown_time: &'a dyn Fn(i64) -> String,
}

impl Frame<'_> {
    /// A page that says one thing, such as why a request was refused.
    pub fn message(&self, title: &str, text: &str) -> Document {
        let mut page = self.page(title);
        page.answer(text);
        page
    }

    /// What the join link shows.
    pub fn joining(&self, link: &Route) -> Document {
        let mut page = self.page("Join the contest");
        page.paragraph("Only the organiser sees your name and address. The leaderboard shows a made-up name.");
        let fields =
            vec![Field::Line("name", "Your name"), Field::OptionalEmail("email", "Your email address, if you like")];
        page.form(self.form(link, fields, "Join"));
        page
    }

    /// What a personal link shows if another site has led someone to it who is signed in already.
    pub fn switching(&self, link: &Route, name: &str) -> Document {
        let mut page = self.page("This is someone else's link");
        page.answer(format!("You are signed in already, and this link signs you in as {name}."));
        page.paragraph("Whatever you hand in after that is theirs, and they can read it.");
        page.form(self.form(link, Vec::new(), &format!("Go on as {name}")));
        page
    }

    fn page(&self, title: &str) -> Document {
        let mut page = Document::new(title);
        if title != self.title {
            page.subtitle(self.title);
        }
        let links = match self.reader {
            Reader::Anyone => vec![("My entry", Route::Home)],
            Reader::Entrant => vec![("My entry", Route::Home), ("Statement", Route::Statement)],
            Reader::Organiser => vec![("Organiser", Route::Organiser), ("Statement", Route::Statement)],
        };
        for (label, route) in links.into_iter().chain([("Leaderboard", Route::Leaderboard)]) {
            page.navigate_to(label, &self.path(&route));
        }
        page
    }

    fn path(&self, route: &Route) -> String {
        format!("{}{route}", self.root)
    }

    fn card(&self, label: &str, route: &Route, note: &str) -> [String; 3] {
        [label.to_owned(), self.path(route), note.to_owned()]
    }

    fn form(&self, route: &Route, mut fields: Vec<Field>, button: &str) -> Form {
        fields.insert(0, Field::Hidden(FORM_TOKEN, self.form_token.to_owned()));
        Form { action: self.path(route), fields, button: crate::text::visible(button) }
    }

    /// The rows of the page with this number, from 1, and links to the pages beside it.
    fn paged(&self, route: &Route, rows: usize, number: usize) -> (Range<usize>, Vec<[String; 3]>) {
        let last = rows.div_ceil(ROWS_ON_A_PAGE).max(1);
        let number = number.clamp(1, last);
        let range = |number: usize| (number - 1) * ROWS_ON_A_PAGE..rows.min(number * ROWS_ON_A_PAGE);
        let link = |(label, number): (&str, usize)| {
            let Range { start, end } = range(number);
            [
                label.to_owned(),
                format!("{}?page={number}", self.path(route)),
                format!("{} to {end} of {rows}", start + 1),
            ]
        };
        let beside = [("Previous", number - 1), ("Next", number + 1)].into_iter();
        (range(number), beside.filter(|(_, number)| (1..=last).contains(number)).map(link).collect())
    }
}

fn figure(label: &str, value: impl ToString, note: impl ToString) -> [String; 3] {
    [label.to_owned(), value.to_string(), note.to_string()]
}

impl Summary {
    /// The result in a word or two.
    fn verdict(&self) -> Cell {
        match self.status {
            Status::Ok if self.is_correct => Cell::text("correct").tone(Tone::Good),
            Status::Ok => Cell::text("wrong").tone(Tone::Bad),
            Status::Unavailable => Cell::text(self.status.name()).tone(Tone::Doubtful),
            status => Cell::text(status.name()).tone(Tone::Bad),
        }
    }

    fn interval(&self) -> String {
        self.interval_ns.map(|(low, high)| units::duration_range(low, high)).unwrap_or_default()
    }

    /// Its time or its cycles for one board.
    fn speed(&self) -> Cell {
        match (self.ns_per_board, self.cycles_per_board) {
            (Some(ns), _) => Cell::duration(ns).detail(self.interval()),
            (_, Some(cycles)) => Cell::number(cycles, format!("{} cycles", units::figure(cycles))),
            _ => Cell::default(),
        }
    }
}

impl State<Arc<Summary>> {
    fn result(&self) -> Option<&Summary> {
        if let Self::Done(result) = self { Some(result) } else { None }
    }

    fn cell(&self) -> Cell {
        match self {
            Self::Queued(place) => Cell::text(format!("number {place} in the queue")).tone(Tone::Quiet),
            Self::Running => Cell::text("running").tone(Tone::Quiet),
            Self::Done(result) => result.verdict(),
            Self::Idle => Cell::text("replaced").tone(Tone::Quiet),
        }
    }
}
