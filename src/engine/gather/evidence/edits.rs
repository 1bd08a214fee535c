//! Signals about what a commit did to the fixed files: how near the fix it came, and whether its edit looks like the
//! kind of bug that the fix repairs.

use super::candidate::{CandidateTable, UnrankedCandidate};
use super::fact::{CandidateEdit, Fact};
use super::scale::{flag, log_count, reciprocal_rank, share_of};
use super::strength;
use crate::data::{AnchorKind, FileLine, FileVersion, FoundBy, Signal, Signals, Trail};
use crate::engine::gather::fix::{EditProximity, FixProfile, PastEdit, SearchResults};
use crate::text::message::WordStems;
use crate::text::syntax::{EditSummary, Guard};

/// Where the fix adds a release or a lock, these are the shares of one signal that a commit gets for taking a resource,
/// and for adding an early exit.
const ACQUISITION_SHARE: f32 = 0.6;
const EXIT_SHARE: f32 = 0.4;

/// A removed guard is on the same thing as the fix's guard when it has at least this share of that guard's words.
const MIN_GUARD_LIKENESS: f32 = 0.3;

/// Says which part of a commit's edit is searched for a removed guard.
#[derive(Clone, Copy)]
enum GuardRegion {
    NearTheFix,
    WholeFile,
}

pub(super) fn add_signals(profile: &FixProfile, trails: &[Trail], results: &SearchResults, table: &mut CandidateTable) {
    let changed_lines = trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed);
    let oldest_owner = changed_lines.filter_map(Trail::owner).map(|step| step.distance).max().unwrap_or(u32::MAX);
    let fixed_functions = count_fixed_functions(profile);
    // The edits come file by file, newest first. This counts the newer edits of the current file's fixed functions.
    let mut newer_function_edits = 0;
    for edit in &results.edits {
        let Some(proximity) = &edit.proximity else {
            let candidate = table.get_or_add(edit.commit, edit.distance, FoundBy::Search);
            add_removed_guards(profile, edit, &edit.digest, GuardRegion::WholeFile, candidate);
            continue;
        };
        let source = if edit.distance > oldest_owner { FoundBy::BlameAncestor } else { FoundBy::FixAncestor };
        let candidate = table.get_or_add(edit.commit, edit.distance, source);
        if edit.revisions_back == 0 {
            newer_function_edits = 0;
        }
        add_file_signals(profile, results, edit, proximity, &mut candidate.signals);
        candidate.signals[Signal::FunctionsTouched] += share_of(proximity.functions.len(), fixed_functions);
        match &proximity.digest {
            Some(nearby) if nearby.added + nearby.removed > 0 => {
                if !proximity.functions.is_empty() {
                    candidate.signals.raise(Signal::FunctionOrder, reciprocal_rank(newer_function_edits));
                    newer_function_edits += 1;
                }
                add_nearby_edit(edit, proximity, nearby, candidate);
                add_bug_patterns(profile, edit, nearby, candidate);
                add_removed_guards(profile, edit, nearby, GuardRegion::NearTheFix, candidate);
            }
            _ => candidate.record_fact(strength::CHANGED_FILE, Fact::ChangedFile(CandidateEdit::of(edit))),
        }
        if candidate.signals[Signal::RemovedGuard] == 0.0 {
            add_removed_guards(profile, edit, &edit.digest, GuardRegion::WholeFile, candidate);
        }
    }
}

fn count_fixed_functions(profile: &FixProfile) -> usize {
    let mut functions: Vec<_> =
        profile.hunks.iter().filter_map(|location| Some((location.file, &location.function.as_ref()?.lines))).collect();
    functions.dedup();
    functions.len()
}

/// Adds the signals that any edit of a fixed file earns, however far from the fix it lies.
fn add_file_signals(
    profile: &FixProfile,
    results: &SearchResults,
    edit: &PastEdit,
    proximity: &EditProximity,
    signals: &mut Signals,
) {
    signals[Signal::FilesTouched] += 1.0 / profile.files.len() as f32;
    if reciprocal_rank(edit.revisions_back) > signals[Signal::FileOrder] {
        signals[Signal::FileOrder] = reciprocal_rank(edit.revisions_back);
        signals[Signal::FileRank] = log_count(edit.revisions_back);
    }
    signals.raise(Signal::CreatedFile, flag(edit.change.old.is_none()));
    signals.raise(Signal::Closeness, proximity.gap.map_or(0.0, |gap| 1.0 / (1.0 + log_count(gap))));
    signals.raise(Signal::FileAdded, log_count(edit.digest.added));
    signals[Signal::WroteNearby] += proximity.wrote_nearby as f32 / results.lines_nearby.max(1) as f32;
    signals[Signal::WroteInFunction] += proximity.wrote_in_function as f32 / results.lines_in_functions.max(1) as f32;
}

