//! Which of an entrant's versions counts and how late it was, or why that cannot be decided.

use std::path::PathBuf;

use boardjudge_reports::record::{LateRule, Participation};
use itertools::Itertools;

use super::entrants::Owner;
use super::index::Version;
use super::lateness::{Calendar, DaysLate, Doubt};
use super::order;
use super::store::MOST_MEGABYTES;

#[derive(Default)]
pub(super) struct Counting {
    /// The place in the index of the version that counts. With an obstacle, it is only the likeliest one.
    pub(super) judged: Option<usize>,
    /// Those that came too late to be judged.
    pub(super) refused: Vec<usize>,
    pub(super) obstacle: Option<Obstacle>,
    /// Whether the penalty could differ between the versions.
    pub(super) penalties_differ: bool,
}

/// Why an entrant's work cannot be judged.
pub(super) enum Obstacle {
    /// With what would settle it.
    Owner(String),
    /// The versions came from these senders.
    Senders(String),
    Order,
    /// A commit that was on time may be missing from the store.
    History,
    TooLarge,
    /// The files in this folder have changed since they were imported.
    Damaged(PathBuf),
}

impl Obstacle {
    pub(super) fn message(&self, id: &str) -> String {
        let choose = format!("import --use {}", boardjudge_entry::quoted(&[format!("{id}=VERSION")]));
        match self {
            Self::Owner(doubt) => doubt.clone(),
            Self::Senders(senders) => format!("its versions came from {senders}; say which one counts with `{choose}`"),
            Self::Order => {
                format!("nothing tells which of its versions is the newest; say which counts with `{choose}`")
            }
            Self::History => "its last commit before the deadline was not imported; import the clones again".to_owned(),
            Self::TooLarge => format!(
                "its last version is too large, over {MOST_MEGABYTES} MB, and was not kept; put its sources in entries/ \
                 under the name {id}, or choose an earlier version with `{choose}`"
            ),
            Self::Damaged(folder) => format!(
                "{} no longer matches its SHA-256, so it is not what was handed in; restore it, or move it away and \
                 import its download again",
                folder.display()
            ),
        }
    }
}

impl Owner {
    /// The newest version counts, or the newest that was on time if late work is refused.
    ///
    /// `extension` is from `contest.toml`. `rivals` names two senders who may be different people.
    pub(super) fn count(
        &mut self,
        all: &[Version],
        calendar: &Calendar,
        rule: LateRule,
        extension: Option<&String>,
        rivals: Option<String>,
    ) {
        let own = &self.versions;
        let granted = own.iter().filter_map(|&at| all[at].arrival.extension).max();
        let (due, shown) = calendar.extension(extension, granted).unzip();
        self.entrant.extension = shown;
        let Some(&last) = own.last() else { return };
        // Sending the same files again, as to correct a name in the course system, makes nobody late.
        let days = |at: usize| {
            let same = own.iter().map(|&other| &all[other]).filter(|other| other.sha256 == all[at].sha256);
            let days = same.map(|same| calendar.days_late(same, due)).min_by_key(|days| (days.most, days.least));
            days.expect("it has its own digest")
        };
        let (refused, allowed): (Vec<usize>, Vec<usize>) =
            own.iter().partition(|&&at| rule == LateRule::Refuse && days(at).least > 0);
        let newest = order::newest(all, &allowed);
        let judged = newest.or(allowed.last().copied());
        let at = judged.unwrap_or(last);
        let is_chosen = all[at].chosen_among.is_some() && newest.is_some();
        let obstacle = match rivals {
            Some(senders) if !is_chosen => Some(Obstacle::Senders(senders)),
            _ if !is_chosen && lacks_a_commit(all, own, &refused) => Some(Obstacle::History),
            _ if judged != newest => Some(Obstacle::Order),
            _ => judged.filter(|&at| all[at].is_too_large).map(|_| Obstacle::TooLarge),
        };
        let ranges = allowed.iter().map(|&at| days(at)).map(|days| (days.least, days.most));
        let penalties_differ = rule != LateRule::Accept && !ranges.into_iter().all_equal();
        let days = days(at);
        // To choose an earlier version in place of a refused one is to say that it was on time.
        let is_vouched_for = is_chosen && refused.iter().any(|&late| order::is_older(all, at, late));
        self.entrant.held = days.hold(rule).filter(|_| !is_vouched_for);
        self.describe(all, at, days, is_chosen);
        self.entrant.handed_in = calendar.handed_in(&all[at]);
        if judged.is_none() && obstacle.is_none() {
            self.entrant.participation = Participation::TooLate;
        }
        self.counting = Counting { judged, refused, obstacle, penalties_differ };
    }

    fn describe(&mut self, all: &[Version], at: usize, days: DaysLate, is_chosen: bool) {
        let entrant = &mut self.entrant;
        let place = self.versions.iter().position(|&own| own == at).expect("it is one of them");
        entrant.version = Some((place + 1, self.versions.len()));
        entrant.days_late = days.least;
        entrant.lateness_known = !matches!(days.doubt, Some(Doubt::NoTime | Doubt::NoDeadline));
        let has_larger = self.versions[place + 1..].iter().any(|&later| all[later].is_too_large);
        let notes = [
            all[at].arrival.is_draft.then_some("a draft, which was not submitted"),
            is_chosen.then_some("the organiser chose this version"),
            has_larger.then_some("a later version was too large"),
            days.remark().filter(|_| entrant.held.is_none()),
        ];
        entrant.notes.extend(notes.into_iter().flatten().map(str::to_owned));
    }
}

/// Whether the commit before the first refused one is missing, as when the deadline was set after the import.
fn lacks_a_commit(all: &[Version], own: &[usize], refused: &[usize]) -> bool {
    let numbers =
        |versions: &[usize]| versions.iter().filter_map(|&at| Some(all[at].commit.as_ref()?.number)).collect_vec();
    numbers(refused).into_iter().min().is_some_and(|first| first > 1 && !numbers(own).contains(&(first - 1)))
}
