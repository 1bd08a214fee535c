//! Rare words that a commit shares with the fix. Rarity is judged among the commits met for this fix.

use std::sync::Arc;

use super::rarity::WordRarity;
use super::{Suspects, flag, log};
use crate::data::{EvidenceKind, Id, Signal};
use crate::engine::gather::case::{Case, Findings, Profile, Wording};
use crate::text::message::Words;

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

/// Commits that only messages lead to: those whose subjects come closest to the fix's message and code, and those that
/// such commits blame. The distances of the latter are not known.
pub fn commits_worded_alike(
    profile: &Profile,
    findings: &Findings,
    rarity: &WordRarity,
    count: usize,
) -> Vec<(Id, Option<u32>)> {
    let likeness = |(_, distance, wording): &(Id, u32, Arc<Wording>)| {
        let shared: f32 = [&profile.subject, &profile.message, &profile.code]
            .iter()
            .map(|ours| rarity.shared(ours, &wording.subject))
            .sum();
        (shared + rarity.shared(&profile.subject, &wording.message))
            / (2.0 + wording.subject.iter().len() as f32).sqrt()
            / (3.0 + log(*distance))
    };
    let mut scored: Vec<_> =
        findings.wordings.iter().map(|entry| (likeness(entry), entry)).filter(|(score, _)| *score > 0.02).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.1.cmp(&b.1.1)));
    let alike = scored.iter().take(count).map(|(_, (id, distance, _))| (*id, Some(*distance)));
    let blamed =
        scored.iter().take(2 * count).flat_map(|(_, (_, _, wording))| &wording.cites).map(|(id, _)| (*id, None));
    alike.chain(blamed.take(count / 2)).collect()
}

/// For each of the rarest words of the fix's subject, the oldest commit whose subject has it: where a feature began.
pub fn first_commits_with_rare_words(
    profile: &Profile,
    findings: &Findings,
    rarity: &WordRarity,
    count: usize,
) -> Vec<(Id, u32)> {
    let mut firsts: Vec<(f32, (Id, u32))> =
        profile.subject.iter().filter_map(|word| Some((rarity.of(word)?, first_with(word, findings)?))).collect();
    firsts.sort_by(|a, b| b.0.total_cmp(&a.0));
    firsts.into_iter().take(count).map(|(_, first)| first).collect()
}

fn first_with(word: u32, findings: &Findings) -> Option<(Id, u32)> {
    let having = findings.wordings.iter().filter(|(_, _, wording)| wording.subject.contains(word));
    having.map(|(id, distance, _)| (*id, *distance)).max_by_key(|(_, distance)| *distance)
}

/// The nearest few commits that cite an issue which the fix cites, with their distances.
#[deprecated(note = "rename: commits_citing_same_issue")]
pub fn same_issue(case: &Case<'_>, findings: &Findings) -> impl Iterator<Item = (Id, u32)> + use<> {
    let cites_it = |wording: &Wording| wording.issues.iter().any(|issue| case.subject.issues().contains(issue));
    let mut found: Vec<(Id, u32)> = findings
        .wordings
        .iter()
        .filter(|(_, _, wording)| cites_it(wording))
        .map(|(id, distance, _)| (*id, *distance))
        .collect();
    found.sort_by_key(|(_, distance)| *distance);
    found.into_iter().take(3)
}

