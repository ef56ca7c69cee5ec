//! An entry that did not build. It has a row like any other, which holds the compiler's message.

use anyhow::Result;
use boardjudge_entry::Failure;
use boardjudge_reports::record::{self, Case, Role};

use crate::{Clock, Samples, Target};

pub struct Unbuilt([Samples; 1]);

impl Unbuilt {
    /// `clock` is the one on which it would have been timed.
    pub fn new(name: &str, failure: &Failure, clock: record::Clock, case: Case) -> Self {
        let role = if clock == record::Clock::Function { Role::Solver } else { Role::Program };
        let mut samples = Samples { clock, ..Samples::new(name, role, case) };
        samples.fail(failure.clone());
        Self([samples])
    }
}

impl Target for Unbuilt {
    fn sample(&mut self, _: &dyn Clock) -> Result<()> {
        Ok(())
    }

    fn series(&mut self) -> &mut [Samples] {
        &mut self.0
    }
}
