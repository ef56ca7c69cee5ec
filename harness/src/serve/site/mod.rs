//! Answers requests. Every one passes `access` first, and only then reaches its handler.
//!
//! `leaderboard` has the public pages, `signing_in` the links, `entrant` and `version` an entrant's own pages, `handing_in`
//! the uploads, and `organiser` the rest. Nothing here logs a request, since its path may hold a token.

mod access;
mod entrant;
mod handing_in;
mod leaderboard;
mod organiser;
mod signing_in;
mod version;

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};
use boardjudge_reports::document::Document;
use boardjudge_reports::live::Route;
use boardjudge_reports::pages::live::{Frame, Reader};
use boardjudge_server::{Bytes, Form, FormError, Method, Reply, Request, Response, Step};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::admission::Refusal;
use super::keeper::{Change, Done};
use super::links::Holder;
use super::{Live, Trouble, View};
use access::Session;

const HTML: &str = "text/html; charset=utf-8";
/// Of a form that has no files.
const MOST_FORM_BYTES: u64 = 16 << 10;

struct Site {
    live: Arc<Live>,
    leaderboard: Mutex<Option<leaderboard::Cached>>,
    kit: Mutex<Option<entrant::Kit>>,
    /// How many uploads each entrant has on their way, by its ID.
    uploading: Mutex<HashMap<String, usize>>,
}

/// One request, with the contest as it was when the request came.
struct Visit {
    site: Arc<Site>,
    live: Arc<Live>,
    view: Arc<View>,
    request: Request,
    session: Option<Session>,
    /// Whether it is answered in JSON.
    is_api: bool,
    now: i64,
}

struct Router(Arc<Site>);

pub(super) fn serve(listener: TcpListener, live: Arc<Live>) -> Result<()> {
    let site = Site { live, leaderboard: Mutex::default(), kit: Mutex::default(), uploading: Mutex::default() };
    match boardjudge_server::serve(listener, Arc::new(Router(Arc::new(site)))).context("cannot serve")? {}
}

impl boardjudge_server::Site for Router {
    fn begin(&self, request: Request) -> Step {
        let live = self.0.live.clone();
        let route = live.address.route(request.path());
        let is_api = matches!(route, Some(Route::ApiSubmit | Route::ApiVersion(_)));
        let view = live.view();
        let session = Session::of(&request, &view, &live.address, is_api);
        let visit =
            Visit { site: self.0.clone(), live, view, request, session, is_api, now: Timestamp::now().as_second() };
        let allowed = route.ok_or_else(not_found).and_then(|route| visit.check_access(&route).map(|()| route));
        match allowed {
            Ok(route) if visit.request.method() == Method::Post => visit.post(route),
            Ok(route) => Step::Respond(visit.or_refuse(visit.get(&route))),
            Err(refusal) => Step::Respond(visit.refuse(&refusal)),
        }
    }
}

fn not_found() -> Refusal {
    Refusal::new(404, "There is no such page, or it is not yours.")
}

fn wrong_method() -> Refusal {
    Refusal::new(405, "This address does not take that kind of request.")
}

impl Visit {
    fn get(&self, route: &Route) -> Result<Response, Refusal> {
        match route {
            _ if self.request.method() != Method::Get => Err(wrong_method()),
            Route::Leaderboard => Ok(self.leaderboard()),
            Route::LeaderboardCsv => Ok(self.leaderboard_csv()),
            Route::Link(token) => self.follow_link(token),
            Route::Home => self.home(),
            Route::Statement => self.statement(),
            Route::Kit => self.kit(),
            Route::Version(id) => self.version_page(*id),
            Route::File(id, place) => self.file(*id, *place),
            Route::Profile(id) => self.profile(*id),
            Route::ApiVersion(id) => self.version_json(*id),
            Route::Organiser => Ok(self.overview()),
            Route::TrueLeaderboard => Ok(self.true_leaderboard()),
            Route::Entrant(stem) => self.entrant(stem),
            Route::SignOut
            | Route::Submit
            | Route::EnterAgain(_)
            | Route::ApiSubmit
            | Route::NewLink(_)
            | Route::Joining => Err(wrong_method()),
        }
    }

