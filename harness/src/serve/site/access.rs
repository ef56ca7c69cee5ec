//! Who sent a request, and whether they may have what it asks for.

use boardjudge_base::provenance::sha256;
use boardjudge_reports::live::Route;
use boardjudge_reports::pages::live::FORM_TOKEN;
use boardjudge_server::{Form, Method, Request, Response};

use super::{Visit, not_found};
use crate::serve::View;
use crate::serve::address::Address;
use crate::serve::admission::{Refusal, check_opening};
use crate::serve::links::Holder;

/// The organiser or a member, signed in.
pub(super) struct Session {
    pub(super) holder: Holder,
    pub(super) token: String,
    /// A browser sends a cookie unasked, so such a request may have been made by another site.
    is_from_cookie: bool,
}

impl Session {
    /// The API takes no cookie, so it needs no other guard against other sites.
    pub(super) fn of(request: &Request, view: &View, address: &Address, is_api: bool) -> Option<Self> {
        let header = request.header("authorization").and_then(|header| header.split_once(' '));
        let bearer = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let token = bearer.or_else(|| request.cookie(&cookie_name(address)).filter(|_| !is_api))?;
        let holder = view.links.holder(token).filter(|holder| *holder != Holder::Newcomer)?;
        Some(Self { holder, token: token.to_owned(), is_from_cookie: bearer.is_none() })
    }

    /// Only the session's own pages have it, and the token cannot be worked out from it.
    pub(super) fn form_token(&self) -> String {
        sha256(format!("form {}", self.token))
    }
}

/// Cookies ignore ports, so two contests on one machine need two names. The prefix keeps other hosts of the same domain
/// from setting it.
fn cookie_name(address: &Address) -> String {
    let prefix = if address.is_encrypted() && address.root.is_empty() { "__Host-" } else { "" };
    format!("{prefix}boardjudge-{:.8}", sha256(address.url(&Route::Leaderboard)))
}

impl Visit {
    /// The one place that says who may ask for what.
    pub(super) fn check_access(&self, route: &Route) -> Result<(), Refusal> {
        if self.request.method() == Method::Post && self.is_from_another_site() {
            return Err(Refusal::new(403, "This form was sent by another site, so nothing was done."));
        }
        let holder = || {
            self.holder().ok_or_else(|| match (self.request.header("authorization"), self.is_api) {
                (Some(_), _) => Refusal::unknown_link(),
                (None, true) => Refusal::new(401, "Send your token in the header Authorization: Bearer TOKEN."),
                (None, false) => Refusal::new(401, "Open your personal link to sign in. The organiser has it."),
            })
        };
        // Another entrant's version looks just like one that does not exist.
        let owns = |id: usize| match (holder()?, self.view.roll.version(id)) {
            (Holder::Organiser, Some(_)) => Ok(()),
            (Holder::Member(member), Some((owner, _))) if self.view.roll.members[member].competitor == owner => Ok(()),
            _ => Err(not_found()),
        };
        match *route {
            // A link carries its own token.
            Route::Leaderboard | Route::LeaderboardCsv | Route::Link(_) => Ok(()),
            Route::Home | Route::SignOut => holder().map(drop),
            Route::Statement | Route::Kit if holder()? == Holder::Organiser => Ok(()),
            Route::Statement | Route::Kit => check_opening(&self.view.terms, self.now),
            Route::Submit | Route::ApiSubmit => holder().and_then(|_| self.member()).map(drop),
            Route::EnterAgain(id) => owns(id).and_then(|()| self.member()).map(drop),
            Route::Version(id) | Route::File(id, _) | Route::Profile(id) | Route::ApiVersion(id) => owns(id),
            Route::Organiser | Route::TrueLeaderboard | Route::Entrant(_) | Route::NewLink(_) | Route::Joining => {
                let refusal = || Refusal::new(403, "This page is the organiser's.");
                (holder()? == Holder::Organiser).then_some(()).ok_or_else(refusal)
            }
        }
    }

    /// The sender's place among the members.
    pub(super) fn member(&self) -> Result<usize, Refusal> {
        match self.holder() {
            Some(Holder::Member(member)) => Ok(member),
            _ => Err(Refusal::new(403, "Only an entrant can hand in. Use an entrant's link.")),
        }
    }

    /// By what the browser says. One that says nothing is left to the form's token.
    pub(super) fn is_from_another_site(&self) -> bool {
        if let Some(site) = self.request.header("sec-fetch-site") {
            return !["same-origin", "none"].contains(&site);
        }
        // Pages send no referrer, so that no link leaks, and their own forms then have the origin `null`.
        let is_own = |origin: &str| {
            let host = origin.split_once("://").map(|(_, host)| host);
            origin == "null"
                || origin == self.live.address.origin
                || host.is_some_and(|host| Some(host) == self.request.header("host"))
        };
        self.request.header("origin").is_some_and(|origin| !is_own(origin))
    }

    pub(super) fn check_form_token(&self, form: &Form) -> Result<(), Refusal> {
        match self.session.as_ref().filter(|session| session.is_from_cookie) {
            // Digests are compared, so that the time taken tells nothing of the token.
            Some(session) if sha256(form.field(FORM_TOKEN)) != sha256(session.form_token()) => {
                Err(Refusal::new(403, "This form is out of date, or is from another site. Load its page again."))
            }
            _ => Ok(()),
        }
    }

    /// Signs the browser in until it is closed. An empty token signs it out.
    pub(super) fn with_cookie(&self, response: Response, token: &str) -> Response {
        let address = &self.live.address;
        let secure = if address.is_encrypted() { "; Secure" } else { "" };
        let expiry = if token.is_empty() { "; Max-Age=0" } else { "" };
        let path = address.path(&Route::Leaderboard);
        let cookie = format!("{}={token}; Path={path}; HttpOnly; SameSite=Lax{secure}{expiry}", cookie_name(address));
        response.with("set-cookie", &cookie)
    }
}
