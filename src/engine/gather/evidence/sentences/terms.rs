//! Sentences about a term (a line, an expression or a name) that both the commit and the fix handle.

use std::ops::Range;

use super::fix_lines::FixLine;
use super::names::{has_identifier, is_identifier, is_word_letter};
use super::quote::{first_difference, offset_of, quoted, quoted_at};
use super::scaffolding::is_import;
use super::writer::SentenceWriter;
use crate::data::Path;
use crate::engine::gather::evidence::fact::{CandidateEdit, LinkToFix, TermDirection, TermEdit, TermKind};
use crate::engine::gather::fix::looks_like_code;
use crate::repo::FileDiff;
use crate::text::lines::{Hunk, Text};
use crate::text::syntax::{Language, Token, TokenKind, expressions, lex, line_hash, lines_with_word};

/// At most this many lines of a commit are split into tokens in search of one term.
const MAX_LINES: usize = 60;

/// The old or the new side of one hunk: a version of the file, and the hunk's lines in it.
struct SearchedSide<'a> {
    text: &'a Text,
    lines: &'a Range<u32>,
}

/// Where a term stands on one side of a hunk.
#[derive(Clone, Copy)]
struct TermPosition {
    line: u32,
    /// The offset of the term's first byte within the line.
    offset: usize,
}

impl SentenceWriter<'_> {
    /// Says that the commit added, removed or moved a term, and what the fix has to do with that term.
    pub fn shared_term(&self, term: &TermEdit) -> Option<String> {
        let link = self.term_clause(term)?;
        let diff = self.fix.repo.file_diff(&term.edit.change).ok()?;
        let hunks = term.edit.hunks_by_nearness(&diff);
        let (hunk, quotation) = hunks.into_iter().find_map(|hunk| Some((hunk, quote_term(term, &diff, hunk)?)))?;
        let (verb, preposition) = match term.direction {
            _ if term.only_moved => ("moved", "in"),
            TermDirection::Added if hunk.before.is_empty() => ("added", "to"),
            TermDirection::Added => ("wrote", "in"),
            TermDirection::Removed if hunk.after.is_empty() => ("removed", "from"),
            TermDirection::Removed => ("replaced", "in"),
        };
        let file = self.file_clause(&term.edit, preposition);
        let removed_line_at_fix = term.kind == TermKind::Line
            && term.direction == TermDirection::Removed
            && term.edit.is_beside_the_fix(hunk);
        Some(if removed_line_at_fix && self.fix_adds_to_file(term, diff.path()) {
            format!("{verb} {quotation}{file}, which the fix puts back")
        } else {
            format!("{verb} {quotation}{file}; {link}")
        })
    }

    /// Returns a clause on what the fix has to do with a term, or `None` when there is nothing worth saying.
    fn term_clause(&self, term: &TermEdit) -> Option<String> {
        match term.kind {
            TermKind::Line => Some("the fix adds the same line".to_owned()),
            _ if term.only_moved => None,
            TermKind::Expression => {
                let is_added = self.fix_lines.added().iter().any(|line| first_token_of(term, &line.tokens).is_some());
                is_added.then(|| format!("the fix adds {}", quoted(&term.text)))
            }
            TermKind::Name => self.name_clause(&term.text, term.link, &quoted(&term.text), term.edit.change.path()),
        }
    }

    /// Tells whether the fix adds the term to a file with the name that this path has.
    fn fix_adds_to_file(&self, term: &TermEdit, path: &Path) -> bool {
        self.fix_lines.added().iter().any(|line| {
            first_token_of(term, &line.tokens).is_some()
                && self.fix_lines.file(line.hunk).path().file_name() == path.file_name()
        })
    }

    /// Says that the commit brought a name into a file, and what the fix has to do with that name.
    pub fn introduced_name(&self, edit: &CandidateEdit, name: &str, link: LinkToFix) -> Option<String> {
        let path = edit.change.path();
        let clause = self.name_clause(name, link, "it", path)?;
        let diff = self.fix.repo.file_diff(&edit.change).ok()?;
        let mut lines = lines_with_word(&diff.after, 0..u32::MAX, name.as_bytes()).take(MAX_LINES);
        let is_in_code = lines.any(|line| has_identifier(&diff.new_tokens(&(line..line + 1)), name));
        is_in_code.then(|| format!("brought {} into {}; {clause}", quoted(name), self.short_path(path)))
    }

    /// Returns a clause on what the fix has to do with a name, which the clause calls `mention`. `path` is the file
    /// that the sentence has already spoken of. Returns `None` when the fix does not bear the link out.
    fn name_clause(&self, name: &str, link: LinkToFix, mention: &str, path: &Path) -> Option<String> {
        let subject = self.fix.subject;
        match link {
            LinkToFix::AddedByFix => {
                let is_added = self.fix_lines.added().iter().any(|line| self.has_name_as_code(line, name));
                is_added.then(|| format!("the fix's new code has {mention}"))
            }
            LinkToFix::RemovedByFix => self.lost_name_clause(name, mention, path),
            LinkToFix::InMessage if is_named_in(subject.message(), name) => {
                Some(format!("the fix's message names {mention}"))
            }
            LinkToFix::InMessage => {
                is_named_in(subject.description(), name).then(|| format!("the advisory names {mention}"))
            }
        }
    }

    fn lost_name_clause(&self, name: &str, mention: &str, path: &Path) -> Option<String> {
        let has_name = |line: &&FixLine<'_>| self.has_name_as_code(line, name);
        let removed: Vec<&FixLine<'_>> = self.fix_lines.removed().iter().filter(has_name).collect();
        if removed.len() <= self.fix_lines.added().iter().filter(has_name).count() {
            return None;
        }
        let keeps_name = |file: &FileDiff| lines_with_word(&file.after, 0..u32::MAX, name.as_bytes()).next().is_some();
        let dropped_from = self.fix_lines.file(removed[0].hunk).path();
        Some(if self.fix.files.iter().any(keeps_name) {
            format!("the fix removes a use of {mention}")
        } else if dropped_from == path {
            format!("the fix drops {mention} from that file")
        } else {
            format!("the fix drops {mention} from {}", self.short_path(dropped_from))
        })
    }

    /// Tells whether the line uses the name as code. In a language with no grammar a plain word may be prose, so there
    /// the name must look like an identifier.
    fn has_name_as_code(&self, line: &FixLine<'_>, name: &str) -> bool {
        has_identifier(&line.tokens, name)
            && (self.fix_lines.file(line.hunk).language.has_grammar() || looks_like_code(name))
    }
}

