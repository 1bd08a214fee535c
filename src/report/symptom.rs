//! A bug with no fix yet, in text and JSON.

use crate::data::{Candidate, FoundBy, LineSpan, Subject, Symptom};
use crate::render::{Look, printable, put};
use crate::repo::Repo;

/// Longer lists of lines are cut.
const LISTED: usize = 6;

/// `10` or `10-12`.
pub fn span(LineSpan { lines, .. }: &LineSpan) -> String {
    if lines.len() == 1 { lines.end.to_string() } else { format!("{}-{}", lines.start + 1, lines.end) }
}

/// `bug in a17d3e0 KeyError: 'id'`, and the lines that were studied.
pub fn heading(repo: &Repo, look: &Look, subject: &Subject, symptom: &Symptom, out: &mut String) {
    let title = format!(
        "{}{} {}",
        look.palette.commit.style("bug in "),
        look.id(repo, symptom.commit),
        printable(&subject.title())
    );
    put!(out, "{}", title.trim_end());
    let place = |stretch: &LineSpan| format!("{}:{}", look.path(&stretch.file.path), span(stretch));
    let mut places: Vec<String> = symptom.spans.iter().take(LISTED).map(place).collect();
    if symptom.spans.len() > LISTED {
        places.push(format!("and {} more", symptom.spans.len() - LISTED));
    }
    match subject {
        Subject::Lines(_) => put!(out, "{}", look.palette.note.style(format!("lines: {}", places.join(", ")))),
        Subject::Trace { .. } => put!(out, "{}", look.palette.note.style(format!("frames: {}", places.join(", ")))),
        Subject::Test(_) | Subject::Fix(_) => {}
    }
}

/// How a candidate was found, where the usual words speak of a fix.
pub fn found_by(candidate: &Candidate) -> Option<(&'static str, &'static str)> {
    match candidate.source {
        _ if !candidate.doubts.iter().any(|doubt| doubt.lacks_fix()) || candidate.classic_szz_hit => None,
        FoundBy::Context => Some(("nearby code", "blame of the code around the lines")),
        FoundBy::FixAncestor => Some(("file history", "the recent history of their files")),
        FoundBy::Search => Some(("search", "a search of recent and related commits")),
        _ => None,
    }
}
