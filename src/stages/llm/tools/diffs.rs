//! Prints a commit's diff for a reader who may see only its start: source first, and then what lies nearest the fix.

use std::cmp::Reverse;
use std::ops::Range;

use super::definitions::functions_named;
use super::diff_pieces::{PieceRelevance, PiecewiseDiff, cut_into_pieces};
use super::excerpts::hunk_touches;
use super::relevance::lines_traced_to;
use super::toolbox::Toolbox;
use super::vocabulary::{NameSet, names_on_lines};
use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, File, FileLine, Id};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::Hunk;

/// At most this many files of one commit are shown.
const MAX_FILES: usize = 100;
/// Being in a file that the fix changes counts as much as sharing this many names with the fix.
const SCORE_OF_A_FIXED_FILE: usize = 3;

/// Which hunks of a diff to show. The default shows all of them.
#[derive(Default)]
pub struct HunkFilter<'a> {
    /// The file's old or new path must start with this.
    pub path: Option<&'a str>,
    /// This text must be on a line that the hunk adds or removes.
    pub text: Option<&'a str>,
    /// The hunk must change a function of this name.
    pub function: Option<&'a str>,
}

/// Returns the fix's own diff. It stays in its order unless it needs more than `room`.
pub fn fix_diff(toolbox: &Toolbox, filter: &HunkFilter<'_>, room: usize) -> Result<String> {
    let mut diff = read_pieces(toolbox.repo(), &toolbox.changes, filter, |file, pieces| {
        Ok(pieces.iter().map(|hunks| relevance_within_the_fix(toolbox, file, hunks)).collect())
    })?;
    if !diff.fits_in(room) {
        diff.put_most_relevant_first();
    }
    Ok(toolbox.visible_diff(diff.render(room)))
}

/// Judges a piece of the fix by the words of the message, since every piece shares its names with the fix.
fn relevance_within_the_fix(toolbox: &Toolbox, diff: &FileDiff, hunks: &[Hunk]) -> PieceRelevance {
    let names = changed_names(diff, hunks);
    PieceRelevance {
        is_source: toolbox.is_source(diff.path()),
        traced_rank: None,
        is_in_fixed_function: diff.change.old.is_some() && !names.is_empty(),
        score: toolbox.vocabulary.count_message_words(&names),
    }
}

/// Returns the diff of an earlier commit, with what has most to do with the fix first.
pub fn commit_diff(toolbox: &Toolbox, commit: Id, filter: &HunkFilter<'_>) -> Result<String> {
    let traced_lines = lines_traced_to(toolbox, commit);
    let mut changes = toolbox.repo().patch(commit)?.changes;
    // Only the first files are read, so source files come first, and within each group the fixed ones.
    changes.sort_by_cached_key(|change| !is_fixed_file(toolbox, change, &traced_lines));
    changes.sort_by_cached_key(|change| !toolbox.is_source(change.path()));
    let mut diff = read_pieces(toolbox.repo(), &changes, filter, |file, pieces| {
        relevances_to_the_fix(toolbox, file, pieces, &traced_lines)
    })?;
    diff.put_most_relevant_first();
    Ok(diff.render(toolbox.room))
}

/// Tells whether an earlier change is to one of the fixed files, by its name or because a traced line is in it.
fn is_fixed_file(toolbox: &Toolbox, change: &Change, traced_lines: &[&FileLine]) -> bool {
    toolbox.fixed_files().any(|fixed| fixed.path.file_name() == change.path().file_name())
        || traced_lines.iter().any(|spot| spot.version.path == *change.path())
}

/// Judges each piece of one file of an earlier commit. `traced_lines` has the surest line first.
fn relevances_to_the_fix(
    toolbox: &Toolbox,
    diff: &FileDiff,
    pieces: &[Vec<Hunk>],
    traced_lines: &[&FileLine],
) -> Result<Vec<PieceRelevance>> {
    let fixed_functions = FunctionExtents::find(toolbox.repo(), diff, &toolbox.vocabulary.functions)?;
    let file_score = if is_fixed_file(toolbox, &diff.change, traced_lines) { SCORE_OF_A_FIXED_FILE } else { 0 };
    let mut relevances = Vec::new();
    for hunks in pieces {
        let rank = traced_lines.iter().position(|spot| hunks.iter().any(|hunk| hunk_touches(diff, hunk, spot)));
        let shared_names = changed_names(diff, hunks).intersection(&toolbox.vocabulary.changed_names).count();
        relevances.push(PieceRelevance {
            is_source: toolbox.is_source(diff.path()),
            traced_rank: rank.map(Reverse),
            is_in_fixed_function: fixed_functions.are_changed_by(hunks),
            score: file_score + shared_names,
        });
    }
    Ok(relevances)
}

