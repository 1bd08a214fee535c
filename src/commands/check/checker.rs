//! Checks a commit's `Fixes:` trailers against the history and against the code, for `--check`.

use crate::base::error::Result;
use crate::data::{Analysis, Candidate, Confidence, Fix, Id, SelectedBy, TrailerFlaw, TrailerRemark, TrailerReview};
use crate::engine::select::FixSelector;
use crate::repo::{Copies, Repo};
use crate::session::Session;
use crate::text::message::{NamedCommits, TrailerLine, TrailerTarget, quotes_subject, trailer_lines};

/// An author knows more than we do, so we contradict one only from this probability on.
const CONTRADICT_FROM: f64 = 0.9;
/// A commit that does not call itself a fix is asked for a trailer when it is one with at least this probability.
const ASK_FOR_TRAILER_FROM: f64 = 0.8;
/// Git takes no shorter word for a hash.
const SHORTEST_ABBREVIATION: usize = 4;

/// Finds what is wrong with the trailers of one commit after another.
pub struct TrailerChecker<'a> {
    /// This session must not read what messages say of culprits, or it would always agree with them.
    pub blind: &'a Session,
    /// It decides whether a commit with no trailer is a fix, and so should have one.
    pub selector: FixSelector,
    /// The form of the project's trailer, as `szz.trailer` gives it.
    pub template: &'a str,
}

/// The outcome of checking one trailer against the history.
#[derive(Default)]
struct CheckedTrailer {
    /// The ancestor that the trailer stands for, if it stands for one.
    ancestor: Option<Id>,
    remark: Option<TrailerRemark>,
}

impl TrailerChecker<'_> {
    /// Checks each trailer against the history. Then, if the commit is a fix, compares them with what its code points to.
    pub fn review(&self, fix: Fix) -> Result<TrailerReview> {
        let trailers = trailer_lines(&fix.message, &self.trailer_keys());
        let mut remarks = Vec::new();
        let mut named_ancestors = Vec::new();
        for trailer in &trailers {
            let checked = self.check_trailer(&fix, trailer)?;
            named_ancestors.extend(checked.ancestor);
            remarks.extend(checked.remark);
        }
        let claims = NamedCommits::parse(&fix.message);
        let has_trailer = trailers.iter().any(|trailer| trailer.target != TrailerTarget::Elsewhere);
        if fix.parents.len() != 1 || claims.is_revert() || (!has_trailer && !self.is_clearly_a_fix(&fix)?) {
            return Ok(TrailerReview { fix, remarks });
        }
        let analysis = self.blind.find_culprit(&fix.clone().into()).succeeded()?;
        let best = analysis.answers().next();
        let inferred = best.filter(|best| best.confidence() > Confidence::Low).map(Candidate::local_id);
        if !has_trailer && let Some(culprit) = culprit_in_prose(self.blind, &fix, &claims).or(inferred) {
            let text = "this looks like a fix, but no trailer names its culprit".into();
            remarks.push(TrailerRemark { flaw: TrailerFlaw::NoTrailer, text, line: None, instead: Some(culprit) });
        }
        for remark in &mut remarks {
            if matches!(remark.flaw, TrailerFlaw::Malformed | TrailerFlaw::NoAncestor) {
                remark.instead = remark.instead.or(inferred);
            }
        }
        remarks.extend(contradiction(&analysis, &named_ancestors));
        Ok(TrailerReview { fix, remarks })
    }

    /// Returns `Fixes:`, and the words with which the project's own trailer starts.
    fn trailer_keys(&self) -> Vec<&str> {
        let own_key = self.template.split('%').next().unwrap_or_default().trim_end();
        ["Fixes:", own_key].into_iter().filter(|key| !key.is_empty()).collect()
    }

    fn is_clearly_a_fix(&self, fix: &Fix) -> Result<bool> {
        let Some(selection) = self.selector.select(self.blind.repo(), &self.blind.options, fix, None)? else {
            return Ok(false);
        };
        Ok(selection.by != SelectedBy::Classifier || selection.grounds.probability >= ASK_FOR_TRAILER_FROM)
    }

    fn check_trailer(&self, fix: &Fix, trailer: &TrailerLine<'_>) -> Result<CheckedTrailer> {
        let repo = self.blind.repo();
        let (digits, quoted) = match &trailer.target {
            TrailerTarget::Elsewhere => return Ok(CheckedTrailer::default()),
            TrailerTarget::Malformed(cause) => {
                let text = format!("the trailer is malformed: {cause}");
                let meant = ancestor_meant_by(self.blind, fix, trailer.line);
                let remark = remark_on(trailer, TrailerFlaw::Malformed, text, meant);
                return Ok(CheckedTrailer { ancestor: None, remark: Some(remark) });
            }
            TrailerTarget::Commit(digits, quoted) => (*digits, quoted.as_deref()),
        };
        let named = repo.commit_named(digits);
        let on_branch = match named {
            Some(named) => Copies::on_branch(repo, &self.blind.options.roles, named, &fix.parents)?,
            None => Copies::nearest_pick_of(repo, digits, &fix.parents)?,
        };
        if let Some(id) = on_branch
            && on_branch == named
        {
            let subject = repo.commit(id)?.subject_line();
            let flaw = self.flaw_of_quotation(digits, quoted, &subject);
            let remark = flaw.map(|(flaw, text)| remark_on(trailer, flaw, text, Some(id)));
            return Ok(CheckedTrailer { ancestor: Some(id), remark });
        }
        let copy = match quoted {
            // The commit may have been rebased after the trailer was written, and its old self be gone.
            Some(quoted) if named.is_none() && on_branch.is_none() => {
                Copies::nearest_with_subject(repo, quoted, &fix.parents)?
            }
            _ => on_branch,
        };
        // A commit that the clone lacks is taken for a published one if the branch says that it picked it.
        let is_published = named.map_or(Ok(on_branch.is_some()), |id| repo.is_published(id))?;
        let is_backport = !NamedCommits::parse(&fix.message).picked_from.is_empty();
        let (flaw, cause) = if copy.is_some() && (is_published || is_backport) {
            (TrailerFlaw::UpstreamHash, "is not on this branch, which has that commit under another hash")
        } else {
            why_not_an_ancestor(repo, fix, named, copy)?
        };
        Ok(CheckedTrailer { ancestor: copy, remark: Some(remark_on(trailer, flaw, format!("{digits} {cause}"), copy)) })
    }

    /// Returns what is wrong with the subject that a trailer quotes for an ancestor, and a sentence that says so.
    fn flaw_of_quotation(&self, digits: &str, quoted: Option<&str>, subject: &str) -> Option<(TrailerFlaw, String)> {
        match quoted {
            Some(quoted) if !is_faithful_quotation(quoted, subject) => {
                let text = format!("the subject of {digits} is \"{subject}\", not what the trailer quotes");
                Some((TrailerFlaw::WrongSubject, text))
            }
            None if self.template.contains("%s") => {
                Some((TrailerFlaw::NoSubject, "the trailer quotes no subject".into()))
            }
            _ => None,
        }
    }
}

