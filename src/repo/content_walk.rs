//! Follows one content of a file back through the commits that leave it alone, to the commit that wrote it.

use super::folder_changes::{FileInParent, HashedNames};
use super::repository::Repo;
use super::revision::Revision;
use super::store::{CommitLinks, NodeIndex, PathHashes};
use super::stretches::{LeapEnd, starts_a_stretch};
use crate::base::error::Result;
use crate::data::{FileVersion, Id, Path};

/// The place that such a walk has reached.
pub(super) struct ContentWalk<'r> {
    repo: &'r Repo,
    pub node: NodeIndex,
    /// The number of commits that it has passed.
    pub distance: u32,
    path: Path,
    blob: Id,
    names: HashedNames,
    bloom_hashes: PathHashes,
    /// How the file stands in each parent of the current commit, once none has turned out to have the same content.
    in_parents: Vec<FileInParent>,
    /// Whether the current commit may be the parent of one at which a leap ended. Only such a commit, and the start of
    /// a stretch, is worth looking up.
    may_follow_a_leap: bool,
}

impl<'r> ContentWalk<'r> {
    pub fn new(repo: &'r Repo, start: &FileVersion) -> Self {
        Self {
            repo,
            node: repo.graph.index(start.commit),
            distance: 0,
            path: start.path.clone(),
            blob: start.blob,
            names: HashedNames::new(&start.path),
            bloom_hashes: PathHashes::new(start.path.bytes()),
            in_parents: Vec::new(),
            may_follow_a_leap: true,
        }
    }

    /// Returns the revision if the current commit wrote the content, and otherwise moves to the parent that has it.
    pub fn step(&mut self) -> Result<Option<Revision>> {
        self.repo.dag().check_for_cycle(self.distance)?;
        let links = self.repo.links(self.node)?;
        if let Some(parent) = self.parent_with_same_content(links)? {
            self.node = parent;
        } else if let Some(parents) = self.follow_rename_or_list_parents(links)? {
            return Ok(Some(self.revision(parents)));
        }
        self.distance += 1;
        Ok(None)
    }

    /// Does what one or more calls of [`Self::step`] would, by a stretch that an earlier run saved if there is one.
    pub fn leap_or_step(&mut self) -> Result<Option<Revision>> {
        let Repo { graph, stretches, disk_cache, .. } = self.repo;
        let commit = graph.id(self.node);
        if !std::mem::take(&mut self.may_follow_a_leap) && !starts_a_stretch(commit) {
            return self.step();
        }
        let Some(leap) = stretches.leap(disk_cache, commit, &self.names.folders, self.names.file) else {
            return self.step();
        };
        self.node = graph.index(leap.lands_at);
        self.distance += leap.commits_passed;
        match leap.end {
            LeapEnd::StretchIsOver => self.repo.dag().check_for_cycle(self.distance).map(|()| None),
            LeapEnd::Edit { parent, old_blob } if old_blob != self.blob => {
                Ok(Some(self.revision(vec![FileVersion { commit: parent, path: self.path.clone(), blob: old_blob }])))
            }
            LeapEnd::Edit { .. } | LeapEnd::AdditionOrMerge => {
                self.may_follow_a_leap = true;
                self.step()
            }
        }
    }

    fn revision(&self, parents: Vec<FileVersion>) -> Revision {
        Revision { version: self.version(), parents, distance: self.distance }
    }

    fn version(&self) -> FileVersion {
        FileVersion { commit: self.repo.graph.id(self.node), path: self.path.clone(), blob: self.blob }
    }

    /// Returns the first parent that has the same content at the same path, or `None` when none has.
    fn parent_with_same_content(&mut self, links: &CommitLinks) -> Result<Option<NodeIndex>> {
        if let Some(edge) = links.parents.first()
            && self.repo.graph.shows_unchanged(links, &self.bloom_hashes)
        {
            return Ok(Some(edge.parent));
        }
        self.in_parents.clear();
        for edge in &links.parents {
            let in_parent = self.repo.file_in_parent(links, edge, &self.names)?;
            if in_parent == FileInParent::Same || in_parent == FileInParent::Differs(self.blob) {
                return Ok(Some(edge.parent));
            }
            self.in_parents.push(in_parent);
        }
        Ok(None)
    }

    /// Moves to the first parent that has the same content under another name, and returns `None`. When none has, the
    /// current commit changed the content, and this returns the file in each parent that has it.
    fn follow_rename_or_list_parents(&mut self, links: &CommitLinks) -> Result<Option<Vec<FileVersion>>> {
        let version = self.version();
        let mut earlier_versions = Vec::new();
        for (edge, &in_parent) in links.parents.iter().zip(&self.in_parents) {
            let commit = self.repo.graph.id(edge.parent);
            if let FileInParent::Differs(blob) = in_parent {
                earlier_versions.push(FileVersion { commit, path: self.path.clone(), blob });
            } else if let Some(source) = self.repo.renamed_from(commit, &version)? {
                if source.blob == self.blob {
                    *self = Self { distance: self.distance, ..Self::new(self.repo, &FileVersion::of(commit, &source)) };
                    return Ok(None);
                }
                earlier_versions.push(FileVersion::of(commit, &source));
            }
        }
        Ok(Some(earlier_versions))
    }
}
