//! Signals about the rare words that a commit's message or code shares with the fix, and about the commits that other
//! messages cite. Rarity is judged among the commits that were read for this fix.

use super::candidate::{CandidateTable, UnrankedCandidate};
use super::rarity::WordRarity;
use super::scale::{add_to_log, flag, log_count, share_of};
use super::strength;
use super::word_search::{commits_citing_same_issue, first_subject_with};
use crate::data::{EvidenceKind, Id, Signal};
use crate::engine::gather::fix::{FixProfile, MessageTerms, PreparedFix, SearchResults};
use crate::text::message::WordStems;

/// A sum of rarities becomes small when it is divided by the size of one text, or of two. These factors bring it back
/// to about the size of the other signals.
const GAIN_AFTER_ONE_DIVISION: f32 = 3.0;
const GAIN_AFTER_TWO_DIVISIONS: f32 = 10.0;
/// A shared word must be rarer than this to appear in a sentence.
const RARE_WORD: f32 = 0.3;
/// A message that only mentions a commit counts as this share of one that blames it.
const MENTION_SHARE: f32 = 0.5;
/// A new file is the first to have every word that it holds, so that counts for less.
const NEW_FILE_DISCOUNT: f32 = 0.5;
/// A sentence names a commit by this many digits of its hash.
const HASH_DIGITS: usize = 12;

pub(super) fn add_signals(
    profile: &FixProfile,
    results: &SearchResults,
    in_messages: &WordRarity,
    table: &mut CandidateTable,
) {
    for message in &results.messages {
        if let Some(candidate) = table.get_mut(message.commit) {
            compare_message(profile, in_messages, &message.parsed, candidate);
        }
    }
    add_citations(profile, results, in_messages, table);
    let in_code = WordRarity::in_added_code(profile, results);
    add_first_in_code(profile, results, &in_code, table);
    add_first_in_subject(profile, results, in_messages, table);
    compare_added_code(profile, results, &in_code, table);
}

/// Returns the square root of the number of words. A longer text shares more words by chance, so sums are divided by
/// it.
fn text_size(words: &WordStems) -> f32 {
    (words.iter().len().max(1) as f32).sqrt()
}

/// Compares a candidate's subject and whole message with the fix's subject, message and code.
fn compare_message(
    profile: &FixProfile,
    rarity: &WordRarity,
    parsed: &MessageTerms,
    candidate: &mut UnrankedCandidate,
) {
    let MessageTerms { subject, message, .. } = parsed;
    let shared_with_message = |of_fix: &WordStems| {
        (GAIN_AFTER_TWO_DIVISIONS * rarity.shared(of_fix, message) / text_size(message) / text_size(of_fix)).ln_1p()
    };
    let covered = subject
        .iter()
        .filter(|&word| profile.message_words.contains(word) || profile.code_words.contains(word))
        .count();
    let signals = &mut candidate.signals;
    signals[Signal::SubjectInSubject] = rarity.shared(&profile.subject_words, subject).ln_1p();
    signals[Signal::SubjectInMessage] = rarity.shared(&profile.message_words, subject).ln_1p();
    signals[Signal::SubjectInCode] = rarity.shared(&profile.code_words, subject).ln_1p();
    signals[Signal::SubjectCovered] = share_of(covered, 1 + subject.iter().len());
    signals[Signal::MessageHasSubject] = rarity.shared(&profile.subject_words, message).ln_1p();
    signals[Signal::MessageInMessage] = shared_with_message(&profile.message_words);
    signals[Signal::MessageInCode] = shared_with_message(&profile.code_words);
    signals[Signal::Repairs] = flag(parsed.citations.iter().any(|cited| cited.is_blamed));

    let shared_words = subject.iter().filter_map(|word| Some((word, rarity.of(word)?)));
    candidate.rare_words = shared_words.filter(|&(_, word_rarity)| word_rarity > RARE_WORD).collect();
}

