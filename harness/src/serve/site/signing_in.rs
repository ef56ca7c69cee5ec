//! Personal links, the join link, and signing out.

use boardjudge_reports::live::Route;
use boardjudge_reports::text::visible;
use boardjudge_server::{Form, Reply, Response};
use itertools::Itertools;

use super::Visit;
use crate::serve::admission::Refusal;
use crate::serve::keeper::Change;
use crate::serve::links::Holder;

const MOST_CHARACTERS: usize = 100;

impl Visit {
    /// This changes nothing on the server, so a mail program may fetch a link to preview it.
    pub(super) fn follow_link(&self, token: &str) -> Result<Response, Refusal> {
        let link = Route::Link(token.to_owned());
        let holder = self.view.links.holder(token).ok_or_else(Refusal::unknown_link)?;
        // Another site could otherwise sign someone in as its own author, and get what they hand in next. Over plain HTTP,
        // a browser does not say who sent it.
        let may_be_a_trick = self.is_from_another_site() || self.is_browser_of_unknown_origin();
        let is_someone_else = self.holder().is_some_and(|own| own != holder);
        Ok(match holder {
            Holder::Newcomer if matches!(self.holder(), Some(Holder::Member(_))) => self.redirect(&Route::Home),
            Holder::Newcomer => self.page(|frame| frame.joining(&link)),
            Holder::Member(member) if is_someone_else && may_be_a_trick => {
                self.page(|frame| frame.switching(&link, &self.view.roll.members[member].name))
            }
            _ => self.sign_in(token, holder),
        })
    }

    fn is_browser_of_unknown_origin(&self) -> bool {
        self.request.header("sec-fetch-site").is_none() && self.request.header("upgrade-insecure-requests").is_some()
    }

    /// Takes the form that [`Visit::follow_link`] showed.
    pub(super) fn use_link(self, token: String, form: &Form, reply: Reply) {
        let [name, address] = ["name", "email"].map(|field| form.field(field).split_whitespace().join(" "));
        let is_plain = |text: &String| text.chars().count() <= MOST_CHARACTERS && visible(text) == *text;
        match self.view.links.holder(&token) {
            None => reply.send(self.refuse(&Refusal::unknown_link())),
            Some(Holder::Newcomer) if name.is_empty() || !is_plain(&name) || !is_plain(&address) => {
                let text =
                    format!("Give your name. It and the address may each have {MOST_CHARACTERS} ordinary characters.");
                reply.send(self.refuse(&Refusal::new(400, text)));
            }
            Some(Holder::Newcomer) => self.change(
                reply,
                |done| Change::Join { token, name, address, done },
                |visit, own| visit.with_cookie(visit.redirect(&Route::Home), &own),
            ),
            // A browser leaves its cookie out of another site's form, so that form would need no token.
            Some(_) if self.session.is_none() => reply.send(self.redirect(&Route::Link(token))),
            Some(holder) => reply.send(self.sign_in(&token, holder)),
        }
    }

    /// The token leaves the address bar at once.
    fn sign_in(&self, token: &str, holder: Holder) -> Response {
        self.with_cookie(
            self.redirect(if holder == Holder::Organiser { &Route::Organiser } else { &Route::Home }),
            token,
        )
    }

    pub(super) fn sign_out(&self) -> Response {
        self.with_cookie(self.redirect(&Route::Leaderboard), "")
    }
}
