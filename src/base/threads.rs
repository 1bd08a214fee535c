//! Work on every core, with results in input order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::base::error::{Error, Result};

/// How far workers may run ahead of a slow item or a slow reader, for each thread.
const LOOKAHEAD: usize = 256;
/// Syntax trees are walked recursively, to a limited depth.
const STACK_BYTES: usize = 16 << 20;

struct Progress<T> {
    started: usize,
    delivered: usize,
    done: BTreeMap<usize, Option<T>>,
    stopped: bool,
}

/// Calls `deliver` on this thread with each item and its result, as soon as all earlier ones are delivered.
pub fn in_order<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> T + Sync,
    mut deliver: impl FnMut(&I, T) -> Result<()>,
) -> Result<()> {
    let shared = Mutex::new(Progress { started: 0, delivered: 0, done: BTreeMap::new(), stopped: false });
    let (has_room, has_result) = (Condvar::new(), Condvar::new());
    let lock = || -> MutexGuard<'_, Progress<T>> { shared.lock().unwrap_or_else(PoisonError::into_inner) };
    let worker = || loop {
        let full = |progress: &mut Progress<T>| {
            !progress.stopped && progress.started >= progress.delivered + LOOKAHEAD * threads
        };
        let mut progress = has_room.wait_while(lock(), full).unwrap_or_else(PoisonError::into_inner);
        let index = progress.started;
        if progress.stopped || index == items.len() {
            return;
        }
        progress.started += 1;
        drop(progress);
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&items[index]))).ok();
        lock().done.insert(index, result);
        has_result.notify_one();
    };
    std::thread::scope(|scope| {
        let mut run = || {
            for _ in 0..threads.min(items.len()) {
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker)?;
            }
            items.iter().enumerate().try_for_each(|(index, item)| {
                let waiting = has_result.wait_while(lock(), |progress| !progress.done.contains_key(&index));
                let mut progress = waiting.unwrap_or_else(PoisonError::into_inner);
                let result = progress.done.remove(&index).flatten();
                progress.delivered += 1;
                drop(progress);
                has_room.notify_one();
                deliver(item, result.ok_or_else(|| Error::new("internal error"))?)
            })
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut run));
        lock().stopped = true;
        has_room.notify_all();
        outcome.unwrap_or_else(|_| Err(Error::new("internal error")))
    })
}

/// Runs `here` on this thread and `beside` on another.
pub fn side_by_side<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let other = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, beside)?;
        Ok((here(), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })
}

pub fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(side_by_side(|| (), work)?.1)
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
