//! The tags and branches that count, with their history loaded for many questions.

use crate::base::error::Result;
use crate::data::{FileRoles, Id, RefFilter};
use crate::repo::{Copies, Reference, Repo, SearchedHistory, Subgraph};

/// The refs in which changes are looked for, with all their commits. It is costly to make, so a batch makes it once.
pub struct RefCatalog {
    /// The tags in version order, and then the branches.
    pub references: Vec<Reference>,
    /// The commit of each reference, in the same order.
    pub tips: Vec<Id>,
    tag_count: usize,
    /// These tell the user of patterns that match no ref.
    pub warnings: Vec<String>,
    pub graph: Subgraph,
    pub copies: Copies,
}

impl RefCatalog {
    /// Returns the catalog of the tags and branches that the filter lets through.
    pub fn new(repo: &Repo, filter: &RefFilter) -> Result<Self> {
        let tags = repo.tags(filter)?;
        let branches = repo.branches(filter)?;
        let warnings = warn_of_idle_patterns(filter, &tags, &branches);
        Ok(Self { tag_count: tags.len(), warnings, ..Self::of(repo, [tags, branches].concat(), &[])? })
    }

    /// Returns the catalog of these refs, all taken as branches. The history of `other_commits` is loaded too.
    pub fn of(repo: &Repo, references: Vec<Reference>, other_commits: &[Id]) -> Result<Self> {
        let tips: Vec<Id> = references.iter().map(|reference| reference.commit).collect();
        let graph = repo.dag().subgraph(&[&tips, other_commits].concat())?;
        let copies = Copies::among(repo, graph.ids().iter().copied())?;
        Ok(Self { references, tips, tag_count: 0, warnings: Vec::new(), graph, copies })
    }

    pub fn tags(&self) -> &[Reference] {
        &self.references[..self.tag_count]
    }

    pub fn branches(&self) -> &[Reference] {
        &self.references[self.tag_count..]
    }

    pub fn history<'a>(&'a self, repo: &'a Repo) -> SearchedHistory<'a, 'a> {
        SearchedHistory { repo, graph: &self.graph, tips: &self.tips }
    }
}

fn warn_of_idle_patterns(filter: &RefFilter, tags: &[Reference], branches: &[Reference]) -> Vec<String> {
    let mut warnings = Vec::new();
    if tags.is_empty() {
        warnings.push("no tag counts as a release: the repository has none, or --tags matches none".into());
    } else {
        for glob in filter.unmatched_tag_globs(&names_of(tags)) {
            warnings.push(format!("--tags '{glob}' matches no tag"));
        }
    }
    for glob in filter.unmatched_branch_globs(&names_of(branches)) {
        warnings.push(format!("--branches '{glob}' matches no branch"));
    }
    warnings
}

fn names_of(references: &[Reference]) -> Vec<String> {
    references.iter().map(|reference| reference.name.clone()).collect()
}

/// All that it takes to follow a change through the refs of a catalog.
#[derive(Clone, Copy)]
pub struct TrackingContext<'a> {
    pub repo: &'a Repo,
    pub catalog: &'a RefCatalog,
    /// These tell source files, by which a change is recognised, from tests and documentation.
    pub roles: &'a FileRoles,
}