/// Quotes the first line on which a hunk adds or removes the term, or returns `None` when the hunk does not change the
/// term's count in that direction. An import is never quoted.
fn quote_term(term: &TermEdit, diff: &FileDiff, hunk: &Hunk) -> Option<String> {
    let old = SearchedSide { text: &diff.before, lines: &hunk.before };
    let new = SearchedSide { text: &diff.after, lines: &hunk.after };
    let (side, other_side) = match term.direction {
        TermDirection::Added => (new, old),
        TermDirection::Removed => (old, new),
    };
    let positions = positions_of(term, diff.language, &side);
    let first = *positions.iter().find(|position| !is_import(diff.path(), side.text.line(position.line)))?;
    if positions.len() <= positions_of(term, diff.language, &other_side).len() {
        return None;
    }
    let text = side.text.line(first.line);
    let offset = match term.kind {
        TermKind::Line => first_difference(text, other_side.text, other_side.lines),
        TermKind::Expression | TermKind::Name => first.offset,
    };
    Some(quoted_at(text, offset))
}

/// Returns the first position of the term on each line of one side of a hunk.
fn positions_of(term: &TermEdit, language: &'static Language, side: &SearchedSide<'_>) -> Vec<TermPosition> {
    let mut positions = Vec::new();
    let Some(first_word) = term.text.split(|letter| !is_word_letter(letter)).find(|word| !word.is_empty()) else {
        return positions;
    };
    for line in lines_with_word(side.text, side.lines.clone(), first_word.as_bytes()).take(MAX_LINES) {
        let tokens = lex(language, side.text, line..line + 1);
        if let Some(token) = first_token_of(term, &tokens) {
            positions.push(TermPosition { line, offset: offset_of(token, side.text.line(line)) });
        }
    }
    positions
}

/// Returns the token at which the term starts on this line, or `None` when the line does not hold it.
fn first_token_of<'t, 'a>(term: &TermEdit, line: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    match term.kind {
        TermKind::Line if line_hash(line) == term.key => line.first(),
        TermKind::Line => None,
        TermKind::Expression => {
            let (_, run) = expressions(line).find(|&(key, run)| key == term.key && is_whole_expression(run))?;
            run.first()
        }
        TermKind::Name => line.iter().find(|token| token.text == term.text.as_bytes() && is_identifier(token)),
    }
}

/// Three tokens are an expression to a reader only as two operands and their operator.
fn is_whole_expression(run: &[Token<'_>]) -> bool {
    let [left, operator, right] = run else { return false };
    let is_operand = |token: &Token<'_>| matches!(token.kind, TokenKind::Word | TokenKind::Number);
    let is_operator =
        operator.kind == TokenKind::Symbol && !operator.is_punctuation() && !matches!(operator.text, b"[" | b"]");
    is_operand(left) && is_operator && is_operand(right) && run.iter().any(Token::is_name)
}

/// Tells whether prose names a piece of code. A plain word does so only when it is marked, as `word()` or in backticks.
fn is_named_in(prose: &str, name: &str) -> bool {
    prose.match_indices(name).any(|(at, _)| {
        let before = &prose[..at];
        let after = &prose[at + name.len()..];
        let is_marked =
            looks_like_code(name) || after.starts_with("()") || (before.ends_with('`') && after.starts_with('`'));
        is_marked && !before.ends_with(is_word_letter) && !after.starts_with(is_word_letter)
    })
}
