//! Limits how many requests are under way at once.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// A counting semaphore with one slot for each request that may be under way.
pub struct RequestSlots {
    free: Mutex<usize>,
    freed: Condvar,
}

impl RequestSlots {
    pub fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), freed: Condvar::new() }
    }

    /// Waits for a free slot, and holds it while `work` runs.
    pub fn hold_one<T>(&self, work: impl FnOnce() -> T) -> T {
        let mut free = self.freed.wait_while(self.lock(), |free| *free == 0).unwrap_or_else(PoisonError::into_inner);
        *free -= 1;
        drop(free);

        let result = work();

        *self.lock() += 1;
        self.freed.notify_one();
        result
    }

    fn lock(&self) -> MutexGuard<'_, usize> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
