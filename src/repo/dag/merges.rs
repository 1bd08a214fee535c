//! The merges through which a commit came to a branch, found without walking the history below that commit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::view::Dag;
use crate::base::error::Result;
use crate::data::{DAY, Id};

/// A commit is first expected to have been merged within the shorter time after it was made, and then the longer.
const MERGED_WITHIN: [i64; 2] = [20 * DAY, 200 * DAY];
/// Reading a date costs more than a step does, so a walk along first parents looks at only one date in this many.
const COMMITS_PER_DATE: u32 = 16;

impl Dag<'_> {
    /// Returns the merges through which `ancestor` came to `tip`, outermost first. The list is empty when it was
    /// committed there directly, or when the tip does not reach it.
    pub fn merges_bringing(self, ancestor: Id, tip: Id) -> Result<Vec<Id>> {
        for start in self.starts_of_search(ancestor, tip)? {
            if let Some(merges) = self.merges_on_the_way(start, ancestor)? {
                return Ok(merges);
            }
        }
        Ok(Vec::new())
    }

    /// Returns the commits on the tip's line of first parents from which to look for the ancestor, cheapest first, or
    /// none when the ancestor is met on that line. Dates only choose where to start, and the tip itself comes last.
    fn starts_of_search(self, ancestor: Id, tip: Id) -> Result<Vec<Id>> {
        let ancestor_date = self.commit_date(ancestor)?.unwrap_or(i64::MAX);
        let mut starts = vec![tip; MERGED_WITHIN.len() + 1];
        let mut current = tip;
        let mut has_met_merge = false;
        for walked in 0.. {
            self.check_for_cycle(walked)?;
            let parents = self.repo.parents(current)?;
            if current == ancestor {
                return Ok(Vec::new());
            }
            has_met_merge |= parents.len() > 1;
            if has_met_merge && walked % COMMITS_PER_DATE == 0 {
                let seconds_later = self.commit_date(current)?.unwrap_or(0).saturating_sub(ancestor_date);
                for (start, wait) in starts.iter_mut().zip(MERGED_WITHIN) {
                    if seconds_later > wait {
                        *start = current;
                    }
                }
                if seconds_later < -DAY {
                    break;
                }
            }
            let Some(&first_parent) = parents.first() else { break };
            current = first_parent;
        }
        starts.dedup();
        Ok(starts)
    }

    /// Goes from `start` down to `ancestor`, always to the first parent that reaches it. Returns the merges that it
    /// leaves by a later parent, or `None` when `start` does not reach the ancestor.
    fn merges_on_the_way(self, start: Id, ancestor: Id) -> Result<Option<Vec<Id>>> {
        let descendants = self.descendants_below(ancestor, start)?;
        let mut merges = Vec::new();
        let mut current = start;
        // The number of steps is bounded, since grafts can make a cycle.
        for _ in 0..descendants.len() {
            let parents = self.repo.parents(current)?;
            let Some(side) = parents.iter().position(|parent| descendants.contains(parent)) else { break };
            if side > 0 {
                merges.push(current);
            }
            current = parents[side];
        }
        Ok((current == ancestor).then_some(merges))
    }

    /// Returns the ancestor and those of its descendants that the tip reaches.
    fn descendants_below(self, ancestor: Id, tip: Id) -> Result<FxHashSet<Id>> {
        let mut children: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for id in self.commits_since(ancestor, tip)? {
            for parent in self.repo.parents(id)? {
                children.entry(parent).or_default().push(id);
            }
        }
        let mut descendants = FxHashSet::default();
        let mut pending = vec![ancestor];
        while let Some(id) = pending.pop() {
            descendants.insert(id);
            pending.extend(children.remove(&id).unwrap_or_default());
        }
        Ok(descendants)
    }
}
