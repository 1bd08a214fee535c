//! Writes unified diffs, and chooses for `-p` the hunks of a culprit that bear on the fix.

use std::ops::Range;

use owo_colors::Style;

use super::safe::source_line;
use super::style::DisplayStyle;
use super::writing::put;
use crate::base::error::Result;
use crate::data::{Analysis, Candidate, Change, FileLine};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, Text};
use crate::text::syntax::function_at;

/// A hunk has this many unchanged lines on each side, as in git.
const CONTEXT_LINES: u32 = 3;
/// An excerpt of a long insertion has this many lines on each side of a relevant line.
const EXCERPT_MARGIN: u32 = 12;
/// An insertion of up to this many lines is shown whole, since excerpts would save little.
const LONGEST_WHOLE_INSERTION: u32 = 4 * EXCERPT_MARGIN;

/// Writes the hunks of a candidate that hold its traced or cited lines. A candidate with no such lines shows its
/// changes to the fixed files, or all its changes if it touches none of those.
pub fn write_relevant(
    repo: &Repo,
    look: &DisplayStyle,
    analysis: &Analysis,
    candidate: &Candidate,
    out: &mut String,
) -> Result<()> {
    let id = candidate.local_id();
    let steps = analysis.trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.commit() == id);
    let places: Vec<&FileLine> = steps.map(|step| &step.place).chain(&candidate.evidence_lines).collect();
    let fix_changes = repo.patch_of_subject(&analysis.subject)?.changes;
    let changes = repo.patch(id)?.changes;
    let touches_fixed_file = changes.iter().any(|change| is_to_fixed_file(change, &fix_changes));
    for change in &changes {
        let lines: Vec<u32> =
            places.iter().filter(|place| place.version.path == *change.path()).map(|place| place.line).collect();
        let is_relevant = if places.is_empty() {
            !touches_fixed_file || is_to_fixed_file(change, &fix_changes)
        } else {
            !lines.is_empty()
        };
        if is_relevant {
            let diff = repo.file_diff(change)?;
            put!(out);
            write_unified(look, &diff, &hunks_at(&diff, &lines), out);
        }
    }
    Ok(())
}

fn is_to_fixed_file(change: &Change, fix_changes: &[Change]) -> bool {
    fix_changes.iter().flat_map(|fix_change| &fix_change.old).any(|fixed_file| fixed_file.path == *change.path())
}

/// Returns the hunks that hold or end just before one of these lines of the new file. With no lines, it returns all.
fn hunks_at(diff: &FileDiff, lines: &[u32]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for hunk in diff.hunks.iter() {
        if lines.is_empty() || lines.iter().any(|line| (hunk.after.start..=hunk.after.end).contains(line)) {
            hunks.extend(excerpts(hunk, lines));
        }
    }
    hunks
}

/// Returns the parts of a long insertion around the given lines. Any other hunk is returned whole.
fn excerpts(hunk: &Hunk, lines: &[u32]) -> Vec<Hunk> {
    let mut lines: Vec<u32> = lines.iter().copied().filter(|line| hunk.after.contains(line)).collect();
    let is_long_insertion = hunk.before.is_empty() && hunk.after.len() as u32 > LONGEST_WHOLE_INSERTION;
    if !is_long_insertion || lines.is_empty() {
        return vec![hunk.clone()];
    }
    lines.sort_unstable();
    let mut excerpts = Vec::new();
    // Lines whose margins would meet share one excerpt.
    for nearby in lines.chunk_by(|line, next| next - line <= 2 * EXCERPT_MARGIN + 1) {
        let start = nearby[0].saturating_sub(EXCERPT_MARGIN).max(hunk.after.start);
        let end = (nearby[nearby.len() - 1] + EXCERPT_MARGIN + 1).min(hunk.after.end);
        excerpts.push(Hunk { before: hunk.before.clone(), after: start..end });
    }
    excerpts
}

