//! Unified diffs, and `-p`: the hunks of a culprit that bear on the fix.

use std::ops::Range;

use super::safe::{quoted_path, source_line};
use super::{Look, put};
use crate::base::error::Result;
use crate::data::{Analysis, Candidate, File, FileLine};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::{Hunk, Text};
use crate::text::syntax::function_at;

const CONTEXT: u32 = 3;
/// Of a longer run of added lines, only this many are shown on each side of a relevant one.
const EXCERPT: u32 = 12;

pub fn relevant(repo: &Repo, look: &Look, analysis: &Analysis, candidate: &Candidate, out: &mut String) -> Result<()> {
    let id = candidate.local_id();
    let on_trails =
        analysis.trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.commit() == id).map(|step| &step.spot);
    let spots: Vec<&FileLine> = on_trails.chain(&candidate.spots).collect();
    let fixed = repo.patch_of_subject(&analysis.subject)?.changes;
    let changes = repo.patch(id)?.changes;
    let is_fixed =
        |change: &crate::data::Change| fixed.iter().flat_map(|fixed| &fixed.old).any(|old| old.path == *change.path());
    let any_fixed = changes.iter().any(is_fixed);
    for change in &changes {
        let lines: Vec<u32> =
            spots.iter().filter(|spot| spot.version.path == *change.path()).map(|spot| spot.line).collect();
        if !lines.is_empty() || (spots.is_empty() && (is_fixed(change) || !any_fixed)) {
            let diff = repo.file_diff(change)?;
            let touched = |hunk: &&Hunk| {
                lines.is_empty() || lines.iter().any(|line| (hunk.after.start..=hunk.after.end).contains(line))
            };
            let hunks: Vec<Hunk> = diff.hunks.iter().filter(touched).flat_map(|hunk| excerpts(hunk, &lines)).collect();
            put!(out);
            unified(look, &diff, &hunks, out);
        }
    }
    Ok(())
}

/// The parts of a long insertion around the given lines.
fn excerpts(hunk: &Hunk, lines: &[u32]) -> Vec<Hunk> {
    let mut lines: Vec<u32> = lines.iter().copied().filter(|line| hunk.after.contains(line)).collect();
    if !hunk.before.is_empty() || lines.is_empty() || hunk.after.len() as u32 <= 4 * EXCERPT {
        return vec![hunk.clone()];
    }
    lines.sort_unstable();
    let around = |run: &[u32]| {
        run[0].saturating_sub(EXCERPT).max(hunk.after.start)..(run[run.len() - 1] + EXCERPT + 1).min(hunk.after.end)
    };
    lines
        .chunk_by(|a, b| b - a <= 2 * EXCERPT + 1)
        .map(|run| Hunk { before: hunk.before.clone(), after: around(run) })
        .collect()
}

/// Some or all of a file's hunks, as `git diff` prints them.
pub fn unified(look: &Look, diff: &FileDiff, hunks: &[Hunk], out: &mut String) {
    let palette = &look.palette;
    let name =
        |prefix: &str, file: &Option<File>| file.as_ref().map(|file| quoted_path(prefix, &file.path, look.quote_path));
    let (old, new) = (name("a/", &diff.change.old), name("b/", &diff.change.new));
    let or_path = |side: &Option<String>, prefix: &str| {
        side.clone().unwrap_or_else(|| quoted_path(prefix, diff.path(), look.quote_path))
    };
    put!(out, "{}", palette.meta.style(format!("diff --git {} {}", or_path(&old, "a/"), or_path(&new, "b/"))));
    if diff.opaque().is_some() {
        return put!(out, "Binary or oversized files differ");
    }
    for (marker, side) in [("---", old), ("+++", new)].into_iter().filter(|_| !hunks.is_empty()) {
        put!(out, "{}", palette.meta.style(format!("{marker} {}", side.as_deref().unwrap_or("/dev/null"))));
    }
    let position = |hunk: &Hunk| {
        diff.hunks
            .binary_search_by_key(&(hunk.before.start, hunk.after.start), |known| {
                (known.before.start, known.after.start)
            })
            .ok()
            .filter(|&at| diff.hunks[at] == *hunk)
    };
    let adjacent = |a: &Hunk, b: &Hunk| position(a).zip(position(b)).is_some_and(|(a, b)| a + 1 == b);
    for group in hunks.chunk_by(|a, b| adjacent(a, b) && b.before.start - a.before.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        // Context stops short of hunks that are not shown, and an excerpt has none.
        let lead = position(first).map_or(0, |at| {
            first.before.start - at.checked_sub(1).map_or(0, |previous| diff.hunks[previous].before.end)
        });
        let trail = position(last).map_or(0, |at| {
            diff.hunks.get(at + 1).map_or(diff.before.len(), |next| next.before.start) - last.before.end
        });
        let (lead, trail) = (lead.min(CONTEXT), trail.min(CONTEXT));
        let (before, after) =
            (first.before.start - lead..last.before.end + trail, first.after.start - lead..last.after.end + trail);
        let function = function_at(diff.language, &diff.after, first.after.start)
            .filter(|function| function.lines.start < after.start);
        let heading =
            function.map(|function| format!(" {}", source_line(diff.after.line(function.lines.start).trim_ascii())));
        put!(
            out,
            "{}{}",
            palette.fragment.style(format!("@@ -{} +{} @@", extent(&before), extent(&after))),
            heading.unwrap_or_default()
        );
        let mut write = |marker: char, style: owo_colors::Style, text: &Text, lines: Range<u32>| {
            lines.for_each(|line| put!(out, "{}", style.style(format!("{marker}{}", source_line(text.line(line))))));
        };
        let mut next = before.start;
        for hunk in group {
            write(' ', owo_colors::Style::new(), &diff.before, next..hunk.before.start);
            write('-', palette.old, &diff.before, hunk.before.clone());
            write('+', palette.new, &diff.after, hunk.after.clone());
            next = hunk.before.end;
        }
        write(' ', owo_colors::Style::new(), &diff.before, next..before.end);
    }
}

fn extent(lines: &Range<u32>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        length => format!("{},{length}", lines.start + 1),
    }
}
