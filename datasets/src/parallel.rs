//! Runs work on several threads, and passes its numbered results on in the order of their numbers.
//!
//! Each thread reads its own input, so that the bytes are still in its cache when it works on them. An ordered parallel
//! iterator would hand every block from a reading thread to another.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread;

const NO_PANIC: &str = "no thread panics while it holds the lock";

/// Runs `work` on this thread and on as many more as the system grants, up to `threads` in all.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, &work).ok()).collect();
        let others =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [work()].into_iter().chain(others).collect()
    })
}

/// Results are consumed by whichever thread finds the next one ready. The others go on working meanwhile.
pub(crate) struct InOrder<T, E, F> {
    state: Mutex<State<T, E, F>>,
    advanced: Condvar,
    /// How far a thread may run ahead of a slow one. This bounds the memory.
    most_ahead: usize,
}

struct State<T, E, F> {
    next: usize,
    early: BTreeMap<usize, Result<T, E>>,
    /// Absent while a thread is using it.
    consume: Option<F>,
    /// Waking threads costs a system call, even if none waits.
    waiting: usize,
    /// Set by the first failure or panic.
    stopped: bool,
    outcome: Result<(), E>,
}

impl<T, E, F: FnMut(usize, T) -> Result<(), E>> InOrder<T, E, F> {
    pub(crate) fn new(most_ahead: usize, consume: F) -> Self {
        let state = State {
            next: 0,
            early: BTreeMap::new(),
            consume: Some(consume),
            waiting: 0,
            stopped: false,
            outcome: Ok(()),
        };
        Self { state: Mutex::new(state), advanced: Condvar::new(), most_ahead }
    }

    /// Every number must be submitted once. Returns whether to go on, which is so until the first failure.
    pub(crate) fn submit(&self, number: usize, part: Result<T, E>) -> bool {
        let mut state = self.lock();
        while !state.stopped && number >= state.next + self.most_ahead {
            state.waiting += 1;
            state = self.advanced.wait(state).expect(NO_PANIC);
            state.waiting -= 1;
        }
        state.early.insert(number, part);
        let Some(mut consume) = state.consume.take() else { return !state.stopped };
        while !state.stopped
            && let next = state.next
            && let Some(part) = state.early.remove(&next)
        {
            drop(state);
            let outcome = part.and_then(|part| consume(next, part));
            state = self.lock();
            state.next += 1;
            if outcome.is_err() {
                state.stopped = true;
                state.outcome = outcome;
            }
            if state.waiting > 0 {
                self.advanced.notify_all();
            }
        }
        state.consume = Some(consume);
        !state.stopped
    }

    /// For each thread to hold. Without it, the others would wait for ever for the result of one that panicked.
    pub(crate) fn stop_on_panic(&self) -> impl Drop {
        OnPanic(|| {
            self.lock().stopped = true;
            self.advanced.notify_all();
        })
    }

    pub(crate) fn finish(self) -> Result<(), E> {
        self.state.into_inner().expect(NO_PANIC).outcome
    }

    fn lock(&self) -> MutexGuard<'_, State<T, E, F>> {
        self.state.lock().expect(NO_PANIC)
    }
}

struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOST_AHEAD: usize = 128;

    #[test]
    fn parts_come_out_in_order_however_far_one_thread_is_ahead() {
        let mut seen = Vec::new();
        let parts = InOrder::new(MOST_AHEAD, |_, part| {
            seen.push(part);
            Ok::<_, ()>(())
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
        let parts = InOrder::new(MOST_AHEAD, |_, ()| Ok(()));
        assert!(parts.submit(1, Err("second")));
        assert!(!parts.submit(0, Err("first")));
        assert!(!parts.submit(10 * MOST_AHEAD, Ok(())));
        assert_eq!(parts.finish(), Err("first"));
    }
}
