//! The tags and branches that count, with their history loaded for many questions.

use std::sync::Arc;

use crate::base::error::Result;
use crate::data::{FileRoles, Id, RefFilter};
use crate::repo::{Reference, Repo, SearchedHistory, Subgraph};

/// The refs in which changes are looked for, with what has been read of their history. A batch makes it once.
pub struct RefCatalog {
    /// The tags in version order, and then the branches.
    pub references: Vec<Reference>,
    /// The commit of each reference, in the same order.
    pub tips: Vec<Id>,
    tag_count: usize,
    /// These are the commits of the tags that the filter leaves out.
    pub other_tags: Vec<Id>,
    /// These tell the user of patterns that match no ref.
    pub warnings: Vec<String>,
    pub history: SearchedHistory,
}

impl RefCatalog {
    /// Returns the catalog of the tags and branches that the filter lets through.
    pub fn new(repo: &Repo, filter: &RefFilter) -> Result<Self> {
        let (tags, others): (Vec<Reference>, Vec<Reference>) =
            repo.tags(&RefFilter::default())?.into_iter().partition(|tag| filter.has_tag(&tag.name));
        let other_tags = others.iter().map(|tag| tag.commit).collect();
        let branches = repo.branches(filter)?;
        let warnings = warn_of_idle_patterns(filter, &tags, &branches);
        let catalog = Self { tag_count: tags.len(), other_tags, warnings, ..Self::of([tags, branches].concat(), &[]) };
        // Only a walk down to the oldest tag tells whether that lies on a branch of its own, which may have a copy.
        catalog.history.graph.whole(repo)?;
        Ok(catalog)
    }

    /// Returns the catalog of these refs, all taken as branches. The history of `other_commits` counts too.
    pub fn of(references: Vec<Reference>, other_commits: &[Id]) -> Self {
        let tips: Vec<Id> = references.iter().map(|reference| reference.commit).collect();
        let history = SearchedHistory::new([&tips, other_commits].concat());
        Self { references, tips, tag_count: 0, other_tags: Vec::new(), warnings: Vec::new(), history }
    }

    pub fn tags(&self) -> &[Reference] {
        &self.references[..self.tag_count]
    }

    pub fn branches(&self) -> &[Reference] {
        &self.references[self.tag_count..]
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

impl TrackingContext<'_> {
    /// Returns a part of the catalog's history that has these commits and all that descends from them.
    pub fn graph_including(&self, commits: &[Id]) -> Result<Arc<Subgraph>> {
        self.catalog.history.graph.including(self.repo, commits)
    }

    /// Returns the first commit that reaches all of `commits`. With a `tip`, only those that it reaches are considered.
    pub fn merge_point(&self, commits: &[Id], tip: Option<Id>) -> Result<Option<Id>> {
        if let [only] = commits {
            return Ok(Some(*only));
        }
        self.graph_including(&[commits, tip.as_slice()].concat())?.merge_point(self.repo, commits, tip)
    }
}
