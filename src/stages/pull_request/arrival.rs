//! Finds the pull request or the merge that brought a culprit, and who reviewed it.

use std::sync::Arc;

use super::squash::{Squash, share_a_path};
use crate::base::error::Result;
use crate::data::{Analysis, Arrival, Candidate, Commit, Id, Options, PullRequest, Signature};
use crate::engine::gather::History;
use crate::repo::Repo;
use crate::text::message::{OwnPullRequest, RequestRelation, own_pull_requests, pattern, reviewers};

/// A message can declare, and a revert undo, any number of commits. Only this many answers are looked into.
const MAX_ANSWERS: usize = 5;
/// Of the numbers that a message names, this many are tried as its pull request.
const MAX_NUMBERS_TRIED: usize = 3;
/// This many of a request's newest commits are enough to see which files it works on.
const NEWEST_COMMITS_COMPARED: usize = 10;

/// Adds the arrival of each commit of the verdict. Other candidates get none, since finding a merge costs a walk.
/// With `advise`, a hint tells the user how to fetch the ref of a squashed request that the clone lacks.
/// After an error, the analysis is as it was.
pub fn add(history: &History, options: &Options, analysis: &mut Analysis, advise: bool) -> Result<()> {
    let Some(buggy_commit) = analysis.subject.buggy_commit() else { return Ok(()) };
    let mut arrivals = Vec::new();
    let mut hints = Vec::new();
    let is_answer = |(_, candidate): &(usize, &Candidate)| analysis.verdict.contains(&candidate.commit.id);
    for (rank, culprit) in analysis.candidates.iter().enumerate().filter(is_answer).take(MAX_ANSWERS) {
        let (arrival, unfetched) = find_arrival(history, options, analysis, culprit, buggy_commit)?;
        if advise && let Some(request) = unfetched {
            hints.extend(fetch_hint(&history.repo, request));
        }
        arrivals.push((rank, arrival));
    }
    for (rank, arrival) in arrivals {
        analysis.candidates[rank].arrival = Some(arrival).filter(Arrival::is_known);
    }
    analysis.hints.extend(hints);
    Ok(())
}

/// A pull request that a commit's own message names.
struct NamedRequest {
    landing: OwnPullRequest,
    /// The request's head, or its patch sets on Gerrit. There are none unless the clone has fetched its refs.
    heads: Vec<Id>,
}

/// Returns the culprit's arrival, and the squashed request whose ref would tell more if the clone had it.
fn find_arrival(
    history: &History,
    options: &Options,
    analysis: &Analysis,
    culprit: &Candidate,
    buggy_commit: Id,
) -> Result<(Arrival, Option<PullRequest>)> {
    let repo = &history.repo;
    let merges = merges_bringing(repo, culprit, buggy_commit)?;
    let named = named_request(repo, &culprit.commit)?;
    let mut arrival = Arrival::default();
    let mut unfetched = None;
    // A subject can end in the number of an issue. So it takes a ref to show that the commit was squashed before it was
    // merged, or a merge that only carries finished work to another branch.
    if let Some((request, merge)) = first_merged_request(&merges)
        && named.as_ref().is_none_or(|named| {
            named.landing.request == request || (named.heads.is_empty() && !joins_two_branches(&merge.message))
        })
    {
        arrival.request = Some(request);
        arrival.merge = Some(merge.clone());
    } else if let Some(NamedRequest { landing, heads }) = named {
        arrival.request = Some(landing.request);
        arrival.inner = Squash { history, options, analysis, culprit }.inner_commit(landing, &heads)?;
        let is_squash = landing.kind == RequestRelation::Whole && repo.parents(culprit.commit.id)?.len() == 1;
        if is_squash && heads.is_empty() {
            unfetched = Some(landing.request);
        }
    } else {
        arrival.merge = merges.iter().find(|merge| !only_catches_up(&merge.subject_line())).cloned();
    }
    arrival.reviewers = reviewers_of(&culprit.commit, arrival.merge.as_deref());
    Ok((arrival, unfetched))
}

