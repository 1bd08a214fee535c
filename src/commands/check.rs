//! `Fixes:` trailers checked against history and against the code.

use crate::base::error::Result;
use crate::data::{Analysis, Confidence, Fix, Id, SelectedBy, TrailerFlaw, TrailerRemark, TrailerReview};
use crate::engine::select::Selector;
use crate::repo::Repo;
use crate::session::pipeline::Pipeline;
use crate::text::message::{Claims, Target, TrailerLine, quotes_subject, trailer_lines};

/// Ancestors searched for a commit that was rebased or picked after the trailer named it.
const SEARCHED_COMMITS: usize = 20_000;
/// The probability from which we contradict an author, who knows more than we do.
const FIRM_FROM: f64 = 0.9;
/// The probability from which a commit that does not call itself a fix is asked for a trailer.
const CLEAR_FROM: f64 = 0.8;

pub struct Reviewer<'a> {
    /// It must not read what messages say of culprits.
    pub blind: &'a Pipeline,
    pub selector: Selector,
    /// The project's trailer, as `szz.trailer` gives it.
    pub template: &'a str,
}

impl Reviewer<'_> {
    pub fn review(&self, fix: Fix) -> Result<TrailerReview> {
        let (repo, mut remarks, mut named) = (self.blind.repo(), Vec::new(), Vec::new());
        let own_key = self.template.split('%').next().unwrap_or_default().trim_end();
        let keys: Vec<&str> = ["Fixes:", own_key].into_iter().filter(|key| !key.is_empty()).collect();
        let (claims, lines) = (Claims::parse(&fix.message), trailer_lines(&fix.message, &keys));
        for trailer in &lines {
            let (commit, remark) = self.check(&fix, trailer)?;
            named.extend(commit);
            remarks.extend(remark);
        }
        let has_trailer = lines.iter().any(|trailer| trailer.target != Target::Elsewhere);
        if fix.parents.len() != 1 || claims.is_revert() || (!has_trailer && !self.is_clear_fix(&fix)?) {
            return Ok(TrailerReview { fix, remarks });
        }
        let analysis = self.blind.analyze(&fix.clone().into(), false).succeeded()?;
        let best = analysis.answers().next().filter(|best| best.confidence() > Confidence::Low);
        let mut in_prose = claims.culprits.iter().filter_map(|digits| repo.commit_named(digits));
        let in_prose = in_prose.find(|&id| repo.reaches(&fix.parents, id).unwrap_or(false));
        if let Some(culprit) = in_prose.or(best.map(|best| best.local_id())).filter(|_| !has_trailer) {
            let text = "this looks like a fix, but no trailer names its culprit".into();
            remarks.push(TrailerRemark { flaw: TrailerFlaw::NoTrailer, text, line: None, instead: Some(culprit) });
        }
        for remark in
            remarks.iter_mut().filter(|remark| matches!(remark.flaw, TrailerFlaw::Malformed | TrailerFlaw::NoAncestor))
        {
            remark.instead = remark.instead.or(best.map(|best| best.local_id()));
        }
        remarks.extend(contradiction(&analysis, &named));
        Ok(TrailerReview { fix, remarks })
    }

    fn is_clear_fix(&self, fix: &Fix) -> Result<bool> {
        let selection = self.selector.select(self.blind.repo(), &self.blind.options, fix, None)?;
        Ok(selection.is_some_and(|one| one.by != SelectedBy::Classifier || one.grounds.probability >= CLEAR_FROM))
    }

    /// The ancestor that the trailer stands for, and what is wrong with it.
    fn check(&self, fix: &Fix, trailer: &TrailerLine<'_>) -> Result<(Option<Id>, Option<TrailerRemark>)> {
        let repo = self.blind.repo();
        let remark =
            |flaw, text: String, instead| Some(TrailerRemark { flaw, text, line: Some(trailer.line.into()), instead });
        let (digits, quoted) = match &trailer.target {
            Target::Elsewhere => return Ok((None, None)),
            Target::Malformed(cause) => {
                let words = trailer.line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() >= 4);
                let meant = words.filter_map(|digits| repo.commit_named(digits)).next();
                let meant = meant.filter(|&id| repo.reaches(&fix.parents, id).unwrap_or(false));
                return Ok((None, remark(TrailerFlaw::Malformed, format!("the trailer is malformed: {cause}"), meant)));
            }
            Target::Commit(digits, quoted) => (*digits, quoted.as_deref()),
        };
        let commit = repo.commit_named(digits);
        if let Some(id) = commit
            && repo.reaches(&fix.parents, id)?
        {
            let subject = repo.commit(id)?.subject();
            return Ok(match quoted {
                Some(quoted) if !is_quotation(quoted, &subject) => {
                    let text = format!("the subject of {digits} is \"{subject}\", not what the trailer quotes");
                    (Some(id), remark(TrailerFlaw::WrongSubject, text, Some(id)))
                }
                None if self.template.contains("%s") => {
                    (Some(id), remark(TrailerFlaw::NoSubject, "the trailer quotes no subject".into(), Some(id)))
                }
                _ => (Some(id), None),
            });
        }
        let subject = commit.map(|id| repo.commit(id)).transpose()?.map(|commit| commit.subject());
        let local = subject.as_deref().or(quoted).map(|subject| namesake(repo, fix, subject)).transpose()?.flatten();
        let is_upstream = !Claims::parse(&fix.message).picked_from.is_empty()
            || commit.map_or(Ok(false), |id| repo.is_published(id))?;
        let (flaw, cause) = match commit {
            _ if local.is_some() && is_upstream => {
                (TrailerFlaw::UpstreamHash, "is not on this branch, which has that commit under another hash")
            }
            _ if local.is_none() && is_cut_short(repo, fix)? => {
                (TrailerFlaw::Unverifiable, "may lie beyond the end of this shallow clone")
            }
            Some(_) => (TrailerFlaw::NoAncestor, "is not an ancestor of this commit"),
            None => (TrailerFlaw::NoAncestor, "names no commit of this repository, or more than one"),
        };
        Ok((local, remark(flaw, format!("{digits} {cause}"), local)))
    }
}

