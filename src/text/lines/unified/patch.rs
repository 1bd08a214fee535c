//! What a unified diff says, once it has been parsed.

/// The part of a diff that is about one file.
#[derive(Debug, PartialEq, Eq)]
pub struct FilePatch {
    /// The old name as written, with any `a/`. It is `None` for a file that is added.
    pub old: Option<Vec<u8>>,
    /// The new name as written, with any `b/`. It is `None` for a file that is deleted.
    pub new: Option<Vec<u8>>,
    pub name_change: NameChange,
    pub hunks: Vec<PatchHunk>,
}

/// What it means when the two names of a [`FilePatch`] differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameChange {
    /// Both name one file, as they do after `diff -u file.orig file`.
    SameFile,
    Renamed,
    Copied,
}

/// One hunk of a diff: a run of changed lines with their context.
#[derive(Debug, PartialEq, Eq)]
pub struct PatchHunk {
    /// The line of the diff on which the hunk's header stands, counted from 1.
    pub(super) header_line: usize,
    /// The line of the old file at which the hunk claims to apply, counted from 0.
    pub(super) claimed_start: u32,
    pub(super) lines: Vec<PatchHunkLine>,
}

/// One line of a hunk.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct PatchHunkLine {
    pub marker: PatchMarker,
    /// The line without its marker, and with its ending if it has one.
    pub text: Vec<u8>,
}

/// What the first character of a hunk's line says about that line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PatchMarker {
    Context,
    Removed,
    Added,
}

impl PatchHunk {
    /// Returns the lines that the hunk expects to find in the old file.
    pub(super) fn old_lines(&self) -> impl Iterator<Item = &[u8]> {
        self.lines.iter().filter(|line| line.marker != PatchMarker::Added).map(|line| &line.text[..])
    }
}
