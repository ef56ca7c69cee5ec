//! The organiser's pages: the whole contest, and one entrant.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;

use super::{Frame, Own, figure};
use crate::document::{Cell, Column, Document, Field, Table};
use crate::live::{Competitor, HandedIn, Results, Route, State, Summary};
use crate::pages::cells;
use crate::record::{Status, file_stem};
use crate::text::sentence;

const RELOAD_SECONDS: u32 = 30;
const MOST_MISTAKES: usize = 10;

pub struct Overview<'a> {
    pub competitors: &'a [Competitor],
    pub results: Results<'a>,
    pub state: &'a dyn Fn(&HandedIn) -> State<Arc<Summary>>,
    /// What the organiser has to mend, or should know.
    pub problems: Vec<String>,
    /// The first jobs of the queue, and the number of all.
    pub queue: (Vec<Waiting>, usize),
    /// Absent if the contest has a roster. It holds the join link, unless that is closed.
    pub joining: Option<Option<String>>,
    /// Which page of the entrants is shown, from 1.
    pub page: usize,
}

/// A job in the queue.
pub struct Waiting {
    pub owner: String,
    pub work: String,
    pub route: Option<Route>,
    pub note: String,
}

impl Frame<'_> {
    pub fn organiser(&self, overview: &Overview) -> Document {
        let mut page = self.page("Organiser");
        page.reload_after(RELOAD_SECONDS).cautions(&overview.problems);
        let (missing, present): (Vec<_>, Vec<_>) = overview.competitors.iter().partition(|one| one.versions.is_empty());
        let latest =
            present.iter().filter_map(|one| one.versions.iter().rev().find_map(overview.results)).collect_vec();
        page.highlights([
            figure("Handed in", present.len(), format!("of {} entrants", overview.competitors.len())),
            figure("Correct", latest.iter().filter(|result| result.is_correct).count(), "in their latest result"),
            figure("Versions", present.iter().map(|one| one.versions.len()).sum::<usize>(), "stored"),
            figure("Queue", overview.queue.1, "waiting or running"),
        ]);
        page.links([self.card("Leaderboard with names", &Route::TrueLeaderboard, "No freeze stops it")]);
        self.add_joining(&mut page, overview);
        self.add_queue(&mut page, &overview.queue.0);
        add_mistakes(&mut page, &latest);
        self.add_entrants(&mut page, overview);
        if !missing.is_empty() {
            page.heading("Not handed in").paragraph(missing.iter().map(|one| one.names()).join("; "));
        }
        page.heading("Your link")
            .paragraph("A new link ends the old one. It goes into `links.csv`, and you stay signed in.");
        page.form(self.form(&Route::NewLink("organiser".to_owned()), Vec::new(), "Issue a new link for yourself"));
        page.form(self.form(&Route::SignOut, Vec::new(), "Sign out"));
        page
    }

    /// `links` has each member's ID, name and link.
    pub fn entrant(&self, own: &Own, links: &[[String; 3]]) -> Document {
        let entrant = &own.competitor.entrant;
        let mut page = self.page(&own.competitor.names());
        page.subtitle(format!("The ID is {}, and the public name is {}.", entrant.id, entrant.owner));
        page.cautions(entrant.held.iter().map(|held| format!("The grade is held: {held}.")));
        self.add_standing(&mut page, own);
        let extension = entrant.extension.iter().map(|time| format!("The deadline is extended to {time}."));
        page.list(extension.chain(entrant.notes.iter().map(|note| sentence(note))));
        self.add_versions(&mut page, own, &Route::Entrant(file_stem(&entrant.id)));
        page.heading("Links").paragraph(match links {
            [] => "Only those on the roster get a link. Add this entrant with `import --roster`.",
            _ => "A new link ends the old one at once, and signs out whoever used that.",
        });
        for [id, name, link] in links {
            let button = format!("Issue a new link for {name}");
            page.preformatted(link).form(self.form(&Route::NewLink(file_stem(id)), Vec::new(), &button));
        }
        page
    }

    fn add_joining(&self, page: &mut Document, overview: &Overview) {
        let Some(link) = &overview.joining else { return };
        page.heading("Joining");
        let (wish, button) = if let Some(link) = link {
            page.paragraph("Anyone who has this link can join:").preformatted(link);
            ("closed", "Close the join link")
        } else {
            page.paragraph("Nobody can join. Those who have joined keep their own links.");
            ("open", "Open a new join link")
        };
        page.form(self.form(&Route::Joining, vec![Field::Hidden("joining", wish.to_owned())], button));
    }

    fn add_queue(&self, page: &mut Document, queue: &[Waiting]) {
        page.heading("Queue");
        if queue.is_empty() {
            page.paragraph("Nothing is waiting.");
            return;
        }
        let work = |job: &Waiting| match &job.route {
            Some(route) => Cell::text(&job.work).link(self.path(route)),
            None => Cell::text(&job.work),
        };
        let table = Table::of(queue).column("Entrant", |job| Cell::text(&job.owner)).column("Work", work);
        page.table(table.column("State", |job| Cell::text(&job.note)).build().unsortable());
    }

    fn add_entrants(&self, page: &mut Document, overview: &Overview) {
        let (shown, links) = self.paged(&Route::Organiser, overview.competitors.len(), overview.page);
        let with_state = |one| {
            let version = Competitor::counting(one).or(one.versions.last());
            (one, version.map(|version| (version, (overview.state)(version))))
        };
        let rows = overview.competitors[shown].iter().map(with_state).collect_vec();
        let name = |one: &Competitor| {
            let cell = Cell::text(one.names()).link(self.path(&Route::Entrant(file_stem(&one.entrant.id))));
            if one.entrant.held.is_some() { cell.note("held") } else { cell }
        };
        let grade = |(version, state): &(&HandedIn, State<Arc<Summary>>)| {
            Some(version.grade(state.result()?.marks?, self.terms))
        };
        let table = Table::of(&rows)
            .column("Entrant", |(one, _)| name(one))
            .column(Column::text("ID").minor(), |(one, _)| Cell::text(&one.entrant.id))
            .column(Column::text("Public name").minor(), |(one, _)| Cell::text(&one.entrant.owner))
            .minor_number("Versions", |(one, _)| Cell::count(one.versions.len() as u64))
            .column("Result", |(_, last)| last.as_ref().map_or(Cell::text("not handed in"), |(_, state)| state.cell()))
            .minor_number("Time a board", |(_, last)| {
                last.as_ref().and_then(|(_, state)| state.result()).map(Summary::speed).unwrap_or_default()
            })
            .number("Predicted grade", |(_, last)| {
                cells::number(last.as_ref().and_then(grade), |grade| grade.to_string())
            });
        page.heading("Entrants");
        match rows.is_empty() {
            true => page
                .paragraph("There are none yet. Hand out the join link, or add a class list with `import --roster`."),
            false => page.table(table.build()),
        };
        if !links.is_empty() {
            page.links(links);
        }
    }
}

/// Counts each entrant's latest result.
fn add_mistakes(page: &mut Document, latest: &[Arc<Summary>]) {
    let mistakes = latest.iter().flat_map(|result| match (result.status, &result.mistakes[..]) {
        (Status::Ok, []) if !result.is_correct => vec!["It gives wrong answers".to_owned()],
        (Status::Ok, _) | (_, [_, ..]) => result.mistakes.clone(),
        (status, []) => vec![format!("Its status is {status}")],
    });
    let counts = mistakes.counts().into_iter().sorted_by_key(|(title, count)| (Reverse(*count), title.clone()));
    let counts = counts.take(MOST_MISTAKES).collect_vec();
    if !counts.is_empty() {
        let table = Table::of(&counts)
            .column("Mistake", |(title, _)| Cell::text(title.replace('`', "")))
            .number("Entrants", |&(_, count)| Cell::count(count as u64).bar(count as f64, latest.len() as f64));
        page.heading("Commonest mistakes").table(table.build());
    }
}
