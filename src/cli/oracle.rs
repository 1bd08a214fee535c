//! Warnings about lists of fixes that give their own answers away.

use super::args::Invocation;
use super::console::Console;
use super::jobs::Job;
use crate::data::Method;
use crate::input::Listed;
use crate::render::counted;

pub fn warn_of_dates(listed: &[Listed], console: &mut Console) {
    let count = listed.iter().filter(|one| one.reported_is_best_scenario).count();
    if count > 0 {
        let fixes = counted(count, "fix", "fixes");
        let cause = "it is the known culprit's time plus a minute, so it inflates accuracy";
        console.say("warning", &format!("best_scenario_issue_date is applied to {fixes}: {cause}"));
        console.hints(&["use --no-date-filter to ignore the dates".to_owned()]);
    }
}

/// An oracle's culprits were often read from the fixes' messages, where all but the published methods would read them too.
pub fn warn_of_messages(invocation: &Invocation, method: Option<Method>, jobs: &[Job], console: &mut Console) {
    let is_oracle = jobs.iter().filter_map(Job::listed).any(|listed| listed.reported_is_best_scenario);
    if is_oracle
        && invocation.flag("declared").is_none()
        && !method.is_some_and(Method::is_published)
        && !invocation.args.output.list
    {
        console.hints(&[
            "this oracle's messages name their culprits; use --no-declared to measure without them".to_owned()
        ]);
    }
}
