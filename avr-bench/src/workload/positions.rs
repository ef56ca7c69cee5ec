//! The `perft` and `mate` workloads: one call for each position, with the answer checked on the host.

use super::{Interface, Reply, Request, Workload};
use crate::chess::{self, Answer, Mistake, Task, TestPosition};

/// Chess positions for `perft` or `mate`, as `firmware/engine/workloads.h` declares them.
#[derive(Clone, Copy, Debug)]
pub struct Positions<'a> {
    /// Which of the two functions is called.
    pub task: Task,
    /// The positions, each with its depth.
    pub positions: &'a [TestPosition],
}

/// An engine's answer, and the host's opinion of it.
#[derive(Debug)]
pub struct Checked {
    /// The answer, unless what the engine reported cannot be read as one.
    pub answer: Option<Answer>,
    /// What is wrong with it, if anything is.
    pub mistake: Option<Mistake>,
}

impl Workload for Positions<'_> {
    type Answer = Checked;

    fn interface(&self) -> Interface {
        let longest = self.positions.iter().map(|position| position.fen.len()).max().unwrap_or(0);
        Interface {
            function: self.task.function(),
            input_bytes: u32::try_from(longest + 1).unwrap_or(u32::MAX),
            reports: true,
            budget: 4_800_000_000,
            batch: 1,
            stops_at_fault: false,
        }
    }

    fn items(&self) -> usize {
        self.positions.len()
    }

    fn request(&self, item: usize) -> Request {
        let TestPosition { fen, depth } = &self.positions[item];
        Request { input: [fen.as_bytes(), b"\0"].concat(), number: *depth }
    }

    fn answer(&self, item: usize, reply: Reply) -> Checked {
        match chess::decode(self.task, reply.value, &reply.reports) {
            Ok(answer) => {
                Checked { mistake: chess::check(self.task, &self.positions[item], &answer).err(), answer: Some(answer) }
            }
            Err(mistake) => Checked { answer: None, mistake: Some(mistake) },
        }
    }
}