    fn post(self, route: Route) -> Step {
        let handler: Box<dyn FnOnce(Self, Form, Reply) + Send> = match route {
            Route::Submit | Route::ApiSubmit => return self.hand_in(None),
            Route::EnterAgain(id) => return self.hand_in(Some(id)),
            Route::Link(token) => Box::new(move |visit, form, reply| visit.use_link(token, &form, reply)),
            Route::SignOut => Box::new(|visit, _, reply| reply.send(visit.sign_out())),
            Route::Profile(id) => {
                Box::new(move |visit, _, reply| reply.send(visit.or_refuse(visit.ask_for_profile(id))))
            }
            Route::NewLink(stem) => Box::new(move |visit, _, reply| visit.new_link(&stem, reply)),
            Route::Joining => Box::new(|visit, form, reply| visit.set_joining(&form, reply)),
            _ => return Step::Respond(self.refuse(&wrong_method())),
        };
        self.read_form(MOST_FORM_BYTES, handler)
    }

    /// The only way to a request's body, so that no handler can forget the form's token.
    fn read_form(self, most_bytes: u64, handler: Box<dyn FnOnce(Self, Form, Reply) + Send>) -> Step {
        Step::ReadForm(
            most_bytes,
            Box::new(move |form, reply| {
                if let Err(FormError::NotKept(error)) = &form {
                    let folder = self.live.folder.contest.display();
                    let problem = anyhow!("uploads are being refused: cannot write in {folder} ({error}); make room");
                    self.live.note::<()>(Trouble::Storing, Err(problem));
                }
                match form.map_err(Refusal::from).and_then(|form| self.check_form_token(&form).map(|()| form)) {
                    Ok(form) => handler(self, form, reply),
                    Err(refusal) => reply.send(self.refuse(&refusal)),
                }
            }),
        )
    }

    /// Hands a change to the keeper. Once that has made it, `then` gives the response.
    fn change<T: 'static>(
        self,
        reply: Reply,
        change: impl FnOnce(Done<T>) -> Change,
        then: impl FnOnce(&Self, T) -> Response + Send + 'static,
    ) {
        let live = self.live.clone();
        let done = move |outcome: Result<T, Refusal>| reply.send(self.or_refuse(outcome.map(|made| then(&self, made))));
        // If the keeper has failed, the reply is dropped, and the client gets an error.
        let _ = live.changes.send(change(Box::new(done)));
    }

    fn holder(&self) -> Option<Holder> {
        self.session.as_ref().map(|session| session.holder)
    }

    fn token(&self) -> String {
        self.session.as_ref().map(|session| session.token.clone()).unwrap_or_default()
    }

    /// The number in `?page=`.
    fn page_number(&self) -> usize {
        self.request.query("page").and_then(|number| number.parse().ok()).unwrap_or(1)
    }

    /// A page for whoever is signed in.
    fn page(&self, make: impl FnOnce(&Frame) -> Document) -> Response {
        Response::new(200, HTML, self.render(self.session.as_ref(), make))
    }

    fn render(&self, session: Option<&Session>, make: impl FnOnce(&Frame) -> Document) -> Bytes {
        let terms = &self.view.terms;
        let frame = Frame {
            title: &terms.settings.title,
            root: &self.live.address.root,
            reader: match session.map(|session| session.holder) {
                Some(Holder::Organiser) => Reader::Organiser,
                Some(Holder::Member(_)) => Reader::Entrant,
                _ => Reader::Anyone,
            },
            form_token: &session.map(Session::form_token).unwrap_or_default(),
            terms: &terms.settings.course,
            shown_time: &|time| terms.shown(time),
        };
        make(&frame).html().into()
    }

    fn redirect(&self, route: &Route) -> Response {
        Response::new(303, "text/plain", "").with("location", &self.live.address.path(route))
    }

    fn or_refuse(&self, outcome: Result<Response, Refusal>) -> Response {
        outcome.unwrap_or_else(|refusal| self.refuse(&refusal))
    }

    fn refuse(&self, Refusal { status, text, retry_after }: &Refusal) -> Response {
        let title = match status {
            401 => "Not signed in",
            404 => "Not found",
            _ => "Refused",
        };
        let mut response = match self.is_api {
            true => json_response(*status, &json!({ "error": text })),
            false => {
                Response::new(*status, HTML, self.render(self.session.as_ref(), |frame| frame.message(title, text)))
            }
        };
        if let Some(seconds) = retry_after {
            response = response.with("retry-after", &seconds.to_string());
        }
        if *status == 401 { response.with("www-authenticate", "Bearer") } else { response }
    }
}

fn json_response(status: u16, value: &Value) -> Response {
    Response::new(status, "application/json", format!("{value}\n"))
}
