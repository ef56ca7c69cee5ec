//! Shares of a contest that are judged apart, and joining them again.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use boardjudge_reports::record::{Command, Contest, Record, Shard};

use super::Competition;
use crate::input::Boards;
use boardjudge_base::{provenance, terminal};
use boardjudge_store::output::RunFolder;
use boardjudge_store::results::Saved;

/// A run notes here where its contest is, so that `merge` finds the programs and `grades` the hand-ins.
pub(super) const ORIGIN: &str = "progress/contest-folder";

/// `K/N` on the command line.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub(crate) index: u32,
    pub(crate) of: u32,
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, of)| Some((index.parse().ok()?, of.parse().ok()?)));
        let share = numbers.map(|(index, of)| Self { index, of }).filter(|share| (1..=share.of).contains(&share.index));
        share.ok_or("write K/N, where K runs from 1 to N, as in 2/8")
    }
}

impl Competition {
    /// The shard's label, whose digest covers all that must be equal for shards to make one contest.
    pub(crate) fn shard(&self, share: Share, boards: &Boards, no_sandbox: bool) -> Result<Shard> {
        let settings = &self.settings;
        let terms =
            (settings.terms(), settings.conditions(), &settings.languages, settings.languages.offered(), no_sandbox);
        let contest_sha256 = provenance::digest(&(terms, &boards.info.sha256, &self.contestants, &self.course))?;
        Ok(Shard { index: share.index, of: share.of, contest_sha256 })
    }

    pub(crate) fn note_origin(&self, run: &RunFolder) -> Result<()> {
        run.write(ORIGIN, self.settings.folder.canonicalize()?.into_os_string().into_vec())
    }
}

/// The folder of the contest that a run was judged from, if it is still there.
pub(crate) fn origin_of(run: &Path) -> Option<PathBuf> {
    let path = PathBuf::from(OsString::from_vec(fs::read(run.join(ORIGIN)).ok()?));
    path.join(super::FILE).exists().then_some(path)
}

/// Every shard of one contest, each once.
pub(crate) struct Shards(Vec<Saved>);

impl Shards {
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut found: BTreeMap<u32, Saved> = BTreeMap::new();
        let mut first: Option<(&Path, Shard)> = None;
        for path in paths {
            let (saved, shown) = (Saved::open(path)?, path.display());
            let shard = saved.run.contest.as_ref().and_then(|contest| contest.shard.clone());
            let shard =
                shard.with_context(|| format!("{shown} is not a shard; shards come from `judge --shard K/N`"))?;
            let (first_path, model) = first.get_or_insert((path, shard.clone()));
            let (first_shown, of) = (first_path.display(), model.of);
            ensure!(
                shard.contest_sha256 == model.contest_sha256,
                "{first_shown} and {shown} are shards of different contests: their settings, boards or entries differ; \
                 judge every shard from the same contest folder"
            );
            ensure!(
                shard.of == of,
                "{first_shown} is one of {of} shards and {shown} one of {}; use one N for all",
                shard.of
            );
            if let Entry::Vacant(place) = found.entry(shard.index) {
                place.insert(saved);
            } else {
                terminal::note(format!("{shown} repeats shard {}/{of}, which is taken once", shard.index));
            }
        }
        let of = first.context("name the shards to merge")?.1.of;
        let missing: Vec<_> =
            (1..=of).filter(|index| !found.contains_key(index)).take(50).map(|index| format!("{index}/{of}")).collect();
        if let Some(one) = missing.first() {
            bail!(
                "shards are missing: {}; judge each, as with `judge DIR --shard {one}`, and name them all",
                missing.join(", ")
            );
        }
        Ok(Self(found.into_values().collect()))
    }

    /// The contest's folder, if it is still where the shards were judged from.
    pub(crate) fn origin(&self) -> Option<PathBuf> {
        self.0.iter().find_map(|shard| origin_of(&shard.folder))
    }

    pub(crate) fn include(&self, folder: &Path) -> bool {
        self.0.iter().any(|shard| shard.is_in(folder))
    }

    /// The SHA-256 of each shard's record.
    pub(super) fn digests(&self) -> Vec<&str> {
        self.0.iter().map(|shard| shard.sha256.as_str()).collect()
    }

    pub(crate) fn first(&self) -> &Saved {
        &self.0[0]
    }

    /// One run with all the entries, whose answers are copied to `folder`. It has no times yet.
    pub(crate) fn join(&self, folder: &RunFolder) -> Result<Record> {
        let first = &self.first().run;
        let Record { created, machine, tools, .. } =
            provenance::new_run(Command::Judge, first.dataset.clone(), first.rules);
        let mut run = Record { command: Command::Judge, created, machine, tools, ..first.clone() };
        let terms = first.contest.clone().context("a shard has a contest")?;
        let mut contest = Contest { shard: None, entries: Vec::new(), ..terms };
        for shard in &self.0 {
            shard.copy_answers(folder)?;
            contest.entries.extend(shard.run.contest.iter().flat_map(|share| share.entries.clone()));
            for (tool, version) in &shard.run.tools {
                let known = run.tools.entry(tool.clone()).or_insert_with(|| version.clone());
                if !known.split(" and ").any(|known| known == version) && known != version {
                    terminal::warn(format!("the shards used different versions of {tool}: {known} and {version}"));
                    *known += &format!(" and {version}");
                }
            }
        }
        contest.entries.sort_by(|a, b| a.name.cmp(&b.name));
        run.contest = Some(contest);
        Ok(run)
    }
}

/// Whether a speed round would have anything to time.
pub(crate) fn needs_times(run: &Record) -> bool {
    !super::speed::wanted(run).is_empty()
}
