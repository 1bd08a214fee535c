//! What the trails say: who wrote the changed lines and tokens, and the code that they depend on.

use std::collections::BTreeMap;

use super::sentences::{Fact, Traced};
use super::{Suspect, Suspects, flag, order};
use crate::base::error::Result;
use crate::data::{AnchorKind, FoundBy, Id, Signal, SkipReason, Trail, TrailStep};
use crate::engine::gather::case::{Case, Profile};
use crate::text::message::Words;
use crate::text::syntax::{Token, is_condition, line_hash};

pub(super) fn weigh(case: &Case<'_>, profile: &Profile, trails: &[Trail], suspects: &mut Suspects) -> Result<()> {
    let of_kind = |kind: AnchorKind| trails.iter().filter(|trail| trail.anchor.kind == kind).collect::<Vec<_>>();
    changed_lines(case, profile, &of_kind(AnchorKind::Removed), suspects);
    context(case, profile, &of_kind(AnchorKind::Context), suspects);
    forerunners(&of_kind(AnchorKind::Removed), Signal::DeepOrigin, suspects);
    forerunners(&of_kind(AnchorKind::Context), Signal::ContextDeepOrigin, suspects);
    let mut origins: Vec<_> =
        suspects.0.values_mut().filter(|suspect| suspect.signals[Signal::DeepOrigin] > 0.0).collect();
    origins.sort_by_key(|suspect| std::cmp::Reverse(suspect.distance));
    origins.into_iter().enumerate().for_each(|(rank, suspect)| suspect.signals[Signal::OriginOrder] = order(rank));
    trails.iter().for_each(|trail| dependency(profile, trail, suspects));
    Ok(())
}

fn tokens<'a>(case: &'a Case<'_>, trail: &Trail) -> Vec<Token<'a>> {
    let line = trail.anchor.spot.line;
    case.files[trail.anchor.site.0].old_tokens(&(line..line + 1))
}

/// The steps that really edited the line since it was last written anew, newest first, each with whether it wrote it.
fn edits(trail: &Trail) -> impl Iterator<Item = (usize, &TrailStep, bool)> {
    let is_origin = |step: &TrailStep| step.rewrote || (std::ptr::eq(step, trail.last()) && trail.stop.is_exhausted());
    trail
        .since_rewrite()
        .iter()
        .filter(|step| step.skipped.is_none())
        .enumerate()
        .map(move |(depth, step)| (depth, step, is_origin(step)))
}

/// Credits the code that stood in the lines' place before they were rewritten, and where that code began.
fn forerunners(trails: &[&Trail], deep_origin: Signal, suspects: &mut Suspects) {
    let share = 1.0 / trails.len() as f32;
    for trail in trails {
        for step in trail.steps[trail.since_rewrite().len()..].iter().filter(|step| step.skipped.is_none()) {
            let suspect = lead_to(suspects, trail, step, FoundBy::BlameAncestor);
            suspect.signals[Signal::Forerunner] += share * flag(deep_origin == Signal::DeepOrigin);
            suspect.observe(0.3, Fact::Forerunner(Traced::new(trail, step)));
        }
        if let (Some(step), true) =
            (trail.steps.last().filter(|step| step.skipped.is_none()), trail.stop.is_exhausted())
        {
            suspects.get(step.commit(), step.distance, FoundBy::BlameAncestor).signals[deep_origin] += share;
        }
    }
}

fn lead_to<'a>(suspects: &'a mut Suspects, trail: &Trail, step: &TrailStep, source: FoundBy) -> &'a mut Suspect {
    let suspect = suspects.get(step.commit(), step.distance, source);
    // Lines that the fix changes say more than lines around them.
    if trail.anchor.kind == AnchorKind::Removed || !suspect.source.is_on_changed_line() {
        suspect.lines.push((trail.anchor.spot.version.path.clone(), trail.anchor.spot.line));
    }
    suspect
}

