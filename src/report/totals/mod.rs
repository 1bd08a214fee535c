//! Totals and charts over a batch of fixes, for `--summary` and the HTML page. People are deliberately not counted.
//!
//! A chart refers to a fix by its *index*, which is its position in the batch, counted from 0. The page uses these
//! indices to show the fixes behind a bar.

mod chart;
mod lifetimes;
mod ranking;
mod tally;
mod trend;

pub use chart::{Bar, Chart};
pub use tally::{BugTotals, CountedFix};
