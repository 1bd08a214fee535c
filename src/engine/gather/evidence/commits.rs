//! Signals about the fix itself, and about each shortlisted commit as a whole: its age, files, author and message.

use regex::Regex;

use super::candidate::UnrankedCandidate;
use super::fact::Fact;
use super::scale::{flag, log_count, share_of};
use super::shortlist::Shortlist;
use super::strength;
use crate::base::error::Result;
use crate::data::{AnchorKind, Change, Commit, DAY, Signal, Signals, Signature, Trail};
use crate::engine::gather::fix::{FixProfile, PreparedFix};
use crate::text::message::{WordStems, pattern, stem_hash};

/// Younger commits count as this old. A fix seldom declares a culprit from its own series, whose hash is not final yet,
/// so labels would teach that a fresh commit is innocent.
const MIN_AGE_DAYS: i64 = 3;
/// A commit whose date cannot be read counts as this old.
const UNKNOWN_AGE_DAYS: i64 = 365;
const HOURS_IN_A_DAY: i64 = 24;
const HOUR: i64 = DAY / HOURS_IN_A_DAY;

/// A candidate's age is compared with that of this many candidates from the top of the shortlist.
const LEADING_CANDIDATES: usize = 10;
/// The odds of "none of these" were fitted on long histories, and fall in proportion below this many other commits.
const MANY_OTHERS: usize = 100;
/// This many of a commit's paths stand for all of them.
const MAX_PATHS: usize = 200;
/// The length of a message is counted in units of this many bytes, about a short line.
const MESSAGE_LENGTH_UNIT: usize = 40;
/// Shared words whose rarities sum to less than this are not worth a sentence.
const MIN_SHARED_RARITY: f32 = 0.5;

/// Sets these signals for every candidate, and for "none of these". The shortlist must be in order of rough score.
pub(super) fn add_signals(
    fix: &PreparedFix<'_>,
    profile: &FixProfile,
    trails: &[Trail],
    shortlist: &mut Shortlist,
) -> Result<()> {
    let of_fix = signals_of_fix(fix, profile, trails);
    let leading_distances: Vec<u32> =
        shortlist.candidates.iter().take(LEADING_CANDIDATES).map(|candidate| candidate.distance).collect();
    // An uncommitted fix takes its parent's date, because the clock would make two runs differ.
    let fix_time = fix.repo.commit(fix.subject.fix_id().unwrap_or(fix.parent))?.committer.seconds();
    for candidate in &mut shortlist.candidates {
        let commit = fix.repo.commit(candidate.id)?;
        let signals = &mut candidate.signals;
        for &signal in Signal::ALL {
            signals[signal] += of_fix[signal];
        }
        let newer_leaders = leading_distances.iter().filter(|&&distance| distance < candidate.distance).count();
        signals[Signal::AgeOrder] = share_of(newer_leaders, LEADING_CANDIDATES);
        signals[Signal::Distance] = log_count(candidate.distance);
        signals[Signal::SameAuthor] = flag(has_author_of_fix(fix, &commit));
        set_age_signals(fix, fix_time, &commit, signals);
        set_path_signals(fix, profile, &fix.repo.changes(candidate.id)?, signals);
        set_message_signals(&commit, signals);
        record_shared_words(&commit, candidate);
    }

    let listed = shortlist.candidates.len();
    let others = fix.repo.dag().ancestors(&[fix.parent]).take(MANY_OTHERS + listed).count().saturating_sub(listed);
    shortlist.none_of_these = of_fix;
    shortlist.none_of_these[Signal::Outside] = 1.0;
    shortlist.none_of_these[Signal::FewOthers] = log_count(MANY_OTHERS) - log_count(others);
    Ok(())
}

/// Returns the signals that describe the fix, and so are the same for all of its candidates.
fn signals_of_fix(fix: &PreparedFix<'_>, profile: &FixProfile, trails: &[Trail]) -> Signals {
    let changes_a_line = trails.iter().any(|trail| trail.anchor.kind == AnchorKind::Removed);
    let cites_change =
        pattern!(r"regress|broke|no longer|anymore|used to|recent|since |after |previous|accidental|dropped|restore");
    let mut signals = Signals::default();
    signals[Signal::AddOnly] = flag(!changes_a_line);
    signals[Signal::FixNoCode] = flag(fix.changes_no_code);
    signals[Signal::FixRemoved] = log_count(profile.removed);
    signals[Signal::FixAdded] = log_count(profile.added);
    signals[Signal::FixFiles] = log_count(fix.files.len());
    signals[Signal::FixGuards] = flag(!profile.guards.is_empty());
    signals[Signal::FixCitesChange] = flag(cites_change.is_match(&fix.subject.message().to_ascii_lowercase()));
    signals
}

