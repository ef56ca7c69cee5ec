//! Keeps the serving of pages off the cores on which entries are timed.

use std::fs;

use itertools::Itertools;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

pub(super) struct Cores {
    all: Vec<usize>,
    /// Those that share no hardware with the server's, or failing that all but the server's.
    quiet: Vec<usize>,
}

impl Cores {
    /// Keeps the calling thread, and those that it starts, on the core that it is on.
    pub(super) fn divide() -> Self {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        let all = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect_vec();
        let own = sched_getcpu();
        pin(&[own]);
        let siblings = |core| fs::read(format!("/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")).ok();
        let others = all.iter().copied().filter(|&core| core != own).collect_vec();
        let apart = others.iter().copied().filter(|&core| siblings(core) != siblings(own)).collect_vec();
        Self { all, quiet: if apart.is_empty() { others } else { apart } }
    }

    /// For a job whose entry may use so many cores, or all.
    pub(super) fn for_job(&self, limit: Option<usize>) -> &[usize] {
        if limit.is_some_and(|limit| limit <= self.quiet.len()) { &self.quiet } else { &self.all }
    }
}

/// Where the system refuses, the thread runs anywhere, as it would on one core.
pub(super) fn pin(cores: &[usize]) {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    let _ = sched_setaffinity(None, &set);
}
