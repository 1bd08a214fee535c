//! Where a culprit came from, in text and on the wire.

use super::field;
use crate::data::{Arrival, Signature};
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
