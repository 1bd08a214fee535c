//! Reading the earlier edits of files that define or call what the fix uses.
//!
//! Searching a whole tree for each fix would cost more than all the rest. The files that changed together with the
//! fixed ones, and their namesakes and neighbours, hold most definitions and callers. So those get votes, the best of
//! them are opened, and the few that hold the fix's distinctive names have their histories read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::searcher::{Searcher, UnreadEdit};
use crate::base::error::{Result, unless_damaged};
use crate::data::{File, FileVersion, Path};
use crate::engine::gather::fix::{FixIdentifier, FixProfile, PastEdit, PreparedFix, SearchResults};
use crate::repo::Repo;
use crate::text::lines::Text;
use crate::text::message::WordStems;
use crate::text::syntax::{Language, lines_with_word};

/// Only this many of the fix's names are looked for.
const MAX_NAMES: usize = 8;
/// A name is distinctive when it is at least this long, and at most this many lines of the fixed files hold it.
const SHORTEST_NAME: usize = 5;
const MAX_OCCURRENCES: usize = 12;

/// An edit of a fixed file votes if it is one of this many latest revisions, or if it changes a fixed function.
const RECENT_REVISIONS: usize = 10;
/// Only this many edits vote for the other files of their commits.
const MAX_VOTING_EDITS: usize = 40;
/// A commit of more files than this says nothing about which of them belong together.
const MAX_FILES_IN_VOTING_COMMIT: usize = 25;
/// The folders of this many of the fixed files are searched for neighbours.
const MAX_FOLDERS: usize = 2;
/// A neighbour with the same stem, such as `list.h` beside `list.c`, all but surely belongs to the fixed file.
const NAMESAKE_VOTE: f32 = 5.0;
/// A neighbour whose name the fix's message mentions counts about as much as one shared commit.
const MENTIONED_VOTE: f32 = 0.5;
/// Any other neighbour is opened only when there is room to spare.
const NEIGHBOUR_VOTE: f32 = 0.01;

/// This many of the files with the most votes are opened.
const FILES_OPENED: usize = 24;
/// Each name is worth 1, shared among the opened files that hold it. A file that scores less than this is dropped.
const MIN_SCORE: f32 = 0.25;
/// The histories of this many of the best files are read, each for this many revisions.
const FILES_FOLLOWED: usize = 4;
const MAX_REVISIONS: usize = 25;

/// A file that was opened, and which of the wanted names it holds.
struct OpenedFile {
    file: File,
    name_indices: Vec<usize>,
}

/// Adds to `results` the edits of related files that add or remove one of the fix's distinctive names.
pub fn search(
    searcher: &Searcher,
    fix: &PreparedFix<'_>,
    profile: &FixProfile,
    horizon: u32,
    results: &mut SearchResults,
) -> Result<()> {
    let repo = fix.repo;
    let names = distinctive_names(profile);
    if names.is_empty() {
        return Ok(());
    }
    let opened = open_files(repo, likely_files(fix, profile, results)?, &names)?;
    let starts: Vec<FileVersion> = best_files(&opened).map(|file| FileVersion::of(fix.parent, file)).collect();
    repo.prefetch_histories_within(&starts, horizon)?;
    for start in &starts {
        for (revisions_back, step) in repo.file_history(start).within(horizon).take(MAX_REVISIONS).enumerate() {
            let Some((distance, revision)) = unless_damaged(step)? else { break };
            if revision.parents.len() > 1 {
                continue;
            }
            let unread =
                UnreadEdit { commit: revision.version.commit, change: revision.change(), distance, revisions_back };
            if let Some(edit) = unless_damaged(searcher.read_edit(repo, profile, unread))?
                && names.iter().any(|name| adds_or_removes(&edit, name))
            {
                results.edits.push(edit);
            }
        }
    }
    Ok(())
}

fn adds_or_removes(edit: &PastEdit, name: &FixIdentifier) -> bool {
    let times = edit.digest.names.times(name.key);
    times.added > 0 || times.removed > 0
}

/// Returns the names worth looking for in other files. Those that the message mentions come first, then the longest.
fn distinctive_names(profile: &FixProfile) -> Vec<&FixIdentifier> {
    let is_distinctive = |name: &&FixIdentifier| {
        name.text.len() >= SHORTEST_NAME
            && name.occurrences <= MAX_OCCURRENCES
            && (name.gained || name.lost || name.is_fixed_function || name.in_message)
    };
    let mut names: Vec<&FixIdentifier> = profile.names.iter().filter(is_distinctive).collect();
    names.sort_by_key(|name| (!name.in_message, Reverse(name.text.len())));
    names.truncate(MAX_NAMES);
    names
}

