//! Fixes that are not commits yet: the index, the work tree or a patch. Nothing is written to the repository.

use gix::bstr::ByteSlice;

use super::commits::parse_signature;
use super::mailbox::read_mailbox;
use super::repository::Repo;
use super::tree_entries::SUBMODULE_MODE;
use crate::base::error::{Context, Error, Result};
use crate::data::{Change, File, Fix, Id, Path, Signature};
use crate::text::lines::unified;

/// This command lists the files that differ between a commit and the index.
const LIST_STAGED: &str = "diff-index --cached --raw -z --no-abbrev --no-renames --ita-invisible-in-index";
/// This command writes the diff from a commit to the work tree, in one form whatever the user's settings are.
const DIFF_WORK_TREE: &str = "-c core.quotePath=true diff-index --patch --text --no-renames --no-ext-diff \
                              --no-textconv --ignore-submodules=all --src-prefix=a/ --dst-prefix=b/";

/// The changes that a diff makes to the commit that it was applied to.
struct AppliedDiff {
    base: Id,
    changes: Vec<Change>,
}

impl Repo {
    /// Returns the staged changes as a fix on top of HEAD.
    pub fn staged(&self) -> Result<Fix> {
        let head = self.head_of_work_tree()?;
        let listing = self.git.run(LIST_STAGED.split(' ').chain([&*head.to_string(), "--"]))?;
        let fields: Vec<&[u8]> = listing.split_str("\0").collect();
        let (entries, _) = fields.as_chunks();
        let mut changes = Vec::new();
        for &[summary, path] in entries {
            changes.push(parse_staged_change(summary, &Path::new(path))?);
        }
        self.uncommitted_fix(head, changes)
            .ok_or_else(|| Error::new("nothing is staged").hint("stage the fix with 'git add', or use --worktree"))
    }

    /// Returns the changes to tracked files as a fix on top of HEAD. Git writes the diff, so its filters and line
    /// endings apply as they would in a commit.
    pub fn worktree(&self) -> Result<Fix> {
        let head = self.head_of_work_tree()?;
        let diff = self.git.run(DIFF_WORK_TREE.split(' ').chain([&*head.to_string(), "--"]))?;
        let changes = self.apply_diff("the work tree's diff", &diff, head)?;
        self.uncommitted_fix(head, changes).ok_or_else(|| Error::new("no tracked file has changed"))
    }

    /// Returns a diff, or one or more mails from `git format-patch`, as a fix on top of `base` or else of HEAD.
    pub fn patched(&self, file_name: &str, saved: &[u8], base: Option<Id>) -> Result<Fix> {
        let patch = unified::as_written(saved);
        let mail = read_mailbox(&self.git, &patch).context(|| format!("could not read the mail in '{file_name}'"))?;
        let diff = mail.as_ref().map_or(&patch, |mail| &mail.diff);
        let diff_name = if mail.is_some() { format!("the diff in {file_name}") } else { file_name.to_owned() };
        let applied = match base {
            Some(base) => AppliedDiff { base, changes: self.apply_diff(&diff_name, diff, base)? },
            None => self.apply_to_head_or_stated_base(&diff_name, diff, &patch)?,
        };
        let mut fix = self
            .uncommitted_fix(applied.base, applied.changes)
            .ok_or_else(|| Error::new(format!("no changes to text files were found in {diff_name}")))?;
        if let Some(mail) = mail {
            fix.issues = self.issues_cited(&mail.message);
            fix.message = mail.message;
            fix.author = mail.author;
        }
        Ok(fix)
    }

    /// Applies a diff to HEAD, or else to the commit that its patch says that it was made from. That helps when HEAD
    /// has moved on or has the patch already. When both fail, the error is that for HEAD.
    fn apply_to_head_or_stated_base(&self, diff_name: &str, diff: &[u8], patch: &[u8]) -> Result<AppliedDiff> {
        let head = self.resolve("HEAD")?;
        let error = match self.apply_diff(diff_name, diff, head) {
            Ok(changes) => return Ok(AppliedDiff { base: head, changes }),
            Err(error) => error,
        };
        if let Some(base) = self.stated_base(patch)
            && let Ok(changes) = self.apply_diff(diff_name, diff, base)
        {
            return Ok(AppliedDiff { base, changes });
        }
        Err(error)
    }

    /// Returns the commit that a patch names as its base, or else the parent of the commit that it was made from.
    fn stated_base(&self, patch: &[u8]) -> Option<Id> {
        if let Some(base) = self.commit_after_label(patch, "base-commit: ") {
            return Some(base);
        }
        let original = self.commit_after_label(patch, "From ")?;
        self.parents(original).ok()?.first().copied()
    }

    /// Returns the first commit of this repository that a line of the patch names right after the label.
    fn commit_after_label(&self, patch: &[u8], label: &str) -> Option<Id> {
        patch.lines().find_map(|line| {
            let first_word = line.strip_prefix(label.as_bytes())?.fields().next()?;
            self.commit_named(first_word.to_str().ok()?)
        })
    }

    fn head_of_work_tree(&self) -> Result<Id> {
        if self.work_tree.is_none() {
            return Err(Error::new("this operation must be run in a work tree"));
        }
        self.resolve("HEAD")
    }

    /// Returns the changes as a fix by the current user, or `None` when they change no file.
    fn uncommitted_fix(&self, base: Id, mut changes: Vec<Change>) -> Option<Fix> {
        changes.retain(|change| change.old.is_some() || change.new.is_some());
        if changes.is_empty() {
            return None;
        }
        changes.sort_by(|left, right| left.path().cmp(right.path()));
        let identity = self.git.run(["var", "GIT_AUTHOR_IDENT"]).unwrap_or_default();
        let author = Signature { time: None, ..parse_signature(&identity.to_str_lossy()) };
        Some(Fix { parents: vec![base], author, uncommitted: Some(changes.into()), ..Fix::default() })
    }
}

/// Reads one entry of `git diff-index --raw`, whose summary is a colon, two modes, two hashes and a status.
fn parse_staged_change(summary: &[u8], path: &Path) -> Result<Change> {
    let fields: Vec<&[u8]> = summary[1..].split_str(" ").collect();
    let [old_mode, new_mode, old_hash, new_hash, status] = fields[..] else {
        return Err(Error::new("unexpected answer from git diff-index"));
    };
    if status == b"U" {
        return Err(Error::new(format!("{path} has unresolved conflicts")));
    }
    Ok(Change { old: staged_file(path, old_mode, old_hash), new: staged_file(path, new_mode, new_hash) })
}

/// Returns one side of a staged change, or `None` when that side is absent or a submodule.
fn staged_file(path: &Path, mode: &[u8], hash: &[u8]) -> Option<File> {
    let blob = Id::from_hex(hash).ok()?;
    (!blob.is_null() && mode != SUBMODULE_MODE).then(|| File { path: path.clone(), blob })
}
