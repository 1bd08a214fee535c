//! What every other module needs: errors, size limits, work counters and threads.

pub mod error;
pub mod limits;
pub mod meter;
pub mod threads;
