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

/// Globs for each role, tried in order.
#[derive(Debug, Clone, Default)]
pub struct FileRoles(pub Vec<(FileRole, GlobSet)>);

impl FileRoles {
    /// Whether it is among the tests, also when it is generated; `None` when no glob says either way.
    pub fn holds_tests(&self, path: &Path) -> Option<bool> {
        let mut telling = self.0.iter().filter(|(role, _)| matches!(role, FileRole::Source | FileRole::Test));
        telling.find(|(_, globs)| globs.is_match(path.to_string())).map(|(role, _)| *role == FileRole::Test)
    }

    pub fn of(&self, path: &Path) -> FileRole {
        self.listed(path).unwrap_or(FileRole::Source)
    }

    /// `None` when no glob matches.
    pub fn listed(&self, path: &Path) -> Option<FileRole> {
        let path = path.to_string();
        let path = globset::Candidate::new(&path);
        self.0.iter().find(|(_, globs)| globs.is_match_candidate(&path)).map(|(role, _)| *role)
    }
}

/// A git pathspec. The default matches every path.
#[derive(Clone, Default)]
pub struct Pathspec {
    search: Option<gix::pathspec::Search>,
    /// With their dots, in lower case. If there are any, a path must end in one as well.
    endings: Vec<String>,
}

impl Pathspec {
    pub fn new(search: gix::pathspec::Search) -> Self {
        Self { search: Some(search), endings: Vec::new() }
    }

    /// Each may be written `c`, `.c` or `*.c`.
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

/// Which tags and branches count; all of them, unless globs are given.
#[derive(Debug, Clone, Default)]
pub struct RefFilter {
    pub tags: Globs,
    pub branches: Globs,
}

#[derive(Debug, Clone, Default)]
pub struct Globs {
    pub set: GlobSet,
    /// As they were written, in the set's order.
    pub texts: Vec<String>,
}

impl Globs {
    fn idle(&self, names: &[&str]) -> impl Iterator<Item = &String> + use<'_> {
        let used: Vec<usize> = names.iter().flat_map(|name| self.set.matches(name)).collect();
        self.texts.iter().enumerate().filter(move |(at, _)| !used.contains(at)).map(|(_, text)| text)
    }
}

/// A remote-tracking branch also answers to its name without the remote.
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

    /// The globs that match none of these tags.
    pub fn idle_tag_globs(&self, tags: &[String]) -> impl Iterator<Item = &String> + use<'_> {
        self.tags.idle(&tags.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn idle_branch_globs(&self, branches: &[String]) -> impl Iterator<Item = &String> + use<'_> {
        self.branches.idle(&branches.iter().flat_map(|name| branch_names(name)).collect::<Vec<_>>())
    }
}
