//! Makes the package of a carried Go test fit to run on old commits.

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::repo::{FileOverlay, Repo, ScratchRepository};

const MODULE_FILE: &str = "go.mod";
const CHECKSUM_FILE: &str = "go.sum";

/// A folder with a carried Go test.
#[derive(Clone)]
pub struct GoPackage {
    folder: Vec<u8>,
    /// These are `go.mod` and `go.sum`, for commits from before the project had them.
    module_files: FileOverlay,
    /// This tells whether the commit's own test files are removed. One that does not compile would fail the package.
    pub keeps_carried_tests_only: bool,
}

impl GoPackage {
    /// Returns `None` unless the path is that of a Go test. The module is the fix's, or HEAD's if the fix has none.
    pub fn around(repo: &Repo, work_tree: &ScratchRepository, fix: Id, test: &Path) -> Result<Option<Self>> {
        if !is_go_test(test) {
            return Ok(None);
        }
        let mut package = Self {
            folder: test.folder().to_vec(),
            module_files: FileOverlay::default(),
            keeps_carried_tests_only: false,
        };
        for commit in [Some(fix), repo.head()?].into_iter().flatten() {
            if let Some(module) = package.module_among(&work_tree.paths_in_commit(commit)?) {
                let checksums = Path::new([module.folder(), CHECKSUM_FILE.as_bytes()].concat());
                package.module_files = work_tree.files_in_commit(commit, module)?;
                package.module_files.extend(work_tree.files_in_commit(commit, &checksums)?);
                break;
            }
        }
        Ok(Some(package))
    }

    /// Tells whether the file is one of this package's tests.
    pub fn holds(&self, path: &Path) -> bool {
        is_go_test(path) && path.folder() == self.folder
    }

    /// Adds to the overlay what a commit with these paths needs.
    pub fn prepare(&self, work_tree: &ScratchRepository, paths: &[Path], overlay: &mut FileOverlay) {
        if self.module_among(paths).is_none() {
            overlay.extend(self.module_files.clone());
        }
        if self.keeps_carried_tests_only {
            for path in paths.iter().filter(|path| self.holds(path)) {
                work_tree.remove_in_overlay(overlay, path);
            }
        }
    }

    /// Returns the nearest `go.mod` in or above the package's folder.
    fn module_among<'p>(&self, paths: &'p [Path]) -> Option<&'p Path> {
        let modules = paths.iter().filter(|path| path.file_name() == MODULE_FILE.as_bytes());
        modules.filter(|module| self.folder.starts_with(module.folder())).max_by_key(|module| module.folder().len())
    }
}

pub fn is_go_test(path: &Path) -> bool {
    path.bytes().ends_with_str("_test.go")
}
