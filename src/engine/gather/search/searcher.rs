//! Reading one commit's message, or one of its edits, through caches that all searches share.

use std::sync::Arc;

use super::message_text::MessageText;
use crate::base::error::Result;
use crate::base::meter::{self, WorkKind};
use crate::data::{Change, Id};
use crate::engine::gather::fix::{FixProfile, MessageTerms, PastEdit};
use crate::repo::{CacheKey, Memo, Repo, StoredId};
use crate::text::lines::Whitespace;
use crate::text::syntax::{EditSummary, Language, lines_with_word};

/// A name on more lines of the fixed files than this is too common for its arrival in a file to mean anything.
const RARE_NAME_LINES: usize = 40;

const DIGEST_CACHE_MEBIBYTES: u64 = 192;
const MESSAGE_CACHE_MEBIBYTES: u64 = 48;
/// The cache assumes that a parsed message takes this many bytes, and this many more for each word.
const BYTES_PER_MESSAGE: usize = 100;
const BYTES_PER_WORD: usize = 6;

/// Reads edits and messages for the searches in one repository, and caches them.
pub struct Searcher {
    digests: Memo<DigestKey, Arc<EditSummary>>,
    messages: Memo<Id, Arc<MessageTerms>>,
}

/// All that the digest of an edit depends on.
#[derive(PartialEq, Eq, Hash)]
struct DigestKey {
    old_blob: Option<Id>,
    new_blob: Option<Id>,
    language: &'static str,
}

/// One commit's change of one file that has yet to be read. `PastEdit` describes the fields.
pub(super) struct UnreadEdit {
    pub commit: Id,
    pub change: Change,
    pub distance: u32,
    pub revisions_back: usize,
}

impl Searcher {
    pub fn new() -> Self {
        Self {
            digests: Memo::new(DIGEST_CACHE_MEBIBYTES, |digest| digest.heap_bytes()),
            messages: Memo::new(MESSAGE_CACHE_MEBIBYTES, |terms| {
                BYTES_PER_MESSAGE + BYTES_PER_WORD * (terms.subject.iter().len() + terms.message.iter().len())
            }),
        }
    }

    /// Fills the caches with what a search and a trace from `tip` will need, nearest commit first, for as long as
    /// `is_wanted` says so. The messages of the first `messages` commits are parsed too.
    pub fn read_ahead(&self, repo: &Repo, tip: Id, messages: usize, is_wanted: impl Fn() -> bool) -> Result<()> {
        for (commits_read, ancestor) in repo.dag().ancestors(&[tip]).enumerate() {
            if !is_wanted() {
                break;
            }
            let id = ancestor?.id;
            if commits_read < messages {
                self.read_message(repo, id)?;
            } else {
                repo.read_ahead(id)?;
            }
        }
        Ok(())
    }

    pub(super) fn read_message(&self, repo: &Repo, id: Id) -> Result<Arc<MessageTerms>> {
        self.messages.get_or(id, || {
            let key = CacheKey::Message { commit: StoredId(id) };
            let text = repo.disk_cache.get_or(&key, || Ok(MessageText::of(&*repo.commit(id)?)))?;
            Ok(Arc::new(MessageTerms {
                citations: text.cited_commits(repo),
                subject: text.subject,
                message: text.message,
                is_merge: repo.parents(id)?.len() > 1,
                issues: text.issues,
            }))
        })
    }

    /// Reads what an edit adds and removes. Its proximity to the fix is left for the caller to fill in.
    pub(super) fn read_edit(&self, repo: &Repo, profile: &FixProfile, edit: UnreadEdit) -> Result<PastEdit> {
        let UnreadEdit { commit, change, distance, revisions_back } = edit;
        let old_blob = change.old.as_ref().map(|file| file.blob);
        let new_blob = change.new.as_ref().map(|file| file.blob);
        // The diff counts as work even when its digest is cached, so that the count does not depend on the cache.
        if let Some((old, new)) = old_blob.zip(new_blob) {
            meter::note(WorkKind::Diffs, (old, new, Whitespace::Counts), 1);
        }
        let language = Language::of(change.path()).name;
        let summarise = || {
            let diff = repo.file_diff(&change)?;
            Ok(EditSummary::new(diff.language, &diff.before, &diff.after, diff.hunks.iter()))
        };
        let digest = self.digests.get_or(DigestKey { old_blob, new_blob, language }, || {
            let key = CacheKey::EditSummary { old: old_blob.map(StoredId), new: new_blob.map(StoredId), language };
            repo.disk_cache.get_or(&key, summarise).map(Arc::new)
        })?;
        let introduces = introduced_names(repo, profile, old_blob, &digest)?;
        Ok(PastEdit { commit, change, distance, revisions_back, digest, proximity: None, introduces })
    }
}

/// Returns the indices of the profile's rare names that an edit adds to a file which did not hold them.
fn introduced_names(
    repo: &Repo,
    profile: &FixProfile,
    old_blob: Option<Id>,
    digest: &EditSummary,
) -> Result<Vec<usize>> {
    let mut introduced = Vec::new();
    for (index, name) in profile.names.iter().enumerate().filter(|(_, name)| name.occurrences <= RARE_NAME_LINES) {
        let times = digest.names.times(name.key);
        if times.added == 0 || times.removed > 0 {
            continue;
        }
        let was_there = match old_blob {
            Some(blob) => lines_with_word(&*repo.text(blob)?, 0..u32::MAX, name.text.as_bytes()).next().is_some(),
            None => false,
        };
        if !was_there {
            introduced.push(index);
        }
    }
    Ok(introduced)
}
