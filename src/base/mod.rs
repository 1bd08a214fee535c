//! What every other module needs: errors, size limits, work counters, threads, and what differs between systems.

pub mod cache_folder;
pub mod error;
pub mod limits;
pub mod meter;
pub mod platform;
pub mod threads;
