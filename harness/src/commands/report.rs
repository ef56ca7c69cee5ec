use anyhow::{Result, bail};

use super::Outcome;

/// Not available yet.
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> Result<Outcome> {
    bail!("`report` is not available yet")
}
