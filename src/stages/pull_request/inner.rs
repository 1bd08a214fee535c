//! Which of a squashed pull request's own commits made the change.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Result;
use crate::data::{
    Analysis, Candidate, Change, Commit, EvidenceKind, FileLine, FileVersion, Forge, Id, Options, Trail, TrailStep,
    fixed_lines,
};
use crate::engine::gather::{History, trace_edits_within};
use crate::repo::Repo;
use crate::text::lines::{Mapped, Whitespace, is_blank, line_key, map_back};
use crate::text::message::{Landing, LandingKind, landings};
use crate::text::syntax::{Language, lex};

const MOST_COMMITS: usize = 250;
const MOST_LINES: usize = 40;

/// Whether the request changes a file that the commit changes, as it would if the commit came from it.
pub fn is_work_on(repo: &Repo, commit: &Commit, heads: &[Id]) -> Result<bool> {
    let Some(&head) = heads.last() else { return Ok(false) };
    let ours = repo.changes(commit.id)?;
    for (id, _) in repo.ancestors(&[head]).take(10).collect::<Result<Vec<_>>>()? {
        if overlap(&ours, &repo.changes(id)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Both are sorted by path.
fn overlap(ours: &[Change], theirs: &[Change]) -> bool {
    theirs.iter().any(|change| ours.binary_search_by(|own| own.path().cmp(change.path())).is_ok())
}

pub fn find(
    history: &History,
    options: &Options,
    analysis: &Analysis,
    culprit: &Candidate,
    landing: Landing,
    heads: &[Id],
) -> Result<Option<Arc<Commit>>> {
    let repo = &history.repo;
    let (Some(&head), &[base]) = (heads.last(), &repo.parents(culprit.commit.id)?[..]) else { return Ok(None) };
    let is_its = |step: &&TrailStep| step.commit() == culprit.local_id() && step.skipped.is_none();
    let steps: Vec<&TrailStep> =
        fixed_lines(&analysis.trails).filter_map(|trail| trail.steps.iter().find(is_its)).take(MOST_LINES).collect();
    let found = if landing.request.forge == Forge::Gerrit {
        first_patch_set(repo, &steps, heads)?
    } else {
        let mut commits = repo.commits_since(base, head)?;
        commits.retain(|&id| repo.parents(id).is_ok_and(|parents| parents.len() == 1));
        if commits.len() > MOST_COMMITS {
            return Ok(None);
        }
        let ours = repo.changes(culprit.commit.id)?;
        commits.retain(|&id| repo.changes(id).is_ok_and(|theirs| overlap(&ours, &theirs)));
        let reason = culprit.evidence.iter().map(|evidence| evidence.kind).find(|&kind| kind != EvidenceKind::Declared);
        let took_away = matches!(reason, Some(EvidenceKind::BugPattern | EvidenceKind::Search));
        let mut found = if let [only] = commits[..] { Some(only) } else { None };
        if found.is_none() && took_away {
            found = remover(repo, culprit, &commits)?;
        }
        if found.is_none() {
            found = writer(history, options, &steps, head, &commits)?;
        }
        if found.is_none() { only_editor(repo, culprit, &commits)? } else { found }
    };
    let Some(found) = found.filter(|&id| id != culprit.commit.id) else { return Ok(None) };
    let inner = repo.commit(found)?;
    // A commit that was only rebased has nothing inside it.
    let was_numbered = landing.request.forge != Forge::Gerrit && landings(&inner.message).contains(&landing);
    let is_twin = (landing.kind != LandingKind::Whole || was_numbered) && inner.subject() == culprit.commit.subject();
    Ok((!is_twin).then_some(inner))
}

/// Where a line of the squash stands in another commit's version of its file.
fn carried(repo: &Repo, spot: &FileLine, commit: Id) -> Result<Option<FileLine>> {
    let Some(file) = repo.file_at(commit, &spot.version.path)? else { return Ok(None) };
    let hunks = repo.hunks(file.blob, spot.version.blob, Whitespace::Ignored)?;
    Ok(match hunks.as_deref().map(|hunks| map_back(hunks, spot.line)) {
        Some(Mapped::Kept(line)) => Some(FileLine { version: FileVersion::of(commit, &file), line }),
        _ => None,
    })
}

/// Each patch set is the whole change anew, so the one to name is the first that had the lines.
fn first_patch_set(repo: &Repo, steps: &[&TrailStep], patch_sets: &[Id]) -> Result<Option<Id>> {
    for &patch_set in patch_sets.iter().filter(|_| !steps.is_empty()) {
        let places = steps.iter().map(|step| carried(repo, &step.spot, patch_set)).collect::<Result<Vec<_>>>()?;
        if places.iter().all(Option::is_some) {
            return Ok(Some(patch_set));
        }
    }
    Ok(None)
}

/// The commit that wrote most of the lines. Of one line's editors, it is the first to have the tokens that the fix changes.
fn writer(history: &History, options: &Options, steps: &[&TrailStep], head: Id, commits: &[Id]) -> Result<Option<Id>> {
    let repo = &history.repo;
    let (mut spots, mut faulty) = (Vec::new(), Vec::new());
    for step in steps {
        if let Some(spot) = carried(repo, &step.spot, head)? {
            spots.push(spot);
            faulty.push(&step.introduced);
        }
    }
    let mut votes: BTreeMap<usize, usize> = BTreeMap::new();
    for (trail, tokens) in trace_edits_within(history, options, spots, 2 * commits.len() as u32)?.iter().zip(faulty) {
        if let Some(position) = first_with(repo, trail, tokens, commits)? {
            *votes.entry(position).or_default() += 1 + tokens.len();
        }
    }
    Ok(votes.into_iter().max_by_key(|&(_, votes)| votes).map(|(position, _)| commits[position]))
}

fn first_with(repo: &Repo, trail: &Trail, tokens: &[u64], commits: &[Id]) -> Result<Option<usize>> {
    let mut found = None;
    for step in trail.since_rewrite().iter().filter(|step| step.skipped.is_none()) {
        let Some(position) = commits.iter().position(|&id| id == step.commit()) else { break };
        let (text, line) = (repo.text(step.spot.version.blob)?, step.spot.line);
        let held = lex(Language::of(&step.spot.version.path), &text, line..line + 1);
        let has_them = !tokens.is_empty() && tokens.iter().all(|&token| held.iter().any(|own| own.hash == token));
        if found.is_some() && !has_them {
            break;
        }
        found = Some(position);
    }
    Ok(found)
}

/// The commit that removed most of the lines which the squash took away nearest to the fix.
fn remover(repo: &Repo, culprit: &Candidate, commits: &[Id]) -> Result<Option<Id>> {
    let Some(spot) = culprit.spots.first() else { return Ok(None) };
    let edit_by = |id: Id| Ok::<_, crate::base::error::Error>(edit_of(&repo.changes(id)?, spot));
    let Some(squashed) = edit_by(spot.version.commit)? else { return Ok(None) };
    let diff = repo.file_diff(&squashed)?;
    let deletions = diff.hunks.iter().filter(|hunk| hunk.after.len() < hunk.before.len());
    let nearest = deletions.min_by_key(|hunk| hunk.after.start.abs_diff(spot.line));
    let lines = nearest.into_iter().flat_map(|hunk| hunk.before.clone()).map(|line| diff.before.line(line));
    let gone: Vec<u64> = lines.filter(|line| !is_blank(line)).take(MOST_LINES).map(line_key).collect();
    let mut best = (0, None);
    for &id in commits.iter().filter(|_| !gone.is_empty()) {
        let Some(change) = edit_by(id)? else { continue };
        let diff = repo.file_diff(&change)?;
        let removed = diff.removed_lines().filter(|&line| gone.contains(&line_key(diff.before.line(line)))).count();
        let added = diff.added_lines().filter(|&line| gone.contains(&line_key(diff.after.line(line)))).count();
        if removed.saturating_sub(added) > best.0 {
            best = (removed - added, Some(id));
        }
    }
    Ok(best.1)
}

fn edit_of(changes: &[Change], spot: &FileLine) -> Option<Change> {
    changes.iter().find(|change| *change.path() == spot.version.path).cloned()
}

/// The one commit that touches the files which the evidence points at, if no other does.
fn only_editor(repo: &Repo, culprit: &Candidate, commits: &[Id]) -> Result<Option<Id>> {
    let paths =
        || culprit.spots.iter().map(|spot| &spot.version.path).chain(culprit.lines.iter().map(|(path, _)| path));
    let mut editors = Vec::new();
    for &id in commits {
        editors.extend(repo.changes(id)?.iter().any(|change| paths().any(|path| path == change.path())).then_some(id));
    }
    Ok(editors.first().copied().filter(|_| editors.len() == 1))
}
