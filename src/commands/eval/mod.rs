//! Measuring the methods on fixes whose culprit is known, and fitting weights to them.

mod blind;
mod metrics;
pub mod selection;
pub mod table;
mod validate;

pub use blind::Labelled;
pub use metrics::{Figures, Outcome};
pub use validate::{Sample, cross_validate, fit};
