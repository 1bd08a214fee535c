//! The releases and branches that have a bug and lack its fix, decided by ancestry.

mod catalog;
mod lineage;

pub use catalog::Catalog;
use lineage::Lineage;

use crate::data::{Analysis, Echo, Id, Origin, Releases, UNSHALLOW_HINT};
use crate::error::Result;
use crate::repo::Repo;

/// For the verdict and the first `top` candidates; with no candidate, only where the fix has arrived. `joint_fixes`
/// stand for the fix when an advisory needs several commits.
pub fn add(repo: &Repo, catalog: &Catalog, joint_fixes: &[Id], mut analysis: Analysis, top: usize) -> Result<Analysis> {
    let fixes =
        Fixes::locate(repo, catalog, if joint_fixes.is_empty() { analysis.fix.id.as_slice() } else { joint_fixes })?;
    for (rank, candidate) in analysis.candidates.iter_mut().enumerate() {
        if rank < top || analysis.verdict.contains(&candidate.commit.id) {
            let ids: Vec<Id> = [candidate.commit.id].into_iter().chain(candidate.picked_as).collect();
            candidate.releases = Some(affected_by(repo, catalog, &fixes, &ids)?);
        }
    }
    if analysis.candidates.is_empty() {
        analysis.releases = Some(affected_by(repo, catalog, &fixes, &[])?);
    }
    if catalog.tags == 0 {
        analysis.warn("no tag counts as a release: the repository has none, or --tags matches none");
    }
    if repo.is_shallow() {
        analysis.warn("this clone is shallow, so releases and branches may be missing or misjudged");
        analysis.hints.push(UNSHALLOW_HINT.into());
    }
    Ok(analysis)
}

/// Where some fixes have arrived.
struct Fixes {
    lineages: Vec<Lineage>,
}

impl Fixes {
    /// A ref counts as fixed only when it has all of them. An uncommitted fix is none, and has arrived nowhere.
    fn locate(repo: &Repo, catalog: &Catalog, fixes: &[Id]) -> Result<Self> {
        Ok(Self { lineages: fixes.iter().map(|&fix| Lineage::trace(repo, catalog, &[fix])).collect::<Result<_>>()? })
    }

    /// Which copy of each fix a ref has, if it has them all.
    fn copies_in(&self, reference: usize) -> Option<Vec<Id>> {
        self.lineages
            .iter()
            .map(|lineage| lineage.live_copy[reference])
            .collect::<Option<Vec<_>>>()
            .filter(|copies| !copies.is_empty())
    }
}

/// `culprit` holds the ids under which one commit is known; none when the culprit is not known.
fn affected_by(repo: &Repo, catalog: &Catalog, fixes: &Fixes, culprit: &[Id]) -> Result<Releases> {
    let bug = Lineage::trace(repo, catalog, culprit)?;
    let is_affected = |reference: usize| bug.live_copy[reference].is_some() && fixes.copies_in(reference).is_none();
    let name = |&reference: &usize| catalog.references[reference].name.clone();
    let tags: Vec<usize> = (0..catalog.tags).collect();
    let runs = tags.chunk_by(|a, b| is_affected(*a) == is_affected(*b)).filter(|run| is_affected(run[0]));
    // A line of releases gets its own copy of the fix, or else follows an affected release.
    let mut seen = Vec::new();
    let mut starts_a_line = |&tag: &usize| {
        let Some(copies) = fixes.copies_in(tag) else { return false };
        let first = !seen.contains(&copies) || tag.checked_sub(1).is_some_and(is_affected);
        seen.push(copies);
        first
    };
    let is_a_fix = |id: Id| fixes.lineages.iter().any(|lineage| lineage.has_copy(id));
    let of_fixes =
        fixes.lineages.iter().flat_map(|lineage| &lineage.echoes).map(|echo| Echo { of_fix: true, ..echo.clone() });
    let echoes = bug
        .echoes
        .iter()
        .filter(|echo| !is_a_fix(echo.id))
        .cloned()
        .chain(of_fixes.filter(|echo| !bug.has_copy(echo.id)));
    Ok(Releases {
        origin: match culprit.last() {
            None => Origin::Unknown,
            Some(&id) if repo.is_shallow_boundary(id) => Origin::ShallowBoundary,
            Some(&id) if repo.parents(id)?.is_empty() => Origin::FirstCommit,
            Some(_) => Origin::Commit,
        },
        affected: runs.map(|run| run.iter().map(name).collect()).collect(),
        fixed: tags.iter().filter(|tag| starts_a_line(tag)).map(name).collect(),
        unfixed_branches: (catalog.tags..catalog.references.len())
            .filter(|&branch| is_affected(branch))
            .map(|branch| name(&branch))
            .collect(),
        echoes: echoes.collect(),
    })
}
