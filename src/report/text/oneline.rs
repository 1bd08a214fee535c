//! Writes the line of `--oneline`. It has a fixed form for programs, and on a terminal uses the room that there is.

use super::candidate::confidence_text;
use super::fix_doubt::condition_on_answer;
use super::options::ListLength;
use super::{proof, releases, selection};
use crate::data::{Analysis, Basis, Candidate};
use crate::render::width::{columns, shortened};
use crate::render::{DisplayStyle, printable, put};
use crate::repo::Repo;
use crate::report::item::ReportItem;

/// A subject says too little when it is cut to fewer columns than this.
const MIN_SUBJECT_COLUMNS: usize = 16;

pub fn write_oneline(item: &ReportItem<'_>, fix_name: &str, look: &DisplayStyle, out: &mut String) {
    let analysis = item.analysis;
    let answer = match (item.repo, analysis.candidates.first()) {
        (Some(repo), Some(best)) => answer_text(repo, look, analysis, best),
        _ => {
            let reason = printable(analysis.status.reason().unwrap_or_default());
            look.note(&format!("{}: {reason}", analysis.status.name()))
        }
    };
    let label = look.note(&selection::weak_fix_label(&analysis.subject));
    let ending = format!("{label} <- {answer}");
    let mut title = printable(&analysis.subject.subject_line()).into_owned();
    let mut culprit_title = String::new();
    if let Some(width) = look.width {
        let room = width.saturating_sub(columns(&format!("{fix_name} {ending}")));
        title = shortened(&title, room.max(MIN_SUBJECT_COLUMNS));
        culprit_title = culprit_subject(analysis, room.saturating_sub(columns(&title))).unwrap_or_default();
    }
    let separator = if title.is_empty() { "" } else { " " };
    put!(out, "{fix_name}{separator}{title}{ending}{culprit_title}");
}

/// Returns a space and the subject of a lone answer, or `None` when too little of it fits into the room.
fn culprit_subject(analysis: &Analysis, room: usize) -> Option<String> {
    let [answer] = analysis.answers().collect::<Vec<_>>()[..] else { return None };
    let whole = format!(" {}", printable(&answer.commit.subject_line()));
    let shown = shortened(&whole, room);
    (shown == whole || columns(&shown) >= MIN_SUBJECT_COLUMNS).then_some(shown)
}

fn answer_text(repo: &Repo, look: &DisplayStyle, analysis: &Analysis, best: &Candidate) -> String {
    let ids: Vec<String> = analysis.verdict.iter().map(|&id| look.id(repo, id)).collect();
    let mut answer = format!("{} {}", ids.join(" "), confidence_text(look, best));
    answer += condition_on_answer(analysis, best.confidence());
    if let Some(proof) = &analysis.proof
        && best.basis != Basis::Proved
    {
        answer += &format!(", {}", proof::outcome_text(proof));
    }
    if let Some(releases) = &best.releases {
        answer += &format!(", affects {}", releases::affected_text(releases, ListLength::Shortened));
    }
    answer
}
