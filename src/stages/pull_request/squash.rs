//! Finds which of a squashed pull request's own commits made the faulty change.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Result;
use crate::data::{
    Analysis, Candidate, Change, Commit, EvidenceKind, FileLine, FileVersion, Forge, Id, Options, Path, Trail,
    TrailStep, fixed_lines,
};
use crate::engine::gather::{History, TraceDepth, trace_lines};
use crate::repo::{PatchLines, Repo};
use crate::text::lines::{MappedLine, Whitespace, is_blank, map_back};
use crate::text::message::{OwnPullRequest, RequestRelation, own_pull_requests};
use crate::text::syntax::{Language, lex};

/// A request of more commits than this is not searched.
const MAX_COMMITS: usize = 250;
/// At most this many lines of the squash are looked for among the request's commits.
const MAX_LINES: usize = 40;

/// A culprit that may be a whole pull request squashed into one commit, with the analysis that blames it.
pub struct Squash<'a> {
    pub history: &'a History,
    pub options: &'a Options,
    pub analysis: &'a Analysis,
    pub culprit: &'a Candidate,
}

impl Squash<'_> {
    /// Returns the request's commit that made the faulty change, or `None` when it cannot be told or is the culprit
    /// over again. `heads` holds the request's head, or its patch sets on Gerrit.
    pub fn inner_commit(&self, landing: OwnPullRequest, heads: &[Id]) -> Result<Option<Arc<Commit>>> {
        let repo = &self.history.repo;
        let squash = &self.culprit.commit;
        let [base] = repo.parents(squash.id)?[..] else { return Ok(None) };
        let Some(&head) = heads.last() else { return Ok(None) };
        let is_gerrit = landing.request.forge == Forge::Gerrit;
        let inner_id = if is_gerrit { self.first_patch_set(heads)? } else { self.choose_commit(base, head)? };
        let Some(inner_id) = inner_id.filter(|&id| id != squash.id) else { return Ok(None) };
        let inner = repo.commit(inner_id)?;
        // A commit that was only rebased has nothing inside it.
        let was_numbered_already = !is_gerrit && own_pull_requests(&inner.message).contains(&landing);
        let was_only_rebased = (landing.kind != RequestRelation::Whole || was_numbered_already)
            && inner.subject_line() == squash.subject_line();
        Ok((!was_only_rebased).then_some(inner))
    }

    /// Returns the steps at which the trails of the fixed lines blame the culprit.
    fn blamed_steps(&self) -> Vec<&TrailStep> {
        let blames_culprit = |step: &&TrailStep| step.commit() == self.culprit.local_id() && step.skipped.is_none();
        let steps = fixed_lines(&self.analysis.trails).filter_map(|trail| trail.steps.iter().find(blames_culprit));
        steps.take(MAX_LINES).collect()
    }

    /// Returns the first patch set that has all the blamed lines, since each patch set is the whole change anew.
    fn first_patch_set(&self, patch_sets: &[Id]) -> Result<Option<Id>> {
        let steps = self.blamed_steps();
        if steps.is_empty() {
            return Ok(None);
        }
        for &patch_set in patch_sets {
            let lines = steps.iter().map(|step| same_line_in(&self.history.repo, &step.place, patch_set));
            if lines.collect::<Result<Vec<_>>>()?.iter().all(Option::is_some) {
                return Ok(Some(patch_set));
            }
        }
        Ok(None)
    }

    /// Chooses among the commits from `base` to `head`, by the first clue that singles one out.
    fn choose_commit(&self, base: Id, head: Id) -> Result<Option<Id>> {
        let repo = &self.history.repo;
        let mut commits = repo.dag().commits_since(base, head)?;
        commits.retain(|&id| repo.parents(id).is_ok_and(|parents| parents.len() == 1));
        if commits.len() > MAX_COMMITS {
            return Ok(None);
        }
        let squashed_changes = repo.changes(self.culprit.commit.id)?;
        commits.retain(|&id| repo.changes(id).is_ok_and(|changes| share_a_path(&squashed_changes, &changes)));
        if let [only] = commits[..] {
            return Ok(Some(only));
        }
        if self.is_blamed_for_a_removal()
            && let Some(remover) = self.remover_of_lines(&commits)?
        {
            return Ok(Some(remover));
        }
        if let Some(writer) = self.writer_of_lines(head, &commits)? {
            return Ok(Some(writer));
        }
        self.only_editor_of_files(&commits)
    }

    fn is_blamed_for_a_removal(&self) -> bool {
        let mut kinds = self.culprit.evidence.iter().map(|evidence| evidence.kind);
        let main_reason = kinds.find(|&kind| kind != EvidenceKind::Declared);
        matches!(main_reason, Some(EvidenceKind::BugPattern | EvidenceKind::Search))
    }

    /// Returns the commit that removed most of the lines which the squash took away nearest to the fix.
    fn remover_of_lines(&self, commits: &[Id]) -> Result<Option<Id>> {
        let repo = &self.history.repo;
        let Some(spot) = self.culprit.evidence_lines.first() else { return Ok(None) };
        let removal = removal_nearest_to(repo, spot)?;
        if removal.is_empty() {
            return Ok(None);
        }
        let restoration = removal.inverse();
        let mut remover = None;
        let mut most_removed = 0;
        for &id in commits {
            let lines = PatchLines::of_changes(repo, &change_to(repo, id, &spot.version.path)?)?;
            let removed = lines.count_shared_with(&removal).saturating_sub(lines.count_shared_with(&restoration));
            if removed > most_removed {
                most_removed = removed;
                remover = Some(id);
            }
        }
        Ok(remover)
    }

    /// Returns the commit that wrote most of the blamed lines. Each line has one vote, and one more for each of its
    /// tokens that the fix changes.
    fn writer_of_lines(&self, head: Id, commits: &[Id]) -> Result<Option<Id>> {
        let repo = &self.history.repo;
        let mut lines_in_head = Vec::new();
        let mut faulty_tokens = Vec::new();
        for step in self.blamed_steps() {
            if let Some(line) = same_line_in(repo, &step.place, head)? {
                lines_in_head.push(line);
                faulty_tokens.push(&step.introduced);
            }
        }
        // The request also has merges and commits to other files, so the trace may go twice as far as these commits.
        let most_distance = 2 * commits.len() as u32;
        let trails = trace_lines(self.history, self.options, lines_in_head, TraceDepth::WithinCommits(most_distance))?;
        let mut votes_by_position: BTreeMap<usize, usize> = BTreeMap::new();
        for (trail, tokens) in trails.iter().zip(faulty_tokens) {
            if let Some(position) = writer_of_tokens(repo, trail, tokens, commits)? {
                *votes_by_position.entry(position).or_default() += 1 + tokens.len();
            }
        }
        Ok(votes_by_position.into_iter().max_by_key(|&(_, votes)| votes).map(|(position, _)| commits[position]))
    }

    /// Returns the commit that touches the files which the evidence points at, or `None` unless just one does.
    fn only_editor_of_files(&self, commits: &[Id]) -> Result<Option<Id>> {
        let mut paths: Vec<&Path> = self.culprit.evidence_lines.iter().map(|spot| &spot.version.path).collect();
        paths.extend(self.culprit.lines.iter().map(|(path, _)| path));
        let mut editors = Vec::new();
        for &id in commits {
            if self.history.repo.changes(id)?.iter().any(|change| paths.contains(&change.path())) {
                editors.push(id);
            }
        }
        Ok(if let [only] = editors[..] { Some(only) } else { None })
    }
}

