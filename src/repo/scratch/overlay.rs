//! Files laid over a commit: the tests that old commits lack, and a fix that is no commit yet.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::process::Command;

use gix::bstr::ByteSlice;

use super::{Scratch, fields, id_in};
use crate::base::error::{Error, Result};
use crate::data::{Change, Id, Path, UncommittedSource};
use crate::repo::Repo;
use crate::repo::git::finish;

/// For each path, its mode and object as `git update-index --index-info` reads them.
#[derive(Debug, Default)]
pub struct Overlay(BTreeMap<Path, String>);

impl Overlay {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn only(mut self, wanted: impl Fn(&Path) -> bool) -> Self {
        self.0.retain(|path, entry| wanted(path) && !entry.starts_with("000000"));
        self
    }

    pub fn listing(&self) -> Vec<u8> {
        self.0.iter().flat_map(|(path, entry)| [entry.as_bytes(), b"\t", path.bytes(), b"\0"].concat()).collect()
    }

    /// From `git ls-tree -z` or `git ls-files --stage -z`.
    fn listed(listing: &[u8]) -> Self {
        let entries = fields(listing).filter_map(|entry| entry.split_once_str("\t"));
        Self(entries.map(|(entry, path)| (Path::new(path), entry.to_str_lossy().into_owned())).collect())
    }

    /// The new side of a diff in git's raw format.
    fn changed(raw: &[u8]) -> Self {
        let entry = |pair: &[&[u8]]| {
            let [_, mode, _, id, _] = pair[0].to_str().ok()?.split(' ').collect::<Vec<_>>()[..] else { return None };
            Some((Path::new(pair[1]), format!("{mode} {id}")))
        };
        Self(fields(raw).collect::<Vec<_>>().chunks_exact(2).filter_map(entry).collect())
    }
}

impl Scratch {
    /// Git with a second index, in which trees are put together.
    fn composing(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = self.git(args);
        command.env("GIT_INDEX_FILE", self.top().join(".git/composing"));
        command
    }

    /// The same, reading files from a folder of the user's.
    fn composing_from(&self, folder: &std::path::Path, args: &[&OsStr]) -> Command {
        let mut command = self.composing(args);
        command.current_dir(folder).env("GIT_DIR", self.top().join(".git")).env("GIT_WORK_TREE", folder);
        command
    }

    fn start_composing(&self, commit: Id, overlay: &Overlay) -> Result<()> {
        finish(self.composing(["read-tree", &commit.to_string()]), b"")?;
        finish(self.composing(["update-index", "-z", "--index-info"]), &overlay.listing()).map(drop)
    }

    fn composed(&self) -> Result<Id> {
        id_in(&finish(self.composing(["write-tree", "--missing-ok"]), b"")?)
    }

    /// Something that names the commit's tree with these files in it.
    pub(super) fn overlaid(&self, commit: Id, overlay: &Overlay) -> Result<Id> {
        if overlay.is_empty() {
            return Ok(commit);
        }
        self.start_composing(commit, overlay)?;
        self.composed()
    }

    /// The removal of each file whose content the repository lacks.
    pub(super) fn without_missing_files(&self, tree: Id) -> Result<Overlay> {
        let unread = self.run(["rev-list", "--objects", "--quiet", "--missing=print", &format!("{tree}^{{tree}}")])?;
        let missing: BTreeSet<&[u8]> = unread.lines().filter_map(|line| line.strip_prefix(b"?")).collect();
        let mut files = Overlay::listed(&self.run(["ls-tree", "-r", "-z", &tree.to_string()])?);
        files.0.retain(|_, entry| entry.rsplit(' ').next().is_some_and(|id| missing.contains(id.as_bytes())));
        files.0.values_mut().for_each(|entry| *entry = self.removal());
        Ok(files)
    }

    fn removal(&self) -> String {
        format!("000000 {}", Id::null(self.lender.hash))
    }

    pub fn changed_between(&self, old: Id, new: Id) -> Result<Overlay> {
        Ok(Overlay::changed(&self.run([
            "diff-tree",
            "-r",
            "-z",
            "--no-renames",
            &old.to_string(),
            &new.to_string(),
        ])?))
    }

