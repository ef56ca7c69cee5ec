//! The organiser's pages, and the changes of links that they offer.

use boardjudge_reports::live::Route;
use boardjudge_reports::pages::live::{Overview, Waiting};
use boardjudge_reports::record::file_stem;
use boardjudge_server::{Form, Reply, Response};
use itertools::Itertools;

use super::{Visit, not_found};
use crate::contest::statement;
use crate::course::exceptions;
use crate::course::roll::{JOIN, Member, ORGANISER};
use crate::serve::admission::Refusal;
use crate::serve::keeper::{Change, Wish};
use crate::serve::lock;
use crate::serve::queue::{Job, Lane, Task};

const MOST_JOBS_LISTED: usize = 30;

impl Visit {
    pub(super) fn overview(&self) -> Response {
        let roll = &self.view.roll;
        let join_link = self.view.links.token_of(JOIN).map(|token| self.live.address.link(token));
        let overview = Overview {
            competitors: &roll.competitors,
            results: &|version| self.live.results.of(version),
            state: &|version| self.live.state_of(version),
            problems: self.problems(),
            queue: self.jobs(),
            joining: (!roll.has_roster).then_some(join_link),
            page: self.page_number(),
        };
        self.page(|frame| frame.organiser(&overview))
    }

    fn problems(&self) -> Vec<String> {
        let settings = &self.view.terms.settings;
        let mut problems = lock(&self.live.problems)
            .values()
            .map(|text| format!("Problem: {}", text.split_whitespace().join(" ")))
            .collect_vec();
        if statement::is_stale(settings) {
            problems.push(
                "The kit states other terms than contest.toml. Write it again with `boardjudge init --kit`.".to_owned(),
            );
        }
        let entrants = self.view.roll.competitors.iter().map(|one| &one.entrant).collect_vec();
        for (title, table) in
            [("extensions", &settings.course.extensions), ("disqualified", &settings.course.disqualified)]
        {
            let strangers = table.keys().filter(|id| exceptions::find(id, &entrants).is_none());
            problems
                .extend(strangers.map(|id| format!("[{title}] names {id}, who is no entrant. Correct or remove it.")));
        }
        if self.live.queue().is_paused {
            problems.push("The queue is paused while the contest is judged. Uploads are still taken.".to_owned());
        }
        problems
    }

    /// The first jobs, and the number of all.
    fn jobs(&self) -> (Vec<Waiting>, usize) {
        let queue = self.live.queue();
        let note = |job: &Job| match (&job.failure, job.lane) {
            (Some(failure), _) => format!("to be tried again: {}", failure.reason),
            (None, Lane::Slow) => "waiting, after overrunning its turn".to_owned(),
            _ => "waiting".to_owned(),
        };
        let running = queue.running.iter().map(|job| (job, "running".to_owned()));
        let jobs = running.chain(queue.waiting.iter().map(|job| (job, note(job))));
        let listed = jobs.take(MOST_JOBS_LISTED).filter_map(|(job, note)| self.described(job, note)).collect();
        (listed, queue.waiting.len() + queue.running.iter().len())
    }

    fn described(&self, job: &Job, note: String) -> Option<Waiting> {
        let (id, what) = match &job.task {
            Task::Version(id) => (*id, "Version"),
            Task::Profile(id) => (*id, "Profile of version"),
            Task::PaceSetter(name) => {
                return Some(Waiting { owner: "pace-setter".to_owned(), work: name.clone(), route: None, note });
            }
        };
        let (competitor, version) = self.version(id).ok()?;
        Some(Waiting {
            owner: competitor.names(),
            work: format!("{what} {}", version.number),
            route: Some(Route::Version(id)),
            note,
        })
    }

    pub(super) fn true_leaderboard(&self) -> Response {
        self.page(|frame| frame.true_leaderboard(&self.board(None), &self.view.roll.competitors, self.page_number()))
    }

    pub(super) fn entrant(&self, stem: &str) -> Result<Response, Refusal> {
        let roll = &self.view.roll;
        let at = roll.competitors.iter().position(|one| file_stem(&one.entrant.id) == stem).ok_or_else(not_found)?;
        let link = |Member { key, name, .. }: &Member| {
            Some([key.clone(), name.clone(), self.live.address.link(self.view.links.token_of(key)?)])
        };
        let links = roll.members.iter().filter(|member| member.competitor == at).filter_map(link).collect_vec();
        Ok(self.page(|frame| frame.entrant(&self.own(at), &links)))
    }

    pub(super) fn new_link(self, stem: &str, reply: Reply) {
        if stem == ORGANISER {
            return self.relink(Wish::NewLink(ORGANISER.to_owned()), Route::Organiser, reply);
        }
        let roll = self.view.roll.clone();
        let Some(member) = roll.members.iter().find(|member| file_stem(&member.key) == stem) else {
            return reply.send(self.refuse(&not_found()));
        };
        let page = Route::Entrant(file_stem(&roll.competitors[member.competitor].entrant.id));
        self.relink(Wish::NewLink(member.key.clone()), page, reply);
    }

    pub(super) fn set_joining(self, form: &Form, reply: Reply) {
        self.relink(Wish::Joining { is_closed: form.field("joining") != "open" }, Route::Organiser, reply);
    }

    /// If the new link is the organiser's own, this browser stays signed in.
    fn relink(self, wish: Wish, next: Route, reply: Reply) {
        let token = self.token();
        let is_own = matches!(&wish, Wish::NewLink(id) if id == ORGANISER);
        let respond = move |visit: &Self, ()| match visit.live.view().links.token_of(ORGANISER) {
            Some(own) if is_own => visit.with_cookie(visit.redirect(&next), own),
            _ => visit.redirect(&next),
        };
        self.change(reply, |done| Change::Relink { token, wish, done }, respond);
    }
}
