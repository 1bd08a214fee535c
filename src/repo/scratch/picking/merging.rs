//! Runs git's merge on the three trees of a cherry-pick.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::{Component, PathBuf};
use std::process::Output;

use gix::bstr::ByteSlice;
use gix::objs::Kind;
use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::objects::{CopyExtent, PickTrees, SandboxObjects, TreeDifference};
use super::settings::{SKIPPED_DRIVER_FILE, merge_settings, needs_real_cherry_pick};
use crate::base::error::{Context, Result};
use crate::data::{Change, File, Id, Path};
use crate::repo::Repo;
use crate::repo::git::error_of;
use crate::repo::scratch::lender::LendingRepository;
use crate::repo::scratch::overlay::nul_separated;
use crate::repo::scratch::repository::{ScratchRepository, parse_id};
use crate::repo::tree_entries::TreeEntryKind;

/// Git exits with this status after a merge with conflicts.
const CONFLICT_STATUS: i32 = 1;
/// Git exits with this status at an option that it does not know. Before 2.38, `--write-tree` is one.
const USAGE_STATUS: i32 = 129;
/// Settings in these variables would overrule those of the temporary repository.
const SETTING_VARIABLES: [&str; 2] = ["GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"];

/// What git made of one pick.
#[derive(Clone)]
pub struct MergedPick {
    /// The result, in which the files that conflict have markers.
    pub tree: Id,
    /// Git would stop at these files, which are named as in the result.
    pub conflicts: Vec<Path>,
    /// Tells whether one of the conflicts stands for a merge driver that was not run.
    pub has_skipped_driver: bool,
}

/// A pick and the tree that it goes onto.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PickKey {
    onto: Id,
    commit: Id,
}

/// A temporary repository in which commits of the user's are picked onto trees. Dropping it removes it.
pub struct PickSandbox<'r> {
    repo: &'r Repo,
    scratch: ScratchRepository,
    objects: SandboxObjects<'r>,
    /// `git merge-tree` needs no checkout, and so is used wherever it can be.
    uses_merge_tree: Cell<bool>,
    /// The work tree holds the `.gitattributes` files of this tree.
    tree_of_attributes: Cell<Option<Id>>,
    results: RefCell<FxHashMap<PickKey, MergedPick>>,
    _folder: TempDir,
}

impl<'r> PickSandbox<'r> {
    pub fn new(repo: &'r Repo) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("git-szz-").tempdir();
        let folder = folder
            .context(|| "could not create a temporary folder in which to try the picks")
            .map_err(|error| error.hint("set TMPDIR to a folder that you can write to"))?;
        let lender = LendingRepository { settings: merge_settings(&repo.config), ..LendingRepository::of(repo)? };
        let scratch = ScratchRepository::create(&folder.path().join("picks"), lender)?;
        fs::remove_file(scratch.git_folder().join("objects/info/alternates"))?;
        Ok(Self {
            repo,
            objects: SandboxObjects::new(repo, scratch.git_folder().join("objects")),
            scratch,
            uses_merge_tree: Cell::new(!needs_real_cherry_pick(&repo.config)),
            tree_of_attributes: Cell::new(None),
            results: RefCell::default(),
            _folder: folder,
        })
    }

    /// Returns the tree of one of the user's commits.
    pub fn tree_of(&self, commit: Id) -> Result<Id> {
        self.repo.tree_of(commit)
    }

    /// Returns a file of any tree. Its blob can be read through the user's `Repo`.
    pub fn file_at(&self, tree: Id, path: &Path) -> Result<Option<File>> {
        let Some(blob) = self.objects.blob_at(tree, path)? else { return Ok(None) };
        self.objects.make_readable(blob)?;
        Ok(Some(File { path: path.clone(), blob }))
    }

    /// Returns the files that differ between two trees, or all files without an old one. Their blobs can be read
    /// through the user's `Repo`.
    pub fn changes_between(&self, old: Option<Id>, new: Id) -> Result<Vec<Change>> {
        let differences = self.objects.differences(old, new)?;
        let changes: Vec<Change> = differences.iter().filter_map(TreeDifference::as_change).collect();
        for file in changes.iter().flat_map(|change| change.old.iter().chain(&change.new)) {
            self.objects.make_readable(file.blob)?;
        }
        Ok(changes)
    }

    /// Commits the tree that came of picking `original`. The same arguments always give the same id.
    pub fn commit_pick(&self, tree: Id, parent: Id, original: Id) -> Result<Id> {
        let original = self.repo.commit(original)?;
        self.write_commit(tree, Some(parent), original.committer.seconds().unwrap_or(0), &original.message)
    }

    /// Lets another scratch repository check out the commits that were made here.
    pub fn lend_to(&self, borrower: &ScratchRepository) -> Result<()> {
        let list = borrower.git_folder().join("objects/info/alternates");
        let own_objects = self.scratch.git_folder().join("objects");
        Ok(fs::write(&list, [&fs::read(&list)?, own_objects.as_os_str().as_encoded_bytes(), b"\n"].concat())?)
    }

    /// Picks a commit onto a tree. A merge is picked against its first parent.
    pub fn pick(&self, onto: Id, commit: Id) -> Result<MergedPick> {
        let key = PickKey { onto, commit };
        if let Some(known) = self.results.borrow().get(&key) {
            return Ok(known.clone());
        }
        let base = match self.repo.parents(commit)?.first() {
            Some(&parent) => self.tree_of(parent)?,
            None => Id::empty_tree(self.repo.objects.hash),
        };
        let trees = PickTrees { base, ours: onto, theirs: self.tree_of(commit)? };
        let merged = self.merge(trees).context(|| format!("could not try to pick {}", commit.to_hex_with_len(12)))?;
        self.results.borrow_mut().insert(key, merged.clone());
        Ok(merged)
    }

