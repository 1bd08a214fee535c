//! Finds a traced line in the diff of the commit that touched it, and says what that commit did to it.

use super::fix_lines::{part_read, removed_tokens};
use super::names::mostly_survives;
use super::quote::{first_difference, offset_of, quoted_at};
use super::writer::SentenceWriter;
use crate::engine::gather::evidence::fact::TracedLine;
use crate::repo::FileDiff;
use crate::text::lines::{Hunk, indent, line_key};
use crate::text::syntax::{Token, line_hash, lines_with_word, token_lines};

/// What a commit did to one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineAction {
    Added,
    Edited,
    Reindented,
    Moved,
    /// The line is new where it stands, though a like one went from elsewhere.
    Wrote,
}

/// A traced line as one commit left it, within that commit's own diff.
pub struct LineInCommit {
    diff: FileDiff,
    hunk: Hunk,
    line: u32,
    pub action: LineAction,
    /// Whether the line's code reaches the fix's parent unchanged.
    pub lasted: bool,
}

impl LineInCommit {
    /// Returns `None` when the commit's diff cannot be read, or does not hold the line.
    pub fn find(writer: &SentenceWriter<'_>, traced: &TracedLine) -> Option<Self> {
        let repo = writer.fix.repo;
        let line = traced.step.place.line;
        let diff = repo.file_diff(&repo.last_change(&traced.step.place.version).ok()?.change()).ok()?;
        let hunk = diff.hunks.iter().find(|hunk| hunk.after.contains(&line))?.clone();
        let action = action_on(traced, &diff, &hunk);
        let lasted = has_lasted(writer, traced, &diff);
        Some(Self { diff, hunk, line, action, lasted })
    }

    /// Does what `find` does, for a line that the fix leaves alone. That a commit only re-indented such a line says nothing.
    pub fn find_written(writer: &SentenceWriter<'_>, traced: &TracedLine) -> Option<Self> {
        Self::find(writer, traced).filter(|line| line.action != LineAction::Reindented)
    }

    pub fn verb(&self) -> &'static str {
        match self.action {
            LineAction::Added => "added",
            LineAction::Edited => "edited",
            LineAction::Reindented => "re-indented",
            LineAction::Moved => "moved",
            LineAction::Wrote => "wrote",
        }
    }

    pub fn text(&self) -> &[u8] {
        self.diff.after.line(self.line)
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        self.diff.new_tokens(&(self.line..self.line + 1))
    }

    /// Quotes the line so that what the commit changed in it shows.
    pub fn quoted(&self) -> String {
        let offset = match self.action {
            LineAction::Edited => first_difference(self.text(), &self.diff.before, &self.hunk.before),
            _ => 0,
        };
        quoted_at(self.text(), offset)
    }

    /// Quotes the line so that one of its own tokens shows.
    pub fn quoted_at(&self, token: &Token<'_>) -> String {
        quoted_at(self.text(), offset_of(token, self.text()))
    }

    /// Returns the words that lead from the quotation to a clause about the line as the fix found it.
    pub fn which(&self) -> &'static str {
        if self.lasted { "which" } else { "an earlier form of a line that" }
    }

    /// Tells whether this line begins a function of that name which the commit added, body and all. A new name on an
    /// old body is no new function.
    pub fn adds_function(&self, name: &[u8]) -> bool {
        let has_name = self.tokens().iter().any(|token| token.text == name);
        let was_there = lines_with_word(&self.diff.before, 0..u32::MAX, name).next().is_some();
        let Hunk { before, after } = &self.hunk;
        let has_body = after.end > self.line + 1 && after.len() > part_read(before).len() + 1;
        has_name && !was_there && has_body
    }
}

fn action_on(traced: &TracedLine, diff: &FileDiff, hunk: &Hunk) -> LineAction {
    if traced.is_origin {
        return LineAction::Added;
    }
    let text = diff.after.line(traced.step.place.line);
    let wrote_no_token = traced.step.novelty == 0.0;
    if wrote_no_token && let Some(old) = removed_twin(text, diff, hunk) {
        if indent(diff.before.line(old)) != indent(text) {
            return LineAction::Reindented;
        }
        if !hunk.before.contains(&old) {
            return LineAction::Moved;
        }
    }
    if replaces_a_like_line(traced.step.place.line, diff, hunk) { LineAction::Edited } else { LineAction::Wrote }
}

/// Tells whether the hunk removes a line that a reader would take for an earlier form of this one.
fn replaces_a_like_line(line: u32, diff: &FileDiff, hunk: &Hunk) -> bool {
    if hunk.before.len() == 1 && hunk.after.len() == 1 {
        return true;
    }
    let new = diff.new_tokens(&(line..line + 1));
    let removed = removed_tokens(diff, hunk);
    let is_comment = new.is_empty() && !hunk.before.is_empty();
    is_comment || token_lines(&removed).any(|old| mostly_survives(old, &new) || mostly_survives(&new, old))
}

/// Returns a removed line that reads the same but for whitespace, from this hunk if it has one.
fn removed_twin(text: &[u8], diff: &FileDiff, hunk: &Hunk) -> Option<u32> {
    let mut removed_lines = hunk.before.clone().chain(diff.removed_lines());
    removed_lines.find(|&old| line_key(diff.before.line(old)) == line_key(text))
}

/// Tells whether the fix found the line as the commit left it, apart from whitespace and comments.
fn has_lasted(writer: &SentenceWriter<'_>, traced: &TracedLine, diff: &FileDiff) -> bool {
    let line = traced.step.place.line;
    if line_key(diff.after.line(line)) == line_key(writer.text_at_fix(traced)) {
        return true;
    }
    let tokens = diff.new_tokens(&(line..line + 1));
    !tokens.is_empty() && line_hash(&tokens) == line_hash(&writer.tokens_at_fix(traced))
}
