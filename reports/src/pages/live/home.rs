//! An entrant's own page: where they stand, the forms for handing in, and all their versions.

use std::sync::Arc;

use itertools::Itertools;

use super::{Frame, figure};
use crate::document::{Axis, Cell, Chart, Column, Document, Field, Table, Tone, units};
use crate::live::{Competitor, HandedIn, Route, State, Summary};
use crate::pages::cells;
use crate::record::{LateRule, Participation};
use crate::text::listed;

/// The chart has so many of the last versions.
const CHARTED: usize = 100;

/// An entrant, and how its work stands.
pub struct Own<'a> {
    pub competitor: &'a Competitor,
    /// One for each version.
    pub states: Vec<State<Arc<Summary>>>,
    /// Its rank on the public leaderboard, and how many are ranked there.
    pub rank: Option<(usize, usize)>,
    /// Which page of its versions is shown, from 1.
    pub page: usize,
}

/// How one person can hand in.
pub struct Handing<'a> {
    pub name: &'a str,
    /// Why nothing is taken now, if that is so.
    pub refusal: Option<String>,
    /// Whether the statement and the kit can be had yet.
    pub has_opened: bool,
    /// In seconds from 1970, with any extension.
    pub deadline: Option<i64>,
    pub is_late: bool,
    pub languages: Vec<String>,
    pub limits: String,
    pub curl: String,
    pub link: String,
}

impl Competitor {
    /// The real names.
    pub fn names(&self) -> String {
        listed(self.entrant.members.iter().map(|member| &member.name))
    }
}