    fn merge(&self, trees: PickTrees) -> Result<MergedPick> {
        // With commits of their own, the trees have the right merge base in every version of git, and no other history.
        let base = self.write_commit(trees.base, None, 0, "base")?;
        let ours = self.write_commit(trees.ours, Some(base), 0, "ours")?.to_string();
        let theirs = self.write_commit(trees.theirs, Some(base), 0, "theirs")?.to_string();
        if self.uses_merge_tree.get() {
            match self.run_merge_tree(trees, &ours, &theirs)? {
                Some(merged) => return Ok(merged),
                None => self.uses_merge_tree.set(false),
            }
        }
        self.run_cherry_pick(trees, &ours, &theirs)
    }

    /// Returns `None` when this git's `merge-tree` cannot do the merge.
    fn run_merge_tree(&self, trees: PickTrees, ours: &str, theirs: &str) -> Result<Option<MergedPick>> {
        self.check_out_attributes(trees.ours)?;
        for extent in [CopyExtent::PickedPaths, CopyExtent::PossibleRenames, CopyExtent::Everything] {
            self.objects.copy_for(trees, extent)?;
            let output =
                self.git(&["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs])?;
            let mut fields = nul_separated(&output.stdout);
            match (output.status.code(), fields.next()) {
                (Some(USAGE_STATUS), _) => break,
                (Some(0 | CONFLICT_STATUS), Some(tree)) => {
                    return self.result_of(trees, &output, parse_id(tree)?, fields.map(Path::new).collect()).map(Some);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn run_cherry_pick(&self, trees: PickTrees, ours: &str, theirs: &str) -> Result<MergedPick> {
        self.objects.copy_for(trees, CopyExtent::Everything)?;
        self.successful_git(&["read-tree", "--reset", "-u", ours])?;
        self.successful_git(&["update-ref", "--no-deref", "HEAD", ours])?;
        self.successful_git(&["clean", "-dfxq"])?;
        let output = self.git(&["cherry-pick", "--no-commit", theirs])?;
        if !matches!(output.status.code(), Some(0 | CONFLICT_STATUS)) {
            return Err(error_of(&output));
        }
        let unmerged = self.successful_git(&["diff-files", "--name-only", "--diff-filter=U", "-z"])?;
        if !output.status.success() {
            self.successful_git(&["add", "--update"])?;
        }
        let tree = parse_id(&self.successful_git(&["write-tree"])?)?;
        self.result_of(trees, &output, tree, nul_separated(&unmerged).map(Path::new).collect())
    }

    fn result_of(&self, trees: PickTrees, merge: &Output, tree: Id, mut conflicts: Vec<Path>) -> Result<MergedPick> {
        // A folder that was split between several others is a conflict in no single file.
        if conflicts.is_empty() && !merge.status.success() {
            let changes = self.changes_between(Some(trees.base), trees.theirs)?;
            conflicts.extend(changes.iter().map(|change| change.path().clone()));
        }
        conflicts.sort();
        conflicts.dedup();
        let has_skipped_driver = fs::remove_file(self.scratch.git_folder().join(SKIPPED_DRIVER_FILE)).is_ok();
        Ok(MergedPick { tree, conflicts, has_skipped_driver })
    }

    /// Puts a tree's `.gitattributes` files into the otherwise empty work tree, where every version of git reads them.
    fn check_out_attributes(&self, tree: Id) -> Result<()> {
        for difference in self.objects.differences(self.tree_of_attributes.replace(Some(tree)), tree)? {
            let Some(place) = self.place_of_attributes(&difference.path) else { continue };
            let _ = fs::remove_file(&place);
            if let Some(file) = difference.new.filter(|item| item.kind == TreeEntryKind::File) {
                self.objects.make_readable(file.id)?;
                fs::create_dir_all(place.parent().expect("it lies in the work tree"))?;
                fs::write(&place, self.repo.text(file.id)?.bytes())?;
            }
        }
        Ok(())
    }

    /// Returns where a `.gitattributes` file belongs. Any other file has no place, nor has one that git would refuse
    /// to check out, as it would lie outside the work tree.
    fn place_of_attributes(&self, path: &Path) -> Option<PathBuf> {
        if path.file_name() != b".gitattributes" {
            return None;
        }
        let relative = path.bytes().to_path_lossy();
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        relative.components().all(is_plain).then(|| self.scratch.top().join(&relative))
    }

    fn write_commit(&self, tree: Id, parent: Option<Id>, seconds: i64, message: &str) -> Result<Id> {
        let parent = parent.map(|parent| format!("parent {parent}\n")).unwrap_or_default();
        let person = format!("git szz <> {} +0000", seconds.max(0));
        let commit = format!("tree {tree}\n{parent}author {person}\ncommitter {person}\n\n{message}\n");
        self.objects.write(Kind::Commit, commit.as_bytes())
    }

    fn git(&self, args: &[&str]) -> Result<Output> {
        let mut command = self.scratch.git_command(args);
        for variable in SETTING_VARIABLES {
            command.env_remove(variable);
        }
        command.output().context(|| "cannot run git")
    }

    fn successful_git(&self, args: &[&str]) -> Result<Vec<u8>> {
        let output = self.git(args)?;
        if output.status.success() { Ok(output.stdout) } else { Err(error_of(&output)) }
    }
}
