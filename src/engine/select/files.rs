//! The clues in which files a commit changes, and the choice of the files whose lines are read for more.

use super::changed_lines::{LineStatistics, changes_behaviour};
use super::clue::{Clue, traits};
use crate::base::error::Result;
use crate::data::{Change, FileRole};
use crate::repo::{FileDiff, Repo};
use crate::text::syntax::Language;

/// A commit of more source files than this is a sweep, whatever words it has.
const SWEEP_FILES: usize = 30;
/// This many source files stand for a larger commit.
const FILES_READ: usize = 4;
/// An edit "adds to a test" when it adds more than this many lines for each that it removes.
const TEST_GROWTH: usize = 4;

/// The files that a commit changes, each with what it is for.
pub struct ChangedFiles<'a> {
    roles: Vec<(&'a Change, FileRole)>,
}

impl<'a> ChangedFiles<'a> {
    pub fn new(roles: Vec<(&'a Change, FileRole)>) -> Self {
        Self { roles }
    }

    fn with_role(&self, wanted: FileRole) -> impl Iterator<Item = &'a Change> {
        self.roles.iter().filter(move |(_, role)| *role == wanted).map(|&(change, _)| change)
    }

    fn source(&self) -> impl Iterator<Item = &'a Change> {
        self.with_role(FileRole::Source)
    }

    fn tests(&self) -> impl Iterator<Item = &'a Change> {
        self.with_role(FileRole::Test)
    }

    /// Tells whether any of the source files is new.
    pub fn add_source(&self) -> bool {
        self.source().any(|change| change.old.is_none())
    }

    /// Returns a reason why these changes are no fix, whatever the message says. A diff that cannot be read gives none.
    pub fn objection(&self, repo: &Repo) -> Option<&'static str> {
        if self.source().count() > SWEEP_FILES {
            Some("sweeps over many files")
        } else if !self.change_behaviour(repo).unwrap_or(true) {
            Some("changes no source beyond layout, comments and spelling")
        } else {
            None
        }
    }

    fn change_behaviour(&self, repo: &Repo) -> Result<bool> {
        repo.prefetch_changes(self.source())?;
        for change in self.source() {
            let diff = repo.file_diff(change)?;
            if diff.hunks.iter().any(|hunk| changes_behaviour(&diff, hunk)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the clues that the paths alone give.
    pub fn path_clues(&self) -> Vec<Clue> {
        let changes_code = self.source().any(is_code);
        let mut clues = vec![
            Clue::magnitude("source files", self.source().count()),
            Clue::magnitude("test files", self.tests().count()),
        ];
        clues.extend(traits([
            (self.add_source(), "adds source files"),
            (self.source().any(|change| change.new.is_none()), "removes source files"),
            (self.source().any(is_header), "changes a header"),
            (self.source().all(is_example), "changes only examples or scripts"),
            (!changes_code, "changes no code"),
            (changes_code && !self.source().all(is_code), "changes other files beside code"),
            (self.tests().next().is_some(), "comes with a test"),
            (self.tests().any(|change| change.old.is_none()), "adds a test file"),
            (self.with_role(FileRole::Documentation).any(is_changelog), "has a changelog entry"),
            (!self.with_role(FileRole::Documentation).all(is_changelog), "changes documentation"),
            (self.with_role(FileRole::Generated).next().is_some(), "changes generated files"),
        ]));
        clues
    }

    /// Returns the clues in the changed lines of a few source files, code first, and of the first edited test.
    pub fn content_clues(&self, repo: &Repo) -> Result<Vec<Clue>> {
        let mut source: Vec<&Change> = self.source().collect();
        source.sort_by_key(|change| !is_code(change));
        source.truncate(FILES_READ);
        let test = self.tests().find(|change| change.old.is_some() && is_code(change));
        repo.prefetch_changes(source.iter().copied().chain(test))?;

        let diffs = source.iter().map(|change| repo.file_diff(change)).collect::<Result<Vec<_>>>()?;
        let mut statistics = LineStatistics::default();
        for diff in &diffs {
            statistics.add_file(diff);
        }
        let mut clues = statistics.clues();
        if let Some(test) = test {
            clues.extend(test_clues(&repo.file_diff(test)?, statistics.added_lines));
        }
        Ok(clues)
    }
}

fn test_clues(test: &FileDiff, added_source_lines: usize) -> impl Iterator<Item = Clue> {
    let removed = test.removed_lines().count();
    let added = test.added_lines().count();
    let grows = added > TEST_GROWTH * removed;
    traits([
        (grows, "adds to a test"),
        (grows && added > added_source_lines, "adds more test than code"),
        (added <= removed, "adapts a test"),
    ])
}

/// Tells whether a file is in a programming language: one that we can parse, or one of a few others.
fn is_code(change: &Change) -> bool {
    Language::of(change.path()).has_grammar()
        || matches!(
            change.path().extension(),
            b"kt" | b"scala" | b"swift" | b"dart" | b"lua" | b"m" | b"pl" | b"ex" | b"zig" | b"vue" | b"S"
        )
}

fn is_header(change: &Change) -> bool {
    matches!(change.path().extension(), b"h" | b"hh" | b"hpp" | b"pyi")
}

fn is_changelog(change: &Change) -> bool {
    let path = change.path().to_string().to_lowercase();
    ["change", "news", "release", "history"].iter().any(|word| path.contains(word))
}

fn is_example(change: &Change) -> bool {
    let mut folders = change.path().folder().split(|&byte| byte == b'/');
    folders.any(|name| matches!(name, b"example" | b"examples" | b"samples" | b"demo" | b"benches" | b"scripts"))
}