    /// A file, or every file of a folder, as the commit has it.
    pub fn committed(&self, commit: Id, path: &Path) -> Result<Overlay> {
        let mut list = self.git(["ls-tree", "-r", "-z", &commit.to_string(), "--"]);
        list.arg(path.bytes().to_os_str_lossy());
        Ok(Overlay::listed(&finish(list, b"")?))
    }

    /// The same from the disk, with paths counted from `top`. A folder comes without its ignored files.
    pub fn on_disk(&self, top: &std::path::Path, path: &std::path::Path) -> Result<Overlay> {
        let Ok(found) = top.join(path).symlink_metadata() else { return Ok(Overlay::default()) };
        finish(self.composing(["read-tree", "--empty"]), b"")?;
        let add = |how: &str| {
            finish(self.composing_from(top, &["add".as_ref(), how.as_ref(), "--".as_ref(), path.as_ref()]), b"")
        };
        if !found.is_dir() || add("--all").is_err() {
            add("--force")?;
        }
        Ok(Overlay::listed(&finish(self.composing(["ls-files", "--stage", "-z"]), b"")?))
    }

    /// The user's work tree; `None` in a bare clone.
    pub fn users_top(&self) -> Option<&std::path::Path> {
        self.lender.work_tree.as_deref()
    }

    /// A commit that only this repository holds. The same draft always gives the same id.
    pub fn commit_draft(&self, repo: &Repo, base: Id, draft: &UncommittedSource, changes: &[Change]) -> Result<Id> {
        let differences = |how: &[&str]| {
            let base = base.to_string();
            repo.git.run(["diff-index", "-z", "--no-abbrev", "--no-renames"].iter().chain(how).chain(&[&*base, "--"]))
        };
        match (draft, self.users_top()) {
            (UncommittedSource::Patch { bytes, .. }, _) => {
                self.start_composing(base, &Overlay::default())?;
                // We read some patches that git refuses, such as those made in a subfolder or encoded for mail.
                let applied = finish(self.composing(["apply", "--cached", "--whitespace=nowarn"]), bytes);
                if applied.is_err() {
                    self.start_composing(base, &self.written(repo, base, changes)?)?;
                }
            }
            (UncommittedSource::Staged, _) => {
                let staged = differences(&["--cached", "--raw", "--ita-invisible-in-index"])?;
                self.start_composing(base, &Overlay::changed(&staged))?;
            }
            (UncommittedSource::WorkTree, Some(top)) => {
                self.start_composing(base, &Overlay::default())?;
                let update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"].map(OsStr::new);
                finish(self.composing_from(top, &update), &differences(&["--name-only"])?)?;
            }
            (UncommittedSource::WorkTree, None) => return Err(Error::new("this operation must be run in a work tree")),
        }
        let (tree, seconds) = (self.composed()?, repo.commit(base)?.committer.seconds().unwrap_or(0));
        let who = format!("git szz <> {seconds} +0000");
        self.store(
            "commit",
            format!("tree {tree}\nparent {base}\nauthor {who}\ncommitter {who}\n\nThe uncommitted fix\n").as_bytes(),
        )
    }

    fn store(&self, kind: &str, bytes: &[u8]) -> Result<Id> {
        id_in(&finish(self.git(["hash-object", "-w", "--stdin", "-t", kind]), bytes)?)
    }

    /// Changes that exist only in memory, where they have no modes.
    fn written(&self, repo: &Repo, base: Id, changes: &[Change]) -> Result<Overlay> {
        let mut overlay = Overlay::default();
        for change in changes {
            let entry = match &change.new {
                None => self.removal(),
                Some(file) => {
                    let (text, before) = (repo.text(file.blob)?, self.committed(base, &file.path)?);
                    let guess = if text.bytes().starts_with(b"#!") { "100755" } else { "100644" };
                    let mode = before.0.get(&file.path).map_or(guess, |entry| &entry[..guess.len()]);
                    let blob = if text.opaque.is_some() { file.blob } else { self.store("blob", text.bytes())? };
                    format!("{mode} {blob}")
                }
            };
            overlay.0.insert(change.path().clone(), entry);
        }
        Ok(overlay)
    }
}
