//! The form in which every method hands back what it found.

use super::possible_culprits::PossibleCulprits;
use crate::data::{Id, Trail};

/// What one method found for one fix, before the facts about each commit are looked up.
pub struct MethodOutput {
    pub trails: Vec<Trail>,
    pub culprits: PossibleCulprits,
    /// The commits that were left out because they were written after the bug was reported.
    pub too_late: Vec<Id>,
    pub warnings: Vec<String>,
}

impl MethodOutput {
    /// Returns the output of a method that had its answer without tracing a line.
    pub fn without_trails(culprits: PossibleCulprits) -> Self {
        Self { trails: Vec::new(), culprits, too_late: Vec::new(), warnings: Vec::new() }
    }

    /// Returns the output of a method that has traced its lines and named no commit so far.
    pub fn without_culprits(trails: Vec<Trail>, warnings: Vec<String>) -> Self {
        Self { trails, culprits: PossibleCulprits::Blamed(Vec::new()), too_late: Vec::new(), warnings }
    }
}
