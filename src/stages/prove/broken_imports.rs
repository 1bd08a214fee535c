//! Remembers the imports that failed because a package is missing, or is of another version than an old commit needs.
//!
//! Such an import usually stands unchanged through hundreds of commits, and would fail at each of them in the same way.

use super::source_names::SourceNames;
use crate::data::Id;
use crate::text::message::pattern;

/// The imports that have kept a test from running.
#[derive(Default)]
pub struct BrokenImports {
    /// Each entry holds the lines of source that import one missing thing. It is not known which of them failed.
    groups: Vec<Vec<String>>,
}

impl BrokenImports {
    /// Learns from the output of a run at which the test could not run. Lines that are also in one of the commits where it
    /// did run cannot be the obstacle.
    pub fn learn(&mut self, source: &mut SourceNames<'_>, output: &str, commit: Id, runnable: &[Id]) {
        let Some(missing) = missing_from_packages(output) else { return };
        let mut lines = source.lines_with(missing, commit);
        lines.retain(|line| pattern!(r"\A(?:import|from)\b|\brequire\(").is_match(line));
        // Python quotes the line that failed.
        if lines.iter().any(|line| output.contains(line)) {
            lines.retain(|line| output.contains(line));
        }
        if !lines.is_empty() && !runnable.iter().any(|&other| has_all(source, &lines, other)) {
            self.groups.push(lines);
        }
    }

    /// Tells whether this commit has an import that is known to fail.
    pub fn stop_test_at(&self, source: &mut SourceNames<'_>, commit: Id) -> bool {
        self.groups.iter().any(|lines| has_all(source, lines, commit))
    }
}

fn has_all(source: &mut SourceNames<'_>, lines: &[String], commit: Id) -> bool {
    lines.iter().all(|line| source.has(line, commit))
}

/// Returns the package, or the part of an installed package, that Python or Node says it cannot import.
fn missing_from_packages(output: &str) -> Option<&str> {
    let complaint = pattern!(
        r"(?x) Cannot\ find\ (?:module|package)\ '([^./'][^']*)'
          | No\ module\ named\ '(\w+)'
          | cannot\ import\ name\ '(\w+)'\ from\ '[\w.]+'\ \([^)]*/lib/python"
    );
    Some(complaint.captures(output)?.iter().skip(1).flatten().next()?.as_str())
}

#[test]
fn only_what_lies_outside_the_project_counts_as_missing_from_packages() {
    for (output, missing) in [
        ("Error: Cannot find module 'tax/rates.json'", Some("tax/rates.json")),
        ("ModuleNotFoundError: No module named 'tax'", Some("tax")),
        (
            "ImportError: cannot import name 'tax' from 'money' (/env/lib/python3.11/site-packages/money.py)",
            Some("tax"),
        ),
        ("ImportError: cannot import name 'tax' from 'shop' (/work/shop.py)", None),
        ("Error: Cannot find module './tax'", None),
    ] {
        assert_eq!(missing_from_packages(output), missing, "{output}");
    }
}
