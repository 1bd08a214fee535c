//! One set of carried files, and the overlay that it makes for each commit.

use std::collections::BTreeMap;
use std::fs;

use gix::bstr::ByteSlice;

use super::go_package::GoPackage;
use super::named_files::files_named_by;
use super::rust_tests::MovedTests;
use crate::base::error::{Context, Result};
use crate::data::{FileRoles, Id, Path};
use crate::repo::{FileOverlay, Repo, ScratchRepository, remove_folder};
use crate::stages::prove::discovery::is_test_file;
use crate::stages::prove::test_plan::TestPlan;

/// The files that were cut down or moved are kept in a folder of this name, beside the logs.
const SAVED_FOLDER: &str = "carried";

/// The files that are laid over each commit.
#[derive(Clone, Default)]
pub struct CarriedFiles {
    /// These are the tests and what they use.
    pub(super) tests: FileOverlay,
    /// The user named these. They are never cut, and replace any of the others.
    pub(super) named: FileOverlay,
    /// This is the content of each of `tests` that no commit has, since it was cut down or moved.
    pub(super) rewritten: BTreeMap<Path, Vec<u8>>,
    pub(super) moved_tests: Vec<MovedTests>,
    pub(super) go_packages: Vec<GoPackage>,
    /// A test that was cut down passes these options, and the lines that the fix changes name them too.
    pub options: Vec<String>,
}

impl CarriedFiles {
    /// Returns the tests that the fix adds or changes, unless the user declined them, and all that `--carry` names.
    pub fn whole(
        repo: &Repo,
        work_tree: &ScratchRepository,
        roles: &FileRoles,
        plan: &TestPlan,
        buggy_commit: Id,
        fix: Option<Id>,
    ) -> Result<Self> {
        let mut carried = Self::default();
        for typed_path in &plan.options.carry {
            carried.named.extend(files_named_by(repo, work_tree, typed_path, buggy_commit, fix)?);
        }
        let Some(fix) = fix.filter(|_| plan.options.carries_tests) else { return Ok(carried) };
        let mut changed = work_tree.changes_between(buggy_commit, fix)?;
        changed.retain_written_files(|path| !carried.named.paths().any(|named| named == path));
        for path in changed.paths() {
            if is_test_file(roles, path) {
                if !carried.go_packages.iter().any(|package| package.holds(path)) {
                    carried.go_packages.extend(GoPackage::around(repo, work_tree, fix, path)?);
                }
            } else if let Some(moved) = MovedTests::if_changed(work_tree, buggy_commit, fix, path)? {
                carried.rewrite(work_tree, &moved.path, moved.source.clone())?;
                carried.moved_tests.push(moved);
            }
        }
        changed.retain_written_files(|path| is_test_file(roles, path));
        carried.tests.extend(changed);
        Ok(carried)
    }

    pub(super) fn rewrite(&mut self, work_tree: &ScratchRepository, path: &Path, source: Vec<u8>) -> Result<()> {
        work_tree.write_in_overlay(&mut self.tests, path, &source)?;
        if let Some(moved) = self.moved_tests.iter_mut().find(|moved| moved.path == *path) {
            moved.source.clone_from(&source);
        }
        self.rewritten.insert(path.clone(), source);
        Ok(())
    }

    /// Returns the files that are the same at every commit.
    pub fn common_files(&self) -> FileOverlay {
        let mut files = self.tests.clone();
        files.extend(self.named.clone());
        files
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let isolates = |files: &Self| files.go_packages.iter().any(|package| package.keeps_carried_tests_only);
        self.tests.index_info() == other.tests.index_info() && isolates(self) == isolates(other)
    }

    /// Returns all that is laid over one commit.
    pub fn overlay_at(&self, work_tree: &ScratchRepository, commit: Id) -> Result<FileOverlay> {
        let mut overlay = FileOverlay::default();
        if !self.go_packages.is_empty() || !self.moved_tests.is_empty() {
            let paths = work_tree.paths_in_commit(commit)?;
            for package in &self.go_packages {
                package.prepare(work_tree, &paths, &mut overlay);
            }
            for moved in &self.moved_tests {
                moved.include(work_tree, commit, &paths, &mut overlay)?;
            }
        }
        overlay.extend(self.common_files());
        Ok(overlay)
    }

    /// Writes the files that were cut down or moved beside the logs, in place of those of an earlier search.
    pub fn save_beside_logs(&self, logs: &std::path::Path) -> Result<()> {
        let folder = logs.join(SAVED_FOLDER);
        remove_folder(&folder)?;

        for (path, source) in self.rewritten.iter().filter(|(path, _)| stays_inside(path)) {
            let file = folder.join(path.bytes().to_path_lossy());
            fs::create_dir_all(file.parent().unwrap_or(&folder))
                .and_then(|()| fs::write(&file, source))
                .context(|| format!("could not write '{}'", file.display()))?;
        }
        Ok(())
    }
}

/// A crafted commit can hold a path that leads out of its folder.
fn stays_inside(path: &Path) -> bool {
    path.bytes().to_path_lossy().components().all(|part| matches!(part, std::path::Component::Normal(_)))
}
