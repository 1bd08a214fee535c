//! The choices of how much the text report shows.

/// Says how much the text report shows of each fix.
#[derive(Debug, Clone, Copy, Default)]
pub struct TextOptions {
    /// Gives each fix and its answer a single line.
    pub oneline: bool,
    /// Adds the hunks of each answer that bear on the fix.
    pub patch: bool,
    /// Adds the signals and trails, and shortens no list.
    pub explain: bool,
    /// Lists only the fixes, which were not traced.
    pub list: bool,
    /// The report shows this many of the best candidates, and the whole verdict even when that is longer.
    pub top: usize,
    /// The user asked for that many, so none of them is left out for being unlikely.
    pub top_is_chosen: bool,
}

impl TextOptions {
    pub(in crate::report) fn list_length(&self) -> ListLength {
        if self.explain { ListLength::Whole } else { ListLength::Shortened }
    }
}

/// Says whether a long list is shown whole, or cut short with a count of the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ListLength {
    Whole,
    Shortened,
}

impl ListLength {
    /// Returns how many entries to show of a list whose shortened form has `shortened` of them.
    pub fn limit(self, shortened: usize) -> usize {
        match self {
            Self::Whole => usize::MAX,
            Self::Shortened => shortened,
        }
    }
}
