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
