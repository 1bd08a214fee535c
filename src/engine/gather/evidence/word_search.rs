//! Finds the commits to which only their messages lead, so that they can be put on the shortlist.

use super::rarity::WordRarity;
use super::scale::log_count;
use crate::data::Id;
use crate::engine::gather::case::{Case, Findings, Profile, Wording};

/// A message that is less like the fix than this is no lead.
const LEAST_LIKENESS: f32 = 0.02;
/// Likeness falls with the number of words in a subject and with the logarithm of the distance. These are added first,
/// so that a very short subject or a very recent commit does not win for that alone.
const SUBJECT_LENGTH_OFFSET: f32 = 2.0;
const LOG_DISTANCE_OFFSET: f32 = 3.0;
/// Many commits can cite one issue, so only this many of the nearest are taken.
const MOST_CITING_COMMITS: usize = 3;

/// A commit's message, and how like the fix it is.
struct ScoredMessage<'a> {
    id: Id,
    distance: u32,
    wording: &'a Wording,
    likeness: f32,
}

#[deprecated(
    note = "use commits_worded_alike(profile, findings, &rarity, count); make `let rarity = WordRarity::in_messages(profile, findings)` once, and hand it on to build_shortlist"
)]
pub fn best_worded(profile: &Profile, findings: &Findings, count: usize) -> Vec<(Id, Option<u32>)> {
    commits_worded_alike(profile, findings, &WordRarity::in_messages(profile, findings), count)
}

#[deprecated(note = "use first_commits_with_rare_words(profile, findings, &rarity, count)")]
pub fn first_worded(profile: &Profile, findings: &Findings, count: usize) -> Vec<(Id, u32)> {
    first_commits_with_rare_words(profile, findings, &WordRarity::in_messages(profile, findings), count)
}

/// Returns up to `count` commits whose subjects come closest to the fix's message and code, with their distances. After
/// them come up to half as many commits that such messages cite, whose distances are not known.
pub fn commits_worded_alike(
    profile: &Profile,
    findings: &Findings,
    rarity: &WordRarity,
    count: usize,
) -> Vec<(Id, Option<u32>)> {
    let mut messages = Vec::new();
    for (id, distance, wording) in &findings.wordings {
        let likeness = likeness_to_fix(profile, rarity, wording, *distance);
        if likeness > LEAST_LIKENESS {
            messages.push(ScoredMessage { id: *id, distance: *distance, wording, likeness });
        }
    }
    messages.sort_by(|a, b| b.likeness.total_cmp(&a.likeness).then(a.distance.cmp(&b.distance)));
    let alike = messages.iter().take(count).map(|message| (message.id, Some(message.distance)));
    let cited = messages.iter().take(2 * count).flat_map(|message| &message.wording.cites).map(|&(id, _)| (id, None));
    alike.chain(cited.take(count / 2)).collect()
}

fn likeness_to_fix(profile: &Profile, rarity: &WordRarity, wording: &Wording, distance: u32) -> f32 {
    let parts_of_fix = [&profile.subject, &profile.message, &profile.code];
    let in_subject: f32 = parts_of_fix.iter().map(|part| rarity.shared(part, &wording.subject)).sum();
    let in_message = rarity.shared(&profile.subject, &wording.message);
    (in_subject + in_message)
        / (SUBJECT_LENGTH_OFFSET + wording.subject.iter().len() as f32).sqrt()
        / (LOG_DISTANCE_OFFSET + log_count(distance))
}

/// For each of the `count` rarest words of the fix's subject, returns the oldest commit whose subject has that word,
/// with its distance. That is often where a feature began.
pub fn first_commits_with_rare_words(
    profile: &Profile,
    findings: &Findings,
    rarity: &WordRarity,
    count: usize,
) -> Vec<(Id, u32)> {
    let mut first_commits = Vec::new();
    for word in profile.subject.iter() {
        let Some(word_rarity) = rarity.of(word) else { continue };
        first_commits.extend(first_subject_with(word, findings).map(|commit| (word_rarity, commit)));
    }
    first_commits.sort_by(|(a_rarity, _), (b_rarity, _)| b_rarity.total_cmp(a_rarity));
    first_commits.into_iter().take(count).map(|(_, commit)| commit).collect()
}

/// Returns the oldest commit read whose subject has the word, with its distance.
pub(super) fn first_subject_with(word: u32, findings: &Findings) -> Option<(Id, u32)> {
    let with_word = findings.wordings.iter().filter(|(_, _, wording)| wording.subject.contains(word));
    with_word.map(|(id, distance, _)| (*id, *distance)).max_by_key(|&(_, distance)| distance)
}

/// Returns the nearest few commits that cite an issue which the fix cites too, with their distances.
#[deprecated(note = "rename: commits_citing_same_issue")]
pub fn same_issue(case: &Case<'_>, findings: &Findings) -> impl Iterator<Item = (Id, u32)> + use<> {
    let mut commits = Vec::new();
    for (id, distance, wording) in &findings.wordings {
        if wording.issues.iter().any(|issue| case.subject.issues().contains(issue)) {
            commits.push((*id, *distance));
        }
    }
    commits.sort_by_key(|&(_, distance)| distance);
    commits.into_iter().take(MOST_CITING_COMMITS)
}
