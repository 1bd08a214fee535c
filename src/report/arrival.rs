//! Where a culprit came from, in text and on the wire.

use serde::Serialize;

use super::field;
use crate::data::{Arrival, Commit, Signature};
use crate::render::{Look, printable};
use crate::repo::Repo;

pub fn in_text(repo: &Repo, look: &Look, arrival: &Arrival, out: &mut String) {
    let came_in = match (arrival.request, &arrival.merge) {
        (Some(request), Some(merge)) => Some(format!("{request}, merged in {}", look.id(repo, merge.id))),
        (Some(request), None) => Some(request.to_string()),
        (None, merge) => merge.as_ref().map(|merge| look.title(repo, merge)),
    };
    field(out, "Came in", came_in);
    field(
        out,
        "Inside it",
        arrival.inner.iter().map(|inner| format!("{} {}", look.title(repo, inner), look.byline(repo, &inner.author))),
    );
    let name = |person: &Signature| if look.mailmap { repo.mailmapped(person).name } else { person.name.clone() };
    let names = arrival.reviewers.iter().map(name).collect::<Vec<_>>().join(", ");
    field(out, "Reviewers", (!names.is_empty()).then(|| printable(&names).into_owned()));
}

#[derive(Serialize)]
pub struct WireArrival {
    pull_request: Option<WireRequest>,
    merge: Option<WireCommit>,
    inner_commit: Option<WireCommit>,
    reviewers: Vec<WirePerson>,
}

#[derive(Serialize)]
struct WireRequest {
    kind: &'static str,
    number: u32,
}

#[derive(Serialize)]
struct WireCommit {
    id: String,
    subject: String,
}

#[derive(Serialize)]
struct WirePerson {
    name: String,
    email: Option<String>,
}

impl WireArrival {
    pub fn new(repo: Option<&Repo>, arrival: &Arrival) -> Self {
        let commit = |commit: &Commit| WireCommit { id: commit.id.to_string(), subject: commit.subject() };
        let person = |written: &Signature| {
            let person = repo.map_or_else(|| written.clone(), |repo| repo.mailmapped(written));
            WirePerson { name: person.name, email: Some(person.email).filter(|email| !email.is_empty()) }
        };
        Self {
            pull_request: arrival.request.map(|request| WireRequest { kind: request.noun(), number: request.number }),
            merge: arrival.merge.as_deref().map(commit),
            inner_commit: arrival.inner.as_deref().map(commit),
            reviewers: arrival.reviewers.iter().map(person).collect(),
        }
    }
}