/// A quotation may be cut short, but says nothing that the subject does not.
fn is_quotation(quoted: &str, subject: &str) -> bool {
    let letters = |text: &str| text.split(" (#").next().unwrap_or(text).chars().filter(|c| c.is_alphanumeric()).count();
    quotes_subject(quoted, subject) && letters(quoted) <= letters(subject)
}

fn namesake(repo: &Repo, fix: &Fix, subject: &str) -> Result<Option<Id>> {
    for step in repo.ancestors(&fix.parents).take(SEARCHED_COMMITS) {
        let (id, _) = step?;
        let own = repo.commit(id)?.subject();
        if own.contains(subject) && quotes_subject(subject, &own) && !own.starts_with("Revert \"") {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

fn is_cut_short(repo: &Repo, fix: &Fix) -> Result<bool> {
    let tips = fix.id.map_or(fix.parents.clone(), |id| vec![id]);
    for step in repo.ancestors(&tips).take_while(|_| repo.is_shallow()) {
        if repo.is_shallow_boundary(step?.0) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn contradiction(analysis: &Analysis, named: &[Id]) -> Option<TrailerRemark> {
    let best = analysis.answers().next().filter(|best| best.confidence() == Confidence::High)?;
    let agrees =
        analysis.answers().any(|answer| named.contains(&answer.local_id()) || named.contains(&answer.commit.id));
    (!named.is_empty() && !agrees && best.probability().is_none_or(|probability| probability >= FIRM_FROM)).then(|| {
        let odds = best.percent().map(|percent| format!(" ({percent})")).unwrap_or_default();
        let evidence = best.evidence.first().map(|evidence| format!(": it {}", evidence.text)).unwrap_or_default();
        let text = format!("the code points to another commit{odds}{evidence}");
        TrailerRemark { flaw: TrailerFlaw::PointsElsewhere, text, line: None, instead: Some(best.local_id()) }
    })
}
