//! A selection from a list of tags, such as those that are affected.

use crate::repo::Reference;

/// Says of each tag of a list whether it is selected. Sets that are combined must be of the same list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TagSet {
    is_member: Vec<bool>,
}

impl TagSet {
    /// Returns the set of the tags at whose positions `is_member` holds.
    pub fn of(tags: &[Reference], is_member: impl FnMut(usize) -> bool) -> Self {
        Self { is_member: (0..tags.len()).map(is_member).collect() }
    }

    pub fn contains(&self, position: usize) -> bool {
        self.is_member[position]
    }

    pub fn is_empty(&self) -> bool {
        !self.is_member.contains(&true)
    }

    pub fn add_all(&mut self, other: &Self) {
        self.is_member.iter_mut().zip(&other.is_member).for_each(|(ours, theirs)| *ours |= theirs);
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        Self {
            is_member: self.is_member.iter().zip(&other.is_member).map(|(&ours, &theirs)| ours && !theirs).collect(),
        }
    }

    /// Returns the names of the members, in runs that no other tag breaks.
    pub fn runs(&self, tags: &[Reference]) -> Vec<Vec<String>> {
        self.runs_among(&Self::of(tags, |_| true), tags)
    }

    /// Works like [`Self::runs`], as if there were no tags but those of `counted`.
    pub fn runs_among(&self, counted: &Self, tags: &[Reference]) -> Vec<Vec<String>> {
        let positions: Vec<usize> = (0..tags.len()).filter(|&position| counted.contains(position)).collect();
        let runs = positions.split(|&position| !self.contains(position)).filter(|run| !run.is_empty());
        runs.map(|run| run.iter().map(|&position| tags[position].name.clone()).collect()).collect()
    }
}
