//! Pickaxe: the fix's rare names, expressions and lines, looked up in what each commit added and removed.

use std::collections::BTreeMap;

use super::{Suspects, quoted};
use crate::data::{EvidenceKind, Id, Signal, Source};
use crate::gather::case::{Findings, Name, Phrase, Profile, Touch};
use crate::text::syntax::{Counts, Digest};

#[derive(Clone, Copy, PartialEq)]
enum Deed {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Anywhere,
    NearTheFix,
}

/// The signal to set, its terms, what must have been done with them and where, and the strength and end of its sentence.
type Check<'a> = (Signal, &'a [&'a Uses<'a>], Deed, Scope, f32, &'static str);

/// For each term, the commits that added or removed it.
struct Uses<'a> {
    text: &'a str,
    /// Rather than a line or an expression.
    is_name: bool,
    /// Each with its change in count: anywhere, and near the fix.
    touches: Vec<(&'a Touch, i32, i32)>,
}

impl<'a> Uses<'a> {
    fn find(findings: &'a Findings, key: u32, text: &'a str, counts: fn(&Digest) -> &Counts) -> Self {
        let net = |digest: &Digest| {
            let (added, removed) = counts(digest).get(key);
            i32::from(added) - i32::from(removed)
        };
        let uses = |touch: &'a Touch| {
            (touch, net(&touch.digest), touch.local.as_ref().and_then(|local| local.digest.as_ref()).map_or(0, net))
        };
        Self {
            text,
            is_name: false,
            touches: findings
                .touches
                .iter()
                .map(uses)
                .filter(|&(_, anywhere, near)| anywhere != 0 || near != 0)
                .collect(),
        }
    }

    /// A term that few commits touch points harder at each of them.
    fn rarity(&self) -> f32 {
        1.0 / (self.touches.len().max(1) as f32).powf(0.7)
    }
}

pub(super) fn weigh(profile: &Profile, findings: &Findings, suspects: &mut Suspects) {
    use Deed::{Added, Changed, Removed};
    use Scope::{Anywhere, NearTheFix};
    use Signal::*;
    let (new_lines, old_lines) = split(findings, &profile.lines, |digest| &digest.lines);
    let (new_runs, old_runs) = split(findings, &profile.expressions, |digest| &digest.expressions);
    let names: Vec<Uses<'_>> = profile
        .names
        .iter()
        .map(|name| Uses { is_name: true, ..Uses::find(findings, name.key, &name.text, |digest| &digest.names) })
        .collect();
    let named = |wanted: fn(&Name) -> bool| {
        names.iter().zip(&profile.names).filter(|(_, name)| wanted(name)).map(|(uses, _)| uses).collect::<Vec<_>>()
    };
    let (new_lines, old_lines, new_runs, old_runs): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        (new_lines.iter().collect(), old_lines.iter().collect(), new_runs.iter().collect(), old_runs.iter().collect());
    let new_names = named(|name| name.gained);
    const PUT_BACK: &str = "which the fix puts back";
    #[rustfmt::skip]
    let checks: [Check<'_>; 17] = [
        (RemovedLine, &new_lines, Removed, Anywhere, 0.9, PUT_BACK),
        (RemovedLineLocal, &new_lines, Removed, NearTheFix, 1.5, PUT_BACK),
        (AddedLine, &old_lines, Added, Anywhere, 0.0, ""),
        (AddedLikeLine, &new_lines, Added, Anywhere, 0.4, "which the fix repeats"),
        (RemovedExpression, &new_runs, Removed, Anywhere, 0.5, PUT_BACK),
        (RemovedExpressionLocal, &new_runs, Removed, NearTheFix, 0.8, PUT_BACK),
        (AddedExpression, &old_runs, Added, Anywhere, 0.0, ""),
        (AddedLikeExpression, &new_runs, Added, Anywhere, 0.3, "which the fix repeats"),
        (RemovedName, &new_names, Removed, Anywhere, 0.3, "which the fix starts to use"),
        (RemovedNameLocal, &new_names, Removed, NearTheFix, 0.6, "which the fix starts to use"),
        (AddedNewName, &new_names, Added, Anywhere, 0.3, "which the fix starts to use"),
        (AddedNewNameLocal, &new_names, Added, NearTheFix, 0.0, ""),
        (AddedOldName, &named(|name| name.lost), Added, Anywhere, 0.0, ""),
        (AddedLineName, &named(|name| name.on_changed_line), Added, Anywhere, 0.0, ""),
        (AddedNearbyName, &named(|name| name.nearby), Added, Anywhere, 0.0, ""),
        (ChangedMessageName, &named(|name| name.in_message), Changed, Anywhere, 0.3, "which the fix's message names"),
        (ChangedCalls, &named(|name| name.is_fixed_function), Changed, Anywhere, 0.0, ""),
    ];
    for (signal, terms, deed, scope, strength, relation) in checks {
        let mut sums: BTreeMap<Id, (f32, &Touch)> = BTreeMap::new();
        for term in terms {
            for &(touch, anywhere, near) in &term.touches {
                let net = if scope == NearTheFix { near } else { anywhere };
                if net == 0 || (deed != Changed && (net > 0) != (deed == Added)) {
                    continue;
                }
                sums.entry(touch.commit).or_insert((0.0, touch)).0 += term.rarity();
                // A scrap of an expression, or a plain word, turns up in unrelated code by chance.
                let tells = scope == NearTheFix || term.text.len() >= if term.is_name { 8 } else { 16 };
                if tells && strength * term.rarity() >= 0.15 {
                    let verb = if net > 0 { "added" } else { "removed" };
                    let what = if term.is_name { "a use of " } else { "" };
                    let sentence = || format!("{verb} {what}{}{}, {relation}", quoted(term.text), elsewhere(touch));
                    suspects.get(touch.commit, touch.distance, Source::Search).note(
                        strength * term.rarity(),
                        EvidenceKind::Search,
                        sentence,
                    );
                }
            }
        }
        for (id, (sum, touch)) in sums {
            suspects.get(id, touch.distance, Source::Search).signals[signal] =
                (sum / (terms.len() as f32).sqrt()).ln_1p();
        }
    }
    introductions(profile, findings, suspects);
}

