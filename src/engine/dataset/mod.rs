//! A row for every commit: whether a later fix blames it, and what could be known of it when it was made.

mod labels;
mod metrics;
mod past;

pub use labels::{Label, Labels};
pub use metrics::{Metrics, measure};
