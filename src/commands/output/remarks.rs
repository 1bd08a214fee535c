//! Prints what standard error has to say about one analysis.

use crate::commands::console::Console;
use crate::data::{Analysis, MERGE_NOTE, Status};

/// A message names a fix by this many digits of its id.
const ID_DIGITS: usize = 12;

/// How much standard error says about each analysis.
#[derive(Clone, Copy)]
pub struct RemarkStyle {
    /// Whether each message starts with the fix's id, which it must when a run has several.
    pub names_fix: bool,
    pub shows_warnings: bool,
}

impl RemarkStyle {
    /// This suits an action whose output is about something else than each fix's own record.
    pub const ERRORS_AND_HINTS: Self = Self { names_fix: true, shows_warnings: false };
}

/// Prints the error that ended an analysis, its warnings if the style asks for them, and its hints.
pub fn print_remarks(analysis: &Analysis, style: RemarkStyle, console: &mut Console) {
    let prefix = match analysis.subject.fix_id() {
        Some(id) if style.names_fix => format!("{}: ", id.to_hex_with_len(ID_DIGITS)),
        _ => String::new(),
    };
    if let Status::Failed(reason) = &analysis.status {
        console.error(&format!("{prefix}{reason}"));
    }
    if style.shows_warnings {
        // The text report shows the note about a merge in place.
        for warning in analysis.warnings.iter().filter(|warning| *warning != MERGE_NOTE) {
            console.warn(&format!("{prefix}{warning}"));
        }
    }
    console.hints(&analysis.hints);
}