/// How much a changed line bears on the fix. Imports, braces and lines that the fix only moves are incidental.
fn bearing(profile: &Profile, line: &[Token<'_>]) -> f32 {
    let names = || line.iter().filter(|token| token.is_name());
    let imports = line
        .iter()
        .take(2)
        .any(|token| matches!(token.text, b"include" | b"import" | b"use" | b"using" | b"from" | b"require"));
    if imports || names().next().is_none() {
        return 0.15;
    }
    let words = Words::of_names(names().map(|token| token.text));
    let is_gone = profile.lines.iter().any(|phrase| !phrase.gained && phrase.key == line_hash(line));
    let flows_into_fix =
        names().any(|token| profile.names.iter().any(|name| name.key == token.hash as u32 && name.gained));
    0.5 + 0.5 * flag(is_gone)
        + 0.5 * flag(flows_into_fix)
        + 0.5 * flag(is_condition(line))
        + flag(words.shares_any(&profile.subject))
        + 0.5 * flag(words.shares_any(&profile.message))
}

fn changed_lines(case: &Case<'_>, profile: &Profile, trails: &[&Trail], suspects: &mut Suspects) {
    let share = 1.0 / trails.len() as f32;
    let bearings: Vec<f32> = trails.iter().map(|trail| bearing(profile, &tokens(case, trail))).collect();
    let total_bearing: f32 = bearings.iter().sum();
    let focused = trails.iter().filter(|trail| !trail.anchor.focus.is_empty()).count() as f32;
    for (trail, bearing) in trails.iter().zip(bearings) {
        for (index, step) in trail.since_rewrite().iter().enumerate() {
            let suspect =
                suspects.get(step.commit(), step.distance, if index == 0 { FoundBy::Blame } else { FoundBy::Reroute });
            suspect.signals[Signal::PlainBlame] += share * flag(index == 0);
            let moved = matches!(
                step.skipped,
                Some(SkipReason::Moved | SkipReason::Extract | SkipReason::Inline | SkipReason::Restored)
            );
            suspect.signals[if moved { Signal::Moved } else { Signal::Skipped }] +=
                share * flag(step.skipped.is_some());
            if step.skipped.is_some() {
                lead_to(suspects, trail, step, FoundBy::Reroute)
                    .observe(0.2, Fact::SteppedPast(Traced::new(trail, step)));
            }
        }
        let mut written_later = 0;
        for (depth, step, is_origin) in edits(trail) {
            let suspect = lead_to(suspects, trail, step, FoundBy::Reroute);
            let signals = &mut suspect.signals;
            if depth == 0 {
                signals[Signal::Owns] = 1.0;
                signals[Signal::OwnedShare] += share;
                signals[Signal::OwnedWeight] += bearing / total_bearing;
            } else {
                signals[Signal::EarlierForm] += share;
            }
            signals[Signal::Origin] += share * flag(is_origin);
            signals.raise(Signal::Novelty, step.novelty);
            signals.raise(Signal::Depth, order(depth));
            if !step.introduced.is_empty() {
                signals[Signal::WroteAnyToken] = 1.0;
                signals[Signal::WroteTokens] +=
                    step.introduced.len() as f32 / trail.anchor.focus.len() as f32 / focused;
            }
            if !is_origin && !step.introduced.is_empty() {
                signals[Signal::EditedTokens] +=
                    step.introduced.len() as f32 / trail.anchor.focus.len() as f32 / focused;
            }
            signals[Signal::PredatesTokens] +=
                written_later as f32 / trail.anchor.focus.len().max(1) as f32 / focused.max(1.0);
            written_later += if is_origin { 0 } else { step.introduced.len() };
            let strength = 0.6 + bearing / 20.0 + 0.1 * flag(!step.introduced.is_empty());
            suspect.observe(strength, Fact::Changed(Traced::new(trail, step)));
        }
    }
    rank_owners(trails, Signal::OwnerOrder, suspects);
}

fn rank_owners(trails: &[&Trail], signal: Signal, suspects: &mut Suspects) {
    let owners: BTreeMap<Id, u32> =
        trails.iter().filter_map(|trail| trail.owner()).map(|step| (step.commit(), step.distance)).collect();
    for (&id, &distance) in &owners {
        suspects.get(id, distance, FoundBy::Search).signals[signal] =
            order(owners.values().filter(|&&other| other < distance).count());
    }
}

fn context(case: &Case<'_>, profile: &Profile, trails: &[&Trail], suspects: &mut Suspects) {
    let share = 1.0 / trails.len() as f32;
    let hunks = trails.chunk_by(|a, b| a.anchor.site == b.anchor.site);
    let hunk_share = 1.0 / hunks.clone().count() as f32;
    for around in hunks {
        let (file, hunk) = around[0].anchor.site;
        let hunk = &case.files[file].hunks[hunk];
        let lines = || around.iter().map(|trail| trail.anchor.spot.line);
        let (above, below) = (
            lines().filter(|&line| line < hunk.before.start).max(),
            lines().filter(|&line| line >= hunk.before.start).min(),
        );
        for trail in around {
            let line = tokens(case, trail);
            let names = line.iter().filter(|token| token.is_name());
            let shared = names
                .clone()
                .filter(|token| profile.names.iter().any(|name| name.key == token.hash as u32 && name.gained))
                .count();
            let is_tested =
                |token: &Token<'_>| profile.names.iter().any(|name| name.key == token.hash as u32 && name.guarded);
            let is_guarded = hunk.before.contains(&trail.anchor.spot.line) && names.clone().any(is_tested);
            let alike = shared as f32 / names.count().max(1) as f32;
            let (is_above, is_below) = (Some(trail.anchor.spot.line) == above, Some(trail.anchor.spot.line) == below);
            for (depth, step, is_origin) in edits(trail) {
                let suspect = lead_to(suspects, trail, step, FoundBy::Context);
                suspect.signals[Signal::ContextEdited] += share;
                suspect.signals[Signal::ContextOrigin] += share * flag(is_origin);
                suspect.signals.raise(Signal::GuardedUse, flag(is_origin && is_guarded));
                if depth == 0 {
                    suspect.signals[Signal::ContextOwned] += share;
                    suspect.signals[Signal::ContextAbove] += hunk_share * flag(is_above);
                    suspect.signals.raise(Signal::ContextAlike, alike);
                }
                if !suspect.source.is_on_changed_line() {
                    let strength = 0.3 + 0.1 * alike + 0.05 * flag(is_above || is_below);
                    suspect.observe(strength, Fact::Context(Traced::new(trail, step)));
                }
            }
        }
    }
    rank_owners(trails, Signal::ContextOrder, suspects);
}

fn dependency(profile: &Profile, trail: &Trail, suspects: &mut Suspects) {
    let (owned, written) = match trail.anchor.kind {
        AnchorKind::Definition => (Signal::DefinitionOwned, Signal::DefinitionWritten),
        AnchorKind::Use => (Signal::UseOwned, Signal::UseWritten),
        AnchorKind::Control => (Signal::ControlOwned, Signal::ControlOrigin),
        AnchorKind::Signature => (Signal::SignatureOwned, Signal::FunctionOrigin),
        AnchorKind::Removed | AnchorKind::Context => return,
    };
    let name =
        profile.names.iter().find(|name| trail.anchor.focus.first().is_some_and(|&focus| focus as u32 == name.key));
    // A name that the fix itself starts or stops using matters more than one that is merely on its lines.
    let weight = name.map_or(1.0, |name| if name.gained || name.lost { 1.0 } else { 0.5 });
    for (depth, step, is_origin) in edits(trail) {
        let wrote = if name.is_some() { !step.introduced.is_empty() } else { is_origin };
        if depth > 0 && !wrote {
            continue;
        }
        let suspect = suspects.get(step.commit(), step.distance, FoundBy::Context);
        suspect.signals.raise(owned, weight * flag(depth == 0));
        suspect.signals.raise(written, weight * flag(wrote));
        if suspect.lines.is_empty() {
            suspect.lines.push((trail.anchor.spot.version.path.clone(), trail.anchor.spot.line));
        }
        let (strength, traced) = (0.25 + 0.2 * weight * flag(wrote), Traced::new(trail, step));
        match (trail.anchor.kind, name) {
            (AnchorKind::Use, Some(name)) => {
                suspect.observe(strength + 0.1 * flag(name.guarded), Fact::Use(traced, name.text.clone()));
            }
            (_, Some(name)) => suspect.observe(strength - 0.05, Fact::Definition(traced, name.text.clone())),
            (AnchorKind::Control, _) => suspect.observe(strength - 0.1, Fact::Control(traced)),
            (AnchorKind::Signature, _) if wrote => suspect.observe(0.3, Fact::FunctionHead(traced)),
            _ => {}
        }
    }
}