/// Credits the candidates that other commits blame or mention, the more so when those commits resemble the fix.
fn add_citations(profile: &FixProfile, results: &SearchResults, rarity: &WordRarity, table: &mut CandidateTable) {
    for citer in &results.messages {
        for cited in &citer.parsed.citations {
            let Some(candidate) = table.get_mut(cited.commit) else { continue };
            let message = &citer.parsed.message;
            let likeness =
                (rarity.shared(&profile.subject_words, message) + rarity.shared(&profile.code_words, message)).ln_1p();
            add_to_log(&mut candidate.signals[Signal::TimesFixed], if cited.is_blamed { 1.0 } else { MENTION_SHARE });
            candidate.signals.raise(Signal::CitedAlike, likeness);
            candidate.signals.raise(Signal::CitedRecently, 1.0 / (1.0 + log_count(citer.distance)));

            let strength = strength::CITATION + strength::LIKE_CITATION_BONUS * likeness;
            let claim = if cited.is_blamed { "names it as the cause of a bug" } else { "mentions it" };
            candidate.add_sentence(strength, EvidenceKind::Citation, || {
                format!("the message of {} {claim}", citer.commit.to_hex_with_len(HASH_DIGITS))
            });
        }
    }
}

/// Credits the oldest commit whose code has each word of the fix's message, since a feature may have begun there.
fn add_first_in_code(profile: &FixProfile, results: &SearchResults, in_code: &WordRarity, table: &mut CandidateTable) {
    for word in profile.message_words.iter() {
        let with_word = results.edits.iter().filter(|edit| edit.digest.words.contains(word));
        let Some(first) = with_word.max_by_key(|edit| edit.distance) else { continue };
        let Some(candidate) = table.get_mut(first.commit) else { continue };
        let Some(rarity) = in_code.of(word) else { continue };
        let credit = rarity.sqrt() * if first.change.old.is_none() { NEW_FILE_DISCOUNT } else { 1.0 };
        let scaled = GAIN_AFTER_ONE_DIVISION * credit / text_size(&profile.message_words);
        add_to_log(&mut candidate.signals[Signal::FirstForMessage], scaled);
        if profile.subject_words.contains(word) {
            add_to_log(&mut candidate.signals[Signal::FirstInCode], credit);
        }
    }
}

/// Credits the oldest commit whose subject has each word of the fix's subject, for the same reason.
fn add_first_in_subject(
    profile: &FixProfile,
    results: &SearchResults,
    in_messages: &WordRarity,
    table: &mut CandidateTable,
) {
    for word in profile.message_words.iter().filter(|&word| profile.subject_words.contains(word)) {
        let Some((first, _)) = first_subject_with(word, results) else { continue };
        let Some(candidate) = table.get_mut(first) else { continue };
        let Some(rarity) = in_messages.of(word) else { continue };
        add_to_log(&mut candidate.signals[Signal::FirstInSubject], rarity.sqrt());
    }
}

/// Compares the names that each candidate adds with the fix's subject and message.
fn compare_added_code(profile: &FixProfile, results: &SearchResults, in_code: &WordRarity, table: &mut CandidateTable) {
    for edit in &results.edits {
        let Some(candidate) = table.get_mut(edit.commit) else { continue };
        let added = &edit.digest.words;
        let damping = text_size(added).sqrt();
        let with_subject = GAIN_AFTER_ONE_DIVISION * in_code.shared(&profile.subject_words, added) / damping;
        let with_message = GAIN_AFTER_TWO_DIVISIONS * in_code.shared(&profile.message_words, added)
            / damping
            / text_size(&profile.message_words);
        candidate.signals.raise(Signal::CodeInSubject, with_subject.ln_1p());
        candidate.signals.raise(Signal::CodeInMessage, with_message.ln_1p());
    }
}

/// Gives a sentence to each of the `kept` commits that is among the nearest to cite one of the fix's issues.
pub(super) fn note_shared_issues(
    fix: &PreparedFix<'_>,
    results: &SearchResults,
    kept: &[(Id, u32)],
    table: &mut CandidateTable,
) {
    for (id, _) in commits_citing_same_issue(fix, results).filter(|commit| kept.contains(commit)) {
        let own_messages = results.messages.iter().filter(|message| message.commit == id);
        let mut cited = own_messages.flat_map(|message| &message.parsed.issues);
        let Some(issue) = cited.find(|issue| fix.subject.issues().contains(issue)) else { continue };
        let Some(candidate) = table.get_mut(id) else { continue };
        candidate.add_sentence(strength::SHARED_ISSUE, EvidenceKind::Issue, || {
            format!("its message cites {issue}, as the fix's does")
        });
    }
}
