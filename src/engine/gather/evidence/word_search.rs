//! Finds the commits to which only their messages lead, so that they can be put on the shortlist.

use super::rarity::WordRarity;
use super::scale::log_count;
use crate::data::Id;
use crate::engine::gather::fix::{AncestorMessage, FixProfile, PreparedFix, SearchResults};

/// A message that is less like the fix than this is no lead.
const MIN_LIKENESS: f32 = 0.02;
/// Likeness falls with the number of words in a subject and with the logarithm of the distance. These are added first,
/// so that a very short subject or a very recent commit does not win for that alone.
const SUBJECT_LENGTH_OFFSET: f32 = 2.0;
const LOG_DISTANCE_OFFSET: f32 = 3.0;
/// Many commits can cite one issue, so only this many of the nearest are taken.
const MAX_CITING_COMMITS: usize = 3;

/// Returns up to `count` commits whose subjects come closest to the fix's message and code, with their distances. After
/// them come up to half as many commits that such messages cite, whose distances are not known.
pub fn commits_worded_alike(
    profile: &FixProfile,
    results: &SearchResults,
    rarity: &WordRarity,
    count: usize,
) -> Vec<(Id, Option<u32>)> {
    let mut scored: Vec<(f32, &AncestorMessage)> = Vec::new();
    for message in &results.messages {
        let likeness = likeness_to_fix(profile, rarity, message);
        if likeness > MIN_LIKENESS {
            scored.push((likeness, message));
        }
    }
    scored
        .sort_by(|(a_likeness, a), (b_likeness, b)| b_likeness.total_cmp(a_likeness).then(a.distance.cmp(&b.distance)));
    let best_first = scored.iter().map(|&(_, message)| message);
    let alike = best_first.clone().take(count).map(|message| (message.commit, Some(message.distance)));
    let citations = best_first.take(2 * count).flat_map(|message| &message.parsed.citations);
    alike.chain(citations.take(count / 2).map(|cited| (cited.commit, None))).collect()
}

fn likeness_to_fix(profile: &FixProfile, rarity: &WordRarity, message: &AncestorMessage) -> f32 {
    let parsed = &message.parsed;
    let parts_of_fix = [&profile.subject_words, &profile.message_words, &profile.code_words];
    let in_subject: f32 = parts_of_fix.iter().map(|part| rarity.shared(part, &parsed.subject)).sum();
    let in_message = rarity.shared(&profile.subject_words, &parsed.message);
    (in_subject + in_message)
        / (SUBJECT_LENGTH_OFFSET + parsed.subject.iter().len() as f32).sqrt()
        / (LOG_DISTANCE_OFFSET + log_count(message.distance))
}

/// For each of the `count` rarest words of the fix's subject, returns the oldest commit whose subject has that word,
/// with its distance. That is often where a feature began.
pub fn first_commits_with_rare_words(
    profile: &FixProfile,
    results: &SearchResults,
    rarity: &WordRarity,
    count: usize,
) -> Vec<(Id, u32)> {
    let mut first_commits = Vec::new();
    for word in profile.subject_words.iter() {
        let Some(word_rarity) = rarity.of(word) else { continue };
        first_commits.extend(first_subject_with(word, results).map(|commit| (word_rarity, commit)));
    }
    first_commits.sort_by(|(a_rarity, _), (b_rarity, _)| b_rarity.total_cmp(a_rarity));
    first_commits.into_iter().take(count).map(|(_, commit)| commit).collect()
}

/// Returns the oldest commit read whose subject has the word, with its distance.
pub(super) fn first_subject_with(word: u32, results: &SearchResults) -> Option<(Id, u32)> {
    let with_word = results.messages.iter().filter(|message| message.parsed.subject.contains(word));
    with_word.map(|message| (message.commit, message.distance)).max_by_key(|&(_, distance)| distance)
}

/// Returns the nearest few commits that cite an issue which the fix cites too, with their distances.
pub fn commits_citing_same_issue(
    fix: &PreparedFix<'_>,
    results: &SearchResults,
) -> impl Iterator<Item = (Id, u32)> + use<> {
    let mut commits = Vec::new();
    for message in &results.messages {
        if message.parsed.issues.iter().any(|issue| fix.subject.issues().contains(issue)) {
            commits.push((message.commit, message.distance));
        }
    }
    commits.sort_by_key(|&(_, distance)| distance);
    commits.into_iter().take(MAX_CITING_COMMITS)
}
