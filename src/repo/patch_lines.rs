//! Compares commits by the lines that they add and remove.

use rustc_hash::FxHashMap;

use super::Repo;
use super::patch::FileDiff;
use crate::base::error::{Result, unless_damaged};
use crate::data::{Change, Id, Path};
use crate::text::lines::{hash, is_blank, line_key};

/// The lines that a patch adds and removes, counted by their text.
///
/// Like git's patch id, it is blind to whitespace and line numbers. Unlike the patch id, it is also blind to the lines
/// around a change, which differ most on old branches. Blank lines don't count.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PatchLines {
    counts: FxHashMap<LineIdentity, TimesChanged>,
}

/// What makes two changed lines the same line.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct LineIdentity {
    /// The line's file, or `None` when equal lines of different files count as the same.
    path: Option<Path>,
    text_hash: u64,
}

/// How often a patch adds one line, and how often it removes it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct TimesChanged {
    added: usize,
    removed: usize,
}

impl TimesChanged {
    fn total(self) -> usize {
        self.added + self.removed
    }
}

impl PatchLines {
    /// A commit that changes more files than this is too costly to compare line by line.
    pub const MAX_FILES: usize = 200;

    /// Returns the lines that a commit changes, whatever files they are in. Renames are followed.
    pub fn of_commit(repo: &Repo, commit: Id) -> Result<Self> {
        Self::of_changes(repo, &repo.patch(commit)?.changes)
    }

    /// Returns the lines of these changes, whatever files they are in.
    pub fn of_changes<'c>(repo: &Repo, changes: impl IntoIterator<Item = &'c Change>) -> Result<Self> {
        let mut lines = Self::default();
        for change in changes {
            lines.count_diff(&repo.file_diff(change)?, None);
        }
        Ok(lines)
    }

    /// Returns the net effect of these changes on each file, so a line that only moves within its file doesn't count.
    /// A file that cannot be read as text counts as one line.
    pub fn net_by_file(repo: &Repo, changes: &[Change]) -> Result<Self> {
        let mut lines = Self::default();
        repo.prefetch_changes(changes)?;
        for change in changes {
            match unless_damaged(repo.file_diff(change))? {
                Some(diff) if diff.opaque().is_none() => lines.count_diff(&diff, Some(change.path())),
                _ => lines.count_whole_file(change),
            }
        }
        lines.counts.retain(|_, times| {
            let moved = times.added.min(times.removed);
            times.added -= moved;
            times.removed -= moved;
            times.total() > 0
        });
        Ok(lines)
    }

    /// Returns a patch that only removes these lines, from whatever file.
    pub fn removing<'l>(removed_lines: impl IntoIterator<Item = &'l [u8]>) -> Self {
        let mut lines = Self::default();
        for line in removed_lines.into_iter().filter(|line| !is_blank(line)) {
            lines.times_changed(None, line_key(line)).removed += 1;
        }
        lines
    }

    fn count_diff(&mut self, diff: &FileDiff, path: Option<&Path>) {
        for line in diff.removed_lines().map(|number| diff.before.line(number)).filter(|line| !is_blank(line)) {
            self.times_changed(path, line_key(line)).removed += 1;
        }
        for line in diff.added_lines().map(|number| diff.after.line(number)).filter(|line| !is_blank(line)) {
            self.times_changed(path, line_key(line)).added += 1;
        }
    }

    fn count_whole_file(&mut self, change: &Change) {
        if let Some(old) = &change.old {
            self.times_changed(Some(change.path()), hash(old.blob.as_bytes())).removed += 1;
        }
        if let Some(new) = &change.new {
            self.times_changed(Some(change.path()), hash(new.blob.as_bytes())).added += 1;
        }
    }

    fn times_changed(&mut self, path: Option<&Path>, text_hash: u64) -> &mut TimesChanged {
        self.counts.entry(LineIdentity { path: path.cloned(), text_hash }).or_default()
    }

    /// Returns the number of added lines plus the number of removed lines.
    pub fn len(&self) -> usize {
        self.counts.values().map(|times| times.total()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    /// Returns the patch that undoes this one.
    pub fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for times in inverse.counts.values_mut() {
            std::mem::swap(&mut times.added, &mut times.removed);
        }
        inverse
    }

    /// Returns this patch without the lines that it removes.
    pub fn additions(&self) -> Self {
        let mut additions = self.clone();
        additions.counts.retain(|_, times| {
            times.removed = 0;
            times.added > 0
        });
        additions
    }

    /// Returns how many of this patch's lines `other` changes in the same way, however often it does so.
    pub fn count_shared_with(&self, other: &Self) -> usize {
        let mut shared = 0;
        for (line, ours) in &self.counts {
            let Some(theirs) = other.counts.get(line) else { continue };
            if theirs.added > 0 {
                shared += ours.added;
            }
            if theirs.removed > 0 {
                shared += ours.removed;
            }
        }
        shared
    }

    /// Takes out the lines that undo a line of `other`, one for one, and returns how many there were.
    pub fn cancel(&mut self, other: &Self) -> usize {
        let mut cancelled = 0;
        for (line, theirs) in &other.counts {
            let Some(ours) = self.counts.get_mut(line) else { continue };
            let put_back = ours.added.min(theirs.removed);
            let taken_out = ours.removed.min(theirs.added);
            ours.added -= put_back;
            ours.removed -= taken_out;
            cancelled += put_back + taken_out;
            if ours.total() == 0 {
                self.counts.remove(line);
            }
        }
        cancelled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn removing(text: &str) -> PatchLines {
        PatchLines::removing(text.lines().map(str::as_bytes))
    }

    #[test]
    fn whitespace_order_and_blank_lines_do_not_count() {
        assert_eq!(removing("a = 1;\n\nb = 2;"), removing("\tb=2;\na  = 1;"));
        assert_ne!(removing("a\na"), removing("a"));
    }

    #[test]
    fn a_line_is_shared_only_if_it_changes_in_the_same_direction() {
        assert_eq!(removing("a\na\nb").count_shared_with(&removing("a")), 2);
        assert_eq!(removing("a").count_shared_with(&removing("a").inverse()), 0);
    }

    #[test]
    fn each_line_cancels_one_opposite_line() {
        let mut remaining = removing("a\na\nb");
        assert_eq!(remaining.cancel(&removing("a\nb")), 0);
        assert_eq!(remaining.cancel(&removing("a\nb\nc").inverse()), 2);
        assert_eq!(remaining, removing("a"));
    }
}
