//! Firmware on a simulated chip. It is built once, and its ELF serves every run.

use std::time::Instant;

use anyhow::Result;
use boardjudge_avr_bench::Firmware;
use boardjudge_entry::{Runner, Simulation};
use itertools::Itertools;

use super::Line;
use super::validator::{Reply, Shape, Validator};

pub struct Simulated<'a> {
    pub runner: &'a Runner,
    pub firmware: &'a Firmware,
}

impl Validator for Simulated<'_> {
    fn shape(&self) -> Shape {
        Shape::Firmware
    }

    /// The cycle budget is its time limit.
    fn ask(&self, lines: &[Line], _: &[usize], _: f64) -> Result<Reply> {
        let start = Instant::now();
        let lines = lines.iter().map(Vec::as_slice).collect_vec();
        let Simulation { answers, failure, .. } = self.runner.simulate(self.firmware, &lines)?;
        Ok(Reply { answers, failure, seconds: start.elapsed().as_secs_f64() })
    }
}
