//! What lies between two commits, found without walking the history below them.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Repo;
use crate::base::error::Result;
use crate::data::{DAY, Id};

/// How long after it was made a commit is first, and then next, expected to have been merged.
const MERGED_WITHIN: [i64; 2] = [20 * DAY, 200 * DAY];
/// Commits of a line of first parents that are passed between two looks at the date.
const STRIDE: usize = 16;
/// Commits read past the point where nothing but the excluded history is left, against dates that run backwards.
const SLOP: usize = 20;

impl Repo {
    /// Newest first, what `tip` reaches and `excluded` does not. None of those is ever missed; where dates run far
    /// backwards, some of the excluded commit's ancestors can be among them.
    pub fn commits_since(&self, excluded: Id, tip: Id) -> Result<Vec<Id>> {
        let dated = |id: Id| Ok::<_, crate::base::error::Error>((self.commit(id)?.committer.seconds(), id));
        let mut is_excluded = FxHashMap::from_iter([(tip, false), (excluded, true)]);
        let mut queue = is_excluded.keys().map(|&id| dated(id)).collect::<Result<BinaryHeap<_>>>()?;
        let mut open: FxHashSet<Id> = Some(tip).filter(|tip| *tip != excluded).into_iter().collect();
        let (mut found, mut slop) = (Vec::new(), SLOP);
        while slop > 0
            && let Some((_, id)) = queue.pop()
        {
            let excludes = is_excluded[&id];
            if open.remove(&id) {
                found.push(id);
            }
            for parent in self.parents(id)? {
                let known = is_excluded.get(&parent).copied();
                if known.is_none_or(|was_excluded| excludes && !was_excluded) {
                    is_excluded.insert(parent, excludes);
                    queue.push(dated(parent)?);
                    if excludes {
                        open.remove(&parent)
                    } else {
                        open.insert(parent)
                    };
                }
            }
            slop -= usize::from(open.is_empty());
        }
        found.retain(|id| !is_excluded[id]);
        Ok(found)
    }

    /// The merges through which `ancestor` came to `tip`, outermost first. None, if it was committed there directly.
    pub fn merges_bringing(&self, ancestor: Id, tip: Id) -> Result<Vec<Id>> {
        let Some(line) = self.first_parents_until(ancestor, tip)? else { return Ok(Vec::new()) };
        for start in line {
            let descendants = self.descendants(ancestor, start)?;
            let (mut merges, mut at) = (Vec::new(), start);
            // The count of steps is bounded, as grafts can make a cycle.
            for _ in 0..descendants.len() {
                let parents = self.parents(at)?;
                let Some(side) = parents.iter().position(|parent| descendants.contains(parent)) else { break };
                merges.extend((side > 0).then_some(at));
                at = parents[side];
            }
            if at == ancestor {
                return Ok(merges);
            }
        }
        Ok(Vec::new())
    }

    /// Commits on the tip's line of first parents from which to look for the ancestor, cheapest first; `None` if it is
    /// met on that line. Dates only choose where to start, and the tip itself comes last.
    fn first_parents_until(&self, ancestor: Id, tip: Id) -> Result<Option<Vec<Id>>> {
        let made = self.commit(ancestor)?.committer.seconds().unwrap_or(i64::MAX);
        let (mut starts, mut at, mut is_linear) = (vec![tip; MERGED_WITHIN.len() + 1], tip, true);
        for walked in 0.. {
            self.check_walk(walked as u32)?;
            let parents = self.parents(at)?;
            is_linear &= parents.len() < 2;
            if at == ancestor {
                return Ok(None);
            }
            if !is_linear && walked % STRIDE == 0 {
                let later = self.commit(at)?.committer.seconds().unwrap_or(0).saturating_sub(made);
                starts
                    .iter_mut()
                    .zip(MERGED_WITHIN)
                    .filter(|(_, wait)| later > *wait)
                    .for_each(|(start, _)| *start = at);
                if later < -DAY {
                    break;
                }
            }
            let Some(&first) = parents.first() else { break };
            at = first;
        }
        starts.dedup();
        Ok(Some(starts))
    }

    /// The ancestor, and those of its descendants that the tip reaches.
    fn descendants(&self, ancestor: Id, tip: Id) -> Result<FxHashSet<Id>> {
        let mut children: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for id in self.commits_since(ancestor, tip)? {
            self.parents(id)?.into_iter().for_each(|parent| children.entry(parent).or_default().push(id));
        }
        let (mut found, mut pending) = (FxHashSet::default(), vec![ancestor]);
        while let Some(id) = pending.pop() {
            found.insert(id);
            pending.extend(children.remove(&id).unwrap_or_default());
        }
        Ok(found)
    }
}