/// Returns the files in the fix's languages that are likely to hold definitions and callers, likeliest first.
fn likely_files(fix: &PreparedFix<'_>, profile: &FixProfile, results: &SearchResults) -> Result<Vec<File>> {
    let fixed: Vec<&File> = profile.files.iter().filter_map(|&index| fix.files[index].change.old.as_ref()).collect();
    let mut votes = votes_from_shared_commits(fix.repo, results)?;
    for file in fixed.iter().take(MAX_FOLDERS) {
        for neighbour in fix.repo.files_beside(fix.parent, &file.path)? {
            *votes.entry(neighbour.path.clone()).or_default() +=
                vote_for_neighbour(&neighbour.path, &file.path, profile);
        }
    }
    let is_other_file_of_family = |path: &Path| {
        fixed.iter().any(|file| Language::of(&file.path).family() == Language::of(path).family())
            && fixed.iter().all(|file| file.path != *path)
    };
    let mut ranked: Vec<(Path, f32)> = votes.into_iter().filter(|(path, _)| is_other_file_of_family(path)).collect();
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked.iter().take(FILES_OPENED).filter_map(|(path, _)| fix.repo.file_at(fix.parent, path).transpose()).collect()
}

/// Returns votes for the files that changed together with the fixed ones. A smaller commit's vote counts for more.
fn votes_from_shared_commits(repo: &Repo, results: &SearchResults) -> Result<BTreeMap<Path, f32>> {
    let is_near_the_fix = |edit: &&PastEdit| {
        edit.revisions_back < RECENT_REVISIONS
            || edit.proximity.as_ref().is_some_and(|proximity| !proximity.functions.is_empty())
    };
    let mut votes: BTreeMap<Path, f32> = BTreeMap::new();
    for edit in results.edits.iter().filter(is_near_the_fix).take(MAX_VOTING_EDITS) {
        let changes = repo.changes(edit.commit)?;
        if changes.len() <= MAX_FILES_IN_VOTING_COMMIT {
            for change in changes.iter() {
                *votes.entry(change.path().clone()).or_default() += 1.0 / (changes.len() as f32).sqrt();
            }
        }
    }
    Ok(votes)
}

fn vote_for_neighbour(neighbour: &Path, fixed: &Path, profile: &FixProfile) -> f32 {
    if stem(neighbour) == stem(fixed) {
        NAMESAKE_VOTE
    } else if profile.message_words.shares_any(&WordStems::of_names(std::iter::once(stem(neighbour)))) {
        MENTIONED_VOTE
    } else {
        NEIGHBOUR_VOTE
    }
}

/// Returns the file's name up to its first dot.
fn stem(path: &Path) -> &[u8] {
    path.file_name().split(|&byte| byte == b'.').next().unwrap_or_default()
}

fn open_files(repo: &Repo, files: Vec<File>, names: &[&FixIdentifier]) -> Result<Vec<OpenedFile>> {
    repo.prefetch(files.iter().map(|file| file.blob))?;
    let mut opened = Vec::new();
    for file in files {
        // These files are only guesses, so one that cannot be read is passed over.
        let Ok(text) = repo.text(file.blob) else { continue };
        let name_indices = (0..names.len()).filter(|&index| holds(&text, names[index])).collect();
        opened.push(OpenedFile { file, name_indices });
    }
    Ok(opened)
}

fn holds(text: &Text, name: &FixIdentifier) -> bool {
    lines_with_word(text, 0..u32::MAX, name.text.as_bytes()).next().is_some()
}

/// Returns the files whose histories are worth reading: those that hold the most names that few others hold.
fn best_files(opened: &[OpenedFile]) -> impl Iterator<Item = &File> {
    let holders_of = |name: &usize| opened.iter().filter(|other| other.name_indices.contains(name)).count() as f32;
    let mut ranked: Vec<(f32, &File)> = Vec::new();
    for OpenedFile { file, name_indices } in opened {
        ranked.push((name_indices.iter().map(|name| 1.0 / holders_of(name)).sum(), file));
    }
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().filter(|(score, _)| *score >= MIN_SCORE).take(FILES_FOLLOWED).map(|(_, file)| file)
}
