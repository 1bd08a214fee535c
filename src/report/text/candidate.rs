//! Writes one candidate of the text report, in full or on a single line.

use super::arrival::write_arrival;
use super::detail::ReportDetail;
use super::explain::write_signals;
use super::fix_doubt::condition_on_answer;
use super::found_by::found_by_wording;
use super::options::ListLength;
use crate::data::{Analysis, Basis, Candidate, FoundBy, PassedFilters, Path};
use crate::render::{DisplayStyle, printable, put};
use crate::repo::Repo;
use crate::report::field::write_field;

/// Without `--explain`, the files and the skipped commits are each cut to this many lines.
const SHORT_LIST: usize = 3;
/// Without `--explain`, a file shows this many runs of lines, counting the ellipsis that stands for the rest.
const MAX_RUNS: usize = 8;

/// Returns the confidence with what it rests on, such as `high (94%)` or `high (proved)`.
pub fn confidence_text(look: &DisplayStyle, candidate: &Candidate) -> String {
    let confidence = candidate.confidence();
    let level = look.palette.confidence(confidence).style(confidence.name());
    if candidate.basis == Basis::Proved {
        return format!("{level} (proved)");
    }
    match candidate.percent() {
        Some(percent) => format!("{level} ({percent})"),
        None => level.to_string(),
    }
}

pub fn write_candidate_line(repo: &Repo, look: &DisplayStyle, candidate: &Candidate, out: &mut String) {
    let found_by = found_by_wording(candidate).map(|wording| look.note(&format!(", {}", wording.brief)));
    let commit = look.title_and_byline(repo, &candidate.commit);
    put!(out, "  {commit}  {}{}", confidence_text(look, candidate), found_by.unwrap_or_default());
}

pub fn write_candidate(
    repo: &Repo,
    look: &DisplayStyle,
    analysis: &Analysis,
    candidate: &Candidate,
    detail: ReportDetail,
    out: &mut String,
) {
    let length = if detail == ReportDetail::Whole { ListLength::Whole } else { ListLength::Shortened };
    put!(out, "  {}", look.title_and_byline(repo, &candidate.commit));
    let condition = condition_on_answer(analysis, candidate.confidence());
    write_field(out, "Confidence", [confidence_text(look, candidate) + condition]);
    write_field(out, "Picked as", candidate.picked_as.map(|copy| look.id(repo, copy)));
    write_arrival(repo, look, candidate, detail, out);
    write_field(out, "Found by", found_by_wording(candidate).map(|wording| wording.full.to_owned()));

    let is_blamed = matches!(candidate.found_by, FoundBy::Blame | FoundBy::Reroute | FoundBy::Context);
    let label = if is_blamed { "Blamed from" } else { "Traced from" };
    write_field(out, label, shorten(look, lines_by_file(look, &candidate.lines, length), "files", length));

    let evidence = detail.evidence(candidate).into_iter();
    write_field(out, "Evidence", evidence.map(|evidence| printable(&evidence.text).into_owned()));
    if detail != ReportDetail::Brief {
        write_field(out, "Filters", filters_text(look, candidate.filters));
    }
    if detail == ReportDetail::Whole {
        write_signals(look, candidate, out);
    }
}

/// Writes the commits that touched the traced lines and were stepped past, each with the reason.
pub fn write_skipped(repo: &Repo, look: &DisplayStyle, analysis: &Analysis, length: ListLength, out: &mut String) {
    let mut lines = Vec::new();
    for skipped in &analysis.skipped {
        lines.push(format!("{} ({})", look.title(repo, &skipped.commit), skipped.reason.name()));
    }
    write_field(out, "Skipped", shorten(look, lines, "commits", length));
}

/// Returns the filters that the candidate passed, each with a tick, or `None` when no filter ran.
fn filters_text(look: &DisplayStyle, filters: PassedFilters) -> Option<String> {
    let mut ticked = Vec::new();
    for (name, passed) in [("whitespace", filters.whitespace), ("comment", filters.comment), ("date", filters.date)] {
        if passed {
            ticked.push(format!("{name} {}", look.palette.new.style("✓")));
        }
    }
    (!ticked.is_empty()).then(|| ticked.join("  "))
}

/// Replaces the end of a long list by a line that counts it, unless that would save no line.
fn shorten(look: &DisplayStyle, mut lines: Vec<String>, plural_noun: &str, length: ListLength) -> Vec<String> {
    if length == ListLength::Shortened && lines.len() > SHORT_LIST + 1 {
        let hidden = lines.split_off(SHORT_LIST).len();
        lines.push(look.note(&format!("and {hidden} more {plural_noun}")));
    }
    lines
}

/// Returns a text such as `src/a.c:3-5,9` for each file.
fn lines_by_file(look: &DisplayStyle, lines: &[(Path, u32)], length: ListLength) -> Vec<String> {
    let mut texts = Vec::new();
    for lines_of_file in lines.chunk_by(|(path, _), (next_path, _)| path == next_path) {
        let (path, _) = &lines_of_file[0];
        let numbers: Vec<u32> = lines_of_file.iter().map(|(_, index)| index + 1).collect();
        texts.push(format!("{}:{}", look.path(path), runs_text(&numbers, length)));
    }
    texts
}

/// Joins consecutive line numbers into runs, as in `3-5,9`.
fn runs_text(numbers: &[u32], length: ListLength) -> String {
    let mut runs = Vec::new();
    for run in numbers.chunk_by(|number, next| number + 1 == *next) {
        let first = run[0];
        let last = run[run.len() - 1];
        runs.push(if first == last { first.to_string() } else { format!("{first}-{last}") });
    }
    if runs.len() > length.limit(MAX_RUNS) {
        runs.truncate(MAX_RUNS - 1);
        runs.push("…".to_owned());
    }
    runs.join(",")
}
