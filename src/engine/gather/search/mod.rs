//! Searching beyond blame: the fixed files' history, files related by names, and recent ancestors.

mod neighbourhood;
mod related;
mod sweep;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use neighbourhood::{Neighbourhood, Tier};
pub use sweep::history_of_lines;

use crate::base::error::Result;
use crate::base::meter::{self, Task};
use crate::data::{Change, File, Id, Trail};
use crate::engine::gather::case::{AncestorMessage, Case, CitedCommit, Findings, Profile, Touch, Wording};
use crate::repo::{Memo, Repo};
use crate::text::lines::Whitespace;
use crate::text::message::{Claims, Words, issue_references};
use crate::text::syntax::{Digest, Language, lines_with_word};

/// A name on more lines of the fixed files than this is too common for its arrival to mean anything.
const RARE_NAME_LINES: usize = 40;
/// Files of a commit that are read when only its message led to it.
const FILES_READ: usize = 12;
/// A message that names more commits is a changelog.
const MOST_CITED: usize = 6;
const STEPS_READ: usize = 60;

/// How far a search goes.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Revisions of the fix's largest file. Each further file gets fewer.
    pub revisions: usize,
    pub recent_commits: usize,
    /// No commit further back is read.
    pub horizon: u32,
}

/// The old blob, the new blob and the language.
type EditKey = (Option<Id>, Option<Id>, &'static str);

/// Holds what the searches of one batch share.
pub struct Searcher {
    digests: Memo<EditKey, Arc<Digest>>,
    wordings: Memo<Id, Arc<Wording>>,
}

impl Searcher {
    pub fn new() -> Self {
        Self {
            digests: Memo::new(192, |digest| digest.heap_bytes()),
            wordings: Memo::new(48, |wording| 100 + 6 * (wording.subject.iter().len() + wording.message.iter().len())),
        }
    }

    pub fn search(&self, case: &Case<'_>, profile: &Profile, reach: Reach) -> Result<Findings> {
        let mut findings = Findings::default();
        for step in case.repo.ancestors(&[case.parent]).take(reach.recent_commits) {
            let (id, distance) = step?;
            let wording = self.wording(case.repo, id)?;
            findings.wordings.extend((!wording.is_merge).then_some((id, distance, wording)));
        }
        meter::note(Task::Commits, case.parent, findings.wordings.len() as u32);
        for (order, &file) in profile.files.iter().enumerate() {
            self.sweep(
                case,
                profile,
                file,
                Reach { revisions: reach.revisions / (1 + order / 2), ..reach },
                &mut findings,
            )?;
        }
        self.search_related(case, profile, reach.horizon, &mut findings)?;
        let mut read: FxHashSet<Id> = findings.wordings.iter().map(|(id, ..)| *id).collect();
        for touch in findings.touches.iter().filter(|touch| read.insert(touch.commit)) {
            findings.wordings.push((touch.commit, touch.distance, self.wording(case.repo, touch.commit)?));
        }
        findings.messages = findings
            .wordings
            .iter()
            .cloned()
            .map(|(commit, distance, parsed)| AncestorMessage { commit, distance, parsed })
            .collect();
        Ok(findings)
    }

    /// Reads what a search and a trace from this commit will need, nearest first, for as long as `is_wanted`.
    pub fn read_ahead(&self, repo: &Repo, tip: Id, messages: usize, is_wanted: impl Fn() -> bool) -> Result<()> {
        for (read, step) in repo.ancestors(&[tip]).enumerate().take_while(|_| is_wanted()) {
            let (id, _) = step?;
            if read < messages { self.wording(repo, id).map(drop) } else { repo.read_ahead(id) }?;
        }
        Ok(())
    }

    /// Adds the edits on trails that lie beyond the sweep, or in files that the code moved from.
    pub fn include_steps(
        &self,
        case: &Case<'_>,
        profile: &Profile,
        trails: &[Trail],
        findings: &mut Findings,
    ) -> Result<()> {
        let mut known: BTreeSet<Id> = findings.touches.iter().map(|touch| touch.commit).collect();
        for step in
            trails.iter().flat_map(|trail| &trail.steps).filter(|step| known.insert(step.commit())).take(STEPS_READ)
        {
            let change = case.repo.last_change(&step.spot.version)?.change();
            let touch = self.touch(case.repo, profile, step.commit(), change, step.distance, step.distance as usize)?;
            findings.touches.extend(Some(touch).filter(|touch| !touch.digest.is_cosmetic));
            self.include_wording(case.repo, step.commit(), step.distance, findings)?;
        }
        Ok(())
    }

    /// Adds the edits of commits that only a message led to.
    pub fn include_commits(
        &self,
        case: &Case<'_>,
        profile: &Profile,
        commits: &[(Id, u32)],
        findings: &mut Findings,
    ) -> Result<()> {
        let is_kin = |change: &&Change| {
            case.files.iter().any(|file| file.language.family() == Language::of(change.path()).family())
        };
        let mut unread: Vec<(Id, u32, Vec<Change>)> = Vec::new();
        for &(commit, distance) in commits {
            self.include_wording(case.repo, commit, distance, findings)?;
            let kin: Vec<Change> =
                case.repo.changes(commit)?.iter().filter(is_kin).take(FILES_READ + 1).cloned().collect();
            let mut known = findings.touches.iter().map(|touch| touch.commit).chain(unread.iter().map(|one| one.0));
            if kin.len() <= FILES_READ && case.repo.parents(commit)?.len() == 1 && known.all(|id| id != commit) {
                unread.push((commit, distance, kin));
            }
        }
        // These files are only leads, so one that cannot be fetched or read is passed over.
        let _ = case.repo.prefetch_changes(unread.iter().flat_map(|(.., kin)| kin));
        for (commit, distance, kin) in unread {
            let changes = case.repo.paired(&kin).map(|patch| patch.changes).unwrap_or_default();
            let touches = changes
                .into_iter()
                .filter_map(|change| self.touch(case.repo, profile, commit, change, distance, distance as usize).ok());
            findings.touches.extend(touches.filter(|touch| !touch.digest.is_cosmetic));
        }
        Ok(())
    }

    fn include_wording(&self, repo: &Repo, commit: Id, distance: u32, findings: &mut Findings) -> Result<()> {
        if findings.wordings.iter().all(|known| known.0 != commit) {
            let parsed = self.wording(repo, commit)?;
            findings.wordings.push((commit, distance, parsed.clone()));
            findings.messages.push(AncestorMessage { commit, distance, parsed });
        }
        Ok(())
    }

    fn wording(&self, repo: &Repo, id: Id) -> Result<Arc<Wording>> {
        self.wordings.get_or(id, || {
            let commit = repo.commit(id)?;
            let claims = Claims::parse(&commit.message);
            let named = claims
                .culprits
                .iter()
                .map(|digits| (digits, true))
                .chain(claims.mentions.iter().map(|digits| (digits, false)));
            let cites: Vec<(Id, bool)> = named
                .take(MOST_CITED)
                .filter_map(|(digits, blames)| Some((repo.commit_cited(digits)?, blames)))
                .collect();
            Ok(Arc::new(Wording {
                subject: Words::of(&commit.subject()),
                message: Words::of_message(&commit.message),
                citations: cites.iter().map(|&(commit, is_blamed)| CitedCommit { commit, is_blamed }).collect(),
                cites,
                is_merge: repo.parents(id)?.len() > 1,
                issues: issue_references(&commit.message),
            }))
        })
    }

    fn touch(
        &self,
        repo: &Repo,
        profile: &Profile,
        commit: Id,
        change: Change,
        distance: u32,
        rank: usize,
    ) -> Result<Touch> {
        let blob = |side: &Option<File>| side.as_ref().map(|file| file.blob);
        if let (Some(old), Some(new)) = (blob(&change.old), blob(&change.new)) {
            meter::note(Task::Diffs, (old, new, Whitespace::Counts), 1);
        }
        let digest =
            self.digests.get_or((blob(&change.old), blob(&change.new), Language::of(change.path()).name), || {
                let diff = repo.file_diff(&change)?;
                Ok(Arc::new(Digest::new(diff.language, &diff.before, &diff.after, diff.hunks.iter())))
            })?;
        let mut introduces = Vec::new();
        for (index, name) in profile.names.iter().enumerate().filter(|(_, name)| name.occurrences <= RARE_NAME_LINES) {
            if let (1.., 0) = digest.names.get(name.key) {
                let before = change.old.as_ref().map(|old| repo.text(old.blob)).transpose()?;
                if before
                    .is_none_or(|before| lines_with_word(&before, 0..u32::MAX, name.text.as_bytes()).next().is_none())
                {
                    introduces.push(index);
                }
            }
        }
        Ok(Touch { commit, change, distance, rank, digest, local: None, introduces })
    }
}
