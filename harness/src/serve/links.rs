//! The tokens that let people in. They are kept in `live/tokens.json`, and `links.csv` is written from that.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::ErrorKind;

use anyhow::{Context, Result, ensure};
use boardjudge_reports::document::{Cell, Table};
use rustix::rand::{GetRandomFlags, getrandom};
use serde::{Deserialize, Serialize};

use super::address::Address;
use super::folder::Folder;
use crate::course::roll::{JOIN, ORGANISER, Roll};

pub(crate) const FILE: &str = "links.csv";

const FORMAT: u32 = 1;
const TOKEN_BYTES: usize = 20;

/// Whom a token lets in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Organiser,
    /// Anyone who wants to join.
    Newcomer,
    /// By its place among the roll's members.
    Member(usize),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tokens {
    format: u32,
    pub(super) is_joining_closed: bool,
    /// By the ID of a row of `links.csv`.
    tokens: BTreeMap<String, String>,
}

pub(super) struct Links {
    pub(super) saved: Tokens,
    /// Its hash has a secret key, so the time of a look-up tells nothing of the tokens.
    holders: HashMap<String, Holder>,
}

impl Tokens {
    pub(super) fn read(folder: &Folder) -> Result<Self> {
        let path = folder.tokens();
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let listed = folder.contest.join(FILE);
                ensure!(
                    listed.symlink_metadata().is_err(),
                    "{} is there, but {} is not; restore that to keep the links, or move {FILE} away to get new ones",
                    listed.display(),
                    path.display()
                );
                return Ok(Self { format: FORMAT, is_joining_closed: false, tokens: BTreeMap::new() });
            }
            bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
        };
        // The parser's own message could quote a token.
        let is_sound = |saved: &Self| saved.format == FORMAT && saved.tokens.values().all(|token| is_token(token));
        serde_json::from_slice(&bytes).ok().filter(is_sound).with_context(|| {
            format!(
                "{} is damaged, or from a later boardjudge; restore it, or move it and {FILE} away to get new links",
                path.display()
            )
        })
    }

    /// Ends a token. The next [`Links::issue`] gives a new one.
    pub(super) fn revoke(&mut self, id: &str) {
        self.tokens.remove(id);
    }
}

impl Links {
    /// Gives a token to everyone who has none. The tokens are on the disk before anyone can use them.
    pub(super) fn issue(mut tokens: Tokens, old: Option<&Self>, roll: &Roll, folder: &Folder) -> Result<Self> {
        for (id, _) in rows(roll, tokens.is_joining_closed) {
            if !tokens.tokens.contains_key(id) {
                tokens.tokens.insert(id.to_owned(), random_hex(TOKEN_BYTES)?);
            }
        }
        if old.is_none_or(|old| old.saved != tokens) {
            let text = serde_json::to_string_pretty(&tokens)? + "\n";
            if !fs::read(folder.tokens()).is_ok_and(|saved| saved == text.as_bytes()) {
                folder.write(&folder.tokens(), text.as_bytes())?;
            }
        }
        Ok(Self::of(tokens, roll))
    }

    /// With the tokens that there are.
    pub(super) fn of(saved: Tokens, roll: &Roll) -> Self {
        let held = rows(roll, saved.is_joining_closed)
            .filter_map(|(id, holder)| Some((saved.tokens.get(id)?.clone(), holder)));
        Self { holders: held.collect(), saved }
    }

    pub(super) fn holder(&self, token: &str) -> Option<Holder> {
        self.holders.get(token).copied()
    }

    pub(super) fn token_of(&self, id: &str) -> Option<&str> {
        self.saved.tokens.get(id).map(String::as_str).filter(|token| self.holders.contains_key(*token))
    }

    /// Writes `links.csv`, unless it is up to date.
    pub(super) fn list(&self, roll: &Roll, folder: &Folder, address: &Address) -> Result<()> {
        let mut table = Table::new(["id", "name", "email", "link", "token"]);
        for (id, holder) in rows(roll, self.saved.is_joining_closed) {
            let (name, email) = match holder {
                Holder::Organiser => ("The organiser", ""),
                Holder::Newcomer => ("Anyone who wants to join", ""),
                Holder::Member(at) => (roll.members[at].name.as_str(), roll.members[at].email.as_str()),
            };
            if let Some(token) = self.token_of(id) {
                table.row([id, name, email, &address.link(token), token].map(Cell::text));
            }
        }
        let path = folder.contest.join(FILE);
        let text = table.csv();
        if fs::read(&path).is_ok_and(|listed| listed == text.as_bytes()) {
            Ok(())
        } else {
            folder.write(&path, text.as_bytes())
        }
    }
}

/// Those who are to have a link, each with its ID.
fn rows(roll: &Roll, is_joining_closed: bool) -> impl Iterator<Item = (&str, Holder)> {
    let join = (!roll.has_roster && !is_joining_closed).then_some((JOIN, Holder::Newcomer));
    let members = roll.members.iter().enumerate().map(|(at, member)| (member.key.as_str(), Holder::Member(at)));
    [(ORGANISER, Holder::Organiser)].into_iter().chain(join).chain(members)
}

fn is_token(text: &str) -> bool {
    text.len() >= 2 * TOKEN_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn random_hex(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    ensure!(getrandom(&mut random, GetRandomFlags::empty())? == bytes, "the system gives too few random bytes");
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}
