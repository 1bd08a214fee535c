//! The graph of commits, files and functions around a fix, as AgenticSZZ draws it.

use std::collections::{BTreeMap, BTreeSet};

use super::sweep::{Bearings, walk};
use crate::base::error::Result;
use crate::data::{Id, Path, Trail};
use crate::engine::gather::case::{Case, Profile};
use crate::text::lines::Whitespace;

/// Revisions of one file that are walked.
const MOST_REVISIONS: usize = 5000;
/// With more commits than this, those that share only a file with the fix are dropped.
const CROWDED: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[deprecated(note = "rename: GraphTier")]
pub enum Tier {
    Blamed,
    /// An ancestor of a blamed commit in the file's history.
    BlameAncestor,
    /// Between the oldest blamed commit and the fix.
    FixAncestor,
}

impl Tier {
    pub fn fitness(self) -> f64 {
        match self {
            Self::Blamed => 1.0,
            Self::BlameAncestor => 0.6,
            Self::FixAncestor => 0.3,
        }
    }
}

#[derive(Debug)]
pub struct CommitNode {
    pub id: Id,
    pub tier: Tier,
    pub distance: u32,
    /// Indices into the graph's files and functions.
    pub files: BTreeSet<usize>,
    pub functions: BTreeSet<usize>,
    /// The nearest commits of the graph that descend from it; `None` is the fix.
    pub precedes: BTreeSet<Option<Id>>,
}

#[derive(Debug, Default)]
#[deprecated(note = "rename: FixGraph")]
pub struct Neighbourhood {
    /// The fixed files, by their names in the fix's parent.
    pub files: Vec<Path>,
    /// The fixed functions, each with the index of its file.
    pub functions: Vec<(String, usize)>,
    /// Fittest first; within a tier, those that share a function; then nearest first.
    pub commits: Vec<CommitNode>,
}

/// One revision of one file, and the nearer ones that follow from it.
struct Link {
    id: Id,
    distance: u32,
    functions: Vec<usize>,
    parents: Vec<Id>,
}

impl Neighbourhood {
    pub fn build(case: &Case<'_>, profile: &Profile, trails: &[Trail], depth: usize) -> Result<Self> {
        let mut graph = Self::default();
        let mut nodes: BTreeMap<Id, CommitNode> = BTreeMap::new();
        let mut histories = Vec::new();
        for &index in &profile.files {
            let Some(start) = case.before(&case.files[index]) else { continue };
            let file = graph.files.len();
            graph.files.push(start.path.clone());
            let names = profile
                .places
                .iter()
                .filter(|place| place.file == index)
                .filter_map(|place| Some((place.function.as_ref()?.name.clone(), file)));
            graph.functions.extend(names.collect::<BTreeSet<_>>());
            let owners: BTreeSet<Id> = trails
                .iter()
                .filter(|trail| trail.anchor.site.0 == index)
                .filter_map(|trail| Some(trail.owner()?.commit()))
                .collect();
            let oldest = case
                .repo
                .file_history(&start)
                .take(MOST_REVISIONS)
                .map(|step| step.map(|(_, revision)| revision.version.commit));
            let mut unseen = owners.clone();
            let mut to_oldest = 0;
            for id in oldest {
                if unseen.is_empty() {
                    break;
                }
                to_oldest += 1;
                unseen.remove(&id?);
            }
            let mut links = Vec::new();
            walk(
                case.repo,
                &start,
                Bearings::new(case, profile, index),
                (to_oldest + depth, u32::MAX),
                |revision, distance, bearings| {
                    let hunks = case.repo.file_diff(&revision.change())?.hunks;
                    let name_of = |place: usize| {
                        profile.places[place].function.as_ref().map(|function| (function.name.clone(), file))
                    };
                    let functions = bearings.functions_changed_by(&hunks).filter_map(|place| {
                        graph.functions.iter().position(|known| Some(known) == name_of(place).as_ref())
                    });
                    let parents =
                        revision.parents.iter().map(|parent| Ok(case.repo.last_change(parent)?.version.commit));
                    links.push(Link {
                        id: revision.version.commit,
                        distance,
                        functions: functions.collect(),
                        parents: parents.collect::<Result<_>>()?,
                    });
                    Ok(Whitespace::Counts)
                },
            )?;
            for (link, tier) in tiers(&links, &owners, to_oldest, depth) {
                let node = nodes.entry(link.id).or_insert_with(|| CommitNode::new(link.id, tier, link.distance));
                node.tier = node.tier.min(tier);
                node.files.insert(file);
                node.functions.extend(&link.functions);
            }
            histories.push(links);
        }
        // A line that moved here from another file has its owner outside these histories.
        for step in trails.iter().filter_map(Trail::owner) {
            nodes
                .entry(step.commit())
                .or_insert_with(|| CommitNode {
                    precedes: [None].into(),
                    ..CommitNode::new(step.commit(), Tier::Blamed, step.distance)
                })
                .tier = Tier::Blamed;
        }
        if nodes.len() > CROWDED {
            nodes.retain(|_, node| node.tier == Tier::Blamed || !node.functions.is_empty());
        }
        histories.iter().for_each(|links| connect(links, &mut nodes));
        graph.commits = nodes.into_values().collect();
        graph.commits.sort_by_key(|node| (node.tier, node.functions.is_empty(), node.distance));
        Ok(graph)
    }
}

impl CommitNode {
    fn new(id: Id, tier: Tier, distance: u32) -> Self {
        Self { id, tier, distance, files: BTreeSet::new(), functions: BTreeSet::new(), precedes: BTreeSet::new() }
    }
}

fn tiers<'a>(links: &'a [Link], blamed: &BTreeSet<Id>, to_oldest: usize, depth: usize) -> Vec<(&'a Link, Tier)> {
    let parents: BTreeMap<Id, &[Id]> = links.iter().map(|link| (link.id, &link.parents[..])).collect();
    let (mut behind, mut frontier) = (BTreeSet::new(), blamed.clone());
    for _ in 0..depth.min(links.len()) {
        frontier = frontier
            .iter()
            .filter_map(|id| parents.get(id).copied())
            .flatten()
            .copied()
            .filter(|id| behind.insert(*id))
            .collect();
    }
    let tier = |(index, link): (usize, &'a Link)| match link.id {
        id if blamed.contains(&id) => Some((link, Tier::Blamed)),
        id if behind.contains(&id) => Some((link, Tier::BlameAncestor)),
        _ => (index < to_oldest || blamed.is_empty()).then_some((link, Tier::FixAncestor)),
    };
    links.iter().enumerate().filter_map(tier).collect()
}

/// Draws PRECEDES along a file's history, through the revisions that the graph leaves out.
fn connect(links: &[Link], nodes: &mut BTreeMap<Id, CommitNode>) {
    let parents: BTreeMap<Id, &[Id]> = links.iter().map(|link| (link.id, &link.parents[..])).collect();
    let from_fix = links.first().map(|link| (None, vec![link.id]));
    let starts: Vec<_> = links
        .iter()
        .filter(|link| nodes.contains_key(&link.id))
        .map(|link| (Some(link.id), link.parents.clone()))
        .chain(from_fix)
        .collect();
    for (later, mut pending) in starts {
        let mut seen = BTreeSet::new();
        while let Some(id) = pending.pop() {
            match nodes.get_mut(&id) {
                Some(node) => drop(node.precedes.insert(later)),
                None if seen.insert(id) => pending.extend(parents.get(&id).copied().unwrap_or_default()),
                None => {}
            }
        }
    }
}
