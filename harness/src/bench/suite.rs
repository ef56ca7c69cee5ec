//! What to measure, said with flags, in a TOML file, or both.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use boardjudge_datasets::Recipe;
use boardjudge_solvers::Rules;
use serde::Deserialize;

use super::cases::{Kind, Size};
use crate::options::Count;
use boardjudge_base::config::Config;
use boardjudge_measure::{MOST_ROUNDS, Seconds};

/// Each key of the file is a flag, too.
#[derive(clap::Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Suite {
    /// Functions or programs of your own to time: source files, folders, zips or executables; REV:PATH takes one from git
    #[arg(value_name = "ENTRY")]
    pub(super) entries: Vec<PathBuf>,
    /// A solver to time; repeat it for several [default: all that this processor runs]
    #[arg(long = "solver", value_name = "NAME", value_delimiter = ',')]
    pub(super) solvers: Vec<String>,
    /// The solver or entry to compare the others with [default: cozy-chess, or else the first]
    #[arg(long, value_name = "NAME")]
    pub(super) baseline: Option<String>,
    /// Also time generated boards of one kind
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',')]
    pub(super) kinds: Vec<Kind>,
    /// Also time the dataset cut or repeated to a size: in-cache, out-of-cache, or a number of boards
    #[arg(long = "size", value_name = "SIZE", value_delimiter = ',')]
    pub(super) sizes: Vec<Size>,
    /// Also time the dataset, out of cache, on these numbers of threads
    #[arg(long, value_name = "N", value_delimiter = ',')]
    pub(super) threads: Vec<Count<1024>>,
    /// Also time packing and unpacking 24-byte positions
    #[arg(long)]
    pub(super) p24: bool,
    /// Skip the default breakdowns by kind, size and threads. Naming an entry or a breakdown skips them too
    #[arg(long)]
    pub(super) quick: bool,
    /// How long the rounds take, for the solvers and again for the entries [default: 4; with --commits, up to 3 for each]
    #[arg(long, value_name = "S", conflicts_with = "rounds")]
    pub(super) seconds: Option<Seconds>,
    /// Run exactly this many rounds instead
    #[arg(long, value_name = "N")]
    pub(super) rounds: Option<Count<MOST_ROUNDS>>,
    /// The rules: literal, challenge, strict or standard [default: challenge]
    #[arg(long, value_name = "PRESET")]
    #[serde(deserialize_with = "boardjudge_base::config::by_name")]
    pub(super) rules: Option<Rules>,
    /// Take the rules, the limits and the languages from a contest's kit
    #[arg(long, value_name = "DIR", conflicts_with = "rules")]
    pub(super) kit: Option<PathBuf>,
    /// Time the one entry in each commit of a range, such as main~10..main, and write their history
    #[arg(long, value_name = "RANGE")]
    pub(crate) commits: Option<String>,
    /// The seed of generated boards, and of the running order
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    #[arg(skip)]
    pub(super) dataset: Option<PathBuf>,
    #[arg(skip)]
    pub(super) recipe: Option<Recipe>,
}

impl Suite {
    /// Reads a file, whose paths start from its own folder.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let config = match path.to_str() {
            Some("-") => Config::read_as(Path::new("/dev/stdin"), "standard input".to_owned())?,
            _ => Config::read(path)?,
        };
        let (mut suite, name) = (config.parse::<Self>()?, path.display());
        ensure!(suite.dataset.is_none() || suite.recipe.is_none(), "{name} has a dataset and a recipe; remove one");
        ensure!(suite.seconds.is_none() || suite.rounds.is_none(), "{name} has seconds and rounds; remove one");
        ensure!(suite.kit.is_none() || suite.rules.is_none(), "{name} has a kit and rules; remove one");
        let drawn_on = suite.recipe.iter_mut().flat_map(|recipe| &mut recipe.file);
        for named in suite.entries.iter_mut().chain(&mut suite.dataset).chain(&mut suite.kit).chain(drawn_on) {
            *named = path.parent().unwrap_or(path).join(&named);
        }
        Ok(suite)
    }

    pub(crate) fn has_entries(&self) -> bool {
        !self.entries.is_empty()
    }

    /// Refuses what cannot go with `--commits`, which times one entry and nothing else.
    pub(super) fn ensure_suits_commits(&self) -> Result<()> {
        ensure!(self.entries.len() == 1, "--commits needs one entry; name its file or folder");
        let flags = [
            ("--solver", !self.solvers.is_empty()),
            ("--baseline", self.baseline.is_some()),
            ("--kind", !self.kinds.is_empty()),
            ("--size", !self.sizes.is_empty()),
            ("--threads", !self.threads.is_empty()),
            ("--p24", self.p24),
            ("--rounds", self.rounds.is_some()),
        ];
        match flags.into_iter().find(|(_, is_given)| *is_given) {
            Some((flag, _)) => bail!("{flag} does nothing with --commits; leave it out"),
            None => Ok(()),
        }
    }

    /// These settings, with those of `other` where these say nothing.
    pub(crate) fn or(self, other: Self) -> Self {
        fn either<T>(first: Vec<T>, second: Vec<T>) -> Vec<T> {
            if first.is_empty() { second } else { first }
        }
        Self {
            entries: either(self.entries, other.entries),
            solvers: either(self.solvers, other.solvers),
            baseline: self.baseline.or(other.baseline),
            kinds: either(self.kinds, other.kinds),
            sizes: either(self.sizes, other.sizes),
            threads: either(self.threads, other.threads),
            p24: self.p24 || other.p24,
            quick: self.quick || other.quick,
            rounds: self.rounds.or(other.rounds.filter(|_| self.seconds.is_none())),
            seconds: self.seconds.or(other.seconds),
            rules: self.rules.or(other.rules.filter(|_| self.kit.is_none())),
            kit: self.kit.or(other.kit.filter(|_| self.rules.is_none())),
            commits: self.commits.or(other.commits),
            seed: self.seed.or(other.seed),
            dataset: self.dataset.or(other.dataset),
            recipe: self.recipe.or(other.recipe),
        }
    }
}
