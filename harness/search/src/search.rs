//! Runs the suites on every core, and keeps the smallest example of each kind of failure.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use boardjudge_reports::record::Status;
use boardjudge_solvers::Rules;
use itertools::Itertools;

use super::case::{Case, Symptom, size};
use super::suites::{Run, Suite};
use super::validator::Paced;
use boardjudge_base::{provenance, terminal};

/// More would only compete for memory with an entry that has a large table.
const MOST_WORKERS: usize = 8;

/// How one suite went.
#[derive(Clone, Default)]
pub struct Tally {
    pub cases: usize,
    pub boards: usize,
    pub wrong: usize,
    pub symptoms: Vec<Symptom>,
}

#[derive(Default)]
pub(crate) struct Found {
    /// One for each suite.
    pub tallies: Vec<Tally>,
    pub cases: Vec<Case>,
}

pub(crate) struct Search<'a> {
    pub paced: &'a Paced<'a>,
    pub suites: &'a [Suite],
    pub rules: Rules,
    pub seed: u64,
    /// No optional run starts after this.
    pub deadline: Instant,
}

impl Search<'_> {
    pub(crate) fn run(&self) -> Result<Found> {
        let run_size = self.paced.run_size();
        let (required, optional): (Vec<_>, Vec<_>) =
            (0..self.suites.len()).partition(|&at| self.suites[at].is_required);
        let run = |at: usize, number| Some((at, self.suites[at].run(number, run_size)?));
        let required = required.into_iter().flat_map(|at| (0..).map_while(move |number| run(at, number))).collect_vec();
        // A suite that can be finished gets three turns for each turn of an endless one.
        let turns = |round: usize, at: usize| {
            if self.suites[at].size.is_some() { 3 * round..3 * round + 3 } else { round..round + 1 }
        };
        let rounds =
            (0..).flat_map(|round| (0..3).cartesian_product(&optional).map(move |(turn, &at)| (round, turn, at)));
        let optional = rounds.filter_map(|(round, turn, at)| run(at, turns(round, at).nth(turn)?));

        let bar = terminal::progress(required.len() as u64);
        let queue = Mutex::new(required.into_iter().chain(optional.take_while(|_| Instant::now() < self.deadline)));
        let found = Mutex::new(Found { tallies: vec![Tally::default(); self.suites.len()], cases: Vec::new() });
        let stop = AtomicBool::new(false);
        let work = || {
            while !stop.load(Ordering::Relaxed) {
                let Some((at, run)) = queue.lock().expect("no worker panics").next() else { break };
                bar.set_message(self.suites[at].name);
                let goes_on = self.try_run(at, run, &found);
                stop.fetch_or(!matches!(goes_on, Ok(true)), Ordering::Relaxed);
                goes_on?;
                bar.inc(self.suites[at].is_required.into());
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let workers = (0..provenance::cores().min(MOST_WORKERS)).map(|_| scope.spawn(work)).collect_vec();
            workers.into_iter().try_for_each(|worker| -> Result<()> { worker.join().expect("no worker panics") })
        })?;
        Ok(found.into_inner().expect("no worker panics"))
    }

    /// Says whether the search can go on. After a hang, each further run could cost a whole time limit.
    fn try_run(&self, suite: usize, Run { cases, calls }: Run, found: &Mutex<Found>) -> Result<bool> {
        let found = || found.lock().expect("no worker panics");
        if found().tallies[suite].symptoms.iter().any(|symptom| symptom.is_failure()) {
            return Ok(true);
        }
        let lines = Arc::new(self.suites[suite].lines(cases.clone(), self.seed));
        if lines.is_empty() {
            return Ok(true);
        }
        let mut reply = self.paced.ask(&lines, &calls)?;
        if reply.timed_out() {
            if let Some((line, reply)) = self.paced.find_hang(&lines, reply.answers.len())? {
                found().add(suite, Case::alone(Symptom::Failed(Status::TimeLimit), line, reply));
                return Ok(false);
            }
            reply = self.paced.ask_patiently(&lines, &calls)?;
        }

        let (reply, mut wrong) = (Arc::new(reply), 0);
        let mut smallest: Vec<(Symptom, usize)> = Vec::new();
        if let Some(failure) = &reply.failure {
            smallest.push((Symptom::Failed(failure.status), reply.answers.len().min(lines.len() - 1)));
        }
        for (at, line) in lines.iter().enumerate().filter(|_| reply.failure.is_none()) {
            let Some(symptom) = Symptom::of(line, reply.answer(at), self.rules) else { continue };
            wrong += 1;
            match smallest.iter_mut().find(|(known, _)| *known == symptom) {
                Some((_, best)) if size(line) < size(&lines[*best]) => *best = at,
                Some(_) => {}
                None => smallest.push((symptom, at)),
            }
        }
        let mut found = found();
        for (symptom, target) in smallest {
            found
                .add(suite, Case { symptom, lines: lines.clone(), calls: calls.clone(), target, reply: reply.clone() });
        }
        let tally = &mut found.tallies[suite];
        tally.cases += cases.len();
        tally.boards += lines.len();
        tally.wrong += wrong;
        Ok(!reply.timed_out())
    }
}

impl Found {
    pub(crate) fn add(&mut self, suite: usize, case: Case) {
        if !self.tallies[suite].symptoms.contains(&case.symptom) {
            self.tallies[suite].symptoms.push(case.symptom);
        }
        let weight = |case: &Case| (if case.symptom.is_failure() { case.lines.len() } else { 0 }, size(case.line()));
        match self.cases.iter_mut().find(|known| known.symptom == case.symptom) {
            Some(known) if weight(&case) < weight(known) => *known = case,
            Some(_) => {}
            None => self.cases.push(case),
        }
    }
}
