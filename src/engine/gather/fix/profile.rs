//! What a fix is about: the names, expressions, guards and words by which its culprit may be known.

use std::ops::Range;

use crate::data::FixHunkId;
use crate::text::message::WordStems;
use crate::text::syntax::{Function, Guard};

/// This many lines on each side of a hunk count as near it.
pub const NEARBY_LINES: u32 = 5;

/// A summary of a fix's code and message, with which earlier commits are compared. Of a large fix, only the largest
/// files are studied.
#[derive(Default)]
pub struct FixProfile {
    /// The studied files that existed before the fix, largest change first, as indices into `PreparedFix::files`.
    pub files: Vec<usize>,
    /// The hunks of those files.
    pub hunks: Vec<HunkLocation>,
    /// The identifiers in and around the fix. Those that say the most about it come first.
    pub names: Vec<FixIdentifier>,
    /// The expressions that the fix adds or removes, sorted by key.
    pub expressions: Vec<ChangedFragment>,
    /// The whole lines that the fix adds or removes, sorted by key.
    pub lines: Vec<ChangedFragment>,
    /// The guards that the fix adds, each with the words of what it guards.
    pub guards: Vec<(Guard, WordStems)>,
    /// The words of the first line of the fix's message.
    pub subject_words: WordStems,
    /// The words of the fix's message and of the bug's description.
    pub message_words: WordStems,
    /// The parts of the names on the changed lines, and of the names of the functions that hold those lines.
    pub code_words: WordStems,
    /// How many lines of code the fix adds, in all its files.
    pub added: u32,
    /// How many lines of code the fix removes, in all its files.
    pub removed: u32,
    pub warnings: Vec<String>,
}

/// An identifier in or near the fix, and the part that it plays there.
#[derive(Debug, Default)]
pub struct FixIdentifier {
    /// The hash of `text`, by which a `Digest` counts the name.
    pub key: u32,
    pub text: String,
    /// Whether the fix uses it more often than the code before did.
    pub gained: bool,
    /// Whether the fix uses it less often than the code before did.
    pub lost: bool,
    pub on_changed_line: bool,
    /// Whether it occurs within `NEARBY_LINES` of a hunk.
    pub nearby: bool,
    pub in_message: bool,
    /// Whether a guard that the fix adds names it.
    pub guarded: bool,
    /// Whether it is the name of a function that the fix changes.
    pub is_fixed_function: bool,
    /// How many lines of the studied files hold it.
    pub occurrences: usize,
}

/// A line or an expression that the fix adds or removes.
#[derive(Debug)]
pub struct ChangedFragment {
    /// The hash of its tokens, by which a `Digest` counts it.
    pub key: u32,
    /// Whether the fix adds it, rather than removes it.
    pub gained: bool,
    pub text: String,
}

/// Where one hunk of the fix lies in the fix's parent.
#[derive(Debug, Clone)]
pub struct HunkLocation {
    /// The index into `PreparedFix::files`.
    pub file: usize,
    /// The index into that file's hunks.
    pub hunk: usize,
    /// The lines that the hunk removes. For an insertion, the range is empty.
    pub lines: Range<u32>,
    /// The function that holds the hunk.
    pub function: Option<Function>,
}

impl HunkLocation {
    pub fn id(&self) -> FixHunkId {
        FixHunkId { file: self.file, hunk: self.hunk }
    }
}

/// Tells whether a word of prose, which must not be empty, is spelt like an identifier: `max_len`, `maxLen` or `utf8`.
pub fn looks_like_code(word: &str) -> bool {
    let letters = word.as_bytes();
    word.contains('_')
        || letters[1..].iter().any(u8::is_ascii_uppercase)
        || (letters[0].is_ascii_alphabetic() && letters.iter().any(u8::is_ascii_digit))
}