/// Returns the merges through which the culprit came to the buggy commit, innermost first.
fn merges_bringing(repo: &Repo, culprit: &Candidate, buggy_commit: Id) -> Result<Vec<Arc<Commit>>> {
    // The merges on this branch brought the copy, and say nothing of the original.
    if culprit.picked_as.is_some() {
        return Ok(Vec::new());
    }
    let outermost_first = repo.dag().merges_bringing(culprit.commit.id, buggy_commit)?;
    outermost_first.into_iter().rev().map(|id| repo.commit(id)).collect()
}

/// Returns the first of the merges whose message names a pull request, with that request.
fn first_merged_request(merges: &[Arc<Commit>]) -> Option<(PullRequest, &Arc<Commit>)> {
    merges.iter().find_map(|merge| {
        let landing = *own_pull_requests(&merge.message).first()?;
        is_surely_a_request(landing).then_some((landing.request, merge))
    })
}

/// Tells whether the number is that of a pull request. One that a commit closes may be that of an issue.
fn is_surely_a_request(landing: OwnPullRequest) -> bool {
    landing.kind != RequestRelation::Closes
}

fn named_request(repo: &Repo, commit: &Commit) -> Result<Option<NamedRequest>> {
    for landing in own_pull_requests(&commit.message).into_iter().take(MAX_NUMBERS_TRIED) {
        let heads = repo.heads_of(landing.request)?;
        let is_its_request = match heads.last() {
            None => is_surely_a_request(landing),
            // A commit from a fork carries the fork's number, which here is that of other work.
            Some(&head) => works_on_same_files(repo, commit, head)?,
        };
        if is_its_request {
            return Ok(Some(NamedRequest { landing, heads }));
        }
    }
    Ok(None)
}

/// Tells whether a request changes a file that the commit changes, as it would if the commit came from it.
fn works_on_same_files(repo: &Repo, commit: &Commit, request_head: Id) -> Result<bool> {
    let changes = repo.changes(commit.id)?;
    for id in repo.dag().ancestors(&[request_head]).ids().take(NEWEST_COMMITS_COMPARED).collect::<Result<Vec<_>>>()? {
        if share_a_path(&changes, &repo.changes(id)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Tells whether a merge's subject says that it brought the main line into a branch. The culprit had arrived before.
fn only_catches_up(subject: &str) -> bool {
    let quoted = subject.strip_prefix("Merge branch '").or(subject.strip_prefix("Merge remote-tracking branch '"));
    let Some((branch, rest)) = quoted.and_then(|quoted| quoted.split_once('\'')) else { return false };
    let is_main_line = matches!(branch.rsplit(['/', '-']).next(), Some("main" | "master" | "trunk"));
    let is_from_another_repository = rest.starts_with(" of ");
    is_main_line && !is_from_another_repository
}

/// Tells whether a merged request has a title such as "Merge main into stable". GitHub puts the title in the subject or
/// in the body.
fn joins_two_branches(message: &str) -> bool {
    pattern!(
        r"(?im-u)^merge (?:branch )?[!-~]+ (?:branch )?(?:back )?(?:in)?to [!-~]+(?: branch)?(?: \([#!][0-9]+\))?\r?$"
    )
    .is_match(message)
}

/// Returns the reviewers that the culprit's message and its merge's name, each once.
fn reviewers_of(culprit: &Commit, merge: Option<&Commit>) -> Vec<Signature> {
    let mut people: Vec<Signature> = Vec::new();
    for commit in std::iter::once(culprit).chain(merge) {
        for reviewer in reviewers(&commit.message).into_iter().map(parse_person) {
            if people.iter().all(|known| known.name != reviewer.name) {
                people.push(reviewer);
            }
        }
    }
    people
}

/// Reads `Name <address>`, either part of which may be missing. The address stands in for a missing name.
fn parse_person(text: &str) -> Signature {
    let (name, rest) = text.split_once('<').unwrap_or((text, ""));
    let email = rest.split('>').next().unwrap_or(rest);
    let name = name.trim().trim_matches('"');
    Signature { name: if name.is_empty() { email } else { name }.to_owned(), email: email.to_owned(), time: None }
}

/// Returns the advice to fetch a request's refs, or `None` when its forge keeps none.
fn fetch_hint(repo: &Repo, request: PullRequest) -> Option<String> {
    Some(format!("to look for the commit inside {request}, run '{}'", repo.fetch_command(request)?))
}
