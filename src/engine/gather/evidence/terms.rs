//! Signals about the fix's *terms*: its lines, expressions and names. Each term is looked up in what every commit added
//! and removed, as `git log -S` would do.

use std::collections::BTreeMap;

use super::candidate::CandidateTable;
use super::fact::{CandidateEdit, Fact, LinkToFix, TermDirection, TermEdit, TermKind};
use super::strength;
use crate::data::{FoundBy, Id, Signal};
use crate::engine::gather::fix::{ChangedFragment, FixIdentifier, FixProfile, PastEdit, SearchResults};
use crate::text::syntax::EditSummary;

/// A term that `n` edits touch counts `1 / n` to this power for each of them, so a rare term points harder.
const RARITY_EXPONENT: f32 = 0.7;
/// A weaker fact about a term is not worth verifying.
const MIN_STRENGTH: f32 = 0.15;
/// A plain word or a scrap of an expression turns up in unrelated code by chance. Far from the fix, a term needs this
/// many bytes to get a sentence.
const TELLING_NAME_BYTES: usize = 8;
const TELLING_PHRASE_BYTES: usize = 16;
/// A name that a commit brings into a file needs this many bytes to get a sentence.
const TELLING_INTRODUCED_BYTES: usize = 5;
/// A new file brings in every name that it holds, so that counts for less.
const NEW_FILE_DISCOUNT: f32 = 0.4;
/// Bringing a name into a file that the fix does not change counts for less too.
const OTHER_FILE_DISCOUNT: f32 = 0.6;

/// One way in which a name can figure in the fix.
#[derive(Clone, Copy, PartialEq)]
enum NameRole {
    Gained,
    Lost,
    OnChangedLine,
    Nearby,
    InMessage,
    FixedFunction,
}

impl NameRole {
    fn applies_to(self, name: &FixIdentifier) -> bool {
        match self {
            Self::Gained => name.gained,
            Self::Lost => name.lost,
            Self::OnChangedLine => name.on_changed_line,
            Self::Nearby => name.nearby,
            Self::InMessage => name.in_message,
            Self::FixedFunction => name.is_fixed_function,
        }
    }

    /// Returns what a sentence can say of a name with this role, or `None` when the role is not worth a sentence.
    fn link(self) -> Option<LinkToFix> {
        match self {
            Self::Gained => Some(LinkToFix::AddedByFix),
            Self::Lost => Some(LinkToFix::RemovedByFix),
            Self::InMessage => Some(LinkToFix::InMessage),
            Self::OnChangedLine | Self::Nearby | Self::FixedFunction => None,
        }
    }
}

/// The terms of the fix that one signal is about. The fix adds the "new" ones, and removes the "old" ones.
#[derive(Clone, Copy, PartialEq)]
enum TermSet {
    NewLines,
    OldLines,
    NewExpressions,
    OldExpressions,
    Names(NameRole),
}

/// What a commit must have done with a term in order to earn a signal.
#[derive(Clone, Copy)]
enum WantedEdit {
    Adds,
    Removes,
    AddsOrRemoves,
}

/// The part of a commit's edit in which terms are counted.
#[derive(Clone, Copy, PartialEq)]
enum TermRegion {
    Anywhere,
    NearTheFix,
}

/// The rule for one signal: a commit earns it by making the wanted edit to these terms in this region.
struct TermRule {
    signal: Signal,
    terms: TermSet,
    wanted: WantedEdit,
    region: TermRegion,
    /// The strength of the sentence for a term that only this commit touches. At 0, the rule gives no sentence.
    strength: f32,
}

#[rustfmt::skip]
const RULES: [TermRule; 17] = {
    use {NameRole::*, Signal::*, TermRegion::*, TermSet::*, WantedEdit::*};
    const fn rule(signal: Signal, terms: TermSet, wanted: WantedEdit, region: TermRegion, strength: f32) -> TermRule {
        TermRule { signal, terms, wanted, region, strength }
    }
    [
        rule(RemovedLine,            NewLines,             Removes,       Anywhere,   0.9),
        rule(RemovedLineLocal,       NewLines,             Removes,       NearTheFix, 1.5),
        rule(AddedLine,              OldLines,             Adds,          Anywhere,   0.0),
        rule(AddedLikeLine,          NewLines,             Adds,          Anywhere,   0.4),
        rule(RemovedExpression,      NewExpressions,       Removes,       Anywhere,   0.5),
        rule(RemovedExpressionLocal, NewExpressions,       Removes,       NearTheFix, 0.8),
        rule(AddedExpression,        OldExpressions,       Adds,          Anywhere,   0.0),
        rule(AddedLikeExpression,    NewExpressions,       Adds,          Anywhere,   0.3),
        rule(RemovedName,            Names(Gained),        Removes,       Anywhere,   0.3),
        rule(RemovedNameLocal,       Names(Gained),        Removes,       NearTheFix, 0.6),
        rule(AddedNewName,           Names(Gained),        Adds,          Anywhere,   0.3),
        rule(AddedNewNameLocal,      Names(Gained),        Adds,          NearTheFix, 0.0),
        rule(AddedOldName,           Names(Lost),          Adds,          Anywhere,   0.0),
        rule(AddedLineName,          Names(OnChangedLine), Adds,          Anywhere,   0.0),
        rule(AddedNearbyName,        Names(Nearby),        Adds,          Anywhere,   0.0),
        rule(ChangedMessageName,     Names(InMessage),     AddsOrRemoves, Anywhere,   0.3),
        rule(ChangedCalls,           Names(FixedFunction), AddsOrRemoves, Anywhere,   0.0),
    ]
};

