//! Finds the pull requests that only their merge calls a fix, while their commits say "wip" or "address the review".

use rustc_hash::FxHashSet;

use super::fix_finder::FixFinder;
use crate::base::error::{Result, unless_damaged};
use crate::data::{GUESSED_SELECTIONS, Id};
use crate::text::message::pattern;

/// A merge of more commits than this brings a line of development, and not one fix.
const MAX_COMMITS: usize = 20;

/// A fix that came as several commits, or as one that does not say what it is.
pub struct MergedFix {
    pub merge: Id,
    /// The commits that the merge brought, oldest first.
    pub commits: Vec<Id>,
}

/// Returns the merges among `commits` that are described as fixes, while none of their own commits is. Where one is,
/// its authors have told the fix from the rest. `chosen` holds the commits that were selected by themselves.
pub fn fixes_by_merge(finder: &FixFinder<'_>, commits: &[Id], chosen: &[Id]) -> Result<Vec<MergedFix>> {
    let repo = finder.session.repo();
    let in_scope: FxHashSet<Id> = commits.iter().copied().collect();
    let mut merged_fixes: Vec<MergedFix> = Vec::new();
    for &merge in commits {
        let [first_parent, merged_parent] = repo.parents(merge)?[..] else { continue };
        let message = &repo.commit(merge)?.message;
        let Some(description) = description_of_merge(message) else { continue };
        if unless_damaged(finder.is_described_as_fix(merge, &description))? != Some(true) {
            continue;
        }
        let mut brought = Vec::new();
        let mut speaks_for_itself = false;
        for id in repo.dag().range(&[merged_parent], &[first_parent])?.into_iter().take(MAX_COMMITS + 1) {
            speaks_for_itself |= chosen.contains(&id) && !GUESSED_SELECTIONS.contains(&finder.fix(id)?.selected_by);
            brought.insert(0, id);
        }
        if speaks_for_itself || brought.len() > MAX_COMMITS {
            continue;
        }
        let is_taken = |id: &Id| merged_fixes.iter().any(|outer| outer.commits.contains(id));
        brought
            .retain(|id| in_scope.contains(id) && !is_taken(id) && repo.parents(*id).is_ok_and(|all| all.len() == 1));
        merged_fixes.push(MergedFix { merge, commits: brought });
    }
    Ok(merged_fixes)
}

/// Returns what a merge's message says of the work that it brings, as a message whose subject is that work's title.
/// Returns `None` for a merge that only brings a branch up to date.
fn description_of_merge(message: &str) -> Option<String> {
    let (subject, body) = message.trim().split_once('\n').unwrap_or((message.trim(), ""));
    // Gitea and Azure put the title into the subject.
    if let Some(found) = pattern!(r"\A(?:Merge pull request '(.*)' \(|Merged PR [0-9]+: (.*))").captures(subject) {
        return Some(format!("{}\n{body}", found.get(1).or(found.get(2))?.as_str()));
    }
    if !pattern!(r"\A(?:Merged?|Auto merge|Rollup merge) ").is_match(subject) {
        return Some(message.to_owned());
    }
    let body = body.trim();
    if !body.is_empty() && !pattern!(r"\A(?:#|Conflicts:|\* |[\w-]+-by: )").is_match(body) {
        return Some(body.to_owned());
    }
    // With no title, only the name of the merged branch can tell, and never that of the branch it went into.
    let source = subject.split(" into ").next().unwrap_or(subject);
    (!source.starts_with("Merge remote-tracking") && !source.contains("' of ")).then(|| source.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_is_found_in_each_forges_merge() {
        for message in [
            "Merge pull request #7 from a/b\n\nfix: the sign",
            "Merge branch 'b' into 'main'\n\nfix: the sign\n\nSee merge request a/b!7",
            "Merge pull request 'fix: the sign' (#7) from b into main\n\nReviewed-on: x",
            "Merged PR 7: fix: the sign",
            "fix: the sign (#7)",
        ] {
            assert!(description_of_merge(message).unwrap().starts_with("fix: the sign"), "{message}");
        }
        assert_eq!(description_of_merge("Merge branch 'main' into fix-sign").unwrap(), "Merge branch 'main'");
        assert_eq!(description_of_merge("Merge branch 'fix-sign' of example.com:a/b"), None);
    }
}