/// Reads the changes that pass the filter and cuts them into pieces. `judge` gives the relevance of a file's pieces.
fn read_pieces(
    repo: &Repo,
    changes: &[Change],
    filter: &HunkFilter<'_>,
    judge: impl Fn(&FileDiff, &[Vec<Hunk>]) -> Result<Vec<PieceRelevance>>,
) -> Result<PiecewiseDiff> {
    let changes: Vec<&Change> = changes.iter().filter(|change| filter.accepts_file(change)).collect();
    let mut whole = PiecewiseDiff::default();
    for (index, change) in changes.iter().enumerate() {
        if whole.file_count() == MAX_FILES || index == limits::FIX_FILES {
            whole.unread_files = changes.len() - index;
            break;
        }
        let diff = repo.file_diff(change)?;
        let pieces = filter.accepted_pieces(repo, &diff)?;
        if !pieces.is_empty() {
            let relevances = judge(&diff, &pieces)?;
            whole.add_file(diff, pieces, relevances);
        }
    }
    Ok(whole)
}

impl HunkFilter<'_> {
    fn accepts_file(&self, change: &Change) -> bool {
        let prefix = self.path.unwrap_or_default().trim().trim_start_matches("./");
        change.old.iter().chain(&change.new).any(|file| file.path.bytes().starts_with(prefix.as_bytes()))
    }

    fn accepted_pieces(&self, repo: &Repo, diff: &FileDiff) -> Result<Vec<Vec<Hunk>>> {
        let mut pieces = cut_into_pieces(diff);
        if let Some(text) = self.text {
            pieces.retain(|hunks| hunks.iter().any(|hunk| changes_text(diff, hunk, text.trim())));
        }
        if let Some(name) = self.function {
            let extents = FunctionExtents::find(repo, diff, &[name])?;
            pieces.retain(|hunks| extents.are_changed_by(hunks));
        }
        Ok(pieces)
    }
}

/// Tells whether a text is among the lines that a hunk removes or adds.
fn changes_text(diff: &FileDiff, hunk: &Hunk, text: &str) -> bool {
    let sides = [diff.before.span(hunk.before.clone()), diff.after.span(hunk.after.clone())];
    sides.iter().any(|side| memchr::memmem::find(side, text.as_bytes()).is_some())
}

/// Returns the identifiers on the lines that the hunks remove or add.
fn changed_names(diff: &FileDiff, hunks: &[Hunk]) -> NameSet {
    let mut names = NameSet::default();
    for hunk in hunks {
        names.extend(names_on_lines(diff.language, &diff.before, hunk.before.clone()));
        names.extend(names_on_lines(diff.language, &diff.after, hunk.after.clone()));
    }
    names
}

/// The lines that some functions take up on each side of one file's diff.
struct FunctionExtents {
    before: Vec<Range<u32>>,
    after: Vec<Range<u32>>,
}

impl FunctionExtents {
    fn find(repo: &Repo, diff: &FileDiff, names: &[impl AsRef<str>]) -> Result<Self> {
        let before = lines_of_functions(repo, diff.change.old.as_ref(), names)?;
        let after = lines_of_functions(repo, diff.change.new.as_ref(), names)?;
        Ok(Self { before, after })
    }

    fn are_changed_by(&self, hunks: &[Hunk]) -> bool {
        hunks.iter().any(|hunk| any_overlaps(&self.before, &hunk.before) || any_overlaps(&self.after, &hunk.after))
    }
}

fn lines_of_functions(repo: &Repo, file: Option<&File>, names: &[impl AsRef<str>]) -> Result<Vec<Range<u32>>> {
    let Some(file) = file else { return Ok(Vec::new()) };
    let mut extents = Vec::new();
    for name in names {
        extents.extend(functions_named(repo, file, name.as_ref())?.into_iter().map(|function| function.lines));
    }
    Ok(extents)
}

fn any_overlaps(extents: &[Range<u32>], lines: &Range<u32>) -> bool {
    !lines.is_empty() && extents.iter().any(|extent| extent.start < lines.end && lines.start < extent.end)
}
