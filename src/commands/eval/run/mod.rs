//! Runs `git szz eval`: collects the fixes whose culprit is known, has them scored or fitted to, and prints the result.

mod fitting;
mod labels;
mod methods;
mod selection;
mod start;
mod trials;

pub use start::run;
