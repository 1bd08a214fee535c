//! `git szz eval`, which measures the methods on fixes whose culprit is known, and fits weights to those fixes.

mod balance;
mod cross_validation;
mod labelled_fix;
mod metrics;
mod run;
pub mod selection;
pub mod table;

pub use cross_validation::{TrainingSample, cross_validate, fit};
pub use labelled_fix::LabelledFix;
pub use metrics::ScoredAnswer;
pub use run::run;
