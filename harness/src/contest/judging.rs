//! Builds and scores each entry as a job of its own, then has the ties timed.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use boardjudge_reports::record::{Class, Command, Contest, DatasetInfo, Entry, Record, Shard, Status};
use boardjudge_solvers::Verdict;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Competition, Contestant, PACE_SETTER, SpeedBoards, speed};
use crate::input::Boards;
use boardjudge_base::{provenance, terminal};
use boardjudge_entry::{Artifact, BuildOptions, Failure, Function, Kind, Runner};
use boardjudge_measure::{BoardFile, Pool};
use boardjudge_store::output::RunFolder;
use boardjudge_store::progress::Progress;
use boardjudge_store::results;

/// A scheduler ends a job by signalling its processes in turn, so an entry can die a moment before the judge does.
/// Waiting this long before saving a crash keeps such a death from being saved as the entry's own.
const GRACE: Duration = Duration::from_millis(200);

/// One entry's result, and the versions of the tools that made it.
#[derive(Serialize, Deserialize)]
struct Scored {
    entry: Entry,
    tools: BTreeMap<String, String>,
}

struct Judge<'a> {
    competition: &'a Competition,
    runner: &'a Runner,
    pool: Pool<'a>,
    file: BoardFile,
    folder: &'a RunFolder,
    progress: Progress<'a>,
}

impl Competition {
    /// Judges everyone or, with no speed round, one shard's share. Answers and progress go to `folder` on the way.
    pub(crate) fn judge(
        &self,
        runner: &Runner,
        boards: &Boards,
        folder: &RunFolder,
        jobs: usize,
        shard: Option<Shard>,
    ) -> Result<Record> {
        let (rules, pool) = (self.settings.rules, Pool::new(&boards.dataset, self.settings.rules));
        let (file, progress) = (BoardFile::whole(&pool)?, Progress::new(folder));
        let judge = Judge { competition: self, runner, pool, file, folder, progress };
        let (first, step) = shard.as_ref().map_or((0, 1), |shard| (shard.index as usize - 1, shard.of as usize));
        let share: Vec<&Contestant> = self.contestants.iter().skip(first).step_by(step).collect();

        let mut run = provenance::new_run(Command::Judge, boards.info.clone(), rules);
        run.tools.extend(runner.sandbox().tool());
        run.clock = Some(self.settings.speed.clock);
        run.cores = self.settings.cores;
        run.course = Some(self.course.clone());
        let mut contest = Contest { confinement: runner.sandbox().confinement(), shard, ..self.settings.terms() };
        for Scored { entry, tools } in judge.score_all(&share, jobs)? {
            contest.entries.push(entry);
            run.tools.extend(tools);
        }
        let timing = if contest.shard.is_none() { judge.time_ties(&contest, &boards.info)? } else { None };
        run.contest = Some(contest);
        timing.into_iter().for_each(|timing| timing.enter(&mut run));
        judge.progress.tidy();
        Ok(run)
    }
}

