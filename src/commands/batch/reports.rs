//! Reads the report dates and issue exports that a command names.

use super::digest::DigestText;
use crate::base::error::{Error, Result};
use crate::commands::command::ReportSources;
use crate::commands::console::Console;
use crate::engine::select::Issues;
use crate::input::{Advisory, InputFile, Issue, read_issues};
use crate::session::BugReports;
use crate::text::dates;

/// The bug reports of a run, with a hash that stands for the issues among them in the run's digest.
pub struct LoadedReports {
    pub reports: BugReports,
    pub issues_hash: u64,
}

/// Reads what `--issues` and `--reported` give, and puts it together with an advisory that was read before.
pub fn read_bug_reports(
    sources: &ReportSources,
    advisory: Option<Advisory>,
    console: &mut Console,
) -> Result<LoadedReports> {
    let mut exported = read_exports(sources, console)?;
    // The order of an export changes no answer. The sort is stable, so a later row still replaces an earlier one.
    exported.sort_by(|a, b| a.name.cmp(&b.name));
    let issues_hash = DigestText::of_issues(&exported).hash();
    let mut issues = Issues::default();
    issues.add(exported);
    let reported = sources.reported.as_deref().map(parse_report_date).transpose()?;
    let reports = BugReports { reported, issues, advisory, date_filter: sources.date_filter };
    Ok(LoadedReports { reports, issues_hash })
}

fn read_exports(sources: &ReportSources, console: &mut Console) -> Result<Vec<Issue>> {
    let mut exported = Vec::new();
    for path in &sources.issue_exports {
        let source = InputFile::read(path)?;
        let issues = read_issues(&source)?;
        if issues.is_empty() {
            console.warn(&format!("'{}' lists no issues, so it gives no report dates", source.name));
        }
        exported.extend(issues);
    }
    Ok(exported)
}

/// Returns the last second of the day or moment that the text names.
fn parse_report_date(text: &str) -> Result<i64> {
    let moment = dates::read_argument(text).map_err(|cause| Error::new(format!("--reported: '{text}': {cause}")))?;
    Ok(moment.end())
}
