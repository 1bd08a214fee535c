//! The hunks of a fix, from which anchors are made.

use crate::data::{Anchor, AnchorKind, FileLine, FileVersion, FixHunkId};
use crate::engine::gather::fix::PreparedFix;
use crate::repo::FileDiff;
use crate::text::lines::Hunk;
use crate::text::syntax::TokenAlignment;

/// One hunk of the fix, with all that is needed to make anchors for it.
pub struct HunkToAnchor<'a> {
    pub file: &'a FileDiff,
    pub hunk: &'a Hunk,
    /// The file as it is in the fix's parent.
    pub version: FileVersion,
    pub file_index: usize,
    pub hunk_index: usize,
}

impl<'a> HunkToAnchor<'a> {
    pub fn anchor(&self, kind: AnchorKind, line: u32) -> Anchor {
        self.anchor_with_focus(kind, line, Vec::new())
    }

    pub fn anchor_with_focus(&self, kind: AnchorKind, line: u32, focus: Vec<u64>) -> Anchor {
        let spot = FileLine { version: self.version.clone(), line };
        Anchor { place: spot, kind, hunk: FixHunkId { file: self.file_index, hunk: self.hunk_index }, focus }
    }

    /// Aligns the hunk backwards, as if undoing the fix. The alignment's `new` side is the code before the fix.
    pub fn undoing(&self) -> TokenAlignment<'a> {
        TokenAlignment::new(self.file.new_tokens(&self.hunk.after), self.file.old_tokens(&self.hunk.before))
    }
}

/// Returns the hunks of the files that existed before the fix, in order.
pub fn hunks_of<'a>(fix: &'a PreparedFix<'_>) -> impl Iterator<Item = HunkToAnchor<'a>> {
    fix.files.iter().enumerate().flat_map(move |(file_index, file)| {
        let version = fix.version_before(file);
        file.hunks.iter().enumerate().map_while(move |(hunk_index, hunk)| {
            Some(HunkToAnchor { file, hunk, version: version.clone()?, file_index, hunk_index })
        })
    })
}
