//! Builds and scores each entry as a job of its own, then has the entries timed.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use boardjudge_reports::record::{Class, Command, Contest, Course, Entry, Record, Shard, Status, StoredFile};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::precedence::Precedence;
use super::{Competition, Contestant, PACE_SETTER, SavedTimes};
use crate::assess::{Scorer, note_failure, pace_setter};
use crate::input::Boards;
use boardjudge_base::{provenance, terminal, tree};
use boardjudge_entry::{Artifact, BuildOptions, Kind, Runner, Submission};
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
    scorer: Scorer<'a>,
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
        let _precedence = Precedence::take(&self.settings.folder);
        let rules = self.settings.rules;
        let scorer = Scorer::new(runner, &boards.dataset, self.scheme())?;
        let judge = Judge { competition: self, runner, scorer, folder, progress: Progress::new(folder) };
        let (first, step) = shard.as_ref().map_or((0, 1), |shard| (shard.index as usize - 1, shard.of as usize));
        let share: Vec<&Contestant> = self.contestants.iter().skip(first).step_by(step).collect();

        let mut run = provenance::new_run(Command::Judge, boards.info.clone(), rules);
        run.tools.extend(runner.sandbox().tool());
        run.clock = Some(self.settings.speed.clock);
        run.cores = self.settings.cores;
        run.course = Some(Course { earlier: self.earlier_results(), ..self.course.clone() });
        let mut contest = Contest { confinement: runner.sandbox().confinement(), shard, ..self.settings.terms() };
        for Scored { entry, tools } in judge.score_all(&share, jobs)? {
            contest.entries.push(entry);
            run.tools.extend(tools);
        }
        let is_whole = contest.shard.is_none();
        run.contest = Some(contest);
        if is_whole {
            self.time(runner, &judge.scorer.pool, &mut run, &mut SavedTimes::in_folder(folder, self.retime))?;
        }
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
        let terms = (&self.scorer.pool.sha256, settings.conditions(), self.scorer.has_tests());
        let step = self.progress.step(&(contestant, terms, language, self.runner.fingerprint(language)?))?;
        if let Some(scored) = self.progress.recall::<Scored>(&step).filter(|scored| self.has_files_of(&scored.entry)) {
            return Ok((scored, true));
        }

        let mut entry = Entry {
            name: contestant.name.clone(),
            language: language.to_owned(),
            source_sha256: Some(contestant.sha256.clone()),
            warnings: submission.as_ref().map(|submission| submission.warnings.clone()).unwrap_or_default(),
            work_sha256: submission.as_ref().map(lone_file_digest).transpose()?.flatten(),
            ..Entry::default()
        };
        self.scorer.leave_blank(&mut entry);
        let tools = self.runner.version(language)?.map(|version| (language.to_owned(), version));
        let mut scored = Scored { entry, tools: tools.into_iter().collect() };
        if let Some(Kind::Firmware) = kind {
            scored.entry.class = Class::Avr;
        }
        let artifact = match &submission {
            None => pace_setter(self.runner, &contestant.name)?,
            Some(submission) => self.runner.build(submission, &BuildOptions::default())?.map(|built| {
                scored.tools = built.tools;
                scored.entry.language = built.language;
                scored.entry.build = Some(built.build);
                scored.entry.warnings.extend(built.notes);
                built.artifact
            }),
        };
        match artifact {
            Ok(artifact) => self.score(&mut scored.entry, &artifact)?,
            Err(failure) => note_failure(&mut scored.entry, failure),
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

    fn has_files_of(&self, entry: &Entry) -> bool {
        let digest = |file: &StoredFile| fs::read(self.folder.path().join(&file.path)).map(provenance::sha256);
        entry.stored_files().all(|file| digest(file).is_ok_and(|digest| digest == file.sha256))
    }

    /// Scores it, and stores its answers and the boards of the required tests that it got wrong.
    fn score(&self, entry: &mut Entry, artifact: &Artifact) -> Result<()> {
        let files = self.scorer.score(entry, artifact)?;
        let store = |name: &str, bytes: &[u8]| results::store_answers(self.folder, name, bytes);
        entry.answers = files.answers.map(|answers| store(&entry.name, &answers)).transpose()?;
        let tested = entry.correctness.as_mut().and_then(|correctness| correctness.tests.as_mut());
        if let Some((tested, boards)) = tested.zip(files.wrong_boards) {
            tested.wrong_boards = Some(store(&format!("wrong boards of {}", entry.name), boards.crlf())?);
        }
        Ok(())
    }
}

/// The digest of a submission's only file, whose name tells nothing but its language.
fn lone_file_digest(submission: &Submission) -> Result<Option<String>> {
    let files = tree::walk(submission.folder()).into_iter().filter_ok(|found| !found.file_type().is_dir());
    let Ok(file) = files.exactly_one() else { return Ok(None) };
    Ok(Some(provenance::sha256(fs::read(file?.path())?)))
}