/// The signal that a commit earns by bringing a name with each role into a file that had none of it.
const INTRODUCTIONS: [(Signal, NameRole); 4] = [
    (Signal::IntroducedNewName, NameRole::Gained),
    (Signal::IntroducedOldName, NameRole::Lost),
    (Signal::IntroducedMessageName, NameRole::InMessage),
    (Signal::IntroducedLineName, NameRole::OnChangedLine),
];

/// One term of the fix, with every edit that changed how often it occurs.
struct TermHistory<'a> {
    kind: TermKind,
    key: u32,
    text: &'a str,
    changes: Vec<CountChange<'a>>,
}

/// How many more times a term occurs after one edit than before it.
struct CountChange<'a> {
    edit: &'a PastEdit,
    in_file: i32,
    near_the_fix: i32,
}

impl<'a> TermHistory<'a> {
    fn find(results: &'a SearchResults, kind: TermKind, key: u32, text: &'a str) -> Self {
        let mut changes = Vec::new();
        for edit in &results.edits {
            let in_file = net_count(&edit.digest, kind, key);
            let nearby = edit.proximity.as_ref().and_then(|proximity| proximity.digest.as_ref());
            let near_the_fix = nearby.map_or(0, |digest| net_count(digest, kind, key));
            if in_file != 0 || near_the_fix != 0 {
                changes.push(CountChange { edit, in_file, near_the_fix });
            }
        }
        Self { kind, key, text, changes }
    }

    fn rarity(&self) -> f32 {
        1.0 / (self.changes.len().max(1) as f32).powf(RARITY_EXPONENT)
    }

    fn is_long_enough_to_tell(&self) -> bool {
        self.text.len() >= if self.kind == TermKind::Name { TELLING_NAME_BYTES } else { TELLING_PHRASE_BYTES }
    }
}

/// Returns how many more times an edit adds a term than it removes it.
fn net_count(digest: &EditSummary, kind: TermKind, key: u32) -> i32 {
    let times = match kind {
        TermKind::Line => digest.lines.times(key),
        TermKind::Expression => digest.expressions.times(key),
        TermKind::Name => digest.names.times(key),
    };
    i32::from(times.added) - i32::from(times.removed)
}

/// The history of each of the fix's terms. Each list is in the order of the profile's list of the same name.
struct TermHistories<'a> {
    profile: &'a FixProfile,
    lines: Vec<TermHistory<'a>>,
    expressions: Vec<TermHistory<'a>>,
    names: Vec<TermHistory<'a>>,
}

impl<'a> TermHistories<'a> {
    fn find(profile: &'a FixProfile, results: &'a SearchResults) -> Self {
        let of_phrases = |phrases: &'a [ChangedFragment], kind: TermKind| {
            phrases.iter().map(|phrase| TermHistory::find(results, kind, phrase.key, &phrase.text)).collect()
        };
        let of_name = |name: &'a FixIdentifier| TermHistory::find(results, TermKind::Name, name.key, &name.text);
        Self {
            profile,
            lines: of_phrases(&profile.lines, TermKind::Line),
            expressions: of_phrases(&profile.expressions, TermKind::Expression),
            names: profile.names.iter().map(of_name).collect(),
        }
    }

    fn of_set(&self, set: TermSet) -> Vec<&TermHistory<'a>> {
        let profile = self.profile;
        match set {
            TermSet::NewLines => pick(&self.lines, &profile.lines, |line| line.gained),
            TermSet::OldLines => pick(&self.lines, &profile.lines, |line| !line.gained),
            TermSet::NewExpressions => pick(&self.expressions, &profile.expressions, |expression| expression.gained),
            TermSet::OldExpressions => pick(&self.expressions, &profile.expressions, |expression| !expression.gained),
            TermSet::Names(role) => pick(&self.names, &profile.names, |name| role.applies_to(name)),
        }
    }
}

