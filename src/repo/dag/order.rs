//! The orders in which commits are listed: parents before their children, or children before their parents.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::bit_set::BitSet;
use super::view::{Dag, cycle_error};
use crate::base::error::Result;
use crate::data::Id;
use crate::repo::store::NodeIndex;

/// What remains to be done for a commit in a depth-first walk.
enum DepthFirstStep {
    VisitParents(NodeIndex),
    List(NodeIndex),
}

impl Dag<'_> {
    /// Returns the tip and all its ancestors, with children before their parents and otherwise the nearest first.
    pub fn ancestors_children_first(self, tip: Id) -> Result<Vec<Id>> {
        let mut nearest_first = Vec::new();
        for id in self.ancestors(&[tip]).ids() {
            nearest_first.push(self.node(id?));
        }
        self.children_first(&nearest_first, |position| Ok(Reverse(position)))?.ok_or_else(cycle_error)
    }

    /// Returns the tips and all their ancestors, with parents before their children. The history of the last tip
    /// comes first, and at a merge that of the first parent. The walk enters only the commits that are wanted.
    pub(super) fn parents_first(self, tips: &[Id], is_wanted: impl Fn(NodeIndex) -> bool) -> Result<Vec<NodeIndex>> {
        let mut listed = Vec::new();
        let mut visited = BitSet::default();
        let mut steps: Vec<_> = tips.iter().map(|&tip| DepthFirstStep::VisitParents(self.node(tip))).collect();
        while let Some(step) = steps.pop() {
            match step {
                DepthFirstStep::List(node) => listed.push(node),
                DepthFirstStep::VisitParents(node) => {
                    if is_wanted(node) && visited.insert(node as usize) {
                        steps.push(DepthFirstStep::List(node));
                        steps.extend(self.parent_nodes(node)?.rev().map(DepthFirstStep::VisitParents));
                    }
                }
            }
        }
        Ok(listed)
    }

    /// Sorts commits so that children come before their parents, or returns `None` when they form a cycle. Where that
    /// leaves a choice, the commit with the highest priority comes first. `priority` is given a position in `nodes`.
    pub(super) fn children_first<P: Ord>(
        self,
        nodes: &[NodeIndex],
        priority: impl Fn(usize) -> Result<P>,
    ) -> Result<Option<Vec<Id>>> {
        let positions: FxHashMap<NodeIndex, usize> = nodes.iter().copied().zip(0..).collect();
        let mut unlisted_children = vec![0u32; nodes.len()];
        for &node in nodes {
            for &parent in self.parent_nodes(node)?.filter_map(|parent| positions.get(&parent)) {
                unlisted_children[parent] += 1;
            }
        }

        let mut ready = BinaryHeap::new();
        for position in (0..nodes.len()).filter(|&position| unlisted_children[position] == 0) {
            ready.push((priority(position)?, position));
        }
        let mut listed = Vec::with_capacity(nodes.len());
        while let Some((_, position)) = ready.pop() {
            listed.push(self.id(nodes[position]));
            for &parent in self.parent_nodes(nodes[position])?.filter_map(|parent| positions.get(&parent)) {
                unlisted_children[parent] -= 1;
                if unlisted_children[parent] == 0 {
                    ready.push((priority(parent)?, parent));
                }
            }
        }
        Ok((listed.len() == nodes.len()).then_some(listed))
    }
}
