//! Opens and builds the user's own entries, for `bench` and `compare`.

use anyhow::{Result, ensure};
use boardjudge_datasets::Format;
use boardjudge_entry::{BuildOptions, Conditions, Kind, Languages, Runner, Submission, names};
use boardjudge_measure::{FUNCTION_BOARDS, limits_for};
use boardjudge_reports::record::Clock;
use boardjudge_sandbox::Sandbox;
use boardjudge_solvers::Rules;
use itertools::izip;

use super::lineup::{Contender, Lineup};
use crate::gate::Source;

/// What entries are built and run under.
pub(crate) struct Environment {
    pub(crate) conditions: Conditions,
    pub(crate) languages: Languages,
}

impl Environment {
    /// The one outside a contest. `boards` is how many boards the entries will get, if that does not depend on them.
    pub(crate) fn usual(rules: Rules, boards: Option<u64>) -> Self {
        let limits = limits_for(boards.unwrap_or(FUNCTION_BOARDS) as usize);
        Self { conditions: Conditions { rules, limits, ..Conditions::default() }, languages: Languages::built_in() }
    }

    /// A lineup with nobody in it yet.
    pub(crate) fn lineup(self, sandbox: Sandbox) -> Result<Lineup> {
        let runner = Runner::new(sandbox, self.languages, self.conditions)?;
        Ok(Lineup { runner, conditions: self.conditions, contenders: Vec::new() })
    }
}

impl Source {
    pub(crate) fn submission(&self) -> Result<Submission> {
        ensure!(
            !self.path.is_file() || Format::of_path(&self.path).is_none(),
            "{} is not a program; give boards with --dataset, and name a run by its folder",
            self.label
        );
        Submission::open_named(&self.path)
    }
}

impl Lineup {
    pub(crate) fn is_firmware(&self, submission: &Submission) -> bool {
        matches!(self.runner.kind(submission), Ok(Kind::Firmware))
    }

    pub(crate) fn build(&self, name: String, submission: &Submission, options: &BuildOptions) -> Result<Contender> {
        let built = self.runner.build(submission, &BuildOptions { on_host: true, ..options.clone() })?;
        if let Ok(built) = &built {
            ensure!(
                built.artifact.program().is_some(),
                "{name} is not a program; mark an answer file with `boardjudge score`"
            );
            built.notes.iter().for_each(|note| boardjudge_base::terminal::note(format!("{name}: {note}")));
        }
        Contender::entry(name, built, self.conditions.clock)
    }

    /// Adds each entry, built with each variant. Where there are several, their labels tell the rows apart.
    pub(super) fn add_entries(&mut self, sources: &[Source], variants: &[(String, BuildOptions)]) -> Result<()> {
        let submissions = sources.iter().map(Source::submission).collect::<Result<Vec<_>>>()?;
        for (source, submission, name) in izip!(sources, &submissions, distinct_names(sources, &submissions)) {
            for (label, options) in variants {
                let name = if variants.len() > 1 { format!("{name} ({label})") } else { name.clone() };
                let contender = self.build(name, submission, options)?;
                self.contenders.push(Contender { commit: source.commit.clone(), ..contender });
            }
        }
        if self.contenders.iter().all(|contender| contender.ensure_available().is_err()) {
            self.contenders.iter().try_for_each(Contender::ensure_available)?;
        }
        if !self.are_functions() {
            let unbuilt = self.contenders.iter_mut().filter(|contender| contender.artifact.is_err());
            unbuilt.for_each(|contender| contender.clock = Clock::Process);
        }
        Ok(())
    }
}

fn distinct_names(sources: &[Source], submissions: &[Submission]) -> Vec<String> {
    let choices = |(submission, source): (&Submission, &Source)| {
        // A function's row stands beside the solvers', so it gives way to their names.
        let prefix = if boardjudge_solvers::by_name(&submission.name).is_ok() { "./" } else { "" };
        [format!("{prefix}{}", submission.name), source.label.clone()]
    };
    names::distinct(submissions.iter().zip(sources).map(choices))
}
