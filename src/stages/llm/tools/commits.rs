//! Answers the tools about single commits: `list_candidates`, `show` and `is_ancestor`.

use super::arguments::ToolArguments;
use super::diffs::{HunkFilter, commit_diff, fix_diff};
use super::paging::{paged, short_id, word_wrapped};
use super::resolve::{names_the_fix, resolve_ancestor};
use super::toolbox::Toolbox;
use crate::base::error::Result;
use crate::data::{Candidate, EvidenceKind, Id};
use crate::render::put;
use crate::text::message::pattern;

/// `list_candidates` lists this many candidates, which is about what one page holds.
const LISTED_CANDIDATES: usize = 15;
/// Each candidate is shown with this many sentences of its best evidence.
const EVIDENCE_OF_EACH: usize = 2;
/// After the candidates come at most this many commits that the analysis passed over.
const LISTED_SKIPPED_COMMITS: usize = 3;
/// Up to this many characters of a message are added to a page's room, so that the message does not push the diff off.
const MESSAGE_ROOM: usize = 6000;

/// Returns the best of the offline ranking, and the commits that it passed over.
pub fn list_candidates(toolbox: &Toolbox, _: &ToolArguments<'_>) -> Result<String> {
    let mut out = String::new();
    for candidate in toolbox.analysis.candidates.iter().take(LISTED_CANDIDATES) {
        out += &describe_candidate(toolbox, candidate)?;
    }
    Ok(out + &describe_skipped_commits(toolbox)?)
}

/// Returns a candidate's heading, its probability and its best evidence.
pub fn describe_candidate(toolbox: &Toolbox, candidate: &Candidate) -> Result<String> {
    let odds = candidate.percent().unwrap_or_else(|| candidate.found_by.name().into());
    let mut out = format!("{} [{odds}]\n", toolbox.heading(candidate.local_id())?);
    // That the fix's message cites the commit is just what a blind evaluation hides.
    let visible =
        candidate.evidence.iter().filter(|evidence| !(toolbox.is_blind() && evidence.kind == EvidenceKind::Citation));
    for evidence in visible.take(EVIDENCE_OF_EACH) {
        put!(out, "  {}", evidence.text);
    }
    Ok(out)
}

/// Returns a line for each of the first commits that the offline analysis passed over, with its reason.
pub fn describe_skipped_commits(toolbox: &Toolbox) -> Result<String> {
    let mut out = String::new();
    for skipped in toolbox.analysis.skipped.iter().take(LISTED_SKIPPED_COMMITS) {
        put!(out, "skipped ({}): {}", skipped.reason.name(), toolbox.heading(skipped.commit.id)?);
    }
    Ok(out)
}

/// Returns one page of the message and diff of the fix or of an ancestor.
pub fn show(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let name = arguments.required_text("commit").trim();
    let filter =
        HunkFilter { path: arguments.text("path"), text: arguments.text("text"), function: arguments.text("function") };
    let message;
    let diff;
    if names_the_fix(toolbox, name) {
        message = word_wrapped(&toolbox.fix.message);
        diff = fix_diff(toolbox, &filter, toolbox.room)?;
    } else {
        let commit = resolve_ancestor(toolbox, name)?;
        message = heading_and_message(toolbox, commit)?;
        diff = commit_diff(toolbox, commit, &filter)?;
    }
    let skip = arguments.skip();
    let unread_message: usize = message.lines().skip(skip).map(|line| line.len() + 1).sum();
    Ok(paged(&format!("{message}\n\n{diff}"), skip, toolbox.room + unread_message.min(MESSAGE_ROOM)))
}

/// Tells whether a call of `show` is narrowed neither to a text nor to a function.
pub fn shows_whole_diff(arguments: &ToolArguments<'_>) -> bool {
    arguments.text("text").is_none() && arguments.text("function").is_none()
}

/// Returns a commit's heading and the rest of its message, without the trailers that only credit people.
pub fn heading_and_message(toolbox: &Toolbox, commit: Id) -> Result<String> {
    let message = toolbox.visible_message(&toolbox.repo().commit(commit)?.message);
    let heading = toolbox.heading(commit)?;
    // Old messages are often one long paragraph, of which the heading holds only the start.
    let is_subject_clipped = heading.ends_with('…');
    let body =
        if is_subject_clipped { &message } else { message.split_once("\n\n").map_or("", |(_, body)| body.trim()) };
    // The pattern matches whole lines such as `Signed-off-by: …` and `Reviewed-By: …`.
    let credits = pattern!(r"(?m-u)^[A-Z][A-Za-z-]*-[bB]y: (?u:.*)\n?");
    Ok(word_wrapped(&format!("{heading}\n{}", credits.replace_all(body, ""))))
}

/// Returns a sentence that says whether the `commit` argument is in the history of the `of` argument.
pub fn is_ancestor(toolbox: &Toolbox, arguments: &ToolArguments<'_>) -> Result<String> {
    let commit = resolve_ancestor(toolbox, arguments.required_text("commit"))?;
    let commit_name = short_id(commit);
    if names_the_fix(toolbox, arguments.required_text("of").trim()) {
        return Ok(format!("Yes: {commit_name} is an ancestor of the fix."));
    }
    let other = resolve_ancestor(toolbox, arguments.required_text("of"))?;
    let other_name = short_id(other);
    Ok(if commit == other {
        "They are the same commit.".into()
    } else if toolbox.repo().dag().reaches(&[other], commit)? {
        format!("Yes: {commit_name} is an ancestor of {other_name}.")
    } else if toolbox.repo().dag().reaches(&[commit], other)? {
        format!("No: {other_name} is an ancestor of {commit_name}.")
    } else {
        format!("No: {commit_name} and {other_name} are on branches that were merged later.")
    })
}
