//! The commits that must come before a pick that conflicts.

use rustc_hash::FxHashSet;

use super::Branch;
use super::picks::{Conflict, Draft, Tried};
use crate::base::error::Result;
use crate::data::{Id, PickOutcome};
use crate::text::lines::{Whitespace, map_range_back};

/// A longer chain is no backport any more, and only its last links are named.
const MOST_DEPENDENCIES: usize = 8;
/// A commit of more files is named, but not tried.
const MOST_FILES: usize = 100;

/// `first` are commits that it waits for in any case.
pub fn explain(
    branch: &Branch<'_>,
    draft: &Draft<'_>,
    id: Id,
    conflicts: &[Conflict],
    first: &[Id],
) -> Result<PickOutcome> {
    let mut direct = first.to_vec();
    add_authors(branch, draft, conflicts, &mut direct)?;
    let paths = conflicts.iter().map(|conflict| conflict.path.clone()).collect();
    let mut chain = direct.clone();
    while !chain.is_empty() && chain.len() <= MOST_DEPENDENCIES {
        let Some(conflicts) = first_conflict(branch, draft, &chain, id)? else {
            // A commit that only came near the lines may not be needed after all.
            for spare in chain.clone().into_iter().filter(|spare| !first.contains(spare)) {
                let shorter: Vec<Id> = chain.iter().copied().filter(|&other| other != spare).collect();
                if !shorter.is_empty() && first_conflict(branch, draft, &shorter, id)?.is_none() {
                    chain = shorter;
                }
            }
            return Ok(PickOutcome { conflicts: paths, depends_on: chain, clean_after_dependencies: true });
        };
        let known = chain.len();
        add_authors(branch, draft, &conflicts, &mut chain)?;
        if chain.len() == known {
            break;
        }
    }
    direct.drain(..direct.len().saturating_sub(MOST_DEPENDENCIES));
    Ok(PickOutcome { conflicts: paths, depends_on: direct, clean_after_dependencies: false })
}

fn first_conflict(branch: &Branch<'_>, draft: &Draft<'_>, chain: &[Id], last: Id) -> Result<Option<Vec<Conflict>>> {
    let mut draft = draft.clone();
    for &id in chain.iter().chain([&last]) {
        if id != last && branch.scene.repo.changes(id)?.len() > MOST_FILES {
            return Ok(Some(Vec::new()));
        }
        if let Tried::Conflicts(conflicts) = draft.pick(id)? {
            return Ok(Some(conflicts));
        }
    }
    Ok(None)
}

/// Adds the commits that changed the conflicting lines since the fork and that the draft lacks, keeping the oldest first.
fn add_authors(branch: &Branch<'_>, draft: &Draft<'_>, conflicts: &[Conflict], found: &mut Vec<Id>) -> Result<()> {
    let repo = branch.scene.repo;
    for place in conflicts.iter().filter_map(|conflict| conflict.place.clone()) {
        let (mut pending, mut seen, before) = (vec![place], FxHashSet::default(), found.len());
        while let Some((version, lines)) = pending.pop().filter(|_| found.len() - before <= MOST_DEPENDENCIES) {
            if branch.history.contains(version.commit) {
                continue;
            }
            let revision = repo.last_change(&version)?;
            let id = revision.version.commit;
            if branch.history.contains(id) || !seen.insert(id) {
                continue;
            }
            let mut touches = revision.parents.is_empty();
            for parent in &revision.parents {
                let Some(hunks) = repo.hunks(parent.blob, version.blob, Whitespace::Counts)? else {
                    touches = true;
                    pending.push((parent.clone(), lines.clone()));
                    continue;
                };
                let meets = |start: u32, end: u32| lines.iter().any(|range| start <= range.end && range.start <= end);
                touches |= hunks.iter().any(|hunk| meets(hunk.after.start, hunk.after.end));
                pending.push((parent.clone(), lines.iter().map(|range| map_range_back(&hunks, range)).collect()));
            }
            let is_new = !found.contains(&id) && !draft.picked.contains(&id);
            if touches && is_new && repo.parents(id)?.len() == 1 && branch.copy_of(id)?.is_none() {
                found.push(id);
            }
        }
    }
    found.sort_by_key(|&id| branch.scene.catalog.graph.position(id));
    Ok(())
}
