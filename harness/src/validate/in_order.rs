//! Collects numbered results from several threads, and passes them on in the order of their numbers.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex};

use anyhow::Result;

/// How far a thread may run ahead of a slow one. This bounds the memory.
const MOST_AHEAD: usize = 128;

const NO_PANIC: &str = "no thread panics while it holds the lock";

pub(super) struct InOrder<T, F> {
    state: Mutex<State<T, F>>,
    advanced: Condvar,
}

struct State<T, F> {
    next: usize,
    early: BTreeMap<usize, Result<T>>,
    consume: F,
    outcome: Result<()>,
}

impl<T, F: FnMut(usize, T) -> Result<()>> InOrder<T, F> {
    pub(super) fn new(consume: F) -> Self {
        let state = State { next: 0, early: BTreeMap::new(), consume, outcome: Ok(()) };
        Self { state: Mutex::new(state), advanced: Condvar::new() }
    }

    /// Every number must be submitted once. Returns whether to go on, which is so until the first failure.
    pub(super) fn submit(&self, number: usize, part: Result<T>) -> bool {
        let too_early = |state: &mut State<T, F>| state.outcome.is_ok() && number >= state.next + MOST_AHEAD;
        let mut guard = self.advanced.wait_while(self.state.lock().expect(NO_PANIC), too_early).expect(NO_PANIC);
        let state = &mut *guard;
        state.early.insert(number, part);
        while state.outcome.is_ok()
            && let Some(part) = state.early.remove(&state.next)
        {
            state.outcome = part.and_then(|part| (state.consume)(state.next, part));
            state.next += 1;
        }
        self.advanced.notify_all();
        state.outcome.is_ok()
    }

    pub(super) fn finish(self) -> Result<()> {
        self.state.into_inner().expect(NO_PANIC).outcome
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use anyhow::anyhow;

    use super::*;

    #[test]
    fn parts_come_out_in_order_however_far_one_thread_is_ahead() {
        let mut seen = Vec::new();
        let parts = InOrder::new(|_, part| {
            seen.push(part);
            Ok(())
        });
        thread::scope(|scope| {
            scope.spawn(|| assert!((1..3 * MOST_AHEAD).all(|number| parts.submit(number, Ok(number)))));
            while parts.state.lock().unwrap().early.len() < MOST_AHEAD - 1 {
                thread::yield_now();
            }
            parts.submit(0, Ok(0));
        });
        parts.finish().unwrap();
        assert!(seen.into_iter().eq(0..3 * MOST_AHEAD));
    }

    #[test]
    fn the_first_failure_stops_everyone() {
        let parts = InOrder::new(|_, ()| Ok(()));
        assert!(parts.submit(1, Err(anyhow!("second"))));
        assert!(!parts.submit(0, Err(anyhow!("first"))));
        assert!(!parts.submit(10 * MOST_AHEAD, Ok(())));
        assert_eq!(parts.finish().unwrap_err().to_string(), "first");
    }
}
