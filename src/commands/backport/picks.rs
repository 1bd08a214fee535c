//! A branch onto which commits are picked on trial, by git and outside the user's repository.

use std::ops::Range;

use super::branch::Branch;
use super::missing_names::{MissingName, NameFinder};
use crate::base::error::Result;
use crate::data::{File, FileRole, FileVersion, Id, Path};
use crate::repo::{MergedPick, PickSandbox};
use crate::text::lines::Whitespace;
use crate::text::message::pattern;

/// These lines cover any file, and leave room for the range to grow as it is followed through history.
const WHOLE_FILE: Range<u32> = 0..u32::MAX / 2;

/// Lines that a pick and the branch both change, in a version of the file from before the picked commit.
#[derive(Clone)]
pub struct ConflictingLines {
    pub version: FileVersion,
    pub ranges: Vec<Range<u32>>,
}

/// All that trials of picks for one branch share.
pub struct TrialGround<'a> {
    pub branch: &'a Branch<'a>,
    pub sandbox: PickSandbox<'a>,
    names: NameFinder<'a>,
}

impl<'a> TrialGround<'a> {
    pub fn new(branch: &'a Branch<'a>) -> Result<Self> {
        Ok(Self { branch, sandbox: PickSandbox::new(branch.scene.repo)?, names: NameFinder::new(branch) })
    }

    /// Returns the branch as it is, with nothing picked.
    pub fn start(&self) -> Result<TrialBranch<'_>> {
        Ok(TrialBranch { ground: self, tree: self.sandbox.tree_of(self.branch.tip)?, picked: Vec::new() })
    }

    /// Tells whether a file is documentation or a changelog, whose conflicts are settled by hand and need no feature.
    pub fn is_documentation(&self, path: &Path) -> bool {
        let is_manual_or_changelog = pattern!(
            r"\.[1-9]\.xml\z|(?:\A|/)debian/changelog\z|(?:\A|/)(?:NEWS|CHANGES|CHANGELOG|Changes)(?:[-_.][0-9][^/]*)?\z|(?:\A|/)(?i:release[-_]?notes\.txt)\z"
        );
        self.branch.scene.roles.of(path) == FileRole::Documentation
            || is_manual_or_changelog.is_match(&path.to_string())
    }
}

/// The branch with some commits picked onto it.
#[derive(Clone)]
pub struct TrialBranch<'a> {
    pub ground: &'a TrialGround<'a>,
    pub tree: Id,
    pub picked: Vec<Id>,
}

impl TrialBranch<'_> {
    /// Returns what git makes of picking a commit here. The branch stays as it is.
    pub fn try_pick(&self, id: Id) -> Result<MergedPick> {
        self.ground.sandbox.pick(self.tree, id)
    }

    /// Moves the branch on to the result of a pick.
    pub fn accept(&mut self, id: Id, merged: &MergedPick) {
        self.tree = merged.tree;
        self.picked.push(id);
    }

    /// Returns the names that a commit uses and this branch lacks, each with the commit that defines it.
    pub fn missing_names(&self, id: Id) -> Result<Vec<MissingName>> {
        let mut missing = self.ground.names.missing_from(&self.ground.sandbox, self.tree, id)?;
        missing.retain(|name| !self.picked.contains(&name.settled_by));
        Ok(missing)
    }

    /// Returns those of a pick's conflicts that are not in documentation.
    pub fn conflicts_in_code(&self, merged: &MergedPick) -> Vec<Path> {
        merged.conflicts.iter().filter(|path| !self.ground.is_documentation(path)).cloned().collect()
    }

    /// Returns the lines over which a commit conflicts in these files. A new file or a submodule has none.
    pub fn conflicting_lines(&self, id: Id, conflicts: &[Path]) -> Result<Vec<ConflictingLines>> {
        let branch = self.ground.branch;
        let repo = branch.scene.repo;
        let Some(&base) = repo.parents(id)?.first() else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for change in repo.patch(id)?.changes {
            let Some(old) = &change.old else { continue };
            let version = FileVersion::of(base, old);
            let mut own = self.ground.sandbox.file_at(self.tree, &old.path)?;
            if own.is_none()
                && let Some(renamed) = repo.renamed_from(branch.tip, &version)?
            {
                own = self.ground.sandbox.file_at(self.tree, &renamed.path)?;
            }
            if [&change.old, &change.new, &own].into_iter().flatten().any(|file| conflicts.contains(&file.path)) {
                let ranges = self.lines_that_both_change(old, change.new.as_ref(), own.as_ref())?;
                found.push(ConflictingLines { version, ranges });
            }
        }
        Ok(found)
    }

    /// Returns the lines of `old` that the pick changes next to a change of the branch's. Git does not say where it
    /// saw a conflict, so when there are none, the whole file is suspect.
    fn lines_that_both_change(&self, old: &File, new: Option<&File>, own: Option<&File>) -> Result<Vec<Range<u32>>> {
        let repo = self.ground.branch.scene.repo;
        let hunks_to = |file: Option<&File>| match file {
            Some(file) => repo.hunks(old.blob, file.blob, Whitespace::Counts),
            None => Ok(None),
        };
        let (Some(theirs), Some(ours)) = (hunks_to(new)?, hunks_to(own)?) else { return Ok(vec![WHOLE_FILE]) };
        let is_touched =
            |lines: &Range<u32>| ours.iter().any(|our| our.before.start <= lines.end && lines.start <= our.before.end);
        let ranges: Vec<Range<u32>> = theirs.iter().map(|hunk| hunk.before.clone()).filter(is_touched).collect();
        Ok(if ranges.is_empty() { vec![WHOLE_FILE] } else { ranges })
    }
}