fn split<'a>(
    findings: &'a Findings,
    phrases: &'a [Phrase],
    counts: fn(&Digest) -> &Counts,
) -> (Vec<Uses<'a>>, Vec<Uses<'a>>) {
    let uses = |gained: bool| {
        phrases
            .iter()
            .filter(|phrase| phrase.gained == gained)
            .map(|phrase| Uses::find(findings, phrase.key, &phrase.text, counts))
            .collect()
    };
    (uses(true), uses(false))
}

fn elsewhere(touch: &Touch) -> String {
    if touch.local.is_none() { format!(" in {}", touch.change.path()) } else { String::new() }
}

/// Commits that brought one of the fix's names into a file that had none of it.
fn introductions(profile: &Profile, findings: &Findings, suspects: &mut Suspects) {
    type Role = fn(&Name) -> bool;
    let roles: [(Signal, Role, &str); 4] = [
        (Signal::IntroducedNewName, |name| name.gained, "which the fix starts to use"),
        (Signal::IntroducedOldName, |name| name.lost, "which the fix drops"),
        (Signal::IntroducedMessageName, |name| name.in_message, "which the fix's message names"),
        (Signal::IntroducedLineName, |name| name.on_changed_line, ""),
    ];
    for (signal, has_role, relation) in roles {
        let with_role = profile.names.iter().filter(|name| has_role(name)).count() as f32;
        for touch in &findings.touches {
            // A new file brings in every name that it holds, so that says less.
            let weight =
                if touch.change.old.is_none() { 0.4 } else { 1.0 } * if touch.local.is_none() { 0.6 } else { 1.0 };
            let names: Vec<&Name> =
                touch.introduces.iter().map(|&index| &profile.names[index]).filter(|name| has_role(name)).collect();
            if let Some(longest) = names.iter().max_by_key(|name| name.text.len()) {
                let suspect = suspects.get(touch.commit, touch.distance, Source::Search);
                suspect.signals.raise(signal, (weight * names.len() as f32 / with_role.sqrt()).ln_1p());
                if !relation.is_empty() && touch.change.old.is_some() && longest.text.len() > 4 {
                    let sentence =
                        || format!("brought {} into {}, {relation}", quoted(&longest.text), touch.change.path());
                    suspect.note(weight * 0.45, EvidenceKind::Search, sentence);
                }
            }
        }
    }
}
