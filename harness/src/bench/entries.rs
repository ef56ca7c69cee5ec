//! Users' own programs, built once and timed on the process clock.

use std::path::PathBuf;

use anyhow::{Result, bail};
use boardjudge_datasets::Dataset;
use boardjudge_reports::bench::Series;
use boardjudge_reports::record::Run;

use super::feed::Pool;
use super::pairs::Terms;
use super::rounds::Budget;

pub(crate) enum Entries {}

impl Entries {
    pub(crate) fn open(_: &[PathBuf], _: bool) -> Result<Self> {
        bail!("entries are not available yet")
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    pub(super) fn race(&self, _: &Dataset, _: &Pool, _: Budget, _: u64, _: &mut Run) -> Result<Vec<Series>> {
        match *self {}
    }

    pub(crate) fn compare(&self, _: &Dataset, _: Run, _: Terms) -> Result<[Run; 2]> {
        match *self {}
    }
}