impl Frame<'_> {
    pub fn home(&self, own: &Own, handing: &Handing) -> Document {
        let entrant = &own.competitor.entrant;
        let mut page = self.page(&own.competitor.names());
        page.subtitle(format!("{}. The leaderboard calls you {}.", self.title, entrant.owner));
        if entrant.held.is_some() {
            page.warning("The organiser has to settle a question about your hand-ins before they can be graded.");
        }
        self.add_standing(&mut page, own);
        if handing.has_opened {
            page.links([
                self.card("Statement", &Route::Statement, "The task, the rules and the limits"),
                self.card("kit.zip", &Route::Kit, "Sample boards, and a starter in each language"),
            ]);
        }
        self.add_handing_in(&mut page, handing);
        self.add_versions(&mut page, own, &Route::Home);
        page.heading("Your link");
        page.paragraph(format!("It signs you in as {} on any device. Keep it, and show it to nobody.", handing.name));
        page.preformatted(&handing.link).form(self.form(&Route::SignOut, Vec::new(), "Sign out"));
        page
    }

    /// Says which version counts, and gives its figures.
    pub(super) fn add_standing(&self, page: &mut Document, Own { competitor, states, rank, .. }: &Own) {
        let Some(at) = competitor.counts.filter(|_| !competitor.is_disqualified()) else {
            page.answer(match competitor.entrant.participation {
                Participation::Disqualified(_) => "This entry is disqualified.",
                _ if competitor.versions.is_empty() => "Nothing has been handed in yet.",
                _ => "No version counts at present.",
            });
            return;
        };
        let version = &competitor.versions[at];
        page.answer(format!("Version {} counts.", version.number));
        let rank = rank.map(|(rank, of)| figure("Rank", rank, format!("of {of}, on the public leaderboard")));
        if let Some(result) = states[at].result() {
            page.highlights(self.figures(version, result).into_iter().chain(rank));
        }
    }

    fn add_handing_in(&self, page: &mut Document, handing: &Handing) {
        page.heading("Hand in");
        if let Some(refusal) = &handing.refusal {
            page.warning(refusal);
            return;
        }
        let late = match self.terms.late {
            LateRule::Accept => "Later work is marked as late.".to_owned(),
            LateRule::Penalty(percent) => format!("Later work loses {percent}% for each day or part of a day."),
            LateRule::Refuse => "Later work is refused.".to_owned(),
        };
        match handing.deadline.map(self.shown_time) {
            Some(time) if handing.is_late => page.warning(format!("Your deadline was {time}. {late}")),
            Some(time) => page.paragraph(format!("Your deadline is {time}. {late}")),
            None => page,
        };
        page.paragraph(format!("Your newest version counts, even if an earlier one was better. {}", handing.limits));
        page.form(self.form(&Route::Submit, vec![Field::Files("file", "Source files, or a zip")], "Upload"));
        if !handing.languages.is_empty() {
            let language = Field::Choice("language", "Language", handing.languages.clone());
            page.form(self.form(&Route::Submit, vec![Field::Code("code", "Or paste your code"), language], "Hand in"));
        }
        page.paragraph("Or from a terminal:").preformatted(&handing.curl);
    }

    /// `route` is that of the page itself.
    pub(super) fn add_versions(&self, page: &mut Document, own: &Own, route: &Route) {
        let competitor = own.competitor;
        let rows = competitor.versions.iter().zip(&own.states).rev().collect_vec();
        if rows.is_empty() {
            return;
        }
        let number = |version: &HandedIn| {
            let counts = competitor.counting().is_some_and(|counting| counting.id == version.id);
            let cell = Cell::number(version.number as f64, format!("Version {}", version.number));
            let cell = cell.link(self.path(&Route::Version(version.id)));
            if counts { cell.tone(Tone::Strong).note("counts") } else { cell }
        };
        let grade = |version: &HandedIn, state: &State<Arc<Summary>>| {
            let marks = state.result().and_then(|result| result.marks);
            cells::number(marks.map(|marks| version.grade(marks, self.terms)), |grade| grade.to_string())
        };
        let is_team = competitor.entrant.members.len() > 1;
        let (shown, links) = self.paged(route, rows.len(), own.page);
        let table = Table::of(&rows[shown])
            .column("Version", |(version, _)| number(version))
            .column(Column::text("Handed in").minor(), |(version, _)| Cell::text(self.arrival(version)))
            .column(Column::text("By").minor(), |(version, _)| Cell::text(if is_team { &version.sender } else { "" }))
            .column("Result", |(_, state)| state.cell())
            .number("Time a board", |(_, state)| state.result().map(Summary::speed).unwrap_or_default())
            .number("Predicted grade", |(version, state)| grade(version, state));
        page.heading("Versions").table(table.build());
        if !links.is_empty() {
            page.links(links);
        }
        if let Some(chart) = times(&rows[..rows.len().min(CHARTED)]) {
            page.chart(&chart, "The time of each version, with its interval. Lower is faster.");
        }
    }

    /// When it came, and whether that was late.
    pub(super) fn arrival(&self, version: &HandedIn) -> String {
        let parts = [
            version.time.map(self.shown_time),
            (!version.is_upload).then(|| "imported".to_owned()),
            (version.days_late > 0).then(|| format!("{} late", units::counted(version.days_late.into(), "day"))),
            version.is_refused.then(|| "refused".to_owned()),
        ];
        parts.into_iter().flatten().join(", ")
    }
}

fn times(newest_first: &[(&HandedIn, &State<Arc<Summary>>)]) -> Option<Chart> {
    let timed = newest_first.iter().rev().filter_map(|(version, state)| {
        let result = state.result()?;
        Some((version.number, result.ns_per_board?, result))
    });
    let timed = timed.collect_vec();
    let most = timed.iter().map(|(_, ns, result)| result.interval_ns.map_or(*ns, |(_, high)| high)).reduce(f64::max)?;
    let labels = timed.iter().map(|(number, ..)| number.to_string()).collect_vec();
    let mut chart = Chart::new(Axis::labelled("version", &labels), Axis::linear("ns a board", 0.0, most));
    let correct = timed.iter().zip(0..).filter(|((.., result), _)| result.is_correct);
    chart.line(0, &correct.map(|((_, ns, _), x)| (f64::from(x), *ns)).collect_vec());
    for ((number, ns, result), x) in timed.iter().zip((0..).map(f64::from)) {
        let series = usize::from(!result.is_correct);
        if let Some((low, high)) = result.interval_ns {
            chart.line(series, &[(x, low), (x, high)]);
        }
        chart.point(series, x, *ns, &format!("Version {number}: {}", units::duration(*ns)));
    }
    if timed.iter().any(|(.., result)| !result.is_correct) {
        chart.legend(0, "correct").legend(1, "wrong");
    }
    Some(chart)
}
