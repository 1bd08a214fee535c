//! Pickaxe: the fix's rare names, expressions and lines, looked up in what each commit added and removed.

use std::collections::BTreeMap;

use super::Suspects;
use super::sentences::{Edit, Fact, Occurrence, Relation, Term};
use crate::data::{FoundBy, Id, Signal};
use crate::engine::gather::case::{Findings, Name, Phrase, Profile, Touch};
use crate::text::syntax::Digest;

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

/// The signal to set, its terms, what must have been done with them and where, and the strength of its sentence.
type Check<'a> = (Signal, &'a [&'a Uses<'a>], Deed, Scope, f32);

/// For each term, the commits that added or removed it.
struct Uses<'a> {
    term: Term,
    key: u32,
    text: &'a str,
    /// Each with its change in count: anywhere, and near the fix.
    touches: Vec<(&'a Touch, i32, i32)>,
}

impl<'a> Uses<'a> {
    fn find(findings: &'a Findings, term: Term, key: u32, text: &'a str) -> Self {
        let net = |digest: &Digest| {
            let counts = match term {
                Term::Line => &digest.lines,
                Term::Expression => &digest.expressions,
                Term::Name => &digest.names,
            };
            let (added, removed) = counts.get(key);
            i32::from(added) - i32::from(removed)
        };
        let uses = |touch: &'a Touch| {
            (touch, net(&touch.digest), touch.local.as_ref().and_then(|local| local.digest.as_ref()).map_or(0, net))
        };
        Self {
            term,
            key,
            text,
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
    let (new_lines, old_lines) = split(findings, &profile.lines, Term::Line);
    let (new_runs, old_runs) = split(findings, &profile.expressions, Term::Expression);
    let names: Vec<Uses<'_>> =
        profile.names.iter().map(|name| Uses::find(findings, Term::Name, name.key, &name.text)).collect();
    let named = |wanted: fn(&Name) -> bool| {
        names.iter().zip(&profile.names).filter(|(_, name)| wanted(name)).map(|(uses, _)| uses).collect::<Vec<_>>()
    };
    let (new_lines, old_lines, new_runs, old_runs): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        (new_lines.iter().collect(), old_lines.iter().collect(), new_runs.iter().collect(), old_runs.iter().collect());
    let new_names = named(|name| name.gained);
    #[rustfmt::skip]
    let checks: [Check<'_>; 17] = [
        (RemovedLine, &new_lines, Removed, Anywhere, 0.9),
        (RemovedLineLocal, &new_lines, Removed, NearTheFix, 1.5),
        (AddedLine, &old_lines, Added, Anywhere, 0.0),
        (AddedLikeLine, &new_lines, Added, Anywhere, 0.4),
        (RemovedExpression, &new_runs, Removed, Anywhere, 0.5),
        (RemovedExpressionLocal, &new_runs, Removed, NearTheFix, 0.8),
        (AddedExpression, &old_runs, Added, Anywhere, 0.0),
        (AddedLikeExpression, &new_runs, Added, Anywhere, 0.3),
        (RemovedName, &new_names, Removed, Anywhere, 0.3),
        (RemovedNameLocal, &new_names, Removed, NearTheFix, 0.6),
        (AddedNewName, &new_names, Added, Anywhere, 0.3),
        (AddedNewNameLocal, &new_names, Added, NearTheFix, 0.0),
        (AddedOldName, &named(|name| name.lost), Added, Anywhere, 0.0),
        (AddedLineName, &named(|name| name.on_changed_line), Added, Anywhere, 0.0),
        (AddedNearbyName, &named(|name| name.nearby), Added, Anywhere, 0.0),
        (ChangedMessageName, &named(|name| name.in_message), Changed, Anywhere, 0.3),
        (ChangedCalls, &named(|name| name.is_fixed_function), Changed, Anywhere, 0.0),
    ];
    for (signal, terms, deed, scope, strength) in checks {
        let mut sums: BTreeMap<Id, (f32, &Touch)> = BTreeMap::new();
        for term in terms {
            for &(touch, anywhere, near) in &term.touches {
                let net = if scope == NearTheFix { near } else { anywhere };
                if net == 0 || (deed != Changed && (net > 0) != (deed == Added)) {
                    continue;
                }
                sums.entry(touch.commit).or_insert((0.0, touch)).0 += term.rarity();
                // A scrap of an expression, or a plain word, turns up in unrelated code by chance.
                let tells = scope == NearTheFix || term.text.len() >= if term.term == Term::Name { 8 } else { 16 };
                if tells && strength * term.rarity() >= 0.15 {
                    let occurrence = Occurrence {
                        edit: Edit::of(touch),
                        term: term.term,
                        key: term.key,
                        text: term.text.to_owned(),
                        added: net > 0,
                        only_moved: anywhere.signum() != net.signum(),
                        relation: if signal == ChangedMessageName { Relation::InMessage } else { Relation::Gained },
                    };
                    let suspect = suspects.get(touch.commit, touch.distance, FoundBy::Search);
                    suspect.observe(strength * term.rarity(), Fact::Occurrence(occurrence));
                }
            }
        }
        for (id, (sum, touch)) in sums {
            suspects.get(id, touch.distance, FoundBy::Search).signals[signal] =
                (sum / (terms.len() as f32).sqrt()).ln_1p();
        }
    }
    introductions(profile, findings, suspects);
}

fn split<'a>(findings: &'a Findings, phrases: &'a [Phrase], term: Term) -> (Vec<Uses<'a>>, Vec<Uses<'a>>) {
    let uses = |gained: bool| {
        phrases
            .iter()
            .filter(|phrase| phrase.gained == gained)
            .map(|phrase| Uses::find(findings, term, phrase.key, &phrase.text))
            .collect()
    };
    (uses(true), uses(false))
}

/// Commits that brought one of the fix's names into a file that had none of it.
fn introductions(profile: &Profile, findings: &Findings, suspects: &mut Suspects) {
    type Role = fn(&Name) -> bool;
    let roles: [(Signal, Role, Option<Relation>); 4] = [
        (Signal::IntroducedNewName, |name| name.gained, Some(Relation::Gained)),
        (Signal::IntroducedOldName, |name| name.lost, Some(Relation::Lost)),
        (Signal::IntroducedMessageName, |name| name.in_message, Some(Relation::InMessage)),
        (Signal::IntroducedLineName, |name| name.on_changed_line, None),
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
                let suspect = suspects.get(touch.commit, touch.distance, FoundBy::Search);
                suspect.signals.raise(signal, (weight * names.len() as f32 / with_role.sqrt()).ln_1p());
                if let Some(relation) = relation.filter(|_| touch.change.old.is_some() && longest.text.len() > 4) {
                    suspect.observe(weight * 0.45, Fact::Introduction(Edit::of(touch), longest.text.clone(), relation));
                }
            }
        }
    }
}
