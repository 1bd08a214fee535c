//! Carries the tests of a Rust source file without the rest of it, which may hold the fix.
//!
//! The tests move to a file of their own. Each commit's version of the source file loses its tests and includes that
//! file instead, so a test keeps its name and can still reach private items.

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::data::{Id, Path};
use crate::repo::{FileOverlay, ScratchRepository};
use crate::text::syntax::{TestFile, TestLanguage};

/// Cargo takes every `.rs` file in these folders for a program of its own.
const FOLDERS_OF_PROGRAMS: [&str; 3] = ["bin/", "examples/", "benches/"];

/// The tests of one source file, as the fix has them.
#[derive(Clone)]
pub struct MovedTests {
    pub origin: Path,
    /// The tests move to this file, beside their origin.
    pub path: Path,
    pub source: Vec<u8>,
}

impl MovedTests {
    /// Returns `None` unless the file is in Rust, and the fix changes the tests in it.
    pub fn if_changed(work_tree: &ScratchRepository, buggy_commit: Id, fix: Id, origin: &Path) -> Result<Option<Self>> {
        let Some(source) = test_items(work_tree, fix, origin)? else { return Ok(None) };
        let Some(tests) = TestFile::parse(origin, &source) else { return Ok(None) };
        let old_tests = test_items(work_tree, buggy_commit, origin)?.and_then(|old| TestFile::parse(origin, &old));
        if tests.tests_changed_since(old_tests.as_ref()).is_empty() {
            return Ok(None);
        }
        let is_program = FOLDERS_OF_PROGRAMS.iter().any(|folder| origin.folder().ends_with_str(folder));
        let stem = origin.bytes().strip_suffix(b".rs").unwrap_or(origin.bytes());
        let path = Path::new([stem, if is_program { b".rs.tests" } else { b".tests.rs" }].concat());
        Ok(Some(Self { origin: origin.clone(), path, source }))
    }

    /// Makes the overlay hold the commit's own source file, changed to include the tests. `paths` are the commit's.
    pub fn include(
        &self,
        work_tree: &ScratchRepository,
        commit: Id,
        paths: &[Path],
        overlay: &mut FileOverlay,
    ) -> Result<()> {
        let Some(origin) = self.origin_among(paths) else { return Ok(()) };
        let file = TestFile::parse(origin, &work_tree.read_file(commit, origin)?);
        let (Some(file), Some(tests)) = (file, TestFile::parse(origin, &self.source)) else { return Ok(()) };
        let way_to_tests = if *origin == self.origin {
            self.path.file_name().to_str_lossy().into_owned()
        } else {
            "../".repeat(origin.folder().find_iter("/").count()) + &self.path.to_string()
        };
        work_tree.write_in_overlay(overlay, origin, &file.rust_source_including(&way_to_tests, &tests))
    }

    /// A file that has since been moved to another folder is recognised if no other has its name.
    fn origin_among<'p>(&self, paths: &'p [Path]) -> Option<&'p Path> {
        let namesakes: Vec<&Path> = paths.iter().filter(|path| path.file_name() == self.origin.file_name()).collect();
        match namesakes[..] {
            [only] => Some(only),
            _ => namesakes.into_iter().find(|&path| *path == self.origin),
        }
    }
}

fn test_items(work_tree: &ScratchRepository, commit: Id, path: &Path) -> Result<Option<Vec<u8>>> {
    if TestLanguage::of(path) != Some(TestLanguage::Rust)
        || !work_tree.files_in_commit(commit, path)?.paths().any(|found| found == path)
    {
        return Ok(None);
    }
    Ok(TestFile::parse(path, &work_tree.read_file(commit, path)?).map(|file| file.rust_test_items()))
}
