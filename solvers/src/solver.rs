//! The [`Solver`] trait, and the loop shared by the solvers that judge one line at a time.

use crate::{Rules, Verdict};

/// A validator that answers a batch of lines.
pub trait Solver: Send + Sync {
    /// The name shown in reports.
    fn name(&self) -> &str;

    /// Writes the verdict of `lines[i]` to `verdicts[i]`. Lines are raw bytes of any length, without their endings.
    ///
    /// # Panics
    ///
    /// May panic if the two slices differ in length.
    fn solve(&self, rules: Rules, lines: &[&[u8]], verdicts: &mut [Verdict]);

    /// The verdicts of `lines`, in a new vector.
    fn verdicts(&self, rules: Rules, lines: &[&[u8]]) -> Vec<Verdict> {
        let mut verdicts = vec![Verdict::Invalid; lines.len()];
        self.solve(rules, lines, &mut verdicts);
        verdicts
    }
}

/// The loop of a solver that takes a line at a time. `checks` says whether White and whether Black is in check, or
/// gives `None` for a fault; `both-in-check` is applied here, and `impossible-check` is left to the caller.
pub(crate) fn solve_one_by_one(
    rules: Rules,
    lines: &[&[u8]],
    verdicts: &mut [Verdict],
    checks: impl Fn(&[u8]) -> Option<[bool; 2]>,
) {
    let both = if rules.both_in_check { Verdict::Invalid } else { Verdict::Check };
    let by_kings_in_check = [Verdict::Valid, Verdict::Check, both];
    for (line, verdict) in lines.iter().zip(verdicts) {
        *verdict = match checks(line) {
            Some([white, black]) => by_kings_in_check[usize::from(white) + usize::from(black)],
            None => Verdict::Invalid,
        };
    }
}
