//! The in-process clock, behind a trait so that tests can decide how long things take.

use std::time::Instant;

pub trait Clock {
    /// Nanoseconds since some fixed moment.
    fn now(&self) -> u64;
}

impl dyn Clock + '_ {
    pub(crate) fn time(&self, work: impl FnOnce()) -> u64 {
        let start = self.now();
        work();
        self.now() - start
    }

    /// The smallest step that two readings show: the clock's tick, or the cost of reading it if that is more.
    pub(crate) fn resolution(&self) -> u64 {
        let step = |_| {
            let start = self.now();
            std::iter::repeat_with(|| self.now() - start).find(|&step| step > 0)
        };
        (0..16).filter_map(step).min().unwrap_or(1)
    }
}

pub struct Monotonic(Instant);

impl Default for Monotonic {
    fn default() -> Self {
        Self::new()
    }
}

impl Monotonic {
    pub fn new() -> Self {
        Self(Instant::now())
    }
}

impl Clock for Monotonic {
    fn now(&self) -> u64 {
        self.0.elapsed().as_nanos() as u64
    }
}

/// A clock for tests. It moves by a nanosecond at each reading and otherwise only when told to, and shows whole ticks.
pub struct Fake {
    ns: std::sync::atomic::AtomicU64,
    tick: u64,
}

impl Fake {
    pub fn with_tick(tick: u64) -> Self {
        Self { ns: 0.into(), tick }
    }

    pub fn advance(&self, ns: u64) -> u64 {
        self.ns.fetch_add(ns, std::sync::atomic::Ordering::Relaxed)
    }
}

impl Clock for Fake {
    fn now(&self) -> u64 {
        self.advance(1) / self.tick * self.tick
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_resolution_of_a_coarse_clock_is_its_tick() {
        let clock: &dyn Clock = &Fake::with_tick(700);
        assert_eq!(clock.resolution(), 700);
    }
}
