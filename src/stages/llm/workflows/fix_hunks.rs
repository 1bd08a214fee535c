//! Cuts the fix into single hunks that a role can choose among, and shows the old code around them.

use crate::base::error::{Error, Result};
use crate::data::{File, FileLine, FileVersion};
use crate::render::{DisplayStyle, hunks};
use crate::repo::{FileDiff, Repo};
use crate::stages::llm::tools::{Toolbox, code_around, shortened};
use crate::text::lines::Hunk;

/// So many lines of a printed hunk come before the one that gives the file's new name, and tell the model nothing more.
const HEADER_LINES_DROPPED: usize = 2;
/// A hunk within this many lines of another in the same function is shown by that one's excerpt.
const NEAR_LINES: u32 = 15;
/// The code around all the hunks takes at most this many pages.
const PAGES_OF_CODE: usize = 2;

/// One hunk of the fix, in a file that existed before it.
#[derive(Clone)]
pub struct FixHunk {
    /// The hunk as the model sees it.
    pub text: String,
    /// The line at which it starts in the code before the fix.
    pub spot: FileLine,
}

/// Returns at most `most` hunks of the fix, with those in source files first. It fails when there are none.
pub fn fix_hunks(toolbox: &Toolbox, most: usize) -> Result<Vec<FixHunk>> {
    let mut fix_hunks = Vec::new();
    let changes_to_old_files = toolbox.changes.iter().filter_map(|change| Some((change, change.old.as_ref()?)));
    for (change, old_file) in changes_to_old_files.take(most) {
        let diff = toolbox.repo().file_diff(change)?;
        for hunk in diff.hunks.iter().take(most - fix_hunks.len()) {
            fix_hunks.push(FixHunk::new(toolbox, &diff, old_file, hunk));
        }
    }
    if fix_hunks.is_empty() {
        return Err(Error::new("the fix changes no existing text"));
    }
    Ok(fix_hunks)
}

impl FixHunk {
    fn new(toolbox: &Toolbox, diff: &FileDiff, old_file: &File, hunk: &Hunk) -> Self {
        let mut printed = String::new();
        hunks::write_unified(&DisplayStyle::default(), diff, std::slice::from_ref(hunk), &mut printed);
        let printed = toolbox.visible_diff(printed);
        let from_new_name = printed.splitn(HEADER_LINES_DROPPED + 1, '\n').last().unwrap_or_default();
        // One hunk may take half a page.
        let text = format!("{}\n", shortened(from_new_name, toolbox.room / 2).trim_end());
        // A hunk that only appends starts after the file's last line.
        let line = hunk.before.start.min(diff.before.len().saturating_sub(1));
        Self { text, spot: FileLine { version: FileVersion::of(toolbox.parent, old_file), line } }
    }
}

/// Returns the code before the fix around these hunks, with line numbers.
pub fn code_around_hunks(toolbox: &Toolbox, hunks: &[FixHunk]) -> Result<String> {
    let repo = toolbox.repo();
    let mut shown: Vec<&FileLine> = Vec::new();
    let mut excerpts = Vec::new();
    for hunk in hunks {
        if !shown.iter().any(|other| share_an_excerpt(repo, other, &hunk.spot)) {
            excerpts.push(code_around(repo, &hunk.spot)?);
            shown.push(&hunk.spot);
        }
    }
    excerpts.dedup();
    Ok(shortened(&excerpts.join("\n"), PAGES_OF_CODE * toolbox.room))
}

fn share_an_excerpt(repo: &Repo, first: &FileLine, second: &FileLine) -> bool {
    let function_at = |spot: &FileLine| repo.function_at(&spot.version.file(), spot.line).ok().flatten();
    first.version == second.version
        && first.line.abs_diff(second.line) <= NEAR_LINES
        && function_at(first) == function_at(second)
}
