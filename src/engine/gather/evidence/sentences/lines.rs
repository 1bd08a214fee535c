//! Sentences about a line that a trail follows to the commit.

use super::fix_lines::LineFate;
use super::line_in_commit::{LineAction, LineInCommit};
use super::names::mostly_survives;
use super::quote::{first_difference, offset_of, quoted, quoted_at};
use super::writer::SentenceWriter;
use crate::data::{FixHunkId, SkipReason};
use crate::engine::gather::evidence::fact::TracedLine;
use crate::text::syntax::{Token, TokenKind};

/// A line is still "next to" a hunk when at most this many lines lie between them.
const NEXT_TO_LINES: u32 = 2;
/// Two lines can share a shorter name by chance, without one being a rewrite of the other.
const TELLING_NAME_BYTES: usize = 4;

impl SentenceWriter<'_> {
    /// Says that the commit wrote a line which the fix changes or, where it can, the very token that the fix changes.
    pub fn changed_line(&self, traced: &TracedLine) -> Option<String> {
        let line = LineInCommit::find(self, traced)?;
        let fate = self.fix_lines.fate_of(traced.fix_hunk, traced.line);
        let is_edit = line.action == LineAction::Edited;
        let tokens = line.tokens();
        let corrected = tokens
            .iter()
            .filter(|token| traced.step.introduced.contains(&token.hash))
            .filter(|token| stands_alone(token, line.text()) && self.fix_leaves_fewer(traced.fix_hunk, token))
            .max_by_key(|token| (token.is_name(), token.text.len()));
        if let Some(token) = corrected
            && is_edit
            && fate == LineFate::Changed
            && self.has_successor(traced)
        {
            let place = if line.lasted { " in" } else { ", in what was then" };
            let quotation = line.quoted_at(token);
            return Some(format!("wrote the {} that the fix changes{place} {quotation}", quoted(token.text)));
        }
        let last = if is_edit && traced.is_latest { "last " } else { "" };
        let quotation = match corrected {
            Some(token) if !line.lasted => line.quoted_at(token),
            _ => self.quoted_where_fixed(traced.fix_hunk, &line),
        };
        Some(format!("{last}{} {quotation}, {} the fix {}", line.verb(), line.which(), fate.verb()))
    }

    /// Tells whether the fix keeps most of the line. Where it rewrites the whole, no one token is what it changes.
    fn has_successor(&self, traced: &TracedLine) -> bool {
        let old = self.tokens_at_fix(traced);
        self.fix_lines.added_in(traced.fix_hunk).any(|new| mostly_survives(&old, new))
    }

    /// Tells whether a hunk of the fix leaves fewer of the token than it found.
    fn fix_leaves_fewer(&self, fix_hunk: FixHunkId, token: &Token<'_>) -> bool {
        let is_same = |other: &&Token<'_>| other.hash == token.hash;
        let removed = self.fix_lines.removed_in(fix_hunk).flatten().filter(is_same).count();
        let added = self.fix_lines.added_in(fix_hunk).flatten().filter(is_same).count();
        removed > added
    }

    /// Quotes a line so that the part which the fix changes shows, if the fix found the line as the commit left it.
    fn quoted_where_fixed(&self, fix_hunk: FixHunkId, line: &LineInCommit) -> String {
        let new_lines = &self.fix_lines.hunk(fix_hunk).after;
        if line.lasted && !new_lines.is_empty() {
            quoted_at(line.text(), first_difference(line.text(), &self.fix_lines.file(fix_hunk).after, new_lines))
        } else {
            line.quoted()
        }
    }

    /// Says what harmless thing the commit did to a line that the fix changes.
    pub fn stepped_past(&self, traced: &TracedLine) -> Option<String> {
        let line = LineInCommit::find(self, traced)?;
        let verb = match traced.step.skipped? {
            SkipReason::Whitespace => "changed the whitespace of",
            SkipReason::Comment => "changed the comment or layout of",
            SkipReason::Encoding => "changed the encoding of",
            SkipReason::Moved | SkipReason::Extract | SkipReason::Inline => "moved",
            SkipReason::Reformat => "reformatted",
            SkipReason::Rename => "changed a name in",
            SkipReason::Restored => "restored",
            SkipReason::SameFlow
            | SkipReason::IgnoreRevs
            | SkipReason::AfterReport
            | SkipReason::LargeCommit
            | SkipReason::Merge => line.verb(),
        };
        let fate = self.fix_lines.fate_of(traced.fix_hunk, traced.line);
        Some(format!("{verb} {}, {} the fix {}", line.quoted(), line.which(), fate.verb()))
    }

    /// Says that the commit wrote a line which was later rewritten into one at the fix. Standing in the same place does
    /// not make one line a rewrite of another, so the two must have a name in common.
    pub fn forerunner(&self, traced: &TracedLine) -> Option<String> {
        let line = LineInCommit::find(self, traced)?;
        if line.lasted || !self.is_next_to_fix(traced) {
            return None;
        }
        let tokens_then = line.tokens();
        let tokens_at_fix = self.tokens_at_fix(traced);
        let at_fix = |token: &Token<'_>| tokens_at_fix.iter().find(|later| later.hash == token.hash);
        let shared_names = tokens_then.iter().filter(|token| token.is_name() && at_fix(token).is_some());
        let name = shared_names.max_by_key(|token| token.text.len())?;
        if name.text.len() < TELLING_NAME_BYTES {
            return None;
        }
        let text_at_fix = self.text_at_fix(traced);
        let successor = quoted_at(text_at_fix, offset_of(at_fix(name)?, text_at_fix));
        Some(format!("{} {}, a forerunner of {successor}", line.verb(), line.quoted_at(name)))
    }

    fn is_next_to_fix(&self, traced: &TracedLine) -> bool {
        let fixed = &self.fix_lines.hunk(traced.fix_hunk).before;
        let lines_down_to_fix = fixed.start.saturating_sub(traced.line + 1);
        let lines_up_to_fix = traced.line.saturating_sub(fixed.end);
        lines_down_to_fix.max(lines_up_to_fix) <= NEXT_TO_LINES
    }

    /// Says that the commit wrote a line next to the fix, or near it.
    pub fn surrounding_line(&self, traced: &TracedLine) -> Option<String> {
        let line = LineInCommit::find_written(self, traced)?;
        let form = if line.lasted { "" } else { "an earlier form of a line " };
        let nearness = if self.is_next_to_fix(traced) { "next to" } else { "near" };
        Some(format!("{} {}, {form}{nearness} the fix", line.verb(), line.quoted()))
    }

    /// Says that the commit wrote a condition, a loop or a `try` around the fixed code.
    pub fn control(&self, traced: &TracedLine) -> Option<String> {
        let line = LineInCommit::find(self, traced)?;
        if !line.tokens().iter().any(Token::is_name) {
            // A bare `else` shows the reader nothing.
            return None;
        }
        let only_encloses = self.tokens_at_fix(traced).iter().any(|token| matches!(token.text, b"try" | b"finally"));
        let relation = if only_encloses { "encloses" } else { "controls" };
        Some(format!("{} {}, {} {relation} the fixed code", line.verb(), line.quoted(), line.which()))
    }

    /// Says that the commit added the fixed function, or wrote its first line.
    pub fn function_head(&self, traced: &TracedLine) -> Option<String> {
        let line = LineInCommit::find_written(self, traced)?;
        let name = self.function_of(traced.fix_hunk)?.name.as_bytes();
        Some(if line.adds_function(name) {
            format!("added {}, a function that the fix changes", quoted(name))
        } else {
            format!("{} {}, {} begins the fixed function", line.verb(), line.quoted(), line.which())
        })
    }
}

/// Tells whether a token of this line is a thing to point at, unlike a piece of a string, of an address, of a name
/// such as `text-size`, of an escape, of a comment or of a version.
fn stands_alone(token: &Token<'_>, line: &[u8]) -> bool {
    let start = offset_of(token, line);
    let before = String::from_utf8_lossy(&line[..start]);
    let after = String::from_utf8_lossy(&line[start + token.text.len()..]);
    let is_hyphenated = before.strip_suffix('-').is_some_and(|rest| rest.ends_with(char::is_alphabetic))
        || after.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let is_in_address = before.rsplit(' ').next().is_some_and(|word| word.contains("://"));
    let is_in_comment = before.contains(" # ") || before.contains(" // ");
    if is_in_address || is_in_comment || before.ends_with('\\') {
        return false;
    }
    match token.kind {
        TokenKind::Symbol => !token.is_punctuation() && token.text != b".",
        TokenKind::Word => !is_hyphenated && !matches!(token.text, b"this" | b"self"),
        TokenKind::Quoted => token.is_name() && !is_hyphenated,
        TokenKind::Number => !before.ends_with('.') && !after.starts_with('.'),
    }
}
