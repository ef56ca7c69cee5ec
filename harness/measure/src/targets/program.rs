//! A whole program, timed from its start to the end of its last process.

use anyhow::Result;
use boardjudge_datasets::answers::Answers;
use boardjudge_reports::record::{Case, Role};

use crate::{BoardFile, Clock, Samples, Target, Tolerance, mistakes};
use boardjudge_entry::{Program, Runner};

pub struct ProgramTarget<'a> {
    runner: &'a Runner,
    program: &'a Program,
    boards: &'a BoardFile,
    series: [Samples; 1],
    /// Without one, wrong answers are only recorded.
    pub tolerance: Option<Tolerance<'a>>,
}

impl<'a> ProgramTarget<'a> {
    pub fn new(name: &str, runner: &'a Runner, program: &'a Program, boards: &'a BoardFile, case: Case) -> Self {
        Self { runner, program, boards, series: [Samples::new(name, Role::Program, case)], tolerance: None }
    }
}

impl Target for ProgramTarget<'_> {
    fn sample(&mut self, _: &dyn Clock) -> Result<()> {
        let ([samples], key) = (&mut self.series, &self.boards.key);
        let attempt = self.runner.run(self.program, self.boards.path(), key.len())?;
        let mistakes = mistakes(key, &Answers::read(&attempt.answers, key.len()).letters);
        samples.wrong.extend(mistakes.keys().filter(|_| attempt.failure.is_none()));
        match attempt.failure.or_else(|| self.tolerance.as_ref()?(&mistakes, key.len())) {
            Some(failure) => samples.fail(failure),
            None => samples.ns.push(attempt.time.0),
        }
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.series
    }
}
