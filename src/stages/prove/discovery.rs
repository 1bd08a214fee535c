//! Finds the tests that a fix adds or changes, without running anything.

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::limits;
use crate::data::{Change, File, FileRoles, Fix, Path};
use crate::repo::{FileDiff, Repo};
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

/// The tests and the other files among the tests that a fix itself changes.
#[derive(Default)]
struct TestsInPatch {
    tests: Vec<FoundTest>,
    /// These are data files and helpers, which other tests may read.
    inputs: Vec<Path>,
}

/// A test, with what decides its place among the others.
struct FoundTest {
    /// A test of something that the fix adds fails at every older commit, and so cannot tell when the bug began.
    needs_the_fix_to_start: bool,
    change: TestChange,
    test: ChangedTest,
}

/// Returns the tests that a fix bears on, likeliest first: those that it adds, those that it edits, and those whose
/// tables, helpers or data it changes. Those that use a name which the fix defines come last.
pub fn changed_tests(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<Vec<ChangedTest>> {
    let TestsInPatch { tests: mut found, inputs } = tests_in_patch(repo, roles, fix)?;
    if found.iter().all(|found| found.change > TestChange::Edited) {
        let readers = tests_reading(repo, roles, fix, &inputs)?.into_iter();
        let change = TestChange::InputEdited;
        found.extend(readers.map(|test| FoundTest { needs_the_fix_to_start: false, change, test }));
    }
    found.sort_by_key(|found| (found.needs_the_fix_to_start, found.change));
    let mut tests = Vec::new();
    for FoundTest { test, .. } in found {
        if !tests.contains(&test) {
            tests.push(test);
        }
    }
    Ok(tests)
}

/// Tells whether the fix adds or changes a test that `--prove` could run on older commits. It reads only the fix's files.
pub fn brings_test(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<bool> {
    let is_usable = |found: &FoundTest| found.change < TestChange::SurroundingsEdited && !found.needs_the_fix_to_start;
    Ok(tests_in_patch(repo, roles, fix)?.tests.iter().any(is_usable))
}

fn tests_in_patch(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<TestsInPatch> {
    let mut found = TestsInPatch::default();
    let mut new_names = None;
    for change in repo.patch_of(fix)?.changes.iter().take(limits::FIX_FILES) {
        let Some(new) = &change.new else { continue };
        let is_among_tests = is_test_file(roles, &new.path);
        if !is_among_tests && TestLanguage::of(&new.path) != Some(TestLanguage::Rust) {
            continue;
        }
        let Some(file) = parse(repo, new)?.filter(TestFile::has_tests) else {
            found.inputs.extend(is_among_tests.then(|| new.path.clone()));
            continue;
        };
        let mut titles = file.tests_changed_since(earlier_version(repo, change)?.as_ref());
        if titles.is_empty() && is_among_tests && changes_more_than_spacing(repo, change)? {
            titles.push((TestChange::SurroundingsEdited, TestTitle::default()));
        }
        if new_names.is_none() {
            new_names = Some(names_defined_by(repo, roles, fix)?);
        }
        for (change, title) in titles {
            let needs_the_fix_to_start = uses_any(&file, &title, new_names.as_deref().unwrap_or_default());
            let test = ChangedTest::new(&new.path, &file, title);
            found.tests.push(FoundTest { needs_the_fix_to_start, change, test });
        }
    }
    Ok(found)
}

fn uses_any(file: &TestFile, title: &TestTitle, names: &[String]) -> bool {
    if names.is_empty() {
        return false;
    }
    let used = file.names_used_by(title);
    names.iter().any(|name| used.contains(name))
}

/// Returns the diffs of the fix's files that are not among the tests and are in a language whose tests can be read.
pub fn source_diffs(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<Vec<FileDiff>> {
    let is_source = |change: &&Change| TestLanguage::of(change.path()).is_some() && !is_test_file(roles, change.path());
    let patch = repo.patch_of(fix)?;
    patch.changes.iter().take(limits::FIX_FILES).filter(is_source).map(|change| repo.file_diff(change)).collect()
}

/// Returns the functions, types and constants that the fix adds to the source, and that its files did not mention before.
/// In Rust only public ones count, since the file may hold the tests and their helpers too.
fn names_defined_by(repo: &Repo, roles: &FileRoles, fix: &Fix) -> Result<Vec<String>> {
    let definition = pattern!(
        r"(?x)^(?: \s*(?:async\ )?(?:def|class) | func(?:\ \([^)]*\))? | type
                 | \s*pub\ (?:const\ )?(?:fn|struct|enum|trait|const) | export\ (?:async\ )?(?:function|class|const)
              )\ +([A-Za-z_][A-Za-z0-9_]*)"
    );
    let diffs = source_diffs(repo, roles, fix)?;
    let mut names = Vec::new();
    for diff in &diffs {
        for line in diff.added_lines() {
            let text = diff.after.line(line).to_str_lossy();
            names.extend(definition.captures(&text).map(|found| found[1].to_owned()));
        }
    }
    names.retain(|name| !diffs.iter().any(|diff| diff.before.bytes().contains_str(name)));
    Ok(names)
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
/// its folders below the top one, each first with the folder around it and then alone.
fn words_for(path: &Path) -> Vec<String> {
    let name = path.file_name().to_str_lossy().into_owned();
    let stem = name.split('.').next().unwrap_or_default().to_owned();
    let folders = path.folder().to_str_lossy();
    let mut folders: Vec<String> = folders.split_terminator('/').map(str::to_owned).collect();
    // Go's data lies in a folder of this name, which may be at the top.
    if folders.first().is_some_and(|top| top != "testdata") {
        folders.remove(0);
    }
    let mut words = vec![name, stem];
    for (index, folder) in folders.iter().enumerate().rev() {
        words.extend(index.checked_sub(1).map(|outer| format!("{}/{folder}", folders[outer])));
        words.push(folder.clone());
    }
    words.retain(|word| !word.is_empty());
    words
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
