//! Makes every change to the contest, one batch at a time, and tells each sender once the change is on the disk.
//!
//! All uploads that arrive while one batch is written go into the next. So a rush costs few writes of the index.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::{Context, Result};
use boardjudge_base::terminal;
use boardjudge_reports::record::Person;
use itertools::Itertools;
use jiff::Timestamp;

use super::address::Address;
use super::admission::{Refusal, Work, admit};
use super::folder::Folder;
use super::links::{Holder, Links, Tokens, random_hex};
use super::terms::Terms;
use super::{Live, Trouble, View, lock};
use crate::contest::FILE;
use crate::course::desk::{Desk, Newcomer, Stamp, Upload};
use crate::course::roll::JOIN;

/// How often the files are looked at when nothing else happens.
const POLL: Duration = Duration::from_millis(200);
/// The join link takes nobody once there are so many entrants.
const MOST_JOINED: usize = 5000;
/// Added to the keeper's nice value, since it shares a core with the pages.
const NICENESS: i32 = 5;

pub(super) type Done<T> = Box<dyn FnOnce(Result<T, Refusal>) + Send>;

/// Each has the token of whoever asked for it. That is checked again, since the link may have been replaced meanwhile.
pub(super) enum Change {
    /// Gives the ID of the version.
    Upload {
        token: String,
        work: Work,
        time: Timestamp,
        done: Done<usize>,
    },
    /// Gives the newcomer's token.
    Join {
        token: String,
        name: String,
        address: String,
        done: Done<String>,
    },
    Relink {
        token: String,
        wish: Wish,
        done: Done<()>,
    },
}

pub(super) enum Wish {
    /// For the row of `links.csv` with this ID.
    NewLink(String),
    Joining {
        is_closed: bool,
    },
}

pub(super) struct Keeper {
    desk: Desk,
    inbox: Receiver<Change>,
    /// Uploads of entrants who had one in the last batch.
    deferred: Vec<Change>,
    /// Of the `contest.toml` that was read last, with or without a mistake.
    settings_seen: Stamp,
    /// By entrant: the times of the recent uploads that were the same as the one before.
    repeats: HashMap<String, Vec<i64>>,
}

/// What is to be stored together.
#[derive(Default)]
struct Batch {
    uploads: Vec<(Upload, Work, Done<usize>)>,
    newcomers: Vec<(Newcomer, Done<String>)>,
}

impl Keeper {
    pub(super) fn open(
        folder: &Folder,
        address: &Address,
        terms: Arc<Terms>,
        inbox: Receiver<Change>,
    ) -> Result<(Self, View)> {
        let desk = Desk::open(&folder.contest)?;
        let roll = Arc::new(desk.roll(&terms.settings.course));
        let links = Arc::new(Links::issue(Tokens::read(folder)?, None, &roll, folder)?);
        links.list(&roll, folder, address)?;
        let keeper = Self { desk, inbox, deferred: Vec::new(), settings_seen: terms.stamp, repeats: HashMap::new() };
        Ok((keeper, View { terms, roll, links }))
    }

    pub(super) fn run(mut self, live: &Live) -> Result<()> {
        // On Linux this applies to the calling thread alone.
        let _ = rustix::process::nice(NICENESS);
        loop {
            let mut changes = std::mem::take(&mut self.deferred);
            if changes.is_empty() {
                changes.extend(self.inbox.recv_timeout(POLL));
            }
            changes.extend(self.inbox.try_iter());
            self.refresh(live);
            let batch = self.sort_out(live, changes);
            if !batch.uploads.is_empty() || !batch.newcomers.is_empty() {
                self.store(live, batch);
            }
        }
    }

    /// Takes in what the organiser has edited or imported.
    fn refresh(&mut self, live: &Live) {
        let contest = &live.folder.contest;
        let stamp = Stamp::of(&contest.join(FILE));
        let mut terms = None;
        if std::mem::replace(&mut self.settings_seen, stamp) != stamp {
            let read = Terms::read(contest).context("the earlier settings stay in force");
            terms = live.note(Trouble::Settings, read).map(Arc::new);
            terms.iter().for_each(|_| terminal::note(format!("{FILE} has changed, and is in force")));
        }
        let is_changed = live.note(Trouble::Index, self.desk.refresh().context("no upload can be stored"));
        match (is_changed, terms) {
            (Some(is_changed), terms) if is_changed || terms.is_some() => self.publish(live, terms, is_changed),
            (None, Some(terms)) => {
                live.publish(View { terms, roll: live.view().roll.clone(), links: live.view().links.clone() })
            }
            _ if lock(&live.problems).contains_key(&Trouble::Links) => {
                let view = live.view();
                self.publish_links(live, &view, view.links.saved.clone());
            }
            _ => {}
        }
    }

    /// Shows everyone the desk's index. `has_new_people` if it may have others than the last view.
    fn publish(&self, live: &Live, terms: Option<Arc<Terms>>, has_new_people: bool) {
        let old = live.view();
        let terms = terms.unwrap_or_else(|| old.terms.clone());
        let roll = Arc::new(self.desk.roll(&terms.settings.course));
        let view = View { terms, roll, links: old.links.clone() };
        if !has_new_people {
            live.publish(view);
        } else if !self.publish_links(live, &view, old.links.saved.clone()) {
            live.publish(View { links: Arc::new(Links::of(old.links.saved.clone(), &view.roll)), ..view });
        }
    }

