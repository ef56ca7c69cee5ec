//! Which job the live judge does next.
//!
//! An entrant has at most one version waiting, and one profile. A newer upload takes the place of the waiting one. A job
//! that overruns its turn while others wait goes behind them all, so nobody waits longer than a turn for any one job.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use boardjudge_reports::live::{Competitor, HandedIn, State};
use itertools::Itertools;

use super::View;
use super::results::{self, Results};

/// How long a job may keep others waiting, unless most jobs are slow.
const TURN: Duration = Duration::from_secs(30);
/// A turn is at least this many times as long as the usual job. Otherwise, on a slow machine, none would finish in its turn.
const USUAL_JOBS_IN_A_TURN: u32 = 3;
/// The usual job is the median of so many entrants' latest, so that a few cannot lengthen the turn.
const RECENT_JOBS: usize = 7;
/// After the judge's own failure, a job waits this long, and twice as long each further time.
const FIRST_DELAY: Duration = Duration::from_secs(2);
const LONGEST_DELAY: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// With the ID of a version.
    Version(usize),
    Profile(usize),
    PaceSetter(String),
}

/// An earlier lane is served first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    Upload,
    Profile,
    /// Imports, and results from before a change of the settings.
    Background,
    /// Jobs that have had a turn.
    Slow,
}

#[derive(Clone)]
pub(super) struct Job {
    /// The entrant's ID. A pace-setter's job has none.
    pub(super) owner: Option<String>,
    pub(super) task: Task,
    /// Where its result goes.
    pub(super) key: String,
    pub(super) lane: Lane,
    pub(super) failure: Option<Failure>,
}

/// The judge's own failure, which is never held against the entry.
#[derive(Clone)]
pub(super) struct Failure {
    pub(super) reason: String,
    delay: Duration,
    until: Instant,
}

#[derive(Default)]
pub(super) struct Queue {
    pub(super) running: Option<Job>,
    /// In the order of their lanes, and then of their arrival.
    pub(super) waiting: Vec<Job>,
    /// Whether `judge` is at work on the contest.
    pub(super) is_paused: bool,
    /// Whose jobs ran last, and for how long. Newest first.
    recent: Vec<(Option<String>, Duration)>,
}

impl Job {
    pub(super) fn new(owner: Option<&str>, task: Task, key: String, lane: Lane) -> Self {
        Self { owner: owner.map(str::to_owned), task, key, lane, failure: None }
    }

    /// The same job, to be tried again later.
    pub(super) fn failed(self, reason: String) -> Self {
        let delay = self.failure.map_or(FIRST_DELAY, |failure| (2 * failure.delay).min(LONGEST_DELAY));
        Self { failure: Some(Failure { reason, delay, until: Instant::now() + delay }), lane: Lane::Slow, ..self }
    }

    fn is_profile(&self) -> bool {
        matches!(self.task, Task::Profile(_))
    }

    /// What no two waiting versions share.
    fn slot(&self) -> (bool, &str) {
        self.owner.as_deref().map_or((false, &self.key), |owner| (true, owner))
    }
}

/// All that lacks a result under the present settings: the pace-setters, and one version of each entrant.
pub(super) fn wanted(view: &View, results: &Results) -> Vec<Job> {
    let lane = |key: &str, is_urgent: bool| match results.summary(key) {
        Some(result) if result.settings == view.terms.digest => None,
        None if is_urgent => Some(Lane::Upload),
        _ => Some(Lane::Background),
    };
    let pace_setter = |name: &str| {
        let key = results::key_of_pace_setter(name);
        lane(&key, true).map(|lane| Job::new(None, Task::PaceSetter(name.to_owned()), key, lane))
    };
    let of_entrant = |competitor: &Competitor| {
        let last = competitor.versions.last();
        let job = |version: &HandedIn| {
            let key = results::key_of(version);
            let lane = lane(&key, version.is_upload)?;
            Some((version.id, Job::new(Some(&competitor.entrant.id), Task::Version(version.id), key, lane)))
        };
        let last_upload = competitor.versions.iter().rfind(|version| version.is_upload);
        last_upload.into_iter().chain(competitor.counting().or(last)).dedup_by(|a, b| a.id == b.id).find_map(job)
    };
    let versions = view.roll.competitors.iter().filter_map(of_entrant).sorted_by_key(|(id, _)| *id);
    view.terms.pace_setters().into_iter().filter_map(pace_setter).chain(versions.map(|(_, job)| job)).collect()
}

