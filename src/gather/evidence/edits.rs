//! What a commit did to the fixed files: how near the fix, and whether it looks like this kind of bug.

use super::{Suspect, Suspects, flag, log, order, quoted};
use crate::data::{AnchorKind, EvidenceKind, Signal, Source, Spot, Trail, Version};
use crate::error::Result;
use crate::gather::case::{Case, Findings, Local, Profile, Touch};
use crate::text::syntax::{Digest, Guard};

/// A guard that was dropped longer ago would have been missed sooner.
const RECENT_REVISIONS: usize = 10;

pub(super) fn weigh(
    case: &Case<'_>,
    profile: &Profile,
    trails: &[Trail],
    findings: &Findings,
    suspects: &mut Suspects,
) -> Result<()> {
    let blamed = trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed).filter_map(Trail::owner);
    let oldest_blamed = blamed.map(|step| step.distance).max().unwrap_or(u32::MAX);
    let mut functions: Vec<_> =
        profile.places.iter().filter_map(|place| Some((place.file, &place.function.as_ref()?.lines))).collect();
    functions.dedup();
    let (mut files_swept, mut function_rank) = (0, 0);
    for touch in &findings.touches {
        let source = match touch.local {
            None => Source::Search,
            Some(_) if touch.distance > oldest_blamed => Source::BlameAncestor,
            Some(_) => Source::FixAncestor,
        };
        let suspect = suspects.get(touch.commit, touch.distance, source);
        let Some(local) = &touch.local else {
            removed_guard(case, profile, touch, &touch.digest, Signal::RemovedGuardFar, suspect)?;
            continue;
        };
        if touch.rank == 0 {
            (files_swept, function_rank) = (files_swept + 1, 0);
        }
        let signals = &mut suspect.signals;
        signals[Signal::FilesTouched] += 1.0 / profile.files.len() as f32;
        signals.raise(Signal::MainFile, flag(files_swept == 1));
        if order(touch.rank) > signals[Signal::FileOrder] {
            (signals[Signal::FileOrder], signals[Signal::FileRank]) = (order(touch.rank), log(touch.rank));
        }
        signals.raise(Signal::CreatedFile, flag(touch.change.old.is_none()));
        signals.raise(Signal::Closeness, local.gap.map_or(0.0, |gap| 1.0 / (1.0 + log(gap))));
        signals[Signal::FunctionsTouched] += local.functions.len() as f32 / functions.len().max(1) as f32;
        signals[Signal::WroteNearby] += local.wrote_nearby as f32 / findings.lines_nearby.max(1) as f32;
        signals[Signal::WroteInFunction] += local.wrote_in_function as f32 / findings.lines_in_functions.max(1) as f32;
        signals.raise(Signal::FileAdded, log(touch.digest.added));
        signals.raise(Signal::FileRemoved, log(touch.digest.removed));
        match &local.digest {
            Some(digest) if digest.added + digest.removed > 0 => {
                if !local.functions.is_empty() {
                    suspect.signals.raise(Signal::FunctionOrder, order(function_rank));
                    function_rank += 1;
                }
                near_the_fix(profile, touch, local, digest, suspect);
                removed_guard(case, profile, touch, digest, Signal::RemovedGuard, suspect)?;
            }
            _ => suspect.note(0.05, EvidenceKind::History, || {
                format!("{} {}", if touch.change.old.is_none() { "added" } else { "changed" }, touch.change.path())
            }),
        }
        if suspect.signals[Signal::RemovedGuard] == 0.0 {
            removed_guard(case, profile, touch, &touch.digest, Signal::RemovedGuardFar, suspect)?;
        }
    }
    Ok(())
}

fn near_the_fix(profile: &Profile, touch: &Touch, local: &Local, digest: &Digest, suspect: &mut Suspect) {
    suspect.signals.raise(Signal::LocalAdded, log(digest.added));
    suspect.signals.raise(Signal::LocalRemoved, log(digest.removed));
    suspect.signals.raise(Signal::LocalConditions, log(digest.conditions));
    suspect.spots.extend(
        touch.change.new.as_ref().map(|file| Spot { version: Version::of(touch.commit, file), line: local.line }),
    );
    let function = local.functions.first().and_then(|&place| profile.places[place].function.as_ref());
    let place = || function.map_or("near the fix".into(), |function| format!("in {}", quoted(&function.name)));
    if !suspect.source.is_on_changed_line() {
        match digest.conditions {
            0 => suspect.note(0.15, EvidenceKind::History, || format!("changed code {}", place())),
            _ => suspect.note(0.2, EvidenceKind::History, || format!("changed the conditions {}", place())),
        }
    }
    let used_more = |key: u32| matches!(digest.names.get(key), (added, removed) if added > removed);
    let guarded = profile.names.iter().filter(|name| name.guarded && name.gained);
    suspect.signals.raise(
        Signal::AddedGuarded,
        guarded.clone().filter(|name| used_more(name.key)).count() as f32 / guarded.count().max(1) as f32,
    );
    if let Some((guard, _)) = profile.guards.iter().find(|(guard, _)| matches!(guard, Guard::Release | Guard::Lock)) {
        let (acquires, exits) = (digest.acquisitions_added > 0, digest.exits_added > 0);
        suspect.signals.raise(Signal::AddedAcquisition, 0.6 * flag(acquires) + 0.4 * flag(exits));
        if acquires || exits {
            let what = if acquires { "an allocation or lock" } else { "an exit" };
            suspect.note(0.35, EvidenceKind::BugPattern, || {
                format!("added {what} {}, where the fix adds a {}", place(), guard.name())
            });
        }
    }
}

/// The fix adds a guard, and this commit removed one on the same thing without putting another in its place.
fn removed_guard(
    case: &Case<'_>,
    profile: &Profile,
    touch: &Touch,
    digest: &Digest,
    signal: Signal,
    suspect: &mut Suspect,
) -> Result<()> {
    for (wanted, subject) in &profile.guards {
        let overlap = |words: &crate::text::message::Words| {
            subject.iter().filter(|&word| words.contains(word)).count() as f32 / subject.iter().len().max(1) as f32
        };
        let matching = |added: bool| {
            digest
                .guards
                .iter()
                .filter(move |line| line.added == added && line.guard.stands_for(*wanted))
                .map(|line| (overlap(&line.words), line))
        };
        let Some((strength, removed)) =
            matching(false).max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(strength, _)| *strength >= 0.3)
        else {
            continue;
        };
        let as_good = |added: bool| matching(added).filter(|(other, _)| *other >= strength).count();
        if as_good(false) > as_good(true)
            && strength > suspect.signals[signal]
            && let Some(old) = &touch.change.old
        {
            suspect.signals[signal] = strength;
            // Elsewhere, a mere condition on the same names usually guarded something else.
            let protected_the_fix =
                removed.guard == Guard::Validation || (signal == Signal::RemovedGuard && as_good(true) == 0);
            suspect.signals.raise(
                Signal::DroppedGuard,
                flag(protected_the_fix && strength >= 0.5 && touch.rank < RECENT_REVISIONS),
            );
            let (text, elsewhere) = (
                case.repo.text(old.blob)?,
                if touch.local.is_none() { format!(" from {}", old.path) } else { String::new() },
            );
            let sentence = || {
                format!(
                    "removed the {} {}{elsewhere}; the fix adds a {}",
                    removed.guard.name(),
                    quoted(text.line(removed.line)),
                    wanted.name()
                )
            };
            suspect.note(
                strength * if signal == Signal::RemovedGuard { 1.2 } else { 0.5 },
                EvidenceKind::BugPattern,
                sentence,
            );
        }
    }
    Ok(())
}
