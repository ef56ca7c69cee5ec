//! Tells a step in a history that a busy machine may have caused from one that it cannot have.

use super::cautions::{NOISY_SPREAD, spread};
use super::comparison::Row;
use super::subject::{Value, subjects};
use crate::record::Record;

/// A busy neighbour on the same core has slowed a solver by up to 55%. A change by this factor is more than that.
const BEYOND_NOISE: f64 = 1.7;

/// Whether this step in a time may be noise. It must be small enough, and the controls or the time itself were unsteady in
/// either run, or the two times' own intervals overlap, so that only the correction for the machine's speed sets them apart.
pub(super) fn may_be_noise(step: &Row, runs: [&Record; 2]) -> bool {
    if step.ratio.is_some_and(|ratio| ratio.value.max(1.0 / ratio.value) >= BEYOND_NOISE) {
        return false;
    }
    let measured = |run: &Record| {
        let subject = subjects(run).into_iter().find(|one| one.name == step.name && one.setting == step.setting)?;
        let time = subject.figure(step.metric)?;
        let Value::Timed(timing) = time else { return None };
        let controls = run.bench.as_ref().and_then(|bench| bench.noise()).unwrap_or(0.0);
        Some((time.estimate(), spread(&timing.samples).max(controls) > NOISY_SPREAD))
    };
    let [Some((old, old_is_noisy)), Some((new, new_is_noisy))] = runs.map(measured) else { return false };
    old_is_noisy || new_is_noisy || (old.low <= new.high && new.low <= old.high)
}
