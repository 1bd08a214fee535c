//! Finds the other files among the tests that one test uses: modules of helpers, `conftest.py` and data.

use gix::bstr::ByteSlice;

use super::go_package::is_go_test;
use crate::data::{File, FileRoles, Path};
use crate::stages::prove::discovery::is_test_file;
use crate::text::syntax::{CutFile, TestLanguage};

/// Node and TypeScript try these endings on an imported path.
const SCRIPT_ENDINGS: [&str; 9] = ["", ".js", ".mjs", ".cjs", ".ts", ".tsx", ".jsx", "/index.js", "/index.ts"];

/// The files that a test may use. They all belong to the tests, so none is code under test.
pub struct NearbyFiles<'a> {
    files: Vec<&'a File>,
}

impl<'a> NearbyFiles<'a> {
    /// Takes the files in the outermost folder of tests around the test, and those in the folders above that.
    pub fn of(test: &Path, roles: &FileRoles, files_with_fix: &'a [File]) -> Self {
        let folder = test.folder();
        let mut outer_folders = folder.find_iter("/").map(|slash| &folder[..=slash]);
        let holds_tests = |folder: &&[u8]| is_test_file(roles, &Path::new([folder, &b"file"[..]].concat()));
        let top = outer_folders.find(holds_tests).unwrap_or(folder);
        let is_near = |path: &Path| path.folder().starts_with(top) || top.starts_with(path.folder());
        Self {
            files: files_with_fix
                .iter()
                .filter(|file| is_near(&file.path) && is_test_file(roles, &file.path))
                .collect(),
        }
    }

    /// Returns the files that the kept code of the file at `user` may refer to.
    pub fn used_by(&self, user: &Path, cut: &CutFile<'_>) -> Vec<&'a File> {
        let imported: Vec<&str> = cut.imported_names().collect();
        let strings: Vec<&str> = cut.strings().collect();
        let scripts: Vec<Path> = strings.iter().flat_map(|string| scripts_at(user, string)).collect();
        let is_used = |path: &Path| match TestLanguage::of(path) {
            None => strings.iter().any(|string| ends_with_path(path, string)),
            language if language != TestLanguage::of(user) => false,
            Some(TestLanguage::Go) => is_go_test(path) && path.folder() == user.folder(),
            Some(TestLanguage::JavaScript) => scripts.contains(path),
            Some(TestLanguage::Python) if is_conftest(path) => user.folder().starts_with(path.folder()),
            Some(TestLanguage::Python | TestLanguage::Rust) => {
                imported.iter().any(|name| name.as_bytes() == module_name(path))
            }
        };
        self.files.iter().copied().filter(|file| file.path != *user && is_used(&file.path)).collect()
    }
}

pub fn is_conftest(path: &Path) -> bool {
    path.file_name() == b"conftest.py"
}

/// Returns the name by which Python or Rust imports a file.
fn module_name(path: &Path) -> &[u8] {
    match path.file_name() {
        b"__init__.py" | b"mod.rs" => path.folder().rsplit_str("/").nth(1).unwrap_or_default(),
        name => name.split_str(".").next().unwrap_or_default(),
    }
}

fn ends_with_path(path: &Path, string: &str) -> bool {
    let ending = string.trim_start_matches(['.', '/']);
    let folders = path.bytes().strip_suffix(ending.as_bytes());
    !ending.is_empty() && folders.is_some_and(|folders| folders.is_empty() || folders.ends_with(b"/"))
}

/// Returns the files that a relative import in a script may mean.
fn scripts_at(importer: &Path, import: &str) -> Vec<Path> {
    if !import.starts_with('.') {
        return Vec::new();
    }
    let mut parts: Vec<&[u8]> = Vec::new();
    for part in importer.folder().split_str("/").chain(import.as_bytes().split_str("/")) {
        match part {
            b"" | b"." => {}
            b".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let path = parts.join(&b'/');
    // TypeScript imports a file by the name that it has once it is compiled.
    let stems = [Some(&path[..]), path.strip_suffix(b".js")].into_iter().flatten();
    stems.flat_map(|stem| SCRIPT_ENDINGS.map(|ending| Path::new([stem, ending.as_bytes()].concat()))).collect()
}
