//! Branches and tags. They are listed through git, which reads every kind of ref storage.

use gix::bstr::ByteSlice;

use super::ref_tips::RefTips;
use super::repository::Repo;
use crate::base::error::Result;
use crate::data::{Id, RefFilter};
use crate::text::versions;

/// A branch or a tag, with the commit that it leads to.
#[derive(Debug, Clone)]
pub struct Reference {
    /// The name without `refs/tags/`, `refs/heads/` or `refs/remotes/`.
    pub name: String,
    pub commit: Id,
}

impl Repo {
    /// Tells whether a branch or tag reaches the commit. Any other is lost at the next `git gc`, and no clone has it.
    pub fn is_kept(&self, id: Id) -> Result<bool> {
        self.dag().reaches(&self.ref_tips()?.kept, id)
    }

    /// Tells whether a tag or the main line reaches the commit, so that others can look its hash up for good.
    pub fn is_published(&self, id: Id) -> Result<bool> {
        self.dag().reaches(&self.ref_tips()?.published, id)
    }

    fn ref_tips(&self) -> Result<&RefTips> {
        let tips = self.caches.tips.get_or_init(|| RefTips::read(&self.git, |id| self.parents(id).is_ok()));
        tips.as_ref().map_err(Clone::clone)
    }

    /// Returns the tags that the filter allows, in version order, with pre-releases before their release.
    pub fn tags(&self, filter: &RefFilter) -> Result<Vec<Reference>> {
        let mut tags = self.references(&["refs/tags"])?;
        tags.retain(|tag| filter.has_tag(&tag.name));
        if self.config.get("versionsort.suffix").is_none() {
            tags.sort_by_cached_key(|tag| versions::sort_key(&tag.name));
        } else {
            // Git's own order is wanted then. It takes a name such as `rc-2.0` for a pre-release of every other name,
            // so the names of each prefix are brought together again.
            tags.sort_by_cached_key(|tag| versions::sort_key(&tag.name).prefix);
        }
        Ok(tags)
    }

    /// Returns the nearest tag among the commit's ancestors, or `None` when there is none.
    pub fn tag_before(&self, id: Id) -> Option<String> {
        let name = self.git.run(["describe", "--tags", "--abbrev=0", &format!("{id}^")]).ok()?;
        Some(name.trim_end().to_str().ok()?.to_owned())
    }

    /// Returns the local and remote branches that the filter allows, in git's version order.
    pub fn branches(&self, filter: &RefFilter) -> Result<Vec<Reference>> {
        let mut branches = self.references(&["refs/heads", "refs/remotes"])?;
        branches.retain(|branch| filter.has_branch(&branch.name));
        Ok(branches)
    }

    /// Returns the refs below these folders that lead to a commit and are not symbolic, in git's version order.
    fn references(&self, folders: &[&str]) -> Result<Vec<Reference>> {
        let command =
            ["for-each-ref", "--sort=version:refname", "--format=%(objectname) %(refname:lstrip=2) %(symref)"];
        let listing = self.git.run(command.iter().chain(folders))?;
        let listing = listing.to_str_lossy();
        // The line of a ref that is not symbolic ends in the space before its empty last field.
        let (objects, names): (Vec<&str>, Vec<&str>) =
            listing.lines().filter_map(|line| line.strip_suffix(' ')?.split_once(' ')).unzip();
        let mut references = Vec::new();
        for (name, commit) in names.into_iter().zip(self.resolve_all(&objects)?) {
            if let Ok(commit) = commit {
                references.push(Reference { name: name.to_owned(), commit });
            }
        }
        Ok(references)
    }
}
