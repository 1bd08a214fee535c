//! The labels that say why a commit was taken as a fix.

use super::options::TextOptions;
use crate::data::{SelectedBy, Subject, percent};
use crate::render::printable;

/// Returns a label such as ` [classifier 71%]` to follow the title of a commit that nobody called a fix. For any other
/// subject the label is empty.
pub fn weak_fix_label(subject: &Subject) -> String {
    let Some(fix) = subject.fix() else { return String::new() };
    let name = fix.selected_by.name();
    match &fix.grounds {
        Some(grounds) if matched_no_pattern(fix.selected_by) => format!(" [{name} {}]", percent(grounds.probability)),
        _ if fix.selected_by.is_weak() => format!(" [{name}]"),
        _ => String::new(),
    }
}

/// Returns the label of a fix in `--list`. It gives the reason where no pattern makes that plain, and always under
/// `--explain`.
pub fn list_label(subject: &Subject, options: &TextOptions) -> String {
    let name = subject.selected_by().name();
    let needs_reason = options.explain || matched_no_pattern(subject.selected_by());
    match subject.fix().and_then(|fix| fix.grounds.as_ref()) {
        Some(grounds) if needs_reason => {
            let probability =
                if grounds.is_settled() { String::new() } else { format!(" {}", percent(grounds.probability)) };
            format!("[{name}{probability}: {}]", printable(&grounds.reason))
        }
        _ => format!("[{name}]"),
    }
}

fn matched_no_pattern(selected_by: SelectedBy) -> bool {
    matches!(selected_by, SelectedBy::Classifier | SelectedBy::All)
}
