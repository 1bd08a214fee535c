//! What the repository says about each possible culprit, whatever its rank.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::case::Case;
use super::trace::Rules;
use super::{History, Leads};
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::{Anchor, AnchorKind, Commit, FileLine, Id, Method, PublishedMethod, Trail, fixed_lines};
use crate::repo::Repo;
use crate::text::message::pattern;

/// A commit that adds this many files is taken for an import.
const IMPORT_FILES: usize = 100;

#[deprecated(note = "rename: CommitFacts")]
pub struct Dossier {
    pub commit: Arc<Commit>,
    /// The oldest present commit of which it is a cherry-pick.
    pub original: Option<Arc<Commit>>,
    /// Plain blame names it for some line that the fix removes.
    #[deprecated(note = "rename: is_named_by_plain_blame")]
    pub is_plain_hit: bool,
    /// This shallow clone lacks its parents.
    #[deprecated(note = "rename: is_shallow_boundary")]
    pub is_boundary: bool,
    /// It is listed as a commit to ignore.
    #[deprecated(note = "rename: is_in_ignore_revs")]
    pub is_listed: bool,
    /// Every trail ends in it, and it stands for history that the repository does not hold.
    pub is_import: bool,
    /// Counted only for the method that ranks by it.
    pub lines_changed: usize,
}

pub(super) fn look_up(
    history: &History,
    case: &Case<'_>,
    trails: &[Trail],
    leads: &Leads,
) -> Result<FxHashMap<Id, Dossier>> {
    let (repo, options, ids) = (case.repo, case.options, leads.ids());
    let plain_hits = plain_hits(history, case, trails, &ids, leads.reach())?;
    let as_published = options.method.is_published();
    let ranks_by_size = options.method == Method::Published(PublishedMethod::L) && ids.len() > 1;
    let dossier = |&id: &Id| {
        let original = if as_published { id } else { repo.original_of(id)? };
        let dossier = Dossier {
            commit: repo.commit(id)?,
            original: if original == id { None } else { Some(repo.commit(original)?) },
            is_plain_hit: plain_hits.contains(&id),
            is_boundary: repo.is_shallow_boundary(id),
            is_listed: !as_published && options.ignore_revs.contains(&id),
            is_import: !as_published && is_import(repo, trails, id)?,
            lines_changed: if ranks_by_size { repo.lines_changed(id)? } else { 0 },
        };
        Ok((id, dossier))
    };
    ids.iter().map(dossier).collect()
}

pub(super) fn passed_over(repo: &Repo, trails: &[Trail], too_late: &[Id]) -> Result<FxHashMap<Id, Arc<Commit>>> {
    let skipped = trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.skipped.is_some());
    let ids: FxHashSet<Id> = skipped.map(|step| step.commit()).chain(too_late.iter().copied()).collect();
    ids.into_iter().map(|id| Ok((id, repo.commit(id)?))).collect()
}

/// Plain blame also sees the comments, blank lines and tests that were not anchors.
fn plain_hits(history: &History, case: &Case<'_>, trails: &[Trail], ids: &[Id], horizon: u32) -> Result<FxHashSet<Id>> {
    let removed = trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed);
    let mut hits: FxHashSet<Id> = removed.map(|trail| trail.steps[0].commit()).collect();
    if case.options.method == Method::Published(PublishedMethod::B) && case.options.assumed.is_empty() {
        return Ok(hits);
    }
    let (mut touched, plain) = (FxHashSet::default(), Rules::default());
    for &id in ids.iter().filter(|id| !hits.contains(*id)) {
        touched.extend(case.repo.changes(id)?.iter().map(|change| change.path().file_name().to_vec()));
    }
    for change in case.files.iter().map(|file| &file.change).chain(case.set_aside.iter().take(limits::FIX_FILES)) {
        if change.old.as_ref().is_some_and(|old| touched.contains(old.path.file_name())) {
            let Some(file) = unless_damaged(case.repo.file_diff(change))? else { continue };
            let Some(version) = case.before(&file) else { continue };
            let anchors = file.removed_lines().map(|line| Anchor::at(FileLine { version: version.clone(), line }));
            let mut blame = history.tracer.start(case.repo, anchors.collect(), &plain);
            unless_damaged(blame.advance_to(horizon))?;
            hits.extend(blame.trails.iter().filter_map(|trail| Some(trail.steps.first()?.commit())));
        }
    }
    Ok(hits)
}

fn is_import(repo: &Repo, trails: &[Trail], id: Id) -> Result<bool> {
    let mut fixed = fixed_lines(trails).peekable();
    if fixed.peek().is_none() || !fixed.all(|trail| trail.last().commit() == id) {
        return Ok(false);
    }
    let says_so = pattern!(r"(?i-u)\A(squash|import\b|initial (import|commit|revision|checkin))|\nSquashed commit of");
    Ok(says_so.is_match(&repo.commit(id)?.message)
        || repo.parents(id)?.is_empty()
        || repo.changes(id)?.iter().filter(|change| change.old.is_none()).count() >= IMPORT_FILES)
}