/// Writes some or all of a file's hunks, as `git diff` prints them.
pub fn write_unified(look: &DisplayStyle, diff: &FileDiff, hunks: &[Hunk], out: &mut String) {
    let meta = look.palette.meta;
    let change = &diff.change;
    let old_name = look.prefixed_path("a/", change.old.as_ref().map_or(diff.path(), |file| &file.path));
    let new_name = look.prefixed_path("b/", change.new.as_ref().map_or(diff.path(), |file| &file.path));
    put!(out, "{}", meta.style(format!("diff --git {old_name} {new_name}")));
    if diff.opaque().is_some() {
        put!(out, "Binary or oversized files differ");
        return;
    }
    if hunks.is_empty() {
        return;
    }
    put!(out, "{}", meta.style(format!("--- {}", if change.old.is_some() { &old_name } else { "/dev/null" })));
    put!(out, "{}", meta.style(format!("+++ {}", if change.new.is_some() { &new_name } else { "/dev/null" })));
    for group in hunks.chunk_by(|hunk, next| share_context(diff, hunk, next)) {
        write_group(look, diff, group, out);
    }
}

/// Returns the position of a hunk among those of the diff, or `None` when it is only an excerpt of one.
fn position_in_diff(diff: &FileDiff, hunk: &Hunk) -> Option<usize> {
    let starts = |hunk: &Hunk| (hunk.before.start, hunk.after.start);
    let position = diff.hunks.binary_search_by_key(&starts(hunk), starts).ok()?;
    (diff.hunks[position] == *hunk).then_some(position)
}

/// Tells whether two hunks follow each other in the diff so closely that they go under one `@@` line.
fn share_context(diff: &FileDiff, hunk: &Hunk, next: &Hunk) -> bool {
    let Some(position) = position_in_diff(diff, hunk) else { return false };
    position_in_diff(diff, next) == Some(position + 1) && next.before.start - hunk.before.end <= 2 * CONTEXT_LINES
}

/// Returns how many unchanged lines to show above a hunk. They stop short of the diff's previous hunk, even if that is
/// not shown, and an excerpt has none.
fn context_above(diff: &FileDiff, hunk: &Hunk) -> u32 {
    let Some(position) = position_in_diff(diff, hunk) else { return 0 };
    let previous_end = diff.hunks[..position].last().map_or(0, |previous| previous.before.end);
    (hunk.before.start - previous_end).min(CONTEXT_LINES)
}

/// Returns how many unchanged lines to show below a hunk, by the same rules as above it.
fn context_below(diff: &FileDiff, hunk: &Hunk) -> u32 {
    let Some(position) = position_in_diff(diff, hunk) else { return 0 };
    let next_start = diff.hunks.get(position + 1).map_or(diff.before.len(), |next| next.before.start);
    (next_start - hunk.before.end).min(CONTEXT_LINES)
}

/// Writes one `@@` line, and below it the hunks of the group with the unchanged lines around and between them.
fn write_group(look: &DisplayStyle, diff: &FileDiff, group: &[Hunk], out: &mut String) {
    let first = &group[0];
    let last = &group[group.len() - 1];
    let above = context_above(diff, first);
    let below = context_below(diff, last);
    let old_lines = first.before.start - above..last.before.end + below;
    let new_lines = first.after.start - above..last.after.end + below;

    let ranges = format!("@@ -{} +{} @@", range_text(&old_lines), range_text(&new_lines));
    let function_heading = match function_at(diff.language, &diff.after, first.after.start) {
        Some(function) if function.lines.start < new_lines.start => {
            format!(" {}", source_line(diff.after.line(function.lines.start).trim_ascii()))
        }
        _ => String::new(),
    };
    put!(out, "{}{function_heading}", look.palette.fragment.style(ranges));

    let mut next_old_line = old_lines.start;
    for hunk in group {
        write_lines(' ', Style::new(), &diff.before, next_old_line..hunk.before.start, out);
        write_lines('-', look.palette.old, &diff.before, hunk.before.clone(), out);
        write_lines('+', look.palette.new, &diff.after, hunk.after.clone(), out);
        next_old_line = hunk.before.end;
    }
    write_lines(' ', Style::new(), &diff.before, next_old_line..old_lines.end, out);
}

fn write_lines(marker: char, style: Style, text: &Text, lines: Range<u32>, out: &mut String) {
    for line in lines {
        put!(out, "{}", style.style(format!("{marker}{}", source_line(text.line(line)))));
    }
}

/// Returns one side of an `@@` line. An empty side names the line before it, and a length of 1 is left out.
fn range_text(lines: &Range<u32>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        length => format!("{},{length}", lines.start + 1),
    }
}