/// Tells whether two lists of changes have a file in common. The first must be sorted by path.
pub fn share_a_path(sorted: &[Change], others: &[Change]) -> bool {
    others.iter().any(|other| sorted.binary_search_by(|change| change.path().cmp(other.path())).is_ok())
}

/// Returns where a line of the squash stands in another commit, or `None` when that commit doesn't have it.
fn same_line_in(repo: &Repo, spot: &FileLine, commit: Id) -> Result<Option<FileLine>> {
    let Some(file) = repo.file_at(commit, &spot.version.path)? else { return Ok(None) };
    let hunks = repo.hunks(file.blob, spot.version.blob, Whitespace::Ignored)?;
    Ok(match hunks.as_deref().map(|hunks| map_back(hunks, spot.line)) {
        Some(MappedLine::Kept(line)) => Some(FileLine { version: FileVersion::of(commit, &file), line }),
        _ => None,
    })
}

/// Returns the position in `commits` of the first of a line's editors from which on the line has all the tokens. If
/// there is none such, it is that of the last editor.
fn writer_of_tokens(repo: &Repo, trail: &Trail, tokens: &[u64], commits: &[Id]) -> Result<Option<usize>> {
    let mut writer = None;
    for step in trail.since_rewrite().iter().filter(|step| step.skipped.is_none()) {
        let Some(position) = commits.iter().position(|&id| id == step.commit()) else { break };
        let FileLine { version, line } = &step.place;
        let text = repo.text(version.blob)?;
        let on_line = lex(Language::of(&version.path), &text, *line..line + 1);
        let has_tokens = !tokens.is_empty() && tokens.iter().all(|&hash| on_line.iter().any(|own| own.hash == hash));
        if writer.is_some() && !has_tokens {
            break;
        }
        writer = Some(position);
    }
    Ok(writer)
}

/// Returns the old lines of the nearest hunk in which the line's commit made its file shorter.
fn removal_nearest_to(repo: &Repo, spot: &FileLine) -> Result<PatchLines> {
    let Some(change) = change_to(repo, spot.version.commit, &spot.version.path)? else {
        return Ok(PatchLines::default());
    };
    let diff = repo.file_diff(&change)?;
    let shortening = diff.hunks.iter().filter(|hunk| hunk.after.len() < hunk.before.len());
    let Some(nearest) = shortening.min_by_key(|hunk| hunk.after.start.abs_diff(spot.line)) else {
        return Ok(PatchLines::default());
    };
    let old_lines = nearest.before.clone().map(|number| diff.before.line(number));
    Ok(PatchLines::removing(old_lines.filter(|line| !is_blank(line)).take(MAX_LINES)))
}

fn change_to(repo: &Repo, commit: Id, path: &Path) -> Result<Option<Change>> {
    Ok(repo.changes(commit)?.iter().find(|change| change.path() == path).cloned())
}
