//! Spreads work over threads, and hands the results back in the order of the input.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::error::{Error, Result};

/// The workers may run this many items, for each thread, ahead of a slow item or a slow reader. That bounds the memory
/// that waiting results take.
const LOOKAHEAD_PER_THREAD: usize = 256;
/// Syntax trees are walked recursively, to a limited depth, which takes more stack than a thread has by default.
const STACK_BYTES: usize = 16 << 20;

/// How far the workers and the reader of one batch have got.
struct BatchState<T> {
    started: usize,
    delivered: usize,
    /// These results wait for their turn, by the index of their item.
    finished: BTreeMap<usize, Result<T>>,
    is_stopped: bool,
}

/// Hands the items of a batch to the workers, and their results to the reader, in order.
struct OrderedQueue<T> {
    state: Mutex<BatchState<T>>,
    has_room: Condvar,
    has_result: Condvar,
    item_count: usize,
    lookahead: usize,
}

impl<T> OrderedQueue<T> {
    fn new(item_count: usize, threads: usize) -> Self {
        Self {
            state: Mutex::new(BatchState { started: 0, delivered: 0, finished: BTreeMap::new(), is_stopped: false }),
            has_room: Condvar::new(),
            has_result: Condvar::new(),
            item_count,
            lookahead: LOOKAHEAD_PER_THREAD * threads,
        }
    }

    fn lock(&self) -> MutexGuard<'_, BatchState<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for room, and returns the index of the next item to work on, or `None` when the batch is over.
    fn claim_item(&self) -> Option<usize> {
        let is_full =
            |state: &mut BatchState<T>| !state.is_stopped && state.started >= state.delivered + self.lookahead;
        let mut state = self.has_room.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        let index = state.started;
        if state.is_stopped || index == self.item_count {
            return None;
        }
        state.started += 1;
        Some(index)
    }

    fn finish_item(&self, index: usize, result: Result<T>) {
        self.lock().finished.insert(index, result);
        self.has_result.notify_one();
    }

    /// Waits for the result of an item, and takes it out of the queue.
    fn take_result(&self, index: usize) -> Result<T> {
        let mut state = self.lock();
        let result = loop {
            match state.finished.remove(&index) {
                Some(result) => break result,
                None => state = self.has_result.wait(state).unwrap_or_else(PoisonError::into_inner),
            }
        };
        state.delivered += 1;
        drop(state);
        self.has_room.notify_one();
        result
    }

    fn stop(&self) {
        self.lock().is_stopped = true;
        self.has_room.notify_all();
    }
}

/// Runs `work` on each item, and calls `deliver` on this thread with the item and its result as soon as all earlier ones
/// are delivered. The first error from `deliver` stops the batch.
pub fn in_order<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> T + Sync,
    mut deliver: impl FnMut(&I, T) -> Result<()>,
) -> Result<()> {
    let queue: OrderedQueue<T> = OrderedQueue::new(items.len(), threads);
    let worker = || {
        while let Some(index) = queue.claim_item() {
            queue.finish_item(index, panic_as_error(|| work(&items[index])));
        }
    };
    std::thread::scope(|scope| {
        // The workers must be stopped even after a panic, or the end of the scope would wait for them for ever.
        let outcome = panic_as_error(|| {
            for _ in 0..threads.min(items.len()) {
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker)?;
            }
            for (index, item) in items.iter().enumerate() {
                deliver(item, queue.take_result(index)?)?;
            }
            Ok(())
        });
        queue.stop();
        outcome?
    })
}

fn panic_as_error<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::new("internal error"))
}

/// Runs `here` on this thread and `beside` on another, and returns both results.
pub fn side_by_side<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let other_thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, beside)?;
        let result_here = here();
        let result_beside = other_thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        Ok((result_here, result_beside))
    })
}

/// Runs `work` on a thread whose stack is large enough for any syntax tree, and waits for it.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let ((), result) = side_by_side(|| (), work)?;
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_an_error_stops_the_workers() {
        let items: Vec<usize> = (0..5000).collect();
        let mut seen = Vec::new();
        let outcome = in_order(
            &items,
            8,
            |item| item * 2,
            |item, result| {
                seen.push(result);
                if *item == 2999 { Err(Error::new("full")) } else { Ok(()) }
            },
        );
        assert_eq!(outcome.unwrap_err().message, "full");
        assert_eq!(seen, (0..3000).map(|item| item * 2).collect::<Vec<_>>());
    }
}
