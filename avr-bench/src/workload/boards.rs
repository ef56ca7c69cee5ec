//! The `validate` workload: one call for each board line.

use boardjudge_solvers::Verdict;

use super::{Interface, Reply, Request, Workload};

/// Lines for `char validate(const char *line, uint8_t length)`. An answer is `None` unless it is `I`, `V` or `C`.
#[derive(Clone, Copy, Debug)]
pub struct Boards<'a>(pub &'a [&'a [u8]]);

impl Workload for Boards<'_> {
    type Answer = Option<Verdict>;

    fn interface(&self) -> Interface {
        Interface {
            function: "validate",
            input_bytes: u32::from(u8::MAX) + 1,
            reports: false,
            budget: 2_000_000,
            batch: 1000,
            stops_at_fault: true,
        }
    }

    fn items(&self) -> usize {
        self.0.len()
    }

    fn request(&self, item: usize) -> Request {
        let line = self.0[item];
        let length = u8::try_from(line.len()).unwrap_or(u8::MAX);
        Request { input: [&line[..length.into()], b"\0"].concat(), number: length }
    }

    fn answer(&self, _: usize, reply: Reply) -> Option<Verdict> {
        Verdict::ALL.into_iter().find(|verdict| verdict.letter() == reply.value)
    }
}