/// Adds the size and the place of the part of an edit that lies near the fix, which `nearby` sums up.
fn add_nearby_edit(
    edit: &PastEdit,
    proximity: &EditProximity,
    nearby: &EditSummary,
    candidate: &mut UnrankedCandidate,
) {
    candidate.signals.raise(Signal::LocalAdded, log_count(nearby.added));
    candidate.signals.raise(Signal::LocalRemoved, log_count(nearby.removed));
    candidate.signals.raise(Signal::LocalConditions, log_count(nearby.conditions));
    if let Some(file) = &edit.change.new {
        candidate.spots.push(FileLine { version: FileVersion::of(edit.commit, file), line: proximity.line });
    }
    if !candidate.source.is_on_changed_line() {
        let strength = strength::NEAR_THE_FIX + strength::CONDITION_BONUS * flag(nearby.conditions > 0);
        candidate.record_fact(strength, Fact::NearTheFix(CandidateEdit::of(edit)));
    }
}

/// Credits an edit near the fix that uses what the fix now guards, or that takes what the fix now releases.
fn add_bug_patterns(profile: &FixProfile, edit: &PastEdit, nearby: &EditSummary, candidate: &mut UnrankedCandidate) {
    let guarded_names = profile.names.iter().filter(|name| name.guarded && name.gained);
    let used_more = guarded_names.clone().filter(|name| {
        let times = nearby.names.times(name.key);
        times.added > times.removed
    });
    candidate.signals.raise(Signal::AddedGuarded, share_of(used_more.count(), guarded_names.count()));

    let release = profile.guards.iter().find(|(guard, _)| matches!(guard, Guard::Release | Guard::Lock));
    let Some(&(guard, _)) = release else { return };
    let acquires = nearby.acquisitions_added > 0;
    let exits = nearby.exits_added > 0;
    candidate.signals.raise(Signal::AddedAcquisition, ACQUISITION_SHARE * flag(acquires) + EXIT_SHARE * flag(exits));
    if acquires || exits {
        candidate.record_fact(strength::ACQUISITION, Fact::Acquisition { edit: CandidateEdit::of(edit), guard });
    }
}

/// For each guard that the fix adds, credits an edit that removed a guard on the same thing.
fn add_removed_guards(
    profile: &FixProfile,
    edit: &PastEdit,
    digest: &EditSummary,
    region: GuardRegion,
    candidate: &mut UnrankedCandidate,
) {
    let (signal, full_strength) = match region {
        GuardRegion::NearTheFix => (Signal::RemovedGuard, strength::REMOVED_GUARD_NEAR),
        GuardRegion::WholeFile => (Signal::RemovedGuardFar, strength::REMOVED_GUARD_FAR),
    };
    for (guard, guarded_words) in &profile.guards {
        if let Some((likeness, line)) = unreplaced_guard(digest, *guard, guarded_words)
            && likeness > candidate.signals[signal]
        {
            candidate.signals[signal] = likeness;
            let fact = Fact::RemovedGuard { edit: CandidateEdit::of(edit), line, guard: *guard };
            candidate.record_fact(likeness * full_strength, fact);
        }
    }
}

/// Finds the guard that an edit removed and that is most like the fix's. Returns its likeness and its line in the old
/// file, or `None` when there is none or the edit added as many guards that are just as alike.
fn unreplaced_guard(digest: &EditSummary, wanted: Guard, guarded_words: &WordStems) -> Option<(f32, u32)> {
    let likeness_of = |words: &WordStems| {
        share_of(guarded_words.iter().filter(|&word| words.contains(word)).count(), guarded_words.iter().len())
    };
    let of_that_kind = digest.guards.iter().filter(|line| line.guard.stands_for(wanted));
    let removed = of_that_kind.clone().filter(|line| !line.added).map(|line| (likeness_of(&line.words), line.line));
    let (likeness, line) = removed.clone().max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    if likeness < MIN_GUARD_LIKENESS {
        return None;
    }
    let removed_count = removed.filter(|&(other, _)| other >= likeness).count();
    let added_count = of_that_kind.filter(|line| line.added && likeness_of(&line.words) >= likeness).count();
    (removed_count > added_count).then_some((likeness, line))
}
