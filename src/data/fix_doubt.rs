//! The doubt that a commit is a fix at all. A candidate's confidence takes for granted that it is one.

/// How strongly a fix is doubted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FixDoubtKind {
    /// The commit is plainly something else, such as a release.
    NotAFix,
    /// The commit was selected from a range on weak signs.
    Uncertain,
}

impl FixDoubtKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotAFix => "not-a-fix",
            Self::Uncertain => "uncertain",
        }
    }
}

/// A reason to think that the examined commit repairs no bug.
#[derive(Debug, Clone)]
pub struct FixDoubt {
    pub kind: FixDoubtKind,
    /// This is a whole clause, such as "it is a release".
    pub reason: String,
}

impl FixDoubt {
    pub fn not_a_fix(reason: impl Into<String>) -> Self {
        Self { kind: FixDoubtKind::NotAFix, reason: reason.into() }
    }

    pub fn uncertain(reason: impl Into<String>) -> Self {
        Self { kind: FixDoubtKind::Uncertain, reason: reason.into() }
    }
}
