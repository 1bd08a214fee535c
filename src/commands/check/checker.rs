//! Checks a commit's `Fixes:` trailers against the history and against the code, for `--check`.

use super::habit::TrailerHabit;
use super::quotation::is_quoted_from;
use super::suggestion::{CulpritSuggester, from_code, is_among};
use crate::base::error::Result;
use crate::data::{
    Analysis, Confidence, Fix, Id, SelectedBy, Subject, SuggestedCulprit, TrailerFlaw, TrailerRemark, TrailerReview,
};
use crate::engine::select::FixSelector;
use crate::repo::{Copies, Repo};
use crate::session::{Session, StagePlan};
use crate::text::message::{NamedCommits, TrailerLine, TrailerTarget, trailer_lines};

/// An author knows more than we do, so we contradict one only from this probability on.
const CONTRADICT_FROM: f64 = 0.9;
/// A commit that does not call itself a fix is asked for a trailer when it is one with at least this probability.
const ASK_FOR_TRAILER_FROM: f64 = 0.8;

/// Finds what is wrong with the trailers of one commit after another.
pub struct TrailerChecker<'a> {
    /// This session must not read what messages say of culprits, or it would always agree with them.
    pub blind: &'a Session,
    /// It decides whether a commit with no trailer is a fix, and so should have one.
    pub selector: FixSelector,
    /// The form of the project's trailer, as `szz.trailer` gives it.
    pub template: &'a str,
    pub habit: TrailerHabit,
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
        let has_trailer = trailers.iter().any(|trailer| trailer.target != TrailerTarget::Elsewhere);
        let can_be_traced = fix.parents.len() == 1 && !NamedCommits::parse(&fix.message).is_revert();
        let has_something_to_check = has_trailer || (can_be_traced && self.needs_a_trailer(&fix)?);
        if !has_something_to_check {
            return Ok(TrailerReview { fix, remarks: Vec::new() });
        }
        let analysis = can_be_traced.then(|| self.trace(&fix)).transpose()?;
        let prose = trailers.iter().fold(fix.message.to_string(), |rest, trailer| rest.replacen(trailer.line, "", 1));
        let suggester = CulpritSuggester { session: self.blind, fix: &fix, prose, analysis };

        let mut remarks = Vec::new();
        let mut named_ancestors = Vec::new();
        for trailer in &trailers {
            let checked = self.check_trailer(&suggester, trailer)?;
            named_ancestors.extend(checked.ancestor);
            remarks.extend(checked.remark);
        }
        if !has_trailer && let Some(culprit) = suggester.suggest(None) {
            let text = "this looks like a fix, but no trailer names its culprit".into();
            remarks.push(TrailerRemark { flaw: TrailerFlaw::NoTrailer, text, line: None, instead: Some(culprit) });
        }
        let suggested: Vec<Id> = remarks.iter().filter_map(|remark| Some(remark.instead?.id)).collect();
        remarks.extend(contradiction(&suggester, &named_ancestors, &suggested));
        Ok(TrailerReview { fix, remarks })
    }

    fn trace(&self, fix: &Fix) -> Result<Analysis> {
        let plan = StagePlan { skips_bisection_advice: true, ..StagePlan::default() };
        self.blind.examine(Subject::from(fix.clone()).into(), &plan).succeeded()
    }

    /// Returns `Fixes:`, and the words with which the project's own trailer starts.
    fn trailer_keys(&self) -> Vec<&str> {
        let own_key = self.template.split('%').next().unwrap_or_default().trim_end();
        ["Fixes:", own_key].into_iter().filter(|key| !key.is_empty()).collect()
    }

    /// Tells whether a commit is clearly a fix, in a project whose fixes have trailers.
    fn needs_a_trailer(&self, fix: &Fix) -> Result<bool> {
        let repo = self.blind.repo();
        let is_clearly_a_fix = self.selector.select(repo, &self.blind.options, fix, None)?.is_some_and(|selection| {
            selection.by != SelectedBy::Classifier || selection.grounds.probability >= ASK_FOR_TRAILER_FROM
        });
        Ok(is_clearly_a_fix && self.habit.expects_trailers(repo, &self.selector, &self.trailer_keys())?)
    }

    fn check_trailer(&self, suggester: &CulpritSuggester<'_>, trailer: &TrailerLine<'_>) -> Result<CheckedTrailer> {
        match &trailer.target {
            TrailerTarget::Elsewhere => Ok(CheckedTrailer::default()),
            TrailerTarget::Malformed(cause) => {
                let text = format!("the trailer is malformed: {cause}");
                let meant =
                    suggester.meant_by(trailer.line).or_else(|| suggester.suggest(trailer.quotation().as_deref()));
                let remark = remark_on(trailer, TrailerFlaw::Malformed, text, meant);
                Ok(CheckedTrailer { ancestor: None, remark: Some(remark) })
            }
            TrailerTarget::Commit(digits, quoted) => self.check_hash(suggester, trailer, digits, quoted.as_deref()),
        }
    }

    fn check_hash(
        &self,
        suggester: &CulpritSuggester<'_>,
        trailer: &TrailerLine<'_>,
        digits: &str,
        quoted: Option<&str>,
    ) -> Result<CheckedTrailer> {
        let repo = self.blind.repo();
        let fix = suggester.fix;
        let named = repo.commit_named(digits);
        let on_branch = match named {
            Some(named) => Copies::on_branch(repo, &self.blind.options.roles, named, &fix.parents)?,
            None => Copies::nearest_pick_of(repo, digits, &fix.parents)?,
        };
        if let Some(id) = on_branch
            && on_branch == named
        {
            let remark = self.check_quotation(suggester, trailer, digits, quoted, id)?;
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
        let instead = match copy {
            None if flaw == TrailerFlaw::NoAncestor => suggester.suggest(quoted),
            _ => copy.map(SuggestedCulprit::from_message),
        };
        Ok(CheckedTrailer {
            ancestor: copy,
            remark: Some(remark_on(trailer, flaw, format!("{digits} {cause}"), instead)),
        })
    }

    /// Returns what is wrong with the subject that a trailer quotes for this ancestor.
    fn check_quotation(
        &self,
        suggester: &CulpritSuggester<'_>,
        trailer: &TrailerLine<'_>,
        digits: &str,
        quoted: Option<&str>,
        ancestor: Id,
    ) -> Result<Option<TrailerRemark>> {
        let repo = self.blind.repo();
        let as_named = Some(SuggestedCulprit::from_message(ancestor));
        let Some(quoted) = quoted else {
            let text = format!("the trailer quotes no subject for {digits}");
            return Ok(self
                .template
                .contains("%s")
                .then(|| remark_on(trailer, TrailerFlaw::NoSubject, text, as_named)));
        };
        let commit = repo.commit(ancestor)?;
        if is_quoted_from(quoted, &commit) {
            return Ok(None);
        }
        let mut text = format!("the subject of {digits} is \"{}\", not what the trailer quotes", commit.subject_line());
        let mut instead = as_named;
        // The hash and the subject name two commits, and either may be the mistake.
        if let Some(other) = Copies::nearest_with_subject(repo, quoted, &suggester.fix.parents)? {
            text += &format!(", which is the subject of {}", repo.abbreviate(other, Some(digits.len())));
            instead = suggester.choose_between(&[ancestor, other]);
        }
        Ok(Some(remark_on(trailer, TrailerFlaw::WrongSubject, text, instead)))
    }
}

