//! The result of comparing a change with the code of some commit.

/// How much of a change a commit's code has. Each field is a sum of the weights of the change's hunks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CodeComparison {
    /// The code reads as it did before the change.
    pub old: usize,
    /// The code reads as the change leaves it.
    pub new: usize,
    /// The code reads in some third way.
    pub neither: usize,
    /// The commit doesn't have the hunk's file.
    pub missing: usize,
    /// The part of `old` where the change takes lines away, and does not only add some. Those lines are still there.
    pub old_with_removed_lines: usize,
}

impl CodeComparison {
    pub fn total(self) -> usize {
        self.old + self.new + self.neither + self.missing
    }

    /// Tells whether the code has at least three quarters of the change, and no hunk reads as it did before.
    pub fn is_applied(self) -> bool {
        self.old == 0 && self.new > 0 && 4 * self.new >= 3 * self.total()
    }

    /// Tells whether every hunk reads as it did before the change.
    pub fn is_wholly_old(self) -> bool {
        self.old > 0 && self.old == self.total()
    }

    /// Tells whether at least half of the code reads as it did before the change, and no hunk as it does after.
    pub fn mostly_lacks_change(self) -> bool {
        self.old > 0 && self.new == 0 && 2 * self.old >= self.total()
    }

    /// Tells whether the commit has none of the changed files.
    pub fn is_missing(self) -> bool {
        self.missing > 0 && self.missing == self.total()
    }

    /// Tells whether the code still has lines that the change takes away.
    pub fn has_removed_lines(self) -> bool {
        self.old_with_removed_lines > 0
    }
}
