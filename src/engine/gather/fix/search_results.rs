//! What the search of history brings back, for `evidence` to weigh.

use std::sync::Arc;

use crate::data::{Change, Id};
use crate::text::message::WordStems;
use crate::text::syntax::EditSummary;

/// The past edits and commit messages that the search read for one fix.
#[derive(Default)]
pub struct SearchResults {
    pub edits: Vec<PastEdit>,
    /// The message of every commit that was met, in the history of a file or among the recent ancestors.
    pub messages: Vec<AncestorMessage>,
    /// How many lines of the fix's parent lie near its hunks. `EditProximity::wrote_nearby` is a part of these.
    pub lines_nearby: u32,
    /// How many lines of the fix's parent lie in the fixed functions. `wrote_in_function` is a part of these.
    pub lines_in_functions: u32,
}

/// One earlier commit's edit of one file.
pub struct PastEdit {
    pub commit: Id,
    pub change: Change,
    /// How many commits were walked between the fix and this one.
    pub distance: u32,
    /// How many revisions of the file lie between the fix and this one. Where they were not counted, this is the
    /// distance, which bounds them.
    pub revisions_back: usize,
    /// The names, expressions and guards that the edit adds and removes.
    pub digest: Arc<EditSummary>,
    /// How close the edit comes to the fix's hunks, or `None` for a file that the fix does not change.
    pub proximity: Option<EditProximity>,
    /// The names that the edit adds and the file did not hold before, as indices into `FixProfile::names`.
    pub introduces: Vec<usize>,
}

/// How close an earlier edit of a fixed file comes to the hunks of the fix.
#[derive(Default)]
pub struct EditProximity {
    /// How many lines lie between the edit and the nearest hunk of the fix.
    pub gap: Option<u32>,
    /// The first line of the edit's hunk that is nearest to the fix, as the commit left the file.
    pub line: u32,
    /// The fix's hunks whose function the edit changes, as indices into `FixProfile::hunks`.
    pub functions: Vec<usize>,
    /// The line at which each of the fix's hunks in this file starts, as the commit left the file.
    pub hunk_starts: Vec<u32>,
    /// A digest of only those parts of the edit that lie in the fixed functions or near a hunk of the fix.
    pub digest: Option<EditSummary>,
    /// How many lines of the fix's parent near a hunk of the fix this edit wrote.
    pub wrote_nearby: u32,
    /// How many lines of the fix's parent in the fixed functions this edit wrote.
    pub wrote_in_function: u32,
}

/// The message of an ancestor of the fix, with that ancestor's place in history.
#[derive(Clone)]
pub struct AncestorMessage {
    pub commit: Id,
    /// How many commits were walked between the fix and this one.
    pub distance: u32,
    pub parsed: Arc<MessageTerms>,
}

/// A commit's message, split into its words and the commits and issues that it names.
pub struct MessageTerms {
    pub subject: WordStems,
    pub message: WordStems,
    pub citations: Vec<CitedCommit>,
    pub issues: Vec<String>,
    pub is_merge: bool,
}

/// A commit that another commit's message names.
#[derive(Clone, Copy)]
pub struct CitedCommit {
    pub commit: Id,
    /// Whether the message names it as the cause of a bug, rather than only mentioning it.
    pub is_blamed: bool,
}
