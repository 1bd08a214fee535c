//! The answer to "where was this line before?" for a commit that did not change the line's meaning.

use crate::base::error::Result;
use crate::data::{FileLine, FileVersion, SkipReason};
use crate::repo::Repo;
use crate::text::lines::{MappedLine, Whitespace, map_back};

/// An older line that means the same as one that a commit wrote. A trail steps past the commit, and goes on from here.
pub struct EquivalentLine {
    /// What the commit did to the line.
    pub reason: SkipReason,
    pub old: FileLine,
    /// The names that the commit changed on the line.
    pub renames: Vec<TokenRename>,
    /// Whether the line moved with its function, and other lines of that function changed on the way.
    pub edited_around: bool,
}

impl EquivalentLine {
    pub fn new(reason: SkipReason, old: FileLine) -> Self {
        Self { reason, old, renames: Vec::new(), edited_around: false }
    }
}

/// The hashes of a name before and after a commit changed it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenRename {
    pub old: u64,
    pub new: u64,
}

impl TokenRename {
    pub fn reversed(self) -> Self {
        Self { old: self.new, new: self.old }
    }
}

/// Returns the line of `earlier` that a diff pairs with `later`, or `None` when the diff shows `later` as changed.
pub fn unchanged_in(
    repo: &Repo,
    earlier: &FileVersion,
    later: &FileLine,
    whitespace: Whitespace,
) -> Result<Option<FileLine>> {
    let Some(hunks) = repo.hunks(earlier.blob, later.version.blob, whitespace)? else { return Ok(None) };
    Ok(match map_back(&hunks, later.line) {
        MappedLine::Kept(line) => Some(FileLine { version: earlier.clone(), line }),
        MappedLine::Written(_) => None,
    })
}
