//! Which files, tags and branches count.

use globset::GlobSet;

use super::Path;

/// What a file is for. Only source is traced, unless the fix changes none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    Source,
    Test,
    Documentation,
    Generated,
    Vendored,
}

/// Tells the role of a file from its path.
#[derive(Debug, Clone, Default)]
pub struct FileRoles {
    /// The globs of each role are tried in this order.
    pub globs: Vec<(FileRole, GlobSet)>,
    /// These match what checks the code without being a test of it: CI, test rigs and the settings of linters.
    pub ci: GlobSet,
}

impl FileRoles {
    /// Tells whether the file is among the tests, even if it is generated. It is `None` when no glob says either way.
    pub fn holds_tests(&self, path: &Path) -> Option<bool> {
        let mut source_or_test =
            self.globs.iter().filter(|(role, _)| matches!(role, FileRole::Source | FileRole::Test));
        source_or_test.find(|(_, globs)| globs.is_match(path.to_string())).map(|(role, _)| *role == FileRole::Test)
    }

    /// Returns what a file is for. CI counts as a test.
    pub fn of(&self, path: &Path) -> FileRole {
        let unlisted = || if self.ci.is_match(path.to_string()) { FileRole::Test } else { FileRole::Source };
        self.listed(path).unwrap_or_else(unlisted)
    }

    /// Returns the role of the first glob that matches, or `None` when none does.
    fn listed(&self, path: &Path) -> Option<FileRole> {
        let path = path.to_string();
        let path = globset::Candidate::new(&path);
        self.globs.iter().find(|(_, globs)| globs.is_match_candidate(&path)).map(|(role, _)| *role)
    }
}

/// The paths that the user limited the work to, by a git pathspec or by extensions. The default matches every path.
#[derive(Clone, Default)]
pub struct Pathspec {
    search: Option<gix::pathspec::Search>,
    /// These extensions are in lower case, with their dots. If there are any, a path must end in one as well.
    endings: Vec<String>,
}

impl Pathspec {
    pub fn new(search: gix::pathspec::Search) -> Self {
        Self { search: Some(search), endings: Vec::new() }
    }

    /// Limits the paths to these extensions, each of which may be written `c`, `.c` or `*.c`.
    pub fn with_extensions(self, extensions: &[String]) -> Self {
        let bare = extensions.iter().map(|extension| extension.trim().trim_start_matches(['*', '.']));
        let endings = bare.filter(|bare| !bare.is_empty()).map(|bare| format!(".{}", bare.to_ascii_lowercase()));
        Self { endings: endings.collect(), ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.search.is_none() && self.endings.is_empty()
    }

    pub fn matches(&self, path: &Path) -> bool {
        let ends_in = |ending: &String| path.file_name().to_ascii_lowercase().ends_with(ending.as_bytes());
        if !self.endings.is_empty() && !self.endings.iter().any(ends_in) {
            return false;
        }
        // Matching needs `&mut` only for attribute magic, which is refused when the pathspec is read.
        self.search.clone().is_none_or(|mut search| {
            let found =
                search.pattern_matching_relative_path(path.bytes().into(), Some(false), &mut |_, _, _, _| false);
            found.is_some_and(|found| !found.is_excluded())
        })
    }
}

/// Says which tags and branches count. All of them do, unless globs are given.
#[derive(Debug, Clone, Default)]
pub struct RefFilter {
    pub tags: Globs,
    pub branches: Globs,
}

/// A set of globs that remembers how each was written, so that one that matches nothing can be named in a warning.
#[derive(Debug, Clone, Default)]
pub struct Globs {
    pub set: GlobSet,
    /// These are the globs as they were written, in the set's order.
    pub texts: Vec<String>,
}

impl Globs {
    fn unmatched(&self, names: &[&str]) -> impl Iterator<Item = &String> + use<'_> {
        let used: Vec<usize> = names.iter().flat_map(|name| self.set.matches(name)).collect();
        self.texts.iter().enumerate().filter(move |(index, _)| !used.contains(index)).map(|(_, text)| text)
    }
}

/// Returns the names that a branch answers to. A remote-tracking branch also answers to its name without the remote.
fn branch_names(name: &str) -> impl Iterator<Item = &str> {
    [name].into_iter().chain(name.split_once('/').map(|(_, short)| short))
}

impl RefFilter {
    pub fn has_tag(&self, name: &str) -> bool {
        self.tags.set.is_empty() || self.tags.set.is_match(name)
    }

    pub fn has_branch(&self, name: &str) -> bool {
        self.branches.set.is_empty() || branch_names(name).any(|name| self.branches.set.is_match(name))
    }

    /// Returns the globs that match none of these tags.
    pub fn unmatched_tag_globs(&self, tags: &[String]) -> impl Iterator<Item = &String> + use<'_> {
        self.tags.unmatched(&tags.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn unmatched_branch_globs(&self, branches: &[String]) -> impl Iterator<Item = &String> + use<'_> {
        self.branches.unmatched(&branches.iter().flat_map(|name| branch_names(name)).collect::<Vec<_>>())
    }
}
