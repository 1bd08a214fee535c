//! The `SentenceWriter`, and the questions about the fix that sentences of several kinds ask.

use std::sync::Arc;

use super::fix_lines::FixLines;
use crate::data::{FixHunkId, Path};
use crate::engine::gather::evidence::fact::{CandidateEdit, TracedLine};
use crate::engine::gather::fix::{FixProfile, PreparedFix};
use crate::repo::FileDiff;
use crate::text::syntax::{Function, Outline, Token};

/// The head of a function is looked for within this many lines of its start.
const HEAD_LINES: u32 = 10;

/// Checks facts about commits against one fix, and words those that hold.
pub struct SentenceWriter<'a> {
    pub fix: &'a PreparedFix<'a>,
    pub profile: &'a FixProfile,
    pub fix_lines: FixLines<'a>,
}

impl<'a> SentenceWriter<'a> {
    pub fn new(fix: &'a PreparedFix<'a>, profile: &'a FixProfile) -> Self {
        Self { fix, profile, fix_lines: FixLines::new(&fix.files) }
    }

    /// Returns the text of a traced line as the fix found it.
    pub fn text_at_fix(&self, traced: &TracedLine) -> &[u8] {
        self.fix_lines.file(traced.fix_hunk).before.line(traced.line)
    }

    /// Returns the tokens of a traced line as the fix found it.
    pub fn tokens_at_fix(&self, traced: &TracedLine) -> Vec<Token<'_>> {
        self.fix_lines.file(traced.fix_hunk).old_tokens(&(traced.line..traced.line + 1))
    }

    /// Returns the function that holds a hunk of the fix, or `None` when there is none or it may have been misread.
    pub fn function_of(&self, fix_hunk: FixHunkId) -> Option<&Function> {
        let location = self.profile.hunks.iter().find(|location| location.id() == fix_hunk)?;
        let function = location.function.as_ref()?;
        let file = self.fix_lines.file(fix_hunk);
        let head = file.old_tokens(&(function.lines.start..function.lines.end.min(function.lines.start + HEAD_LINES)));
        let is_cut_short = !file.language.has_grammar() && name_goes_on(&head, &function.name);
        (!is_cut_short && !is_prototype(&head)).then_some(function)
    }

    /// Returns the name of the fixed function that an edit seems to change, and a hunk of the fix in that function.
    pub fn function_edited(&self, edit: &CandidateEdit) -> Option<(&str, FixHunkId)> {
        let fix_hunk = self.profile.hunks[edit.location?].id();
        Some((&self.function_of(fix_hunk)?.name, fix_hunk))
    }

    /// Returns the syntax around a line of a fixed file before the fix, or `None` when it cannot be parsed.
    pub fn outline_around(&self, file: &FileDiff, line: u32) -> Option<Arc<Outline>> {
        self.fix.repo.outline_around(file.change.old.as_ref()?, line).ok()?
    }

    /// Returns a path as a sentence shows it. A fixed file needs no folder, unless another fixed file has its name.
    pub fn short_path(&self, path: &Path) -> String {
        let fixed_paths = self.fix.files.iter().map(FileDiff::path);
        let mut namesakes = fixed_paths.filter(|other| other.file_name() == path.file_name());
        let is_only_one = namesakes.next() == Some(path) && namesakes.next().is_none();
        if is_only_one { Path::new(path.file_name()).to_string() } else { path.to_string() }
    }

    /// Returns a clause such as " in main.c", or nothing when the edit is of the only file that the fix changes.
    pub fn file_clause(&self, edit: &CandidateEdit, preposition: &str) -> String {
        match &self.fix.files[..] {
            [only] if only.path() == edit.change.path() => String::new(),
            _ => format!(" {preposition} {}", self.short_path(edit.change.path())),
        }
    }
}

/// A parser that macros have confused can take a prototype, and whatever follows it, for a function.
fn is_prototype(head: &[Token<'_>]) -> bool {
    let end = head.iter().position(|token| matches!(token.text, b"{" | b":" | b";"));
    end.is_some_and(|at| at > 0 && head[at - 1].text == b")" && head[at].text == b";")
}

/// Without a grammar, a name such as `global:prompt` or `get-item` is read only up to its sign.
fn name_goes_on(head: &[Token<'_>], name: &str) -> bool {
    head.array_windows()
        .any(|[token, next]| token.text == name.as_bytes() && matches!(next.text, b":" | b"::" | b"-" | b"."))
}