/// Returns the histories of the wanted terms.
fn pick<'h, 'a, T>(
    histories: &'h [TermHistory<'a>],
    terms: &[T],
    is_wanted: impl Fn(&T) -> bool,
) -> Vec<&'h TermHistory<'a>> {
    histories.iter().zip(terms).filter(|(_, term)| is_wanted(term)).map(|(history, _)| history).collect()
}

pub(super) fn add_signals(profile: &FixProfile, results: &SearchResults, table: &mut CandidateTable) {
    let histories = TermHistories::find(profile, results);
    for rule in &RULES {
        rule.apply(&histories.of_set(rule.terms), table);
    }
    for (signal, role) in INTRODUCTIONS {
        add_introductions(profile, results, signal, role, table);
    }
}

impl TermRule {
    /// Sets the rule's signal for each commit, from the summed rarity of the terms that it edited as wanted.
    fn apply(&self, terms: &[&TermHistory<'_>], table: &mut CandidateTable) {
        let mut sums: BTreeMap<Id, (f32, &PastEdit)> = BTreeMap::new();
        for term in terms {
            let strength = self.strength * term.rarity();
            let is_telling = self.region == TermRegion::NearTheFix || term.is_long_enough_to_tell();
            for change in &term.changes {
                let Some(direction) = self.wanted_direction(change) else { continue };
                let edit = change.edit;
                let (sum, _) = sums.entry(edit.commit).or_insert((0.0, edit));
                *sum += term.rarity();
                if is_telling && strength >= MIN_STRENGTH {
                    let candidate = table.get_or_add(edit.commit, edit.distance, FoundBy::Search);
                    candidate.record_fact(strength, self.fact(term, change, direction));
                }
            }
        }
        for (id, (sum, edit)) in sums {
            let candidate = table.get_or_add(id, edit.distance, FoundBy::Search);
            candidate.signals[self.signal] = (sum / (terms.len() as f32).sqrt()).ln_1p();
        }
    }

    /// Returns what the edit did with the term in the rule's region, or `None` when that is not what the rule wants.
    fn wanted_direction(&self, change: &CountChange<'_>) -> Option<TermDirection> {
        let net = match self.region {
            TermRegion::Anywhere => change.in_file,
            TermRegion::NearTheFix => change.near_the_fix,
        };
        match self.wanted {
            WantedEdit::Adds | WantedEdit::AddsOrRemoves if net > 0 => Some(TermDirection::Added),
            WantedEdit::Removes | WantedEdit::AddsOrRemoves if net < 0 => Some(TermDirection::Removed),
            _ => None,
        }
    }

    fn fact(&self, term: &TermHistory<'_>, change: &CountChange<'_>, direction: TermDirection) -> Fact {
        let only_moved = match direction {
            TermDirection::Added => change.in_file <= 0,
            TermDirection::Removed => change.in_file >= 0,
        };
        // Every other rule that gives a sentence is about terms that the fix adds.
        let is_from_message = self.terms == TermSet::Names(NameRole::InMessage);
        Fact::SharedTerm(TermEdit {
            edit: CandidateEdit::of(change.edit),
            kind: term.kind,
            key: term.key,
            text: term.text.to_owned(),
            direction,
            only_moved,
            link: if is_from_message { LinkToFix::InMessage } else { LinkToFix::AddedByFix },
        })
    }
}

/// Credits the commits that brought a name with this role into a file that had none of it.
fn add_introductions(
    profile: &FixProfile,
    results: &SearchResults,
    signal: Signal,
    role: NameRole,
    table: &mut CandidateTable,
) {
    let names_with_role = profile.names.iter().filter(|name| role.applies_to(name)).count() as f32;
    for edit in &results.edits {
        let introduced: Vec<&FixIdentifier> =
            edit.introduces.iter().map(|&index| &profile.names[index]).filter(|name| role.applies_to(name)).collect();
        let Some(longest) = introduced.iter().max_by_key(|name| name.text.len()) else { continue };
        let is_new_file = edit.change.old.is_none();
        let mut weight = if is_new_file { NEW_FILE_DISCOUNT } else { 1.0 };
        if edit.proximity.is_none() {
            weight *= OTHER_FILE_DISCOUNT;
        }
        let candidate = table.get_or_add(edit.commit, edit.distance, FoundBy::Search);
        candidate.signals.raise(signal, (weight * introduced.len() as f32 / names_with_role.sqrt()).ln_1p());
        if let Some(link) = role.link()
            && !is_new_file
            && longest.text.len() >= TELLING_INTRODUCED_BYTES
        {
            let fact = Fact::IntroducedName { edit: CandidateEdit::of(edit), name: longest.text.clone(), link };
            candidate.record_fact(weight * strength::INTRODUCED_NAME, fact);
        }
    }
}
