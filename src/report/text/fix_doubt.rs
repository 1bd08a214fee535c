//! The words for a commit that may be no fix, and for an answer that depends on its being one.

use crate::data::{Analysis, Confidence, Id};
use crate::render::{DisplayStyle, printable, put};
use crate::repo::Repo;
use crate::report::field::write_fitted;

/// Returns the sentence that opens the report of a commit which is plainly no fix.
pub fn no_fix_sentence(analysis: &Analysis) -> Option<String> {
    Some(format!("this does not look like a fix: {}", analysis.reason_for_no_fix()?))
}

/// Returns one line for standard error that says the same, and what to do instead.
pub fn no_fix_remark(analysis: &Analysis) -> Option<String> {
    let advice = if analysis.subject.fix_id().is_some() { "; --since <tag or date> finds the fixes" } else { "" };
    Some(no_fix_sentence(analysis)? + advice)
}

/// Returns the words that follow the confidence of an answer to a doubtful fix. A low one misleads nobody.
pub fn condition_on_answer(analysis: &Analysis, confidence: Confidence) -> &'static str {
    if analysis.fix_doubt.is_some() && confidence > Confidence::Low { ", if this is a fix" } else { "" }
}

/// Writes, for a commit that is plainly no fix, the sentence that says so and the command that finds real fixes.
pub fn write_no_fix_notice(repo: &Repo, look: &DisplayStyle, analysis: &Analysis, out: &mut String) {
    let Some(sentence) = no_fix_sentence(analysis) else { return };
    let sentence = look.palette.confidence(Confidence::Low).style(printable(&sentence)).to_string();
    write_fitted(out, &format!("{sentence}\n"), look.width);
    // Whoever scans a range knows of `--since` already.
    if let Some(id) = analysis.subject.fix().filter(|fix| fix.grounds.is_none()).and_then(|fix| fix.id) {
        put!(out, "{}\n    {}", look.note("to trace the fixes that came before it"), since_command(repo, look, id));
    }
    put!(out);
}

/// Returns a command that traces the fixes between the previous tag and this commit. With no tag, the user fills it in.
pub fn since_command(repo: &Repo, look: &DisplayStyle, id: Id) -> String {
    let tip = repo.abbreviate(id, look.abbrev);
    // Git allows a tag's name to hold characters that a shell would act on.
    let is_plain = |tag: &String| {
        !tag.starts_with('-') && tag.chars().all(|letter| letter.is_ascii_alphanumeric() || "./-_+@".contains(letter))
    };
    match repo.tag_before(id).filter(is_plain) {
        Some(tag) => format!("git szz --since {tag} {tip}"),
        None => format!("git szz --since <revision or date> {tip}"),
    }
}
