//! What can be said of the fix, and of each shortlisted commit as a whole.

use super::sentences::Fact;
use super::{Pool, Suspect, flag, log};
use crate::base::error::Result;
use crate::data::{AnchorKind, Commit, DAY, Signal, Signals, Signature, Trail, fixed_lines};
use crate::engine::gather::case::{Case, Profile};
use crate::text::message::{Words, pattern, stem};

/// Younger commits count as this old. A fix seldom declares a culprit from its own series, whose hash is not final yet,
/// so labels would teach that a fresh commit is innocent.
const LEAST_AGE_DAYS: i64 = 3;

pub(super) fn of_fix(case: &Case<'_>, profile: &Profile, trails: &[Trail]) -> Signals {
    let changed = || trails.iter().filter(|trail| trail.anchor.kind == AnchorKind::Removed);
    let cites_change =
        pattern!(r"regress|broke|no longer|anymore|used to|recent|since |after |previous|accidental|dropped|restore");
    let mut signals = Signals::default();
    signals[Signal::AddOnly] = flag(changed().next().is_none());
    signals[Signal::FixNoCode] = flag(case.is_text);
    signals[Signal::FixOlderLines] = fixed_lines(trails).filter(|trail| trail.steps.is_empty()).count() as f32
        / fixed_lines(trails).count().max(1) as f32;
    signals[Signal::FixRemoved] = log(profile.removed);
    signals[Signal::FixAdded] = log(profile.added);
    signals[Signal::FixFiles] = log(case.files.len());
    signals[Signal::FixGuards] = flag(!profile.guards.is_empty());
    signals[Signal::FixCitesChange] = flag(cites_change.is_match(&case.subject.message().to_ascii_lowercase()));
    signals
}

/// The pool is in order of promise.
pub(super) fn weigh(case: &Case<'_>, profile: &Profile, pool: &mut Pool) -> Result<()> {
    const LIKELIER: usize = 10;
    // The odds of "none of these" were fitted on long histories, and fall in proportion below this many commits.
    const MANY_OTHERS: usize = 100;
    let distances: Vec<u32> = pool.suspects.iter().take(LIKELIER).map(|suspect| suspect.distance).collect();
    let fix_time = match case.subject.fix_id() {
        Some(id) => case.repo.commit(id)?.committer.seconds(),
        // The clock would make two runs differ.
        None => case.repo.commit(case.parent)?.committer.seconds(),
    };
    for suspect in &mut pool.suspects {
        let commit = case.repo.commit(suspect.id)?;
        let changes = case.repo.changes(suspect.id)?;
        let signals = &mut suspect.signals;
        signals.0.iter_mut().zip(pool.outside.0).for_each(|(own, of_fix)| *own += of_fix);
        let age = case
            .subject
            .reported()
            .or(fix_time)
            .zip(commit.committer.seconds())
            .map_or(365, |(then, written)| (then - written) / DAY);
        signals[Signal::Age] = log(age.max(LEAST_AGE_DAYS));
        let earlier = case.subject.author().and_then(Signature::seconds).or(fix_time).zip(commit.author.seconds());
        let hours = earlier.map_or(365 * 24, |(fixed, written)| (fixed - written) / 3600);
        signals[Signal::WrittenBefore] = log(hours.max(LEAST_AGE_DAYS * 24));
        let paths = || changes.iter().take(200).map(|change| change.path());
        let stems = Words::of_names(paths().filter_map(|path| path.file_name().split(|&byte| byte == b'.').next()));
        signals[Signal::PathInMessage] = stems.iter().filter(|&word| profile.message.contains(word)).count() as f32
            / (1 + stems.iter().len()) as f32;
        signals[Signal::FolderShared] = flag(
            paths().any(|path| profile.files.iter().any(|&file| case.files[file].path().folder() == path.folder())),
        );
        signals[Signal::Distance] = log(suspect.distance);
        signals[Signal::AgeOrder] =
            distances.iter().filter(|&&other| other < suspect.distance).count() as f32 / LIKELIER as f32;
        signals[Signal::Files] = log(changes.len());
        signals[Signal::SameAuthor] = flag(
            !commit.author.name.is_empty()
                && case.subject.author().is_some_and(|author| author.name == commit.author.name),
        );
        read_message(&commit, suspect);
    }
    pool.outside[Signal::Outside] = 1.0;
    let ancestors = case.repo.ancestors(&[case.parent]).take(MANY_OTHERS + pool.suspects.len()).count();
    pool.outside[Signal::FewOthers] = log(MANY_OTHERS) - log(ancestors.saturating_sub(pool.suspects.len()));
    Ok(())
}

fn read_message(commit: &Commit, suspect: &mut Suspect) {
    let subject = commit.subject().to_ascii_lowercase();
    let says = |words: &regex::Regex| flag(words.is_match(&subject));
    let signals = &mut suspect.signals;
    signals[Signal::SaysFix] = says(pattern!(r"(?-u)\b(fix|correct|avoid|prevent|don't|do not)"));
    signals[Signal::SaysFeature] =
        says(pattern!(r"(?-u)\b(add|support|implement|introduce|allow|enable|new|initial|feat)"));
    signals[Signal::SaysRework] = says(pattern!(
        r"(?-u)\b(refactor|rework|rewrite|convert|replace|switch|use|move|port|simplify|remove|drop|split|unify|migrate)"
    ));
    signals[Signal::MessageLength] = log(commit.message.len() / 40);

    let subject = commit.subject();
    let rarity = |word: &str| {
        suspect.rare_words.iter().find(|(rare, _)| Some(*rare) == stem(word.as_bytes())).map(|(_, rarity)| *rarity)
    };
    let mut shared: Vec<(&str, f32)> = subject
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter_map(|word| Some((word, rarity(word)?)))
        .collect();
    shared.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
    shared.dedup();
    let strength: f32 = shared.iter().map(|(_, rarity)| rarity).sum();
    if strength >= 0.5 {
        let words = shared.iter().map(|(word, _)| (*word).to_owned()).collect();
        suspect.observe((0.3 * strength).min(0.55), Fact::SharedWords(words));
    }
}
