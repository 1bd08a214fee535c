//! The releases and branches that have a bug and lack its fix. Their code decides, and history says how it got there.

mod catalog;
mod graph;
mod imprint;
mod lineage;
mod patches;
mod remedy;
mod shipping;
mod sites;
mod spans;
mod spread;

pub use catalog::Catalog;
pub use graph::Commits;
pub use imprint::Reading;
pub use remedy::Mend;
pub use shipping::{Shipped, Shipping};
pub use spread::{Presence, Spread};

use crate::base::error::Result;
use crate::data::{
    AffectedCommits, Analysis, BugOrigin, CopyOrRevert, FileRoles, Fix, Id, Releases, UNSHALLOW_HINT, UndecidedRef,
    UnsureReason,
};
use crate::repo::Repo;
use remedy::Remedy;

/// Where changes are looked for.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub repo: &'a Repo,
    pub catalog: &'a Catalog,
    pub roles: &'a FileRoles,
}

/// For the verdict and the first `top` candidates; with no candidate, only where the fix has arrived. `joint_fixes`
/// are all the fixes of this one's advisory.
pub fn add(scene: Scene<'_>, joint_fixes: &[Id], mut analysis: Analysis, top: usize) -> Result<Analysis> {
    // No ref has the fix of a bug that has none yet, which an empty change on top of the buggy commit expresses.
    let empty_change = Fix { parents: analysis.subject.buggy_commit().into_iter().collect(), ..Fix::default() };
    let mut remedy = Remedy::new(scene, analysis.subject.fix().unwrap_or(&empty_change), joint_fixes)?;
    let mut cures = scene.catalog.tips().into_iter().map(|tip| remedy.presence(tip)).collect::<Result<Vec<_>>>()?;
    for (rank, candidate) in analysis.candidates.iter_mut().enumerate() {
        if rank < top || analysis.verdict.contains(&candidate.commit.id) {
            let ids: Vec<Id> = [candidate.commit.id].into_iter().chain(candidate.picked_as).collect();
            candidate.releases = Some(survey(scene, &mut remedy, &mut cures, &ids)?);
        }
    }
    if analysis.candidates.is_empty() {
        analysis.releases = Some(survey(scene, &mut remedy, &mut cures, &[])?);
    }
    scene.catalog.warnings.iter().for_each(|warning| analysis.warn(warning));
    if scene.repo.is_shallow() {
        analysis.warn("this clone is shallow, so releases and branches may be missing or misjudged");
        analysis.hints.push(UNSHALLOW_HINT.into());
    }
    Ok(analysis)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Affected,
    /// Since this commit.
    Fixed(Id),
    Unaffected,
    /// `exposed` is whether history alone would call it affected.
    Unsure {
        why: UnsureReason,
        exposed: bool,
    },
}

fn standing<'a>(
    remedy: &mut Remedy<'a>,
    cure: &mut Presence,
    bug: Option<&mut Spread<'a>>,
    tip: Id,
) -> Result<Standing> {
    if let Presence::Has(copy) = *cure {
        return Ok(Standing::Fixed(copy));
    }
    let fault = bug.map_or(Ok(Presence::Lacks), |bug| bug.bug_in(tip, remedy.own()))?;
    if matches!((*cure, fault), (Presence::Lacks, Presence::Has(_))) && remedy.own().imprint.read(tip)?.missing > 0 {
        remedy.follow_moves(tip)?;
        *cure = remedy.presence(tip)?;
    }
    Ok(match (*cure, fault) {
        (Presence::Has(copy), _) => Standing::Fixed(copy),
        (_, Presence::Lacks) => Standing::Unaffected,
        (Presence::Unsure { why, by_history }, _) => Standing::Unsure { why, exposed: !by_history },
        (Presence::Lacks, Presence::Unsure { why, by_history }) => Standing::Unsure { why, exposed: by_history },
        (Presence::Lacks, Presence::Has(_)) => {
            remedy.doubt_about(tip)?.map_or(Standing::Affected, |why| Standing::Unsure { why, exposed: true })
        }
    })
}

