//! Spells a test as each runner wants it.
//!
//! Paths and titles come from the repository. None may be read as an option, so a path that could be starts with `./`,
//! and a title is joined to its option with `=`. Where a runner takes a pattern, the title is escaped.

use super::files::ProjectFiles;
use super::invocation::RunnerVariable;
use crate::stages::prove::discovery::ChangedTest;

/// A Python project may keep its packages in this folder, where they are found only once it is installed.
const PYTHON_SOURCES: &str = "src";

/// A test, as seen from the folder in which its runner starts.
pub struct TestPlace<'a> {
    pub files: &'a ProjectFiles<'a>,
    pub folder: &'a str,
    /// This is the path of the test's file from `folder`.
    pub path: &'a str,
    pub test: &'a ChangedTest,
}

impl TestPlace<'_> {
    pub fn file_argument(&self) -> String {
        let is_plain = self.path.starts_with(|first: char| first.is_ascii_alphanumeric()) && self.path.contains('.');
        if is_plain { self.path.to_owned() } else { format!("./{}", self.path) }
    }

    /// Returns the file, and an option whose pattern matches the titles of the scopes and the test, joined by spaces.
    pub fn file_and_title(&self, option: &str) -> Vec<String> {
        let mut arguments = vec![self.file_argument()];
        let titles: Vec<String> = self.titles().map(escaped_for_javascript).collect();
        if !titles.is_empty() {
            // Some runners put more before the outermost title, or a `>` between two titles.
            let end = if self.test.name.is_some() { "$" } else { " " };
            arguments.push(format!("{option}=(^| ){}{end}", titles.join(" (> )?")));
        }
        arguments
    }

    /// Returns the test's scopes, and then its name.
    fn titles(&self) -> impl Iterator<Item = &str> {
        self.test.scopes.iter().chain(&self.test.name).map(String::as_str)
    }

    fn has_file(&self, path: &str) -> bool {
        self.files.has_file(&format!("{}{path}", self.folder))
    }

    fn has_python_sources_folder(&self) -> bool {
        let sources = format!("{}{PYTHON_SOURCES}/", self.folder);
        let is_package = self.has_file(&format!("{PYTHON_SOURCES}/__init__.py"));
        !is_package && self.files.paths_below(&sources).any(|path| path.ends_with(".py"))
    }
}

/// Escapes only what JavaScript's patterns give a meaning, since other escapes are errors in their Unicode mode. The
/// slash is among them because runners read `/text/` as a literal pattern.
fn escaped_for_javascript(title: &str) -> String {
    let mut pattern = String::new();
    for character in title.chars() {
        if r"\^$.*+?()[]{}|/".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}

pub fn pytest_node(place: &TestPlace<'_>) -> Option<Vec<String>> {
    Some(vec![place.titles().fold(place.file_argument(), |node, title| format!("{node}::{title}"))])
}

pub fn unittest_name(place: &TestPlace<'_>) -> Option<Vec<String>> {
    let below_sources = place.path.strip_prefix(&format!("{PYTHON_SOURCES}/"));
    let path = below_sources.filter(|_| place.has_python_sources_folder()).unwrap_or(place.path);
    let module = path.strip_suffix(".py").filter(|module| !module.starts_with('-') && !module.contains('.'))?;
    // It cannot run a test that stands outside a class.
    if place.test.scopes.is_empty() && place.test.name.is_some() {
        return None;
    }
    Some(vec![place.titles().fold(module.replace('/', "."), |name, title| format!("{name}.{title}"))])
}

pub fn python_path(place: &TestPlace<'_>) -> Option<RunnerVariable> {
    place.has_python_sources_folder().then(|| added_to_variable("PYTHONPATH", PYTHON_SOURCES, ':'))
}

/// Node matches each title alone, and skips a test together with all that is inside it. So only the outermost is named.
/// The file is run directly, since `--test` would read its path as a glob.
pub fn node_test_pattern(place: &TestPlace<'_>) -> Option<Vec<String>> {
    let outermost = place.titles().next();
    let option = outermost.map(|title| format!("--test-name-pattern=^{}$", escaped_for_javascript(title)));
    Some(option.into_iter().chain([place.file_argument()]).collect())
}

pub fn go_package(place: &TestPlace<'_>) -> Option<Vec<String>> {
    let package = place.path.rsplit_once('/').map_or(".".to_owned(), |(folder, _)| format!("./{folder}"));
    let option = place.titles().next().map(|name| format!("-run=^{}$", regex::escape(name)));
    Some(option.into_iter().chain([package]).collect())
}

/// The filter is the test's bare name, since its module may be another at an old commit.
pub fn cargo_target(place: &TestPlace<'_>) -> Option<Vec<String>> {
    let parts: Vec<&str> = place.path.split('/').collect();
    let manifest = place.files.text(&format!("{}Cargo.toml", place.folder));
    let has_library = place.has_file("src/lib.rs") || manifest.lines().any(|line| line.trim() == "[lib]");
    let target = match parts[..] {
        // A manifest that lists its tests may give them other names, or make modules of the files.
        ["tests", ..] if manifest.contains("[[test]]") => "--test=*".to_owned(),
        ["tests", file] => format!("--test={}", file.strip_suffix(".rs")?),
        ["tests", folder, ..] if place.has_file(&format!("tests/{folder}/main.rs")) => format!("--test={folder}"),
        ["tests", ..] => "--test=*".to_owned(),
        ["src", "main.rs"] | ["src", "bin", ..] => "--bins".to_owned(),
        _ if has_library => "--lib".to_owned(),
        _ => "--bins".to_owned(),
    };
    let filter = place.titles().last().into_iter().flat_map(|name| ["--", name]);
    Some([target].into_iter().chain(filter.map(str::to_owned)).collect())
}

/// Old code may deny warnings that today's compiler has added.
pub fn capped_lints(_: &TestPlace<'_>) -> Option<RunnerVariable> {
    Some(added_to_variable("RUSTFLAGS", "--cap-lints=allow", ' '))
}

/// Returns a variable with this item before whatever the user has set it to.
fn added_to_variable(name: &str, item: &str, separator: char) -> RunnerVariable {
    let value = match std::env::var(name) {
        Ok(own) if !own.is_empty() => format!("{item}{separator}{own}"),
        _ => item.to_owned(),
    };
    RunnerVariable { name: name.to_owned(), value }
}
