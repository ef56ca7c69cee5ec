//! Boards as entries get them, and their key, which never leaves this process.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result};
use boardjudge_datasets::{Dataset, Recipe};
use boardjudge_solvers::{Rules, Verdict};
use tempfile::NamedTempFile;

use super::Settings;
use crate::entry::{Attempt, Program, Runner};
use crate::input::{Boards, ReadOptions};
use crate::temporary::no_room;

pub(super) struct Exam {
    file: NamedTempFile,
    rules: Rules,
    pub(super) key: Vec<Verdict>,
    pub(super) sha256: String,
}

impl Exam {
    pub(super) fn new(dataset: &Dataset, rules: Rules) -> Result<Self> {
        let mut file = NamedTempFile::new().with_context(no_room)?;
        file.write_all(dataset.crlf()).with_context(no_room)?;
        Ok(Self { file, rules, key: dataset.key(rules), sha256: dataset.sha256() })
    }

    /// The boards that the contest names for its speed round, if it names any, with their key under `rules`.
    pub(super) fn larger(settings: &Settings, rules: Rules) -> Result<Option<Self>> {
        let boards = match (&settings.speed.dataset, settings.speed.count) {
            (Some(path), _) => ReadOptions::default().load(path, settings.rules)?,
            (None, Some(count)) => {
                let recipe = Recipe { count, ..settings.recipe.clone() };
                Boards::generate(&recipe, settings.seed_for("speed boards"), settings.rules)?
            }
            (None, None) => return Ok(None),
        };
        Self::new(&boards.dataset, rules).map(Some)
    }

    pub(super) fn first_board(&self) -> Result<Self> {
        let mut line = Vec::new();
        BufReader::new(File::open(self.file.path())?).read_until(b'\n', &mut line)?;
        Self::new(&Dataset::from_crlf(&line), self.rules)
    }

    pub(super) fn sit(&self, runner: &Runner, program: &Program) -> Result<Attempt> {
        runner.run(program, self.file.path(), self.key.len())
    }
}
