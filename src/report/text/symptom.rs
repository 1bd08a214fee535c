//! Writes the heading of a bug that has no fix yet.

use crate::data::{LineSpan, Subject, Symptom};
use crate::render::{DisplayStyle, printable, put};
use crate::repo::Repo;

/// The heading names this many spans of lines, and counts the rest.
const MAX_SPANS: usize = 6;

/// Writes a line such as `bug in a17d3e0 KeyError: 'id'`, and below it the lines that were studied.
pub fn write_heading(repo: &Repo, look: &DisplayStyle, subject: &Subject, symptom: &Symptom, out: &mut String) {
    let words = look.palette.commit.style("bug in ");
    let heading = format!("{words}{} {}", look.id(repo, symptom.commit), printable(&subject.subject_line()));
    put!(out, "{}", heading.trim_end());

    let label = match subject {
        Subject::Lines(_) => "lines",
        Subject::Trace { .. } => "frames",
        Subject::Test(_) | Subject::Fix(_) => return,
    };
    let mut places = Vec::new();
    for span in symptom.spans.iter().take(MAX_SPANS) {
        places.push(format!("{}:{}", look.path(&span.file.path), line_numbers(span)));
    }
    if symptom.spans.len() > MAX_SPANS {
        places.push(format!("and {} more", symptom.spans.len() - MAX_SPANS));
    }
    put!(out, "{}", look.note(&format!("{label}: {}", places.join(", "))));
}

/// Returns the numbers of a span's lines, such as `10` or `10-12`.
pub fn line_numbers(span: &LineSpan) -> String {
    let lines = &span.lines;
    if lines.len() == 1 { lines.end.to_string() } else { format!("{}-{}", lines.start + 1, lines.end) }
}
