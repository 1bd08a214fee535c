//! Where an answer came from: its pull request or merge, its reviewers, and the commit inside a squash.

mod inner;

use crate::base::error::Result;
use crate::data::{Analysis, Arrival, Candidate, Commit, Id, Options, PullRequest, Signature};
use crate::engine::gather::History;
use crate::repo::Repo;
use crate::text::message::{Landing, LandingKind, landings, reviewers};

/// A message can declare, and a revert undo, any number of commits.
const MOST_ANSWERS: usize = 5;

/// For the verdict alone, since finding a merge costs a walk. With `advise`, a missing ref gets a hint.
pub fn add(history: &History, options: &Options, mut analysis: Analysis, advise: bool) -> Result<Analysis> {
    let Some(parent) = analysis.subject.buggy_commit() else { return Ok(analysis) };
    let is_answer = |index: &usize| analysis.verdict.contains(&analysis.candidates[*index].commit.id);
    let answers: Vec<usize> = (0..analysis.candidates.len()).filter(is_answer).take(MOST_ANSWERS).collect();
    for index in answers {
        let (arrival, unfetched) = arrival(history, options, &analysis, &analysis.candidates[index], parent)?;
        analysis.hints.extend(unfetched.filter(|_| advise).and_then(|request| fetch_hint(&history.repo, request)));
        analysis.candidates[index].arrival = Some(arrival).filter(Arrival::is_known);
    }
    Ok(analysis)
}

/// With the request whose ref would tell more.
fn arrival(
    history: &History,
    options: &Options,
    analysis: &Analysis,
    culprit: &Candidate,
    parent: Id,
) -> Result<(Arrival, Option<PullRequest>)> {
    let repo = &history.repo;
    let mut merges = Vec::new();
    // The merges on this branch brought the copy, and say nothing of the original.
    if culprit.picked_as.is_none() {
        for id in repo.merges_bringing(culprit.commit.id, parent)?.into_iter().rev() {
            merges.push(repo.commit(id)?);
        }
    }
    let merged = merges
        .iter()
        .find_map(|merge| Some((landings(&merge.message).first().filter(|one| is_sure(one))?.request, merge)));
    let own = own_landing(repo, &culprit.commit)?;
    let (mut arrival, mut unfetched) = (Arrival::default(), None);
    match (merged, &own) {
        // A subject can end in the number of an issue. Only a ref shows that it was squashed before it was merged.
        (Some((request, merge)), _)
            if own.as_ref().is_none_or(|(own, heads)| heads.is_empty() || own.request == request) =>
        {
            (arrival.request, arrival.merge) = (Some(request), Some(merge.clone()));
        }
        (_, Some((landing, heads))) => {
            arrival.request = Some(landing.request);
            arrival.inner = inner::find(history, options, analysis, culprit, *landing, heads)?;
            let is_squash = landing.kind == LandingKind::Whole && repo.parents(culprit.commit.id)?.len() == 1;
            unfetched = (is_squash && heads.is_empty()).then_some(landing.request);
        }
        _ => arrival.merge = merges.iter().find(|merge| !only_catches_up(&merge.subject())).cloned(),
    }
    for message in [Some(&culprit.commit), arrival.merge.as_ref()].into_iter().flatten().map(|commit| &commit.message) {
        for reviewer in reviewers(message).into_iter().map(person) {
            if arrival.reviewers.iter().all(|known| known.name != reviewer.name) {
                arrival.reviewers.push(reviewer);
            }
        }
    }
    Ok((arrival, unfetched))
}

fn is_sure(landing: &Landing) -> bool {
    landing.kind != LandingKind::Closes
}

/// The request that the commit's own message names, with the heads that the clone has of it.
fn own_landing(repo: &Repo, commit: &Commit) -> Result<Option<(Landing, Vec<Id>)>> {
    const MOST_CLOSED: usize = 3;
    for landing in landings(&commit.message).into_iter().take(MOST_CLOSED) {
        let heads = repo.heads_of(landing.request)?;
        // A commit from a fork carries the fork's number, which here is that of other work.
        if (is_sure(&landing) && heads.is_empty()) || inner::is_work_on(repo, commit, &heads)? {
            return Ok(Some((landing, heads)));
        }
    }
    Ok(None)
}

/// Such a merge brought the main line into a branch, and the commit had arrived before.
fn only_catches_up(subject: &str) -> bool {
    let branch = subject.strip_prefix("Merge branch '").or(subject.strip_prefix("Merge remote-tracking branch '"));
    branch.and_then(|rest| rest.split_once('\'')).is_some_and(|(name, rest)| {
        matches!(name.rsplit(['/', '-']).next(), Some("main" | "master" | "trunk")) && !rest.starts_with(" of ")
    })
}

fn person(spelling: &str) -> Signature {
    let (name, email) =
        spelling.split_once('<').map_or((spelling, ""), |(name, rest)| (name, rest.split('>').next().unwrap_or(rest)));
    let name = name.trim().trim_matches('"');
    Signature { name: if name.is_empty() { email } else { name }.to_owned(), email: email.to_owned(), time: None }
}

fn fetch_hint(repo: &Repo, request: PullRequest) -> Option<String> {
    // In a fork, the requests are those of the project that it came from.
    let remote = if repo.config.get("remote.upstream.url").is_some() { "upstream" } else { "origin" };
    let refs = request.refs()?;
    let refspec = if refs.contains('*') { format!("\"{refs}:{refs}\"") } else { format!("{refs}:{refs}") };
    Some(format!("to look for the commit inside {request}, run 'git fetch {remote} {refspec}'"))
}
