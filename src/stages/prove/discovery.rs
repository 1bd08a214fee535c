//! Finds the tests that a fix adds or changes, without running anything.

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, File, FileRoles, Fix, Path};
use crate::repo::Repo;
use crate::text::lines::without_whitespace;
use crate::text::message::pattern;
use crate::text::syntax::{TestChange, TestFile, TestLanguage, TestTitle};

/// At most this many files of tests are searched for the name of a changed data file or helper, nearest first.
const SEARCHED_TEST_FILES: usize = 300;

/// A test that may show the bug, since the fix adds it or changes something that it uses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedTest {
    /// This is the file that holds the test. In Rust it may be the fixed source file.
    pub path: Path,
    pub language: TestLanguage,
    /// These are the classes, `describe` titles or Rust modules around the test in its file, outermost first.
    pub scopes: Vec<String>,
    /// There is no name when only the whole file, or the whole of the scopes, can be run.
    pub name: Option<String>,
}

/// Returns the tests that a fix bears on, likeliest first: those that it adds, those that it edits, and those whose
/// tables, helpers or data it changes.
pub fn changed_tests(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<Vec<ChangedTest>> {
    let mut found: Vec<(TestChange, ChangedTest)> = Vec::new();
    let mut inputs = Vec::new();
    for change in repo.patch_of(fix)?.changes.iter().take(limits::FIX_FILES) {
        let Some(new) = &change.new else { continue };
        let is_among_tests = is_test_file(roles, &new.path);
        if !is_among_tests && TestLanguage::of(&new.path) != Some(TestLanguage::Rust) {
            continue;
        }
        match parse(repo, new)?.filter(TestFile::has_tests) {
            Some(file) => {
                let mut titles = file.tests_changed_since(earlier_version(repo, change)?.as_ref());
                if titles.is_empty() && is_among_tests && changes_more_than_spacing(repo, change)? {
                    titles.push((TestChange::SurroundingsEdited, TestTitle::default()));
                }
                found.extend(titles.into_iter().map(|(how, title)| (how, ChangedTest::new(&new.path, &file, title))));
            }
            None if is_among_tests => inputs.push(new.path.clone()),
            None => {}
        }
    }
    if found.iter().all(|(how, _)| *how > TestChange::Edited) {
        let readers = tests_reading(repo, roles, fix, &inputs)?;
        found.extend(readers.into_iter().map(|test| (TestChange::InputEdited, test)));
    }
    found.sort_by_key(|(how, _)| *how);
    let mut tests = Vec::new();
    for (_, test) in found {
        if !tests.contains(&test) {
            tests.push(test);
        }
    }
    Ok(tests)
}

impl ChangedTest {
    fn new(path: &Path, file: &TestFile, title: TestTitle) -> Self {
        Self { path: path.clone(), language: file.language, scopes: title.scopes, name: title.name }
    }
}

/// Tells whether a file belongs to the tests. This rule is wider than the role of that name, which must not keep source
/// from being traced: here a mistake only fails the first check.
pub fn is_test_file(roles: &FileRoles, path: &Path) -> bool {
    let test_name = pattern!(
        r"(?i-u)(?:\A|/)(?:(?:t|testing|regress|e2e|__snapshots__)/|(?:conftest|tests?(?:[-_][a-z0-9_-]*)?)\.[a-z]+\z)"
    );
    roles.holds_tests(path).unwrap_or_else(|| test_name.is_match(&path.to_string()))
}

/// Returns `None` for a file in a language whose tests cannot be read.
pub fn parse(repo: &Repo, file: &File) -> Result<Option<TestFile>> {
    if TestLanguage::of(&file.path).is_none() {
        return Ok(None);
    }
    let text = repo.text(file.blob)?;
    Ok(if text.opaque.is_some() { None } else { TestFile::parse(&file.path, text.bytes()) })
}

fn earlier_version(repo: &Repo, change: &Change) -> Result<Option<TestFile>> {
    change.old.as_ref().map_or(Ok(None), |old| parse(repo, old))
}

fn changes_more_than_spacing(repo: &Repo, change: &Change) -> Result<bool> {
    let diff = repo.file_diff(change)?;
    Ok(without_whitespace(diff.before.bytes()).ne(without_whitespace(diff.after.bytes())))
}

/// Returns the files as they are with the fix, which need not be committed, in the order of their paths.
pub fn files_with_fix(repo: &Repo, fix: &Fix) -> Result<Vec<File>> {
    let Some(commit) = fix.id.or(fix.parents.first().copied()) else { return Ok(Vec::new()) };
    let mut files = repo.files(commit)?;
    for change in fix.uncommitted.as_deref().unwrap_or_default() {
        files.retain(|file| change.old.as_ref().is_none_or(|old| old.path != file.path));
        files.extend(change.new.clone());
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// Returns the tests that name one of the data files or helpers, or else the nearest folder around it.
fn tests_reading(repo: &Repo, roles: &FileRoles, fix: &Fix, inputs: &[Path]) -> Result<Vec<ChangedTest>> {
    let Some(first_input) = inputs.first() else { return Ok(Vec::new()) };
    let mut files = files_with_fix(repo, fix)?;
    files.retain(|file| TestLanguage::of(&file.path).is_some() && is_test_file(roles, &file.path));
    files.retain(|file| !inputs.contains(&file.path));
    let shared_start = |file: &File| crate::text::lines::common_prefix(file.path.folder(), first_input.folder());
    files.sort_by_key(|file| std::cmp::Reverse(shared_start(file)));
    files.truncate(SEARCHED_TEST_FILES);
    repo.prefetch(files.iter().map(|file| file.blob))?;

    let mut tests = Vec::new();
    let mut searched_words = Vec::new();
    for input in inputs {
        for word in words_for(input) {
            if searched_words.contains(&word) {
                break;
            }
            let naming = tests_naming(repo, &files, &word)?;
            searched_words.push(word);
            if !naming.is_empty() {
                tests.extend(naming);
                break;
            }
        }
    }
    Ok(tests)
}

/// Returns the words by which a test may name a file, most telling first: its name, its name without the extension, and
/// the names of its folders below the top one.
fn words_for(path: &Path) -> Vec<String> {
    let name = path.file_name().to_str_lossy().into_owned();
    let stem = name.split('.').next().unwrap_or_default().to_owned();
    let folders = path.folder().to_str_lossy();
    let mut folders: Vec<String> = folders.split_terminator('/').map(str::to_owned).collect();
    // Go's data lies in a folder of this name, which may be at the top.
    if folders.first().is_some_and(|top| top != "testdata") {
        folders.remove(0);
    }
    [name, stem].into_iter().chain(folders.into_iter().rev()).filter(|word| !word.is_empty()).collect()
}

fn tests_naming(repo: &Repo, files: &[File], word: &str) -> Result<Vec<ChangedTest>> {
    let mut tests = Vec::new();
    for file in files {
        if repo.text(file.blob)?.bytes().contains_str(word)
            && let Some(parsed) = parse(repo, file)?
        {
            let titles = parsed.tests_naming(word).into_iter();
            // Code that makes its tests from the data has none to be seen, but does have a scope.
            let runnable = titles.filter(|title| parsed.has_tests() || !title.scopes.is_empty());
            tests.extend(runnable.map(|title| ChangedTest::new(&file.path, &parsed, title)));
        }
    }
    Ok(tests)
}