impl Judge<'_> {
    fn score_all(&self, share: &[&Contestant], jobs: usize) -> Result<Vec<Scored>> {
        let bar = terminal::progress(share.len() as u64);
        let score = |contestant: &&Contestant| {
            bar.set_message(format!("scoring {}", contestant.name.escape_debug()));
            let scored = self.recall_or_score(contestant).with_context(|| format!("while judging {}", contestant.name));
            bar.inc(1);
            scored
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
        let scored = pool.install(|| share.par_iter().with_max_len(1).map(score).collect::<Result<Vec<_>>>())?;
        drop(bar);
        let recalled = scored.iter().filter(|(_, recalled)| *recalled).count();
        if recalled > 0 {
            let fresh = share.len() - recalled;
            terminal::note(format!("entries unchanged since they were scored: {recalled}; scored now: {fresh}"));
        }
        Ok(scored.into_iter().map(|(scored, _)| scored).collect())
    }

    fn recall_or_score(&self, contestant: &Contestant) -> Result<(Scored, bool)> {
        let settings = &self.competition.settings;
        let submission = contestant.path.as_deref().map(|path| contestant.open(path)).transpose()?;
        let kind = submission.as_ref().and_then(|submission| self.runner.kind(submission).ok());
        let language = if submission.is_some() { kind.as_ref().map_or("unknown", Kind::language) } else { PACE_SETTER };
        let terms = (&self.pool.sha256, settings.conditions());
        let step = self.progress.step(&(contestant, terms, language, self.runner.fingerprint(language)?))?;
        if let Some(scored) = self.progress.recall::<Scored>(&step).filter(|scored| self.has_answers_of(&scored.entry))
        {
            return Ok((scored, true));
        }

        let entry = Entry {
            name: contestant.name.clone(),
            language: language.to_owned(),
            source_sha256: Some(contestant.sha256.clone()),
            warnings: submission.as_ref().map(|submission| submission.warnings.clone()).unwrap_or_default(),
            tally: results::mark(b"", &self.pool.key).tally,
            ..Entry::default()
        };
        let tools = self.runner.version(language)?.map(|version| (language.to_owned(), version));
        let mut scored = Scored { entry, tools: tools.into_iter().collect() };
        if let Some(Kind::Firmware) = kind {
            scored.entry.class = Class::Avr;
        }
        let failure = match submission
            .map(|submission| self.runner.build(&submission, &BuildOptions::default()))
            .transpose()?
        {
            None => self.run(&mut scored.entry, &self.runner.pace_setter(&contestant.name, settings.speed.clock)?)?,
            Some(Err(failure)) => Some(failure),
            Some(Ok(built)) => {
                scored.tools = built.tools;
                scored.entry.language = built.language;
                scored.entry.build = Some(built.build);
                scored.entry.warnings.extend(built.notes);
                self.run(&mut scored.entry, &built.artifact)?
            }
        };
        if let Some(failure) = failure {
            scored.entry.status = failure.status;
            scored.entry.reason = failure.reason;
            scored.entry.log = failure.log;
            scored.entry.claimed_ns = None;
        }
        if matches!(scored.entry.status, Status::Crashed | Status::BuildFailed) {
            std::thread::sleep(GRACE);
        }
        // The organiser may install the toolchain, and the entry is then tried again.
        if scored.entry.status != Status::Unavailable {
            self.progress.keep(&step, &scored)?;
        }
        Ok((scored, false))
    }

    fn has_answers_of(&self, entry: &Entry) -> bool {
        let digest = |name: &str| fs::read(self.folder.path().join(name)).map(provenance::sha256);
        entry.answers.as_ref().is_none_or(|file| digest(&file.path).is_ok_and(|digest| digest == file.sha256))
    }

    /// Runs it on the contest's boards, and marks whatever it answered.
    fn run(&self, entry: &mut Entry, artifact: &Artifact) -> Result<Option<Failure>> {
        let failed = |status, reason| Some(Failure { status, reason, log: String::new() });
        Ok(match artifact {
            Artifact::Function(Function { program, .. }) | Artifact::Program(program) => {
                let attempt = self.runner.run(program, self.file.path(), self.pool.key.len())?;
                self.mark(entry, &attempt.answers)?;
                entry.warnings.extend(attempt.warnings);
                entry.peak_memory_bytes = Some(attempt.peak_memory_bytes);
                entry.scoring_ns = Some(attempt.time).filter(|_| attempt.failure.is_none());
                attempt.failure
            }
            Artifact::Firmware(firmware) => {
                let simulation = self.runner.simulate(firmware, &self.pool.lines)?;
                let letters = simulation.answers.iter().map(|answer| answer.map_or(b'?', Verdict::letter));
                self.mark(entry, &Vec::from_iter(letters))?;
                entry.cycles = Some(simulation.cycles).filter(|_| simulation.failure.is_none());
                simulation.failure
            }
            Artifact::Answers(path) => {
                let most = self.competition.settings.limits.output_mb;
                if path.metadata()?.len() > most << 20 {
                    failed(Status::OutputLimit, format!("The file is over {most} MB."))
                } else if self.mark(entry, &fs::read(path)?)? == 0 {
                    failed(Status::NoAnswers, "The file holds no answers.".to_owned())
                } else {
                    None
                }
            }
        })
    }

    /// Scores and stores an answer file, and returns how many answers it has.
    fn mark(&self, entry: &mut Entry, answers: &[u8]) -> Result<usize> {
        let marked = results::mark(answers, &self.pool.key);
        (entry.tally, entry.claimed_ns) = (marked.tally, marked.claimed_ns);
        entry.warnings.extend(marked.warnings);
        entry.answers = Some(results::store_answers(self.folder, &entry.name, answers)?);
        Ok(marked.answered)
    }

    /// A round is kept only whole: times taken before and after a break would not be comparable.
    fn time_ties(&self, contest: &Contest, scored_on: &DatasetInfo) -> Result<Option<speed::Timing>> {
        let (settings, ties) = (&self.competition.settings, speed::ties(contest));
        if ties.is_empty() {
            return Ok(None);
        }
        let boards = SpeedBoards::new(settings, scored_on, settings.rules)?;
        let terms = (&settings.speed, settings.conditions(), &boards, provenance::machine());
        let step = self.progress.step(&(ties, terms))?;
        let timing = match self.progress.recall(&step) {
            Some(timing) => timing,
            None => speed::hold(self.competition, self.runner, &self.pool, &boards, contest)?,
        };
        self.progress.keep(&step, &timing)?;
        Ok(Some(timing))
    }
}
