//! Writes through which pull request and merge a culprit came in, and who reviewed it.

use super::detail::ReportDetail;
use crate::data::Candidate;
use crate::render::{DisplayStyle, printable};
use crate::repo::Repo;
use crate::report::field::write_field;

pub fn write_arrival(repo: &Repo, look: &DisplayStyle, candidate: &Candidate, detail: ReportDetail, out: &mut String) {
    let Some(arrival) = &candidate.arrival else { return };
    let came_in = match (arrival.request, &arrival.merge) {
        (Some(request), Some(merge)) => Some(format!("{request}, merged in {}", look.id(repo, merge.id))),
        (Some(request), None) => Some(request.to_string()),
        (None, Some(merge)) => {
            // Some merges list their conflicts with no blank line before them, which makes those part of the subject.
            let first_line = merge.message.trim_start().lines().next().unwrap_or_default();
            Some(format!("{} {}", look.id(repo, merge.id), printable(first_line.trim_end())))
        }
        (None, None) => None,
    };
    write_field(out, "Came in", came_in);
    write_field(out, "Inside it", detail.inner_commit(candidate).map(|inner| look.title_and_byline(repo, inner)));

    let reviewers = arrival.reviewers.iter().map(|reviewer| look.name(repo, reviewer)).collect::<Vec<_>>().join(", ");
    if !reviewers.is_empty() {
        write_field(out, "Reviewers", [printable(&reviewers).into_owned()]);
    }
}
