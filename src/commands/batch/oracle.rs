//! Warns of a list of fixes that gives its own answers away. An *oracle* is a research data set of fixes whose culprits
//! are known, and pyszz's can be recognised by their field `best_scenario_issue_date`.

use super::job::Job;
use crate::commands::command::{Action, Command};
use crate::commands::console::Console;
use crate::data::Method;
use crate::input::ListedFix;
use crate::render::counted;

/// Warns when report dates are applied that were worked out from the known culprits.
pub fn warn_of_dates(entries: &[ListedFix], console: &mut Console) {
    let count = entries.iter().filter(|entry| entry.reported_is_best_scenario).count();
    if count > 0 {
        let fixes = counted(count, "fix", "fixes");
        let cause = "it is the known culprit's time plus a minute, so it inflates accuracy";
        console.warn(&format!("best_scenario_issue_date is applied to {fixes}: {cause}"));
        console.hint("use --no-date-filter to ignore the dates");
    }
}

/// Hints at `--no-declared`. An oracle's culprits were often read from the fixes' messages, where all but the published
/// methods would read them too.
pub fn warn_of_messages(command: &Command, method: Option<Method>, jobs: &[Job], console: &mut Console) {
    let is_oracle = jobs.iter().filter_map(Job::listed).any(|entry| entry.reported_is_best_scenario);
    let reads_messages = !method.is_some_and(Method::is_published) && !matches!(command.action, Action::List);
    if is_oracle && reads_messages && command.method.declared.is_none() {
        console.hint("this oracle's messages name their culprits; use --no-declared to measure without them");
    }
}
