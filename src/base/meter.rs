//! Counts the work behind one answer, for `--explain` and for the tests that bound it.
//!
//! Each piece of work counts once, and whether or not a cache held its result. The counts therefore belong to the fix:
//! they are the same in a batch and at any number of threads.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The kinds of work that are counted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WorkKind {
    Commits,
    Diffs,
    Parses,
}

/// How much work of each kind an answer took.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WorkCounts {
    /// This counts steps from a commit to its parent, for each file that was followed and for the messages that were read.
    pub commits: u64,
    pub diffs: u64,
    pub parses: u64,
}

/// One diff, parse or walk, identified so that doing it again does not count again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PieceOfWork {
    kind: WorkKind,
    hash: u64,
}

/// The pieces of work that were done during one measurement, each with the largest amount that was noted for it.
#[derive(Default)]
pub struct WorkLog {
    amounts: FxHashMap<PieceOfWork, u32>,
}

impl WorkLog {
    fn keep_largest(&mut self, piece: PieceOfWork, amount: u32) {
        let known = self.amounts.entry(piece).or_default();
        *known = amount.max(*known);
    }

    pub fn totals(&self) -> WorkCounts {
        let mut totals = WorkCounts::default();
        for (piece, &amount) in &self.amounts {
            match piece.kind {
                WorkKind::Commits => totals.commits += u64::from(amount),
                WorkKind::Diffs => totals.diffs += u64::from(amount),
                WorkKind::Parses => totals.parses += u64::from(amount),
            }
        }
        totals
    }
}

thread_local! {
    /// This is the log of the measurement that is running on this thread, if one is.
    static CURRENT_LOG: RefCell<Option<WorkLog>> = const { RefCell::new(None) };
}

/// Counts a piece of work towards the running measurement. `identity` tells it from other pieces of its kind.
pub fn note(kind: WorkKind, identity: impl Hash, amount: u32) {
    CURRENT_LOG.with_borrow_mut(|current| {
        if let Some(log) = current {
            log.keep_largest(PieceOfWork { kind, hash: FxBuildHasher.hash_one(&identity) }, amount);
        }
    });
}

/// Counts what another thread did for this one.
pub fn add(other: WorkLog) {
    CURRENT_LOG.with_borrow_mut(|current| {
        let Some(log) = current else { return };
        for (piece, amount) in other.amounts {
            log.keep_largest(piece, amount);
        }
    });
}

/// Runs `work`, and returns its result with a log of what it did on this thread.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, WorkLog) {
    let outer_log = CURRENT_LOG.replace(Some(WorkLog::default()));
    let result = work();
    let log = CURRENT_LOG.replace(outer_log).unwrap_or_default();
    (result, log)
}

/// Runs `work` without counting it. This is for filling a cache, whose caller counts the whole as one piece.
pub fn unmeasured<T>(work: impl FnOnce() -> T) -> T {
    let outer_log = CURRENT_LOG.take();
    let result = work();
    CURRENT_LOG.set(outer_log);
    result
}
