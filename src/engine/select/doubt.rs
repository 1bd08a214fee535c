//! Says when a commit that is being traced may be no fix at all.
//!
//! A commit that the user named gets the benefit of the doubt: it is questioned only when it plainly is something else.
//! A commit that a scan selected is questioned whenever the signs were weak.

use super::examination::{Examination, ExaminationDepth};
use super::files::ChangedFiles;
use super::message::{announces_other_work, speaks_of_a_fault, speaks_of_a_repair};
use super::selector::FixSelector;
use super::upkeep::Upkeep;
use crate::base::error::Result;
use crate::data::{Fix, FixDoubt, Options, SelectedBy, percent};
use crate::repo::Repo;

/// A commit whose subject announces other work is no fix if the classifier gives it less than this.
const NO_FIX_BELOW: f64 = 0.1;
/// A commit that only the classifier selects is an uncertain fix below this probability.
const CLASSIFIER_SURE_FROM: f64 = 0.8;
/// With a keyword in its subject, it is uncertain below this one.
const KEYWORD_SURE_FROM: f64 = 0.3;

/// Returns the doubt about a fix, or `None` when there is none. A selector is slow to make and most fixes need none, so
/// `selector` is called only when it must be.
pub fn doubt_about<'a>(
    repo: &Repo,
    options: &Options,
    fix: &Fix,
    selector: impl FnOnce() -> Result<&'a FixSelector>,
) -> Result<Option<FixDoubt>> {
    let probability = fix.grounds.as_ref().map_or(1.0, |grounds| grounds.probability);
    let sure_from = match fix.selected_by {
        SelectedBy::Argument => return other_purpose(repo, options, fix, selector),
        SelectedBy::All => {
            let doubt = other_purpose(repo, options, fix, selector)?;
            return Ok(doubt.or_else(|| Some(FixDoubt::uncertain("nothing shows that it is a fix"))));
        }
        SelectedBy::Classifier => CLASSIFIER_SURE_FROM,
        SelectedBy::Keyword => KEYWORD_SURE_FROM,
        SelectedBy::Revert | SelectedBy::Declared | SelectedBy::Issue | SelectedBy::Prefix | SelectedBy::Stable => {
            return Ok(None);
        }
    };
    let reason = || format!("the classifier gives it {} of being a fix", percent(probability));
    Ok((probability < sure_from).then(|| FixDoubt::uncertain(reason())))
}

/// Returns a doubt that says what the commit is instead of a fix, or `None` unless that is plain.
fn other_purpose<'a>(
    repo: &Repo,
    options: &Options,
    fix: &Fix,
    selector: impl FnOnce() -> Result<&'a FixSelector>,
) -> Result<Option<FixDoubt>> {
    let fix = &as_one_commit(repo, fix)?;
    let subject = fix.subject_line();
    let changes = fix.uncommitted.clone().unwrap_or_default();
    let files = ChangedFiles::new(&options.roles, &changes);
    let says_repair = speaks_of_a_repair(&subject);
    let upkeep = Upkeep::announced_by(fix).or_else(|| files.update(repo, &subject).filter(|_| !says_repair));
    if let Some(upkeep) = upkeep {
        return Ok(Some(FixDoubt::not_a_fix(format!("it {}", upkeep.reason()))));
    }
    if says_repair || fix.reported.is_some() {
        return Ok(None);
    }
    if !speaks_of_a_fault(&subject) && files.only_raise_version(repo) {
        return Ok(Some(FixDoubt::not_a_fix("it changes no code but the project's version")));
    }
    if subject.is_empty() {
        return Ok(None);
    }
    Ok(other_kind_of_work(repo, options, fix, &files, selector()?)?.map(FixDoubt::not_a_fix))
}

/// Returns a clause that says what a commit's message announces, if that is no fix and the diff agrees.
fn other_kind_of_work(
    repo: &Repo,
    options: &Options,
    fix: &Fix,
    files: &ChangedFiles<'_>,
    selector: &FixSelector,
) -> Result<Option<&'static str>> {
    let subject = fix.subject_line();
    if selector.message_suggests_a_fix(repo, fix) {
        return Ok(None);
    }
    Ok(match files.lack_of_product_code(&subject) {
        Some(reason) => (!speaks_of_a_fault(&subject)).then_some(reason),
        None if !files.has_source() => None,
        None if selector.has_other_type(repo, fix) => Some("its type is not a fix"),
        None => reads_as_other_work(repo, options, fix, selector)?
            .then_some("its message and its diff read like new work or tidying"),
    })
}

fn reads_as_other_work(repo: &Repo, options: &Options, fix: &Fix, selector: &FixSelector) -> Result<bool> {
    let subject = fix.subject_line();
    if !announces_other_work(&subject) || speaks_of_a_fault(&subject) {
        return Ok(false);
    }
    Ok(match selector.examine(repo, options, fix, None, ExaminationDepth::Whole)? {
        Examination::Open(commit) => selector.classifier.probability(&commit.clues) < NO_FIX_BELOW,
        Examination::Settled(_) => false,
    })
}

/// Returns the fix as a plain change to its first parent, with its files listed. A forge's merge has the title of its
/// pull request in the body, and any other merge is left with no message to judge.
fn as_one_commit(repo: &Repo, fix: &Fix) -> Result<Fix> {
    let mut plain = fix.clone();
    if let Some(id) = fix.id {
        plain.uncommitted = Some(repo.changes(id)?);
    }
    plain.parents.truncate(1);
    if fix.parents.len() > 1 && fix.message.starts_with("Merge ") {
        let is_of_a_request =
            fix.message.starts_with("Merge pull request ") || fix.message.contains("See merge request ");
        let body = fix.message.split_once("\n\n").map(|(_, body)| body).filter(|_| is_of_a_request);
        plain.message = body.unwrap_or_default().to_owned();
    }
    Ok(plain)
}
