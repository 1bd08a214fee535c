//! Why a commit was taken as a fix, in text.

use crate::data::{SelectedBy, Subject, percent};
use crate::render::printable;

/// What follows the subject of a fix that nobody called one.
pub fn mark(subject: &Subject) -> String {
    let Some(fix) = subject.fix() else { return String::new() };
    match (fix.selected_by, &fix.grounds) {
        (SelectedBy::Classifier | SelectedBy::All, Some(grounds)) => {
            format!(" [{} {}]", fix.selected_by.name(), percent(grounds.probability))
        }
        (by, _) if by.is_weak() => format!(" [{}]", by.name()),
        _ => String::new(),
    }
}

/// For `--list`. The reason is given where no pattern makes it plain, and with `explain` always.
pub fn account(subject: &Subject, explain: bool) -> String {
    let name = subject.selected_by().name();
    match subject
        .fix()
        .and_then(|fix| fix.grounds.as_ref())
        .filter(|_| explain || matches!(subject.selected_by(), SelectedBy::Classifier | SelectedBy::All))
    {
        Some(grounds) if grounds.is_settled() => format!("[{name}: {}]", printable(&grounds.reason)),
        Some(grounds) => format!("[{name} {}: {}]", percent(grounds.probability), printable(&grounds.reason)),
        None => format!("[{name}]"),
    }
}