    /// Publishes the view with these tokens, and with new ones for those who lack one. False if they cannot be saved.
    fn publish_links(&self, live: &Live, view: &View, tokens: Tokens) -> bool {
        let issued = Links::issue(tokens, Some(&view.links), &view.roll, &live.folder);
        let links = match issued {
            Ok(links) => Arc::new(links),
            Err(error) => return live.note::<()>(Trouble::Links, Err(error)).is_some(),
        };
        // A link must work as soon as it can be read in the list.
        live.publish(View { terms: view.terms.clone(), roll: view.roll.clone(), links: links.clone() });
        live.note(Trouble::Links, links.list(&view.roll, &live.folder, &live.address));
        true
    }

    /// Answers at once what needs no change of the store.
    fn sort_out(&mut self, live: &Live, changes: Vec<Change>) -> Batch {
        let mut batch = Batch::default();
        let mut senders = HashSet::new();
        for change in changes {
            let view = live.view();
            let (Change::Upload { token, .. } | Change::Join { token, .. } | Change::Relink { token, .. }) = &change;
            match (view.links.holder(token), change) {
                // Its quota and its last version are known only once the earlier upload is stored.
                (Some(Holder::Member(member)), change @ Change::Upload { .. })
                    if !senders.insert(view.roll.members[member].competitor) =>
                {
                    self.deferred.push(change);
                }
                (Some(Holder::Member(student)), Change::Upload { work, time, done, .. }) => {
                    match self.already_stored(&view, student, &work, time.as_second()).transpose() {
                        Some(answer) => done(answer),
                        None => batch.uploads.push((Upload { student, files: work.files.clone(), time }, work, done)),
                    }
                }
                (Some(Holder::Newcomer), Change::Join { name, address, done, .. }) => match random_hex(5) {
                    _ if view.roll.members.len() + batch.newcomers.len() >= MOST_JOINED => {
                        done(Err(Refusal::new(403, format!("The contest is full: it has {MOST_JOINED} entrants."))));
                    }
                    Ok(id) => batch
                        .newcomers
                        .push((Newcomer { person: Person::new(format!("guest-{id}"), name), address }, done)),
                    Err(_) => done(Err(Refusal::not_stored())),
                },
                (Some(Holder::Organiser), Change::Relink { wish, done, .. }) => done(self.relink(live, &view, wish)),
                (_, Change::Upload { done, .. }) => done(Err(Refusal::unknown_link())),
                (_, Change::Join { done, .. }) => done(Err(Refusal::unknown_link())),
                (_, Change::Relink { done, .. }) => done(Err(Refusal::unknown_link())),
            }
        }
        batch
    }

    /// For an upload that may be taken: the version that it is, if it is the sender's last upload again.
    ///
    /// So a client that heard nothing can send it again, and nothing is doubled.
    fn already_stored(&mut self, view: &View, member: usize, work: &Work, now: i64) -> Result<Option<usize>, Refusal> {
        let competitor = &view.roll.competitors[view.roll.members[member].competitor];
        let repeats = self.repeats.entry(competitor.entrant.id.clone()).or_default();
        repeats.retain(|time| now - time < 3600);
        admit(&view.terms, competitor, now, repeats)?;
        let last = competitor.counting().filter(|version| version.is_upload && version.sha256 == work.sha256);
        repeats.extend(last.map(|_| now));
        Ok(last.map(|version| version.id))
    }

    fn relink(&self, live: &Live, view: &View, wish: Wish) -> Result<(), Refusal> {
        let mut tokens = view.links.saved.clone();
        match wish {
            Wish::NewLink(id) => tokens.revoke(&id),
            Wish::Joining { is_closed } => {
                tokens.is_joining_closed = is_closed;
                if is_closed {
                    tokens.revoke(JOIN);
                }
            }
        }
        self.publish_links(live, view, tokens).then_some(()).ok_or_else(Refusal::not_stored)
    }

    fn store(&mut self, live: &Live, Batch { uploads, newcomers }: Batch) {
        let view = live.view();
        let received = self.desk.receive(
            &view.terms.settings.course,
            &uploads.iter().map(|(upload, ..)| upload).collect_vec(),
            &newcomers.iter().map(|(newcomer, _)| newcomer).collect_vec(),
        );
        let received = live.note(Trouble::Storing, received.context("uploads are being refused"));
        if let Some(received) = &received {
            self.publish(live, None, received.follows_import || !newcomers.is_empty());
        }
        for (at, (_, _, done)) in uploads.into_iter().enumerate() {
            done(received.as_ref().map(|received| received.places[at]).ok_or_else(Refusal::not_stored));
        }
        let view = live.view();
        for (Newcomer { person, .. }, done) in newcomers {
            done(view.links.token_of(&person.id).map(str::to_owned).ok_or_else(Refusal::not_stored));
        }
    }
}
