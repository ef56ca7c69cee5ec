//! Chooses the cores for a job that may use only some.

use std::sync::LazyLock;

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu};

/// The cores that the judge may use, from the one on which it was first asked. Other judges on this machine are likely
/// to start elsewhere.
static ALLOWED: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let (set, own) = (sched_getaffinity(None).unwrap_or_default(), sched_getcpu());
    (own..CpuSet::MAX_CPU).chain(0..own).filter(|&core| set.is_set(core)).collect()
});

/// The one core on which all functions are timed, since cores can differ in speed.
pub(crate) fn for_timing() -> Vec<usize> {
    ALLOWED.iter().copied().take(1).collect()
}

/// Jobs that are started by different threads of a pool get different cores, as far as they go. Timed programs run one
/// at a time, from outside any pool, and so all get the same.
pub(crate) fn choose(count: usize) -> Vec<usize> {
    let count = count.min(ALLOWED.len());
    ALLOWED.iter().copied().cycle().skip(rayon::current_thread_index().unwrap_or(0) * count).take(count).collect()
}
