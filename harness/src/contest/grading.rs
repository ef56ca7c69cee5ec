//! What grading needs of a contest's folder: whether a run is still the contest's present state, and the earlier rounds.

use std::collections::BTreeMap;
use std::fs;

use boardjudge_reports::analysis::Grades;
use boardjudge_reports::record::{Course, EarlierResult, Grading, Record};
use boardjudge_reports::text::listed;
use boardjudge_store::results::Saved;
use itertools::Itertools;

use super::{Competition, ROUNDS};

/// So many of the entrants whose work has changed are named.
const NAMED: usize = 5;

/// All that an entrant's grade takes from the hand-ins: the digest of the work, the days late, and whether it is held.
type HandIns<'a> = BTreeMap<&'a str, (Option<&'a str>, u32, bool)>;

impl Competition {
    /// The grading scheme, if the contest is graded.
    pub(super) fn scheme(&self) -> Option<&Grading> {
        self.course.graded.then_some(&self.course.terms.grading)
    }

    /// The results of the practice rounds before this one, oldest first.
    pub(super) fn earlier_results(&self) -> Vec<EarlierResult> {
        let folders = fs::read_dir(self.settings.folder.join(ROUNDS)).into_iter().flatten().flatten();
        let runs = folders.filter(|_| self.course.graded).filter_map(|folder| Saved::open(&folder.path()).ok());
        let named = runs.filter_map(|Saved { run, .. }| Some((run.course.as_ref()?.practice.clone()?, run)));
        let in_order = named.sorted_by(|a, b| (&a.1.created, &a.0).cmp(&(&b.1.created, &b.0)));
        let earlier = in_order.take_while(|(name, _)| self.course.practice.as_ref() != Some(name));
        earlier.filter_map(|(name, run)| Some(Grades::of(&run).ok()?.as_earlier_round(&name))).flatten().collect()
    }

    /// What has changed since this run was judged, if that could change a grade.
    pub(crate) fn change_since(&self, run: &Record) -> Option<String> {
        let (course, contest) = run.course.as_ref().zip(run.contest.as_ref())?;
        if course.terms != self.course.terms {
            return Some("contest.toml now has other settings for the course".to_owned());
        }
        let judged = contest.entries.iter().filter_map(|entry| Some((&*entry.name, entry.source_sha256.as_deref()?)));
        // An earlier release counted lateness by other rules. Its grades stand until the work itself changes.
        if !course.graded && crate::course::is_of_an_earlier_release(&self.settings.folder) {
            let then = contest
                .entries
                .iter()
                .filter(|entry| course.entrants.iter().any(|one| one.entry() == Some(&entry.name)));
            let now = self.contestants.iter().filter(|one| one.path.is_some()).map(|one| Some(&one.sha256));
            if then.map(|entry| entry.source_sha256.as_ref()).sorted().eq(now.sorted()) {
                return None;
            }
        }
        let then = hand_ins(course, &judged.collect());
        let now = hand_ins(&self.course, &self.contestants.iter().map(|one| (&*one.name, &*one.sha256)).collect());
        let changed = then.keys().chain(now.keys()).unique().filter(|id| then.get(*id) != now.get(*id)).collect_vec();
        let more = changed.len().checked_sub(NAMED + 1).map(|more| format!("{} more", more + 1));
        let names = listed(changed.iter().take(NAMED).map(|id| format!("{id:?}")).chain(more));
        (!changed.is_empty()).then(|| format!("the hand-in, or its lateness, has changed for {names}"))
    }
}

fn hand_ins<'a>(course: &'a Course, digests: &BTreeMap<&str, &'a str>) -> HandIns<'a> {
    let entrants = course.entrants.iter().map(|entrant| {
        let digest = entrant.entry().and_then(|name| digests.get(name).copied());
        (entrant.id.as_str(), (digest, entrant.days_late, entrant.held.is_some()))
    });
    entrants.collect()
}