impl Queue {
    /// Makes these the waiting versions. Those that wait already keep their places.
    pub(super) fn follow(&mut self, mut wanted: Vec<Job>) {
        wanted.retain(|job| self.running.as_ref().is_none_or(|running| running.key != job.key));
        let places: HashMap<_, _> = wanted.iter().map(Job::slot).zip(0..).collect();
        let mut is_placed = vec![false; wanted.len()];
        self.waiting.retain_mut(|old| {
            let Some(&at) = places.get(&old.slot()).filter(|_| !old.is_profile()) else { return old.is_profile() };
            if wanted[at].key != old.key && wanted[at].lane == old.lane {
                *old = wanted[at].clone();
            }
            is_placed[at] = wanted[at].key == old.key;
            is_placed[at]
        });
        self.waiting.extend(wanted.into_iter().zip(is_placed).filter(|(_, is_placed)| !is_placed).map(|(job, _)| job));
        self.waiting.sort_by_key(|job| job.lane);
    }

    /// A profile takes the place of its entrant's waiting one.
    pub(super) fn ask_for_profile(&mut self, job: Job) {
        if matches!(self.state_of::<()>(&job.key), State::Idle) {
            self.waiting.retain(|old| !(old.is_profile() && old.owner == job.owner));
            self.add(job, false);
        }
    }

    /// Puts a job at the front or the back of its lane.
    pub(super) fn add(&mut self, job: Job, is_first: bool) {
        // Its entrant may have handed in again while it ran.
        if !self.waiting.iter().any(|other| other.slot() == job.slot() && other.is_profile() == job.is_profile()) {
            let at = self
                .waiting
                .partition_point(|other| if is_first { other.lane < job.lane } else { other.lane <= job.lane });
            self.waiting.insert(at, job);
        }
    }

    pub(super) fn start_next(&mut self) -> Option<Job> {
        let now = Instant::now();
        let at = self.waiting.iter().position(|job| job.failure.as_ref().is_none_or(|failure| failure.until <= now))?;
        Some(self.running.insert(self.waiting.remove(at)).clone())
    }

    /// Notes that the running job has ended or was stopped, after so long.
    pub(super) fn end_running(&mut self, spent: Duration) {
        let Some(Job { owner, .. }) = self.running.take() else { return };
        self.recent.retain(|(other, _)| *other != owner);
        self.recent.insert(0, (owner, spent));
        self.recent.truncate(RECENT_JOBS);
    }

    fn turn(&self) -> Duration {
        let usual = self.recent.iter().map(|(_, spent)| *spent).sorted().rev().nth(RECENT_JOBS / 2);
        TURN.max(USUAL_JOBS_IN_A_TURN * usual.unwrap_or_default())
    }

    /// Whether a job that has run for so long must make way.
    pub(super) fn is_overrun(&self, spent: Duration) -> bool {
        spent > self.turn() && self.waiting.first().is_some_and(|job| job.lane < Lane::Slow)
    }

    pub(super) fn state_of<T>(&self, key: &str) -> State<T> {
        match self.waiting.iter().position(|job| job.key == key) {
            Some(at) => State::Queued(at + 1),
            None if self.running.as_ref().is_some_and(|job| job.key == key) => State::Running,
            None => State::Idle,
        }
    }

