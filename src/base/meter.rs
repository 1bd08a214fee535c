//! Counts the work behind one answer.
//!
//! Each piece of work counts once, and whether or not a cache held its result. The counts therefore belong to the fix:
//! they are the same in a batch and at any number of threads.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::data::WorkCounts;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Task {
    Commits,
    Diffs,
    Parses,
}

/// The amount of each piece of work, by its hash.
#[derive(Default)]
pub struct Reading(FxHashMap<(Task, u64), u32>);

impl Reading {
    fn raise(&mut self, key: (Task, u64), amount: u32) {
        let known = self.0.entry(key).or_default();
        *known = amount.max(*known);
    }

    pub fn work(&self) -> WorkCounts {
        let sum = |task: Task| self.0.iter().filter(|(key, _)| key.0 == task).map(|(_, &n)| u64::from(n)).sum();
        WorkCounts { commits: sum(Task::Commits), diffs: sum(Task::Diffs), parses: sum(Task::Parses) }
    }
}

thread_local! {
    static RUNNING: RefCell<Option<Reading>> = const { RefCell::new(None) };
}

pub fn note(task: Task, piece: impl Hash, amount: u32) {
    RUNNING.with_borrow_mut(|running| {
        running.iter_mut().for_each(|reading| reading.raise((task, FxBuildHasher.hash_one(&piece)), amount));
    });
}

/// Counts what another thread did for this one.
pub fn add(other: Reading) {
    RUNNING.with_borrow_mut(|running| {
        if let Some(reading) = running {
            other.0.into_iter().for_each(|(key, amount)| reading.raise(key, amount));
        }
    });
}

pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Reading) {
    let (result, reading) = under(Some(Reading::default()), work);
    (result, reading.unwrap_or_default())
}

/// For the filling of a cache, whose caller counts the whole.
pub fn unmeasured<T>(work: impl FnOnce() -> T) -> T {
    under(None, work).0
}

fn under<T>(reading: Option<Reading>, work: impl FnOnce() -> T) -> (T, Option<Reading>) {
    let outer = RUNNING.replace(reading);
    let result = work();
    (result, RUNNING.replace(outer))
}
