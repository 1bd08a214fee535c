//! Why a commit was taken as a fix, in text.

use crate::data::{Fix, SelectedBy, percent};
use crate::render::printable;

/// What follows the subject of a fix that nobody called one.
pub fn mark(fix: &Fix) -> String {
    match (fix.selected_by, &fix.grounds) {
        (SelectedBy::Classifier | SelectedBy::All, Some(grounds)) => {
            format!(" [{} {}]", fix.selected_by.name(), percent(grounds.probability))
        }
        (by, _) if by.is_weak() => format!(" [{}]", by.name()),
        _ => String::new(),
    }
}

/// For `--list`. The reason is given where no pattern makes it plain, and with `explain` always.
pub fn account(fix: &Fix, explain: bool) -> String {
    let name = fix.selected_by.name();
    match fix
        .grounds
        .as_ref()
        .filter(|_| explain || matches!(fix.selected_by, SelectedBy::Classifier | SelectedBy::All))
    {
        Some(grounds) if grounds.is_settled() => format!("[{name}: {}]", printable(&grounds.reason)),
        Some(grounds) => format!("[{name} {}: {}]", percent(grounds.probability), printable(&grounds.reason)),
        None => format!("[{name}]"),
    }
}
