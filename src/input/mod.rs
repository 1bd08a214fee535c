//! Reads the files that users hand us: lists of fixes, exports of issue trackers, and security advisories.
//!
//! `file` turns any of them into text, and `table` turns CSV and JSON into rows. The readers are lenient, since these
//! files are often made by hand or in a spreadsheet.

mod advisory;
mod file;
mod fixes;
mod issues;
mod table;

pub use advisory::Advisory;
pub use file::{InputFile, STANDARD_INPUT, read_bytes};
pub use fixes::{ListedFix, read_fixes};
pub use issues::{Issue, read_issues};
