//! The sentence about where a variable of the fixed code is used later. Nothing counts as a variable until the file is
//! seen to declare it or give it a value.

use std::ops::Range;

use super::line_in_commit::LineInCommit;
use super::names::{is_assigned, is_capitalised, is_identifier, is_value, path_ending_at, path_ends, spelling_of};
use super::quote::quoted;
use super::writer::SentenceWriter;
use crate::data::FixHunkId;
use crate::engine::gather::evidence::fact::TracedLine;
use crate::text::syntax::{Outline, Token, Usage, is_condition, lines_with_word, tested_part, token_lines};

/// For a hunk outside any function, a variable is looked for within this many lines on each side.
const SCOPE_LINES: u32 = 40;
/// In a file that cannot be parsed, at most this many lines with the name are searched for an assignment.
const MAX_LINES_READ: usize = 40;

impl SentenceWriter<'_> {
    /// Says that the commit wrote a line which reads a variable after the fix's new code has checked or set it.
    pub fn later_use(&self, traced: &TracedLine, name: &str) -> Option<String> {
        let line = LineInCommit::find_written(self, traced)?;
        let tokens_at_fix = self.tokens_at_fix(traced);
        let at = (0..tokens_at_fix.len()).find(|&at| {
            let token = &tokens_at_fix[at];
            token.text == name.as_bytes() && is_identifier(token) && is_read(&tokens_at_fix, at)
        })?;
        let path_tokens = path_ending_at(&tokens_at_fix, at)?;
        let path = spelling_of(path_tokens);
        let fix_has_path =
            self.fix_lines.added_in(traced.fix_hunk).any(|added| path_ends(added, &path).next().is_some());
        if !fix_has_path || !self.is_variable(traced.fix_hunk, &path_tokens[0]) {
            return None;
        }
        let is_newly_checked = self.fix_lines.added_in(traced.fix_hunk).any(|added| tests_path(added, &path))
            && !self.fix_lines.removed_in(traced.fix_hunk).any(|removed| tests_path(removed, &path));
        let earlier_code = if is_newly_checked { "the fix's new check on it" } else { "the fixed code" };

        let tokens_then = line.tokens();
        let read_then = path_ends(&tokens_then, &path).find(|&at| is_read(&tokens_then, at))?;
        let quotation = line.quoted_at(&tokens_then[read_then]);
        Some(format!("{} {quotation}, {} uses {} after {earlier_code}", line.verb(), line.which(), quoted(&path)))
    }

    /// Tells whether a name is a variable at a hunk of the fix, rather than a type, a module or a function.
    fn is_variable(&self, fix_hunk: FixHunkId, name: &Token<'_>) -> bool {
        if matches!(name.text, b"self" | b"this") {
            return true;
        }
        let is_declared = self.is_declared_around(fix_hunk, name);
        is_identifier(name)
            && !is_capitalised(name.text)
            && (is_declared || self.fix_lines.added_in(fix_hunk).any(|added| assigns_to(added, name)))
    }

    /// Tells whether the function around a hunk of the fix, or else the lines around it, declare or set the name.
    fn is_declared_around(&self, fix_hunk: FixHunkId, name: &Token<'_>) -> bool {
        let file = self.fix_lines.file(fix_hunk);
        let fixed = &self.fix_lines.hunk(fix_hunk).before;
        let scope = match self.function_of(fix_hunk) {
            Some(function) => function.lines.clone(),
            None => fixed.start.saturating_sub(SCOPE_LINES)..fixed.end + SCOPE_LINES,
        };
        if let Some(outline) = self.outline_around(file, fixed.start) {
            return declares(&outline, &scope, name);
        }
        let mut mentions = lines_with_word(&file.before, scope, name.text).take(MAX_LINES_READ);
        mentions.any(|line| token_lines(&file.old_tokens(&(line..line + 1))).any(|tokens| assigns_to(tokens, name)))
    }
}

fn is_read(line: &[Token<'_>], at: usize) -> bool {
    is_value(line, at) && !is_assigned(line, at)
}

/// Tells whether a line is a condition on the value of the path itself, and not on one of its members.
fn tests_path(line: &[Token<'_>], path: &[u8]) -> bool {
    let condition = tested_part(line);
    let has_member = |at: usize| condition.get(at + 1).is_some_and(|next| matches!(next.text, b"." | b"->"));
    is_condition(line) && path_ends(condition, path).any(|at| is_read(condition, at) && !has_member(at))
}

fn assigns_to(line: &[Token<'_>], name: &Token<'_>) -> bool {
    line[0].text == name.text && is_assigned(line, 0)
}

fn declares(outline: &Outline, scope: &Range<u32>, name: &Token<'_>) -> bool {
    outline.starting_in(scope).iter().any(|statement| statement.names_that(Usage::Defines).any(|key| key == name.hash))
}
