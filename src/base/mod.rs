//! What every other module needs: errors, size limits, work counters, signals and threads.

pub mod error;
pub mod limits;
pub mod meter;
pub mod signals;
pub mod threads;
