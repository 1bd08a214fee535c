//! What the search of history brings back, for the evidence stage to weigh.

use std::sync::Arc;

use crate::data::{Change, Id};
use crate::text::message::Words;
use crate::text::syntax::Digest;

/// One commit's edit of one file.
pub struct Touch {
    pub commit: Id,
    pub change: Change,
    /// Commits walked between the fix and this one.
    pub distance: u32,
    /// Revisions of the file between the fix and this one. Where they were not counted, the distance bounds them.
    pub rank: usize,
    pub digest: Arc<Digest>,
    /// `None` for a file that the fix does not change.
    pub local: Option<Local>,
    /// Indices of the profile's names that the file did not hold before.
    pub introduces: Vec<usize>,
}

/// How an edit of a fixed file relates to the places that the fix changes.
#[derive(Default)]
pub struct Local {
    /// Lines between the edit and the nearest place.
    pub gap: Option<u32>,
    /// A line of the nearest hunk, as the commit left the file.
    pub line: u32,
    /// Indices of the profile's places whose function it changes.
    pub functions: Vec<usize>,
    /// The line at which each of the file's places starts, as the commit left the file.
    pub places: Vec<u32>,
    /// Only the hunks in those functions or near a place.
    pub digest: Option<Digest>,
    /// Lines of the fix's parent that it wrote: near a place, and in the fixed functions.
    pub wrote_nearby: u32,
    pub wrote_in_function: u32,
}

/// A commit's message, split into words.
pub struct Wording {
    pub subject: Words,
    pub message: Words,
    /// The commits that it names, each with whether it blames that one.
    pub cites: Vec<(Id, bool)>,
    pub issues: Vec<String>,
    pub is_merge: bool,
}

#[derive(Default)]
pub struct Findings {
    pub touches: Vec<Touch>,
    /// Every commit met, in the fixed files or among recent ancestors, with its distance.
    pub wordings: Vec<(Id, u32, Arc<Wording>)>,
    /// The sizes of the sets that `Local::wrote_nearby` and `wrote_in_function` are part of.
    pub lines_nearby: u32,
    pub lines_in_functions: u32,
}