pub(super) fn weigh(profile: &Profile, findings: &Findings, rarity: &WordRarity, suspects: &mut Suspects) {
    let root = |words: &Words| (words.iter().len().max(1) as f32).sqrt();
    for (id, _, wording) in &findings.wordings {
        let Some(suspect) = suspects.0.get_mut(id) else { continue };
        let (subject, message) = (&wording.subject, &wording.message);
        let signals = &mut suspect.signals;
        signals[Signal::SubjectInSubject] = rarity.shared(&profile.subject, subject).ln_1p();
        signals[Signal::SubjectInMessage] = rarity.shared(&profile.message, subject).ln_1p();
        signals[Signal::SubjectInCode] = rarity.shared(&profile.code, subject).ln_1p();
        signals[Signal::MessageHasSubject] = rarity.shared(&profile.subject, message).ln_1p();
        signals[Signal::MessageInMessage] =
            (10.0 * rarity.shared(&profile.message, message) / root(message) / root(&profile.message)).ln_1p();
        signals[Signal::MessageInCode] =
            (10.0 * rarity.shared(&profile.code, message) / root(message) / root(&profile.code)).ln_1p();
        signals[Signal::Repairs] = flag(wording.cites.iter().any(|(_, blames)| *blames));
        let covered =
            subject.iter().filter(|&word| profile.message.contains(word) || profile.code.contains(word)).count();
        signals[Signal::SubjectCovered] = covered as f32 / (1 + subject.iter().len()) as f32;
        suspect.rare_words = subject
            .iter()
            .filter_map(|word| Some((word, rarity.of(word)?)))
            .filter(|(_, rarity)| *rarity > 0.3)
            .collect();
    }
    for (citer, distance, wording) in &findings.wordings {
        for (id, blames) in &wording.cites {
            let Some(suspect) = suspects.0.get_mut(id) else { continue };
            let alike = (rarity.shared(&profile.subject, &wording.message)
                + rarity.shared(&profile.code, &wording.message))
            .ln_1p();
            suspect.signals[Signal::TimesFixed] =
                (suspect.signals[Signal::TimesFixed].exp() + if *blames { 1.0 } else { 0.5 }).ln();
            suspect.signals.raise(Signal::CitedAlike, alike);
            suspect.signals.raise(Signal::CitedRecently, 1.0 / (1.0 + log(*distance)));
            let relation = if *blames { "names it as the cause of a bug" } else { "mentions it" };
            suspect.note(0.2 + 0.2 * alike, EvidenceKind::Citation, || {
                format!("the message of {} {relation}", citer.to_hex_with_len(12))
            });
        }
    }
    let in_code = WordRarity::in_added_code(profile, findings);
    firsts(profile, findings, rarity, &in_code, suspects);
    for touch in &findings.touches {
        let Some(suspect) = suspects.0.get_mut(&touch.commit) else { continue };
        let words = &touch.digest.words;
        let damping = root(words).sqrt();
        suspect.signals.raise(Signal::CodeInSubject, (3.0 * in_code.shared(&profile.subject, words) / damping).ln_1p());
        suspect.signals.raise(
            Signal::CodeInMessage,
            (10.0 * in_code.shared(&profile.message, words) / damping / root(&profile.message)).ln_1p(),
        );
    }
}

/// Where a feature began: the oldest commit met whose subject or code has one of the fix's words.
fn firsts(
    profile: &Profile,
    findings: &Findings,
    in_messages: &WordRarity,
    in_code: &WordRarity,
    suspects: &mut Suspects,
) {
    let mut credit = |id: Option<Id>, signal: Signal, amount: f32| {
        if let Some(suspect) = id.and_then(|id| suspects.0.get_mut(&id)) {
            suspect.signals[signal] = (suspect.signals[signal].exp() + amount).ln();
        }
    };
    for word in profile.message.iter() {
        let first = findings
            .touches
            .iter()
            .filter(|touch| touch.digest.words.contains(word))
            .max_by_key(|touch| touch.distance);
        // A new file is first for every word that it holds.
        let amount = first.map_or(0.0, |touch| {
            in_code.of(word).unwrap_or(0.0).sqrt() * if touch.change.old.is_none() { 0.5 } else { 1.0 }
        });
        credit(
            first.map(|touch| touch.commit),
            Signal::FirstForMessage,
            3.0 * amount / (profile.message.iter().len() as f32).sqrt(),
        );
        if profile.subject.contains(word) {
            credit(first.map(|touch| touch.commit), Signal::FirstInCode, amount);
            credit(
                first_with(word, findings).map(|(id, _)| id),
                Signal::FirstInSubject,
                in_messages.of(word).unwrap_or(0.0).sqrt(),
            );
        }
    }
}