    /// What its owner is told if a waiting job is held up.
    pub(super) fn delay_of(&self, key: &str) -> Option<&'static str> {
        Some(match self.waiting.iter().find(|job| job.key == key)? {
            _ if self.is_paused => "The queue is paused while the organiser judges the contest.",
            Job { failure: Some(_), .. } => {
                "The judge had a problem of its own, and will try again. The organiser can see why."
            }
            Job { lane: Lane::Slow, .. } => {
                "It took longer than one turn, so it runs again when nobody else is waiting."
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its owner is the key's first letter.
    fn job(key: &str, lane: Lane) -> Job {
        Job::new(Some(&key[..1]), Task::Version(0), key.to_owned(), lane)
    }

    fn uploads(keys: &[&str]) -> Vec<Job> {
        keys.iter().map(|key| job(key, Lane::Upload)).collect()
    }

    fn keys(queue: &Queue) -> Vec<&str> {
        queue.waiting.iter().map(|job| job.key.as_str()).collect()
    }

    #[test]
    fn a_newer_upload_takes_the_waiting_ones_place_and_goes_before_imports() {
        let mut queue = Queue::default();
        queue.follow([vec![job("i1", Lane::Background)], uploads(&["a1", "b1", "c1"])].concat());
        assert_eq!(queue.start_next().unwrap().key, "a1");
        queue.follow([vec![job("i1", Lane::Background)], uploads(&["c1", "a2", "b2"])].concat());
        assert_eq!(keys(&queue), ["b2", "c1", "a2", "i1"]);
        assert!(matches!(queue.state_of::<()>("b1"), State::Idle));
        assert!(matches!(queue.state_of::<()>("a1"), State::Running));
    }

    #[test]
    fn a_slow_job_makes_way_after_one_turn_and_only_for_those_who_have_had_none() {
        let mut queue = Queue::default();
        queue.follow(uploads(&["a1"]));
        let slow = queue.start_next().unwrap();
        assert!(!queue.is_overrun(10 * TURN));
        queue.follow(uploads(&["a1", "b1"]));
        assert!(!queue.is_overrun(TURN) && queue.is_overrun(2 * TURN));
        queue.end_running(2 * TURN);
        queue.add(Job { lane: Lane::Slow, ..slow }, false);
        queue.follow(uploads(&["a1", "b1", "c1"]));
        assert_eq!(keys(&queue), ["b1", "c1", "a1"]);
        queue.follow(uploads(&["a1"]));
        assert!(!queue.is_overrun(10 * TURN));
    }

    #[test]
    fn the_turn_grows_if_most_entrants_need_longer_and_not_for_one() {
        let turn_after = |keys: &[&str]| {
            let mut queue = Queue::default();
            for key in keys {
                queue.running = Some(job(key, Lane::Upload));
                queue.end_running(TURN);
            }
            queue.turn()
        };
        assert_eq!(turn_after(&["a1", "a2", "a3", "a4", "b1", "c1"]), TURN);
        assert_eq!(turn_after(&["a1", "b1", "c1", "d1"]), 3 * TURN);
    }

    #[test]
    fn a_failed_job_waits_and_holds_up_nobody() {
        let mut queue = Queue::default();
        queue.add(job("a1", Lane::Upload).failed(String::new()), true);
        queue.add(job("b1", Lane::Slow), false);
        assert_eq!(queue.start_next().unwrap().key, "b1");
        assert!(queue.start_next().is_none());
    }

    #[test]
    fn an_entrant_has_one_profile_waiting_beside_its_version() {
        let mut queue = Queue::default();
        for key in ["a1.profile", "b1.profile", "a2.profile", "b1.profile"] {
            queue.ask_for_profile(Job { task: Task::Profile(0), ..job(key, Lane::Profile) });
        }
        queue.follow(uploads(&["a3"]));
        assert_eq!(keys(&queue), ["a3", "b1.profile", "a2.profile"]);
    }
}
