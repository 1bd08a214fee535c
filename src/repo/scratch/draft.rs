//! Makes a *draft*: a commit of an uncommitted fix, which only the scratch repository holds, so that it can be tested.

use super::overlay::{FileOverlay, OverlayEntry};
use super::repository::{ScratchRepository, parse_id};
use crate::base::error::{Error, Result};
use crate::data::{Change, Id, UncommittedSource};
use crate::repo::Repo;
use crate::repo::git::finish;

const EXECUTABLE_MODE: &str = "100755";
const ORDINARY_MODE: &str = "100644";

impl ScratchRepository {
    /// Commits an uncommitted fix on top of `base`, and returns the commit. The same fix always gives the same id, so
    /// that an interrupted search recognises it.
    pub fn commit_draft(&self, repo: &Repo, base: Id, source: &UncommittedSource, changes: &[Change]) -> Result<Id> {
        match source {
            UncommittedSource::Patch { bytes, .. } => self.compose_patch(repo, base, bytes, changes)?,
            UncommittedSource::Staged => self.compose_staged(repo, base)?,
            UncommittedSource::WorkTree => self.compose_work_tree(repo, base)?,
        }
        let tree = self.write_composed_tree()?;
        let seconds = repo.commit(base)?.committer.seconds().unwrap_or(0);
        let person = format!("git szz <> {seconds} +0000");
        let commit =
            format!("tree {tree}\nparent {base}\nauthor {person}\ncommitter {person}\n\nThe uncommitted fix\n");
        self.store_object("commit", commit.as_bytes())
    }

    fn compose_patch(&self, repo: &Repo, base: Id, patch: &[u8], changes: &[Change]) -> Result<()> {
        self.start_composing(base, &FileOverlay::default())?;
        let applied = finish(self.composing_command(["apply", "--cached", "--whitespace=nowarn"]), patch);
        // We read some patches that git refuses, such as those made in a subfolder or encoded for mail.
        if applied.is_err() {
            self.start_composing(base, &self.store_changes(repo, base, changes)?)?;
        }
        Ok(())
    }

    fn compose_staged(&self, repo: &Repo, base: Id) -> Result<()> {
        let diff = diff_in_users_repository(repo, base, &["--cached", "--raw", "--ita-invisible-in-index"])?;
        self.start_composing(base, &FileOverlay::from_raw_diff(&diff))
    }

    fn compose_work_tree(&self, repo: &Repo, base: Id) -> Result<()> {
        let top = self.users_work_tree().ok_or_else(|| Error::new("this operation must be run in a work tree"))?;
        self.start_composing(base, &FileOverlay::default())?;
        let changed_paths = diff_in_users_repository(repo, base, &["--name-only"])?;
        let update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
        finish(self.composing_command_in(top, update), &changed_paths)?;
        Ok(())
    }

    /// Stores changes that exist only in memory, and returns them as an overlay. They have no modes, so a file keeps the
    /// one that it has in `base`, and a new file is executable if it starts with `#!`.
    fn store_changes(&self, repo: &Repo, base: Id, changes: &[Change]) -> Result<FileOverlay> {
        let mut overlay = FileOverlay::default();
        for change in changes {
            let Some(file) = &change.new else {
                overlay.entries.insert(change.path().clone(), OverlayEntry::removal(self.lender.hash_kind));
                continue;
            };
            let text = repo.text(file.blob)?;
            let in_base = self.files_in_commit(base, &file.path)?;
            let mode = match in_base.entries.get(&file.path) {
                Some(entry) => entry.mode(),
                None if text.bytes().starts_with(b"#!") => EXECUTABLE_MODE,
                None => ORDINARY_MODE,
            };
            let blob = if text.opaque.is_some() { file.blob } else { self.store_object("blob", text.bytes())? };
            overlay.entries.insert(change.path().clone(), OverlayEntry::new(mode, blob));
        }
        Ok(overlay)
    }

    fn store_object(&self, kind: &str, bytes: &[u8]) -> Result<Id> {
        parse_id(&finish(self.git_command(["hash-object", "-w", "--stdin", "-t", kind]), bytes)?)
    }
}

/// Returns what `git diff-index` prints, with these further options, for the user's index or work tree against `base`.
fn diff_in_users_repository(repo: &Repo, base: Id, options: &[&str]) -> Result<Vec<u8>> {
    let base = base.to_string();
    let mut args = vec!["diff-index", "-z", "--no-abbrev", "--no-renames"];
    args.extend(options);
    args.extend([base.as_str(), "--"]);
    repo.git.run(args)
}
