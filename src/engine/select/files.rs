//! The clues in which files a commit changes, and the choice of the files whose lines are read for more.

use super::changed_lines::{LineStatistics, changes_behaviour};
use super::changelog::{entry_clues, is_changelog};
use super::clue::{Clue, traits};
use super::message::announces_other_work;
use super::tidying::changes_only_modifiers;
use super::upkeep::{Upkeep, announces_an_update, changes_only_versions, is_manifest, only_raises_own_version};
use crate::base::error::Result;
use crate::data::{Change, FileRole, FileRoles};
use crate::repo::{FileDiff, Repo};
use crate::text::syntax::Language;

/// A commit of more source files than this is a sweep, whatever words it has.
const SWEEP_FILES: usize = 30;
/// This many source files stand for a larger commit.
const FILES_READ: usize = 4;
/// An edit "adds to a test" when it adds more than this many lines for each that it removes.
const TEST_GROWTH: usize = 4;

/// Files with these extensions are code, though we have no grammar for them.
#[rustfmt::skip]
const CODE_EXTENSIONS: &[&str] = &[
    "kt", "kts", "scala", "groovy", "clj", "swift", "m", "mm", "dart", "lua", "pl", "pm", "ex", "exs", "erl", "zig", "nim",
    "hs", "elm", "ml", "fs", "vb", "jl", "r", "R", "f90", "sol", "S", "ps1", "fish", "el", "vim", "vue", "svelte", "sql",
    "psql", "pgsql", "tf", "hcl", "nix",
];

/// The files that a commit changes, each with what it is for.
pub struct ChangedFiles<'a> {
    roles: Vec<(&'a Change, FileRole)>,
}

impl<'a> ChangedFiles<'a> {
    pub fn new(roles: &FileRoles, changes: &'a [Change]) -> Self {
        Self { roles: changes.iter().map(|change| (change, roles.of(change.path()))).collect() }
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

    pub fn has_source(&self) -> bool {
        self.source().next().is_some()
    }

    pub fn has_test(&self) -> bool {
        self.tests().next().is_some()
    }

    /// Tells whether something is changed, and every changed file has one of these roles.
    pub fn are_all(&self, roles: &[FileRole]) -> bool {
        !self.roles.is_empty() && self.roles.iter().all(|(_, role)| roles.contains(role))
    }

    /// Returns the upkeep of a commit whose subject announces an update, if its diff holds nothing else.
    pub fn update(&self, repo: &Repo, subject: &str) -> Option<Upkeep> {
        let has_locked_versions = self.with_role(FileRole::Generated).any(is_lock_file);
        let is_update = announces_an_update(subject)
            && (self.has_source() || has_locked_versions)
            && self.source().count() <= SWEEP_FILES
            && self.change_only_packaging(repo).unwrap_or(false);
        is_update.then_some(Upkeep::Update)
    }

    /// Tells whether the only change to the source is that the project's version goes up.
    pub fn only_raise_version(&self, repo: &Repo) -> bool {
        let raises_version = |change| repo.file_diff(change).is_ok_and(|diff| only_raises_own_version(&diff));
        self.has_source() && self.source().all(raises_version)
    }

    /// Tells whether the source changes in nothing but manifests, version numbers and comments.
    pub fn change_only_packaging(&self, repo: &Repo) -> Result<bool> {
        let mut has_packaging = self.source().any(|change| is_manifest(change.path())) || !self.has_source();
        let others = || self.source().filter(|change| !is_manifest(change.path()));
        repo.prefetch_changes(others())?;
        for change in others() {
            let diff = repo.file_diff(change)?;
            for hunk in diff.hunks.iter().filter(|hunk| changes_behaviour(&diff, hunk)) {
                if !changes_only_versions(&diff, hunk) {
                    return Ok(false);
                }
                has_packaging = true;
            }
        }
        Ok(has_packaging)
    }

    /// Returns a clause that says why a commit with this subject changes nothing that could have had a bug. Tests and
    /// CI have bugs too, so they count only when the subject says that they are being added or updated.
    pub fn lack_of_product_code(&self, subject: &str) -> Option<&'static str> {
        if self.are_all(&[FileRole::Documentation]) {
            Some("it changes only documentation")
        } else if self.are_all(&[FileRole::Test, FileRole::Documentation]) {
            let is_other_work = announces_an_update(subject) || announces_other_work(subject);
            is_other_work.then_some("it only adds to tests or CI, or updates them")
        } else {
            None
        }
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
            (self.has_source() && self.source().all(|change| is_manifest(change.path())), "changes only manifests"),
            (changes_code && !self.source().all(is_code), "changes other files beside code"),
            (self.has_test(), "comes with a test"),
            (self.tests().any(|change| change.old.is_none()), "adds a test file"),
            (self.with_role(FileRole::Documentation).any(is_changelog), "has a changelog entry"),
            (!self.with_role(FileRole::Documentation).all(is_changelog), "changes documentation"),
            (self.with_role(FileRole::Generated).next().is_some(), "changes generated files"),
        ]));
        clues
    }

    /// Returns the clues in the changed lines of a few source files, code first, of the first edited test, and of the
    /// first changelog.
    pub fn content_clues(&self, repo: &Repo) -> Result<Vec<Clue>> {
        let mut source: Vec<&Change> = self.source().collect();
        source.sort_by_key(|change| !is_code(change));
        source.truncate(FILES_READ);
        let test = self.tests().find(|change| change.old.is_some() && is_code(change));
        let changelog = self.with_role(FileRole::Documentation).find(|change| is_changelog(change));
        repo.prefetch_changes(source.iter().copied().chain(test).chain(changelog))?;

        let diffs = source.iter().map(|change| repo.file_diff(change)).collect::<Result<Vec<_>>>()?;
        let mut statistics = LineStatistics::default();
        for diff in &diffs {
            statistics.add_file(diff);
        }
        let mut clues = statistics.clues();
        let is_read_whole = !diffs.is_empty() && diffs.len() == self.source().count();
        let keeps_code = |diff: &FileDiff| diff.hunks.iter().all(|hunk| changes_only_modifiers(diff, hunk));
        clues.extend(traits([(is_read_whole && diffs.iter().all(keeps_code), "changes only modifiers or comments")]));
        if let Some(test) = test {
            clues.extend(test_clues(&repo.file_diff(test)?, statistics.added_lines));
        }
        if let Some(changelog) = changelog {
            clues.extend(entry_clues(&repo.file_diff(changelog)?));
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

/// Tells whether a file is in a programming language: one that we can parse, or one of those listed.
fn is_code(change: &Change) -> bool {
    let path = change.path();
    let is_listed = CODE_EXTENSIONS.iter().any(|extension| extension.as_bytes() == path.extension());
    (is_listed || Language::of(path).has_grammar()) && !is_manifest(path)
}

fn is_lock_file(change: &Change) -> bool {
    let name = change.path().file_name();
    name == b"go.sum" || memchr::memmem::find(name, b"lock").is_some()
}

fn is_header(change: &Change) -> bool {
    matches!(change.path().extension(), b"h" | b"hh" | b"hpp" | b"pyi")
}

fn is_example(change: &Change) -> bool {
    let mut folders = change.path().folder().split(|&byte| byte == b'/');
    folders.any(|name| matches!(name, b"example" | b"examples" | b"samples" | b"demo" | b"benches" | b"scripts"))
}
