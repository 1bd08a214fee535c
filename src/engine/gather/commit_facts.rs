//! Looking up what the repository says about each possible culprit, whatever its rank turns out to be.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fix::PreparedFix;
use super::history::History;
use super::possible_culprits::PossibleCulprits;
use super::trace::TraceRules;
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::{
    Anchor, AnchorKind, Change, Commit, FileLine, Id, Method, Path, PublishedMethod, Trail, fixed_lines,
};
use crate::repo::{Copies, Repo};
use crate::text::message::pattern;
use crate::text::syntax::Language;

/// A commit that adds this many files is taken for an import.
const IMPORT_FILES: usize = 100;

/// The facts about one possible culprit that `decide` needs in order to present it, and to qualify the answer.
pub struct CommitFacts {
    pub commit: Arc<Commit>,
    /// The oldest commit in this repository of which it is a cherry-pick.
    pub original: Option<Arc<Commit>>,
    /// Whether plain blame names it for some line that the fix removes.
    pub is_named_by_plain_blame: bool,
    /// Whether this shallow clone lacks its parents.
    pub is_shallow_boundary: bool,
    /// Whether it is listed as a commit to ignore.
    pub is_in_ignore_revs: bool,
    /// Whether every trail ends in it, and it stands for history that the repository does not hold.
    pub is_import: bool,
    /// The file in another language from which it ported the fixed lines that it owns, if it ported them all.
    pub ported_from: Option<Path>,
    /// How many lines it changes. They are counted only for L-SZZ, which ranks by them, and are otherwise 0.
    pub lines_changed: usize,
}

/// Returns the facts about each of the possible culprits.
pub fn look_up(
    history: &History,
    fix: &PreparedFix<'_>,
    trails: &[Trail],
    culprits: &PossibleCulprits,
) -> Result<FxHashMap<Id, CommitFacts>> {
    let repo = fix.repo;
    let ids = culprits.ids();
    let plainly_blamed = plainly_blamed(history, fix, trails, &ids, culprits.greatest_distance())?;
    // The published methods know nothing of cherry-picks, commits to ignore or imports.
    let is_published = fix.options.method.is_published();
    let ranks_by_size = fix.options.method == Method::Published(PublishedMethod::L) && ids.len() > 1;
    let mut facts_by_id = FxHashMap::default();
    for id in ids {
        let original = if is_published { id } else { Copies::original_of(repo, id)? };
        let facts = CommitFacts {
            commit: repo.commit(id)?,
            original: if original == id { None } else { Some(repo.commit(original)?) },
            is_named_by_plain_blame: plainly_blamed.contains(&id),
            is_shallow_boundary: repo.is_shallow_boundary(id),
            is_in_ignore_revs: !is_published && fix.options.ignore_revs.contains(&id),
            is_import: !is_published && is_import(repo, trails, id)?,
            ported_from: if is_published { None } else { ported_from(repo, trails, id)? },
            lines_changed: if ranks_by_size { repo.lines_changed(id)? } else { 0 },
        };
        facts_by_id.insert(id, facts);
    }
    Ok(facts_by_id)
}

/// Returns the commits that a trail stepped past or that came too late, so that a report can describe them.
pub fn passed_over(repo: &Repo, trails: &[Trail], too_late: &[Id]) -> Result<FxHashMap<Id, Arc<Commit>>> {
    let skipped = trails.iter().flat_map(|trail| &trail.steps).filter(|step| step.skipped.is_some());
    let ids: FxHashSet<Id> = skipped.map(|step| step.commit()).chain(too_late.iter().copied()).collect();
    ids.into_iter().map(|id| Ok((id, repo.commit(id)?))).collect()
}

/// Returns commits that plain blame names for the lines that the fix removes, including all such among `ids`.
///
/// The first step of each trail gives most of them. But plain blame also sees the comments, blank lines and tests that
/// were not anchors, so it is run on each file that one of the other `ids` may have changed.
fn plainly_blamed(
    history: &History,
    fix: &PreparedFix<'_>,
    trails: &[Trail],
    ids: &[Id],
    horizon: u32,
) -> Result<FxHashSet<Id>> {
    let removed = trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed);
    let mut blamed: FxHashSet<Id> = removed.map(|trail| trail.steps[0].commit()).collect();
    let trails_are_plain_blame =
        fix.options.method == Method::Published(PublishedMethod::B) && fix.options.assumed.is_empty();
    if trails_are_plain_blame {
        return Ok(blamed);
    }
    let mut file_names = FxHashSet::default();
    for &id in ids.iter().filter(|id| !blamed.contains(*id)) {
        file_names.extend(fix.repo.changes(id)?.iter().map(|change| change.path().file_name().to_vec()));
    }
    for change in fix.changes_with_set_aside(limits::FIX_FILES) {
        if change.old.as_ref().is_some_and(|old| file_names.contains(old.path.file_name())) {
            let trails = blame_removed_lines(history, fix, change, horizon)?;
            blamed.extend(trails.iter().filter_map(|trail| Some(trail.steps.first()?.commit())));
        }
    }
    Ok(blamed)
}

/// Runs plain blame on the lines that one change of the fix removes, as far as damaged objects allow.
fn blame_removed_lines(history: &History, fix: &PreparedFix<'_>, change: &Change, horizon: u32) -> Result<Vec<Trail>> {
    let Some(file) = unless_damaged(fix.repo.file_diff(change))? else { return Ok(Vec::new()) };
    let Some(version) = fix.version_before(&file) else { return Ok(Vec::new()) };
    let anchors = file.removed_lines().map(|line| Anchor::at(FileLine { version: version.clone(), line }));
    let plain_blame = TraceRules::default();
    let mut walk = history.tracer.start(fix.repo, anchors.collect(), &plain_blame);
    unless_damaged(walk.advance_to(horizon))?;
    Ok(walk.trails)
}

/// Tells whether all the fixed lines go back to this commit, and it is a first commit, a squash or an import.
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

/// Returns a file that this commit replaced with one of the same name in another language, provided that all the fixed
/// lines which the commit owns are in such files.
fn ported_from(repo: &Repo, trails: &[Trail], id: Id) -> Result<Option<Path>> {
    let owned = fixed_lines(trails).filter_map(Trail::owner).filter(|step| step.commit() == id);
    let paths: BTreeSet<&Path> = owned.map(|step| &step.place.version.path).collect();
    if paths.is_empty() {
        return Ok(None);
    }
    let changes = repo.changes(id)?;
    let is_not_an_edit =
        |change: &&Change| change.old.as_ref().map(|old| &old.path) != change.new.as_ref().map(|new| &new.path);
    let moved_or_new: Vec<&Change> = changes.iter().filter(is_not_an_edit).collect();
    let source_of = |path: &Path| {
        moved_or_new.iter().find(|change| change.path() == path)?;
        let mut old_paths = moved_or_new.iter().filter_map(|change| Some(&change.old.as_ref()?.path));
        old_paths.find(|old| stem(old) == stem(path) && Language::of(old).family() != Language::of(path).family())
    };
    let sources: Option<Vec<&Path>> = paths.into_iter().map(source_of).collect();
    Ok(sources.map(|sources| sources[0].clone()))
}

/// Returns a file's name without its extension.
fn stem(path: &Path) -> &[u8] {
    let name = path.file_name();
    name.strip_suffix(path.extension()).unwrap_or(name)
}