fn remark_on(trailer: &TrailerLine<'_>, flaw: TrailerFlaw, text: String, instead: Option<Id>) -> TrailerRemark {
    TrailerRemark { flaw, text, line: Some(trailer.line.into()), instead }
}

/// Returns the first ancestor that the message blames outside a trailer.
fn culprit_in_prose(session: &Session, fix: &Fix, claims: &NamedCommits<'_>) -> Option<Id> {
    let mut blamed = claims.culprits.iter().filter_map(|digits| session.repo().commit_named(digits));
    blamed.find_map(|named| ancestor_to_suggest(session, fix, named))
}

/// Returns the ancestor that the first hash anywhere in a malformed trailer stands for.
fn ancestor_meant_by(session: &Session, fix: &Fix, line: &str) -> Option<Id> {
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() >= SHORTEST_ABBREVIATION);
    ancestor_to_suggest(session, fix, words.find_map(|word| session.repo().commit_named(word))?)
}

/// Returns the named commit or its copy, if the fix descends from one. An unreadable history only costs the suggestion.
fn ancestor_to_suggest(session: &Session, fix: &Fix, named: Id) -> Option<Id> {
    Copies::on_branch(session.repo(), &session.options.roles, named, &fix.parents).unwrap_or(None)
}

/// Tells whether a quotation says nothing that the subject does not. It may be cut short.
fn is_faithful_quotation(quoted: &str, subject: &str) -> bool {
    quotes_subject(quoted, subject) && count_letters(quoted) <= count_letters(subject)
}

/// Counts the letters and digits of a subject, up to the number of its pull request.
fn count_letters(subject: &str) -> usize {
    subject.split(" (#").next().unwrap_or(subject).chars().filter(|c| c.is_alphanumeric()).count()
}

/// Returns the flaw of a trailer whose hash is of no ancestor, and the words that follow the hash in the remark.
fn why_not_an_ancestor(
    repo: &Repo,
    fix: &Fix,
    named: Option<Id>,
    copy: Option<Id>,
) -> Result<(TrailerFlaw, &'static str)> {
    Ok(if copy.is_none() && is_history_cut_short(repo, fix)? {
        (TrailerFlaw::Unverifiable, "may lie beyond the end of this shallow clone")
    } else if named.is_some() {
        (TrailerFlaw::NoAncestor, "is not an ancestor of this commit")
    } else {
        (TrailerFlaw::NoAncestor, "names no commit of this repository, or more than one")
    })
}

/// Tells whether the fix's history runs into the end of a shallow clone.
fn is_history_cut_short(repo: &Repo, fix: &Fix) -> Result<bool> {
    if !repo.is_shallow() {
        return Ok(false);
    }
    let tips = fix.id.map_or(fix.parents.clone(), |id| vec![id]);
    for id in repo.dag().ancestors(&tips).ids() {
        if repo.is_shallow_boundary(id?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns a remark when the code points firmly to a commit that none of the trailers names.
fn contradiction(analysis: &Analysis, named: &[Id]) -> Option<TrailerRemark> {
    let best = analysis.answers().next()?;
    let is_firm = best.confidence() == Confidence::High
        && best.probability().is_none_or(|probability| probability >= CONTRADICT_FROM);
    let agrees =
        analysis.answers().any(|answer| named.contains(&answer.local_id()) || named.contains(&answer.commit.id));
    if named.is_empty() || agrees || !is_firm {
        return None;
    }
    let odds = best.percent().map(|percent| format!(" ({percent})")).unwrap_or_default();
    let evidence = best.evidence.first().map(|evidence| format!(": it {}", evidence.text)).unwrap_or_default();
    let text = format!("the code points to another commit{odds}{evidence}");
    Some(TrailerRemark { flaw: TrailerFlaw::PointsElsewhere, text, line: None, instead: Some(best.local_id()) })
}