fn has_author_of_fix(fix: &PreparedFix<'_>, commit: &Commit) -> bool {
    !commit.author.name.is_empty() && fix.subject.author().is_some_and(|author| author.name == commit.author.name)
}

/// Sets how long before the report the commit was made, and how long before the fix it was written.
fn set_age_signals(fix: &PreparedFix<'_>, fix_time: Option<i64>, commit: &Commit, signals: &mut Signals) {
    let noticed = fix.subject.reported().or(fix_time);
    let age = seconds_between(commit.committer.seconds(), noticed);
    signals[Signal::Age] = age_signal(age.unwrap_or(UNKNOWN_AGE_DAYS * DAY));

    let fix_written = fix.subject.author().and_then(Signature::seconds).or(fix_time);
    let hours = seconds_between(commit.author.seconds(), fix_written)
        .map_or(UNKNOWN_AGE_DAYS * HOURS_IN_A_DAY, |seconds| seconds / HOUR);
    signals[Signal::WrittenBefore] = log_count(hours.max(MIN_AGE_DAYS * HOURS_IN_A_DAY));
}

/// Returns the `Age` signal of a commit that is this many seconds old.
pub(super) fn age_signal(seconds: i64) -> f32 {
    log_count((seconds / DAY).max(MIN_AGE_DAYS))
}

fn seconds_between(earlier: Option<i64>, later: Option<i64>) -> Option<i64> {
    Some(later? - earlier?)
}

/// Sets how many files the commit changes, and how their paths relate to the fix's files and message.
fn set_path_signals(fix: &PreparedFix<'_>, profile: &FixProfile, changes: &[Change], signals: &mut Signals) {
    let paths = || changes.iter().take(MAX_PATHS).map(Change::path);
    let base_names = paths().filter_map(|path| path.file_name().split(|&byte| byte == b'.').next());
    let words = WordStems::of_names(base_names);
    let in_message = words.iter().filter(|&word| profile.message_words.contains(word)).count();
    let is_fixed_folder = |folder: &[u8]| profile.files.iter().any(|&file| fix.files[file].path().folder() == folder);
    signals[Signal::PathInMessage] = share_of(in_message, 1 + words.iter().len());
    signals[Signal::FolderShared] = flag(paths().any(|path| is_fixed_folder(path.folder())));
    signals[Signal::Files] = log_count(changes.len());
}

/// Sets what kind of work the commit's subject announces, and how long its message is.
fn set_message_signals(commit: &Commit, signals: &mut Signals) {
    let subject = commit.subject_line().to_ascii_lowercase();
    let says = |words: &Regex| flag(words.is_match(&subject));
    signals[Signal::SaysFix] = says(pattern!(r"(?-u)\b(fix|correct|avoid|prevent|don't|do not)"));
    signals[Signal::SaysFeature] =
        says(pattern!(r"(?-u)\b(add|support|implement|introduce|allow|enable|new|initial|feat)"));
    signals[Signal::SaysRework] = says(pattern!(
        r"(?-u)\b(refactor|rework|rewrite|convert|replace|switch|use|move|port|simplify|remove|drop|split|unify|migrate)"
    ));
    signals[Signal::MessageLength] = log_count(commit.message.len() / MESSAGE_LENGTH_UNIT);
}

/// Records the rare words that the commit's subject shares with the fix, as the subject spells them.
fn record_shared_words(commit: &Commit, candidate: &mut UnrankedCandidate) {
    let subject = commit.subject_line();
    let mut shared: Vec<(&str, f32)> = Vec::new();
    for word in subject.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_') {
        let Some(word_stem) = stem_hash(word.as_bytes()) else { continue };
        if let Some(&(_, rarity)) = candidate.rare_words.iter().find(|&&(rare_stem, _)| rare_stem == word_stem) {
            shared.push((word, rarity));
        }
    }
    shared.sort_by(|(a, a_rarity), (b, b_rarity)| b_rarity.total_cmp(a_rarity).then(a.cmp(b)));
    shared.dedup();
    let total_rarity: f32 = shared.iter().map(|(_, rarity)| rarity).sum();
    if total_rarity >= MIN_SHARED_RARITY {
        let words = shared.iter().map(|&(word, _)| word.to_owned()).collect();
        let strength = (strength::SHARED_WORDS * total_rarity).min(strength::SHARED_WORDS_AT_MOST);
        candidate.record_fact(strength, Fact::SharedWords(words));
    }
}
