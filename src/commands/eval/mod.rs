//! `git szz eval`, which measures the methods on fixes whose culprit is known, and fits weights to those fixes.

mod cross_validation;
mod labelled_fix;
mod metrics;
pub mod selection;
pub mod table;

pub use cross_validation::{Sample, cross_validate, fit};
pub use labelled_fix::Labelled;
pub use metrics::Outcome;
