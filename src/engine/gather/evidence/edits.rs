//! What a commit did to the fixed files: how near the fix, and whether it looks like this kind of bug.

use super::sentences::{Edit, Fact};
use super::{Suspect, Suspects, flag, log, order};
use crate::data::{AnchorKind, FileLine, FileVersion, FoundBy, Signal, Trail};
use crate::engine::gather::case::{Findings, Local, Profile, Touch};
use crate::text::syntax::{Digest, Guard};

pub(super) fn weigh(profile: &Profile, trails: &[Trail], findings: &Findings, suspects: &mut Suspects) {
    let blamed = trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed).filter_map(Trail::owner);
    let oldest_blamed = blamed.map(|step| step.distance).max().unwrap_or(u32::MAX);
    let mut functions: Vec<_> =
        profile.places.iter().filter_map(|place| Some((place.file, &place.function.as_ref()?.lines))).collect();
    functions.dedup();
    let mut function_rank = 0;
    for touch in &findings.touches {
        let source = match touch.local {
            None => FoundBy::Search,
            Some(_) if touch.distance > oldest_blamed => FoundBy::BlameAncestor,
            Some(_) => FoundBy::FixAncestor,
        };
        let suspect = suspects.get(touch.commit, touch.distance, source);
        let Some(local) = &touch.local else {
            removed_guard(profile, touch, &touch.digest, Signal::RemovedGuardFar, suspect);
            continue;
        };
        if touch.rank == 0 {
            function_rank = 0;
        }
        let signals = &mut suspect.signals;
        signals[Signal::FilesTouched] += 1.0 / profile.files.len() as f32;
        if order(touch.rank) > signals[Signal::FileOrder] {
            (signals[Signal::FileOrder], signals[Signal::FileRank]) = (order(touch.rank), log(touch.rank));
        }
        signals.raise(Signal::CreatedFile, flag(touch.change.old.is_none()));
        signals.raise(Signal::Closeness, local.gap.map_or(0.0, |gap| 1.0 / (1.0 + log(gap))));
        signals[Signal::FunctionsTouched] += local.functions.len() as f32 / functions.len().max(1) as f32;
        signals[Signal::WroteNearby] += local.wrote_nearby as f32 / findings.lines_nearby.max(1) as f32;
        signals[Signal::WroteInFunction] += local.wrote_in_function as f32 / findings.lines_in_functions.max(1) as f32;
        signals.raise(Signal::FileAdded, log(touch.digest.added));
        match &local.digest {
            Some(digest) if digest.added + digest.removed > 0 => {
                if !local.functions.is_empty() {
                    suspect.signals.raise(Signal::FunctionOrder, order(function_rank));
                    function_rank += 1;
                }
                near_the_fix(profile, touch, local, digest, suspect);
                removed_guard(profile, touch, digest, Signal::RemovedGuard, suspect);
            }
            _ => suspect.observe(0.05, Fact::File(Edit::of(touch))),
        }
        if suspect.signals[Signal::RemovedGuard] == 0.0 {
            removed_guard(profile, touch, &touch.digest, Signal::RemovedGuardFar, suspect);
        }
    }
}

fn near_the_fix(profile: &Profile, touch: &Touch, local: &Local, digest: &Digest, suspect: &mut Suspect) {
    suspect.signals.raise(Signal::LocalAdded, log(digest.added));
    suspect.signals.raise(Signal::LocalRemoved, log(digest.removed));
    suspect.signals.raise(Signal::LocalConditions, log(digest.conditions));
    suspect.spots.extend(
        touch
            .change
            .new
            .as_ref()
            .map(|file| FileLine { version: FileVersion::of(touch.commit, file), line: local.line }),
    );
    if !suspect.source.is_on_changed_line() {
        suspect.observe(0.15 + 0.05 * flag(digest.conditions > 0), Fact::NearTheFix(Edit::of(touch)));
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
            suspect.observe(0.35, Fact::Acquisition(Edit::of(touch), *guard));
        }
    }
}

/// The fix adds a guard, and this commit removed one on the same thing without putting another in its place.
fn removed_guard(profile: &Profile, touch: &Touch, digest: &Digest, signal: Signal, suspect: &mut Suspect) {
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
        if as_good(false) > as_good(true) && strength > suspect.signals[signal] {
            suspect.signals[signal] = strength;
            let strength = strength * if signal == Signal::RemovedGuard { 1.2 } else { 0.5 };
            suspect.observe(strength, Fact::RemovedGuard(Edit::of(touch), removed.line, *wanted));
        }
    }
}
