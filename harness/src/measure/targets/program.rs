//! A whole program, timed from its start to the end of its last process.

use anyhow::Result;
use boardjudge_datasets::answers::Answers;
use boardjudge_reports::record::{Case, Role};

use crate::entry::{Failure, Program, Runner};
use crate::measure::{BoardFile, Clock, Samples, Target, Tolerance, mistakes};

pub(crate) struct ProgramTarget<'a> {
    runner: &'a Runner,
    /// A program that did not build fails its first round.
    built: &'a Result<Program, Failure>,
    boards: &'a BoardFile,
    series: [Samples; 1],
    /// Without one, wrong answers are only recorded.
    pub(crate) tolerance: Option<Tolerance<'a>>,
}

impl<'a> ProgramTarget<'a> {
    pub(crate) fn new(
        name: &str,
        runner: &'a Runner,
        built: &'a Result<Program, Failure>,
        boards: &'a BoardFile,
        case: Case,
    ) -> Self {
        Self { runner, built, boards, series: [Samples::new(name, Role::Program, case)], tolerance: None }
    }
}

impl Target for ProgramTarget<'_> {
    fn sample(&mut self, _: &dyn Clock) -> Result<()> {
        let ([samples], key) = (&mut self.series, &self.boards.key);
        let failure = match self.built {
            Ok(program) => {
                let attempt = self.runner.run(program, self.boards.path(), key.len())?;
                let mistakes = mistakes(key, &Answers::read(&attempt.answers, key.len()).letters);
                samples.wrong.extend(mistakes.keys().filter(|_| attempt.failure.is_none()));
                let failure = attempt.failure.or_else(|| self.tolerance.as_ref()?(&mistakes, key.len()));
                samples.ns.extend(failure.is_none().then_some(attempt.time.0));
                failure
            }
            Err(failure) => Some(failure.clone()),
        };
        failure.into_iter().for_each(|failure| samples.fail(failure));
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }
}