fn remark_on(
    trailer: &TrailerLine<'_>,
    flaw: TrailerFlaw,
    text: String,
    instead: Option<SuggestedCulprit>,
) -> TrailerRemark {
    let unfolded: Vec<&str> = trailer.line.lines().map(str::trim).collect();
    TrailerRemark { flaw, text, line: Some(unfolded.join(" ")), instead }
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

/// Returns a remark when the code points firmly to a commit that no trailer names, and that has not been suggested yet.
/// An author who also explains the named commit in the message is believed.
fn contradiction(suggester: &CulpritSuggester<'_>, named: &[Id], suggested: &[Id]) -> Option<TrailerRemark> {
    let analysis = suggester.analysis.as_ref()?;
    let best = analysis.answers().next()?;
    let is_firm = best.confidence() == Confidence::High
        && best.probability().is_none_or(|probability| probability >= CONTRADICT_FROM);
    let agrees = analysis.answers().any(|answer| is_among(answer, named) || is_among(answer, suggested));
    if named.is_empty() || agrees || !is_firm || suggester.prose_names_any(named) {
        return None;
    }
    let evidence = best.evidence.first().map(|evidence| format!(": it {}", evidence.text)).unwrap_or_default();
    let text = format!("the code points to another commit{evidence}");
    Some(TrailerRemark { flaw: TrailerFlaw::PointsElsewhere, text, line: None, instead: Some(from_code(best)) })
}
