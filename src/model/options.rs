//! What the user asked of an analysis.

use std::collections::BTreeSet;

use globset::GlobSet;

use super::{Id, Path};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    /// Every search and check, ranked by fitted weights
    #[default]
    Auto,
    /// Blame, without reverts, whitespace, comments and ignored commits
    Classic,
    /// Classic, also stepping past refactorings and weighing behaviour
    Semantic,
    /// Blamed commits and their neighbours in the commit, file and function graph
    Graph,
    /// B-SZZ: every commit that plain blame names
    B,
    /// AG-SZZ: b without whitespace, comments and large commits
    Ag,
    /// MA-SZZ: ag, following moves and copies and stepping past merges
    Ma,
    /// R-SZZ: the newest commit of ma
    R,
    /// L-SZZ: the largest commit of ma
    L,
    /// RA-SZZ: ma without refactorings
    Ra,
    /// V-SZZ: the oldest commit of each line's history
    V,
    /// A language model investigates with the graph and git's tools
    Agentic,
    /// A language model traces a vulnerability in six roles
    Mas,
    /// A language model judges candidates, with no tool calls
    Llm4szz,
}

impl Algorithm {
    pub fn asks_a_model(self) -> bool {
        matches!(self, Self::Agentic | Self::Mas | Self::Llm4szz)
    }

    pub fn name(self) -> String {
        use clap::ValueEnum;
        self.to_possible_value().expect("no variant is hidden").get_name().to_owned()
    }
}

/// What a file is for. Only source is traced, unless the fix changes none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Source,
    Test,
    Documentation,
    Generated,
    Vendored,
}

/// Globs for each role, tried in order.
#[derive(Debug, Clone, Default)]
pub struct Roles(pub Vec<(Role, GlobSet)>);

impl Roles {
    pub fn of(&self, path: &Path) -> Role {
        let path = path.to_string();
        let path = globset::Candidate::new(&path);
        self.0.iter().find(|(_, globs)| globs.is_match_candidate(&path)).map_or(Role::Source, |(role, _)| *role)
    }
}

/// A git pathspec. The default matches every path.
#[derive(Clone, Default)]
pub struct Pathspec(pub Option<gix::pathspec::Search>);

impl Pathspec {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn matches(&self, path: &Path) -> bool {
        // Matching needs `&mut` only for attribute magic, which is refused when the pathspec is read.
        self.0.clone().is_none_or(|mut search| {
            let found =
                search.pattern_matching_relative_path(path.bytes().into(), Some(false), &mut |_, _, _, _| false);
            found.is_some_and(|found| !found.is_excluded())
        })
    }
}

/// Which tags and branches count; all of them, unless globs are given.
#[derive(Debug, Clone, Default)]
pub struct RefFilter {
    pub tags: GlobSet,
    pub branches: GlobSet,
}

impl RefFilter {
    pub fn has_tag(&self, name: &str) -> bool {
        self.tags.is_empty() || self.tags.is_match(name)
    }

    /// A remote-tracking branch also answers to its name without the remote.
    pub fn has_branch(&self, name: &str) -> bool {
        self.branches.is_empty()
            || self.branches.is_match(name)
            || name.split_once('/').is_some_and(|(_, short)| self.branches.is_match(short))
    }
}

#[derive(Clone, Default)]
pub struct Options {
    pub algorithm: Algorithm,
    /// Whether reverts and commits that the message names count.
    pub declared: bool,
    /// Look for where the flaw first existed.
    pub vulnerability: bool,
    pub ignore_revs: BTreeSet<Id>,
    pub roles: Roles,
    pub pathspec: Pathspec,
    /// How many ancestors of a blamed commit the graph holds.
    pub graph_depth: usize,
    /// Culprits that the user already knows.
    pub assumed: Vec<Id>,
    pub refs: RefFilter,
    /// The commits that together fix one advisory.
    pub joint_fixes: Vec<Id>,
}
