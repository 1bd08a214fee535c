//! Ranges of commits that cover exactly the affected tags, in the terms of OSV's GIT ranges.
//!
//! OSV sorts a range's events, and the last that a commit reaches decides. Ancestry orders only some pairs, so the
//! ranges are built to give one answer in every order: an affected tag reaches no `fixed` of some range that it enters,
//! and any other tag reaches a `fixed` that descends from each `introduced` that it reaches.

use super::Scene;
use super::graph::Commits;
use crate::base::error::Result;
use crate::data::{CommitSpan, Id};

struct Event<'a> {
    id: Id,
    descendants: Commits<'a>,
}

/// From one commit, or from the beginning, to those that end it.
struct Stretch<'a> {
    start: Option<Event<'a>>,
    ends: Vec<Event<'a>>,
}

impl Stretch<'_> {
    fn covers(&self, commit: Id) -> bool {
        self.start.as_ref().is_none_or(|start| start.descendants.contains(commit))
            && !self.ends.iter().any(|end| end.descendants.contains(commit))
    }
}

/// `openers` bring the bug, with `None` for the beginning, and `closers` take it away. `tags` say whether each is
/// affected. Where those events do not explain a tag, its own commit becomes one.
pub fn cover(scene: Scene<'_>, openers: &[Option<Id>], closers: &[Id], tags: &[(Id, bool)]) -> Result<Vec<CommitSpan>> {
    let mut tags = tags.to_vec();
    tags.sort_by_key(|&(id, _)| scene.catalog.graph.position(id));
    let mut stretches = Vec::new();
    for &opener in openers {
        stretches.push(stretch(scene, opener, closers, &tags)?);
    }
    for &(tag, affected) in &tags {
        if affected && !stretches.iter().any(|stretch| stretch.covers(tag)) {
            stretches.push(stretch(scene, Some(tag), closers, &tags)?);
        }
    }
    let mut groups: Vec<Vec<&Stretch<'_>>> = Vec::new();
    for stretch in &stretches {
        let fits = |other: &&Stretch<'_>| !cuts(stretch, other, &tags) && !cuts(other, stretch, &tags);
        match groups.iter_mut().find(|group| group.iter().all(fits)) {
            Some(group) => group.push(stretch),
            None => groups.push(vec![stretch]),
        }
    }
    let span = |group: &Vec<&Stretch<'_>>| {
        let mut span = CommitSpan::default();
        for stretch in group {
            span.introduced.push(stretch.start.as_ref().map(|start| start.id));
            let new = stretch.ends.iter().map(|end| end.id).filter(|end| !span.fixed.contains(end));
            span.fixed.extend(new.collect::<Vec<_>>());
        }
        span
    };
    Ok(groups.iter().map(span).collect())
}

fn stretch<'a>(scene: Scene<'a>, start: Option<Id>, closers: &[Id], tags: &[(Id, bool)]) -> Result<Stretch<'a>> {
    let (repo, graph) = (scene.repo, &scene.catalog.graph);
    let event = |id: Id| Event { id, descendants: graph.descendants(id) };
    let mut stretch = Stretch { start: start.map(event), ends: Vec::new() };
    let mut closers = closers.to_vec();
    closers.sort_by_key(|&id| graph.position(id).unwrap_or(usize::MAX));
    for &closer in &closers {
        let follows = Some(closer) != start && start.map_or(Ok(true), |start| graph.reaches(repo, closer, start))?;
        if follows && !stretch.ends.iter().any(|end| end.id == closer || end.descendants.contains(closer)) {
            stretch.ends.push(event(closer));
        }
    }
    for &(tag, affected) in tags {
        if affected || !stretch.covers(tag) {
            continue;
        }
        // A cure from another line ends this stretch where the two meet.
        let mut end = tag;
        for (start, &closer) in start.into_iter().flat_map(|start| closers.iter().map(move |closer| (start, closer))) {
            end = graph.join(repo, &[start, closer], Some(tag))?.filter(|&meeting| meeting != start).unwrap_or(end);
        }
        stretch.ends.push(event(end));
    }
    Ok(stretch)
}

/// Whether, in one range, the ends of `one` would take from `other` its start or a tag.
fn cuts(one: &Stretch<'_>, other: &Stretch<'_>, tags: &[(Id, bool)]) -> bool {
    let covered = tags.iter().map(|&(tag, _)| tag).filter(|&tag| other.covers(tag));
    let mut kept = covered.chain(other.start.as_ref().map(|start| start.id));
    kept.any(|commit| one.ends.iter().any(|end| end.descendants.contains(commit)))
}