/// `culprit` holds the ids under which one commit is known; none when the culprit is not known.
fn survey<'a>(scene: Scene<'a>, remedy: &mut Remedy<'a>, cures: &mut [Presence], culprit: &[Id]) -> Result<Releases> {
    let Scene { repo, catalog, .. } = scene;
    let mut bug = (!culprit.is_empty()).then(|| Spread::of_culprit(scene, culprit, remedy.own())).transpose()?;
    let mut standings = Vec::new();
    for (reference, cure) in catalog.references.iter().zip(cures) {
        standings.push(standing(remedy, cure, bug.as_mut(), reference.commit)?);
    }
    let origin = match culprit.last() {
        None => BugOrigin::Unknown,
        Some(&id) if repo.is_shallow_boundary(id) => BugOrigin::ShallowBoundary,
        Some(&id) if repo.parents(id)?.is_empty() => BugOrigin::FirstCommit,
        Some(_) => BugOrigin::Commit,
    };
    let is_affected = |reference: usize| standings[reference] == Standing::Affected;
    let name = |&reference: &usize| catalog.references[reference].name.clone();
    let (tags, branches): (Vec<usize>, Vec<usize>) = (0..standings.len()).partition(|&at| at < catalog.tags);
    let runs = tags.chunk_by(|a, b| is_affected(*a) == is_affected(*b)).filter(|run| is_affected(run[0]));
    // A line of releases gets its own copy of the fix, or else follows an affected release.
    let mut seen = Vec::new();
    let mut starts_a_line = |&tag: &usize| {
        let Standing::Fixed(copy) = standings[tag] else { return false };
        let first = !seen.contains(&copy) || tag.checked_sub(1).is_some_and(is_affected);
        seen.push(copy);
        first
    };
    let unsure = standings.iter().enumerate().filter_map(|(at, standing)| match *standing {
        Standing::Unsure { why, .. } => Some(UndecidedRef { name: name(&at), is_tag: at < catalog.tags, why }),
        _ => None,
    });
    Ok(Releases {
        origin,
        affected: runs.map(|run| run.iter().map(name).collect()).collect(),
        fixed: tags.iter().filter(|tag| starts_a_line(tag)).map(name).collect(),
        unfixed_branches: branches.iter().filter(|&&branch| is_affected(branch)).map(name).collect(),
        unsure: unsure.collect(),
        copies_and_reverts: echoes(remedy, bug.as_ref()),
        affected_commits: coverage(
            scene,
            remedy,
            bug.as_ref().filter(|_| origin != BugOrigin::ShallowBoundary),
            &standings,
        )?,
    })
}

/// A fix that undoes its culprit exactly is not listed as a revert of it, nor the culprit as one of the fix.
fn echoes(remedy: &Remedy<'_>, bug: Option<&Spread<'_>>) -> Vec<CopyOrRevert> {
    let is_copy = |spread: &Spread<'_>, echo: &CopyOrRevert| spread.lineage.ids(false).any(|copy| copy == echo.id);
    let of_bug = bug.into_iter().flat_map(|bug| bug.lineage.echoes(false));
    let of_fixes = remedy.spreads().flat_map(|fix| fix.lineage.echoes(true));
    let mut echoes: Vec<CopyOrRevert> =
        of_bug.filter(|echo| !(echo.reverts && remedy.spreads().any(|fix| is_copy(fix, echo)))).collect();
    for echo in of_fixes.filter(|echo| !(echo.reverts && bug.is_some_and(|bug| is_copy(bug, echo)))) {
        if !echoes.iter().any(|known| (known.id, known.of_fix) == (echo.id, true)) {
            echoes.push(echo);
        }
    }
    echoes
}

/// Without a `bug`, it may have been there from the beginning, so every tag without the fix counts.
fn coverage(
    scene: Scene<'_>,
    remedy: &Remedy<'_>,
    bug: Option<&Spread<'_>>,
    all: &[Standing],
) -> Result<AffectedCommits> {
    let exposed = |standing: &Standing| match *standing {
        Standing::Affected => true,
        Standing::Fixed(_) => false,
        Standing::Unaffected => bug.is_none(),
        Standing::Unsure { exposed, .. } => exposed,
    };
    let tags = || scene.catalog.references.iter().zip(all).take(scene.catalog.tags);
    let mut openers: Vec<Option<Id>> = bug.map_or(vec![None], |bug| bug.lineage.ids(false).map(Some).collect());
    for revert in remedy.spreads().flat_map(|fix| fix.lineage.ids(true)) {
        if bug.is_none_or(|bug| bug.lineage.live_copy(revert).is_some()) && !openers.contains(&Some(revert)) {
            openers.push(Some(revert));
        }
    }
    let mut closers = remedy.completions()?;
    let cures = all.iter().filter_map(|standing| if let Standing::Fixed(id) = standing { Some(*id) } else { None });
    for closer in cures.chain(bug.into_iter().flat_map(|bug| bug.lineage.ids(true))) {
        if !closers.contains(&closer) {
            closers.push(closer);
        }
    }
    // A squash may bring the bug and its cure at once.
    if openers.iter().any(|opener| opener.is_none_or(|id| !closers.contains(&id))) {
        openers.retain(|opener| opener.is_none_or(|id| !closers.contains(&id)));
    }
    let marked: Vec<(Id, bool)> = tags().map(|(tag, standing)| (tag.commit, exposed(standing))).collect();
    let spans = spans::cover(scene, &openers, &closers, &marked)?;
    let events = spans.iter().flat_map(|span| span.introduced.iter().flatten().chain(&span.fixed));
    let mut latest = 0;
    for &id in events.chain(marked.iter().filter(|(_, exposed)| *exposed).map(|(id, _)| id)) {
        latest = latest.max(scene.repo.commit(id)?.committer.seconds().unwrap_or(0));
    }
    let versions = tags().filter(|(_, standing)| exposed(standing)).map(|(tag, _)| tag.name.clone()).collect();
    Ok(AffectedCommits { spans, versions, latest })
}
