//! Recognising edits in place that keep a statement's meaning. Tokens raise the suspicion, and syntax trees confirm it.

use super::counterpart::source_of_kept_tokens;
use super::edit::ExaminedEdit;
use super::equivalent_line::{EquivalentLine, TokenRename};
use super::nesting::nesting_change;
use super::renames::is_consistent_rename;
use crate::base::error::Result;
use crate::data::{FileLine, SkipReason};
use crate::text::lines::indent;
use crate::text::syntax::{ParsedStatement, Token, TokenAlignment, TokenKind};

/// The tokens in which a new line differs from its old form, as indices into the two sides of their alignment.
struct TokenDifferences {
    removed: Vec<usize>,
    written: Vec<usize>,
}

/// Tells whether a change of whitespace keeps the line's meaning. Whitespace matters inside a string, and wherever
/// indentation decides what a statement belongs to.
pub fn keeps_meaning_of_whitespace(edit: &ExaminedEdit<'_>, line: u32, earlier: &FileLine) -> Result<bool> {
    let old_tokens = edit.diff.old_tokens(&(earlier.line..earlier.line + 1));
    let new_tokens = edit.diff.new_tokens(&(line..line + 1));
    if !string_hashes(&old_tokens).eq(string_hashes(&new_tokens)) {
        return Ok(false);
    }
    if edit.diff.language.indented && indent(edit.diff.before.line(earlier.line)) != indent(edit.diff.after.line(line))
    {
        statements_agree(edit, line, earlier.line, same_context)
    } else {
        Ok(nesting_change(edit, line, earlier)? == 0)
    }
}

/// Returns the line's old form when the commit only reformatted it, changed its qualifiers, or renamed what it uses.
pub fn refactored_in_place(edit: &ExaminedEdit<'_>, line: u32, focus: &[u64]) -> Result<Option<EquivalentLine>> {
    let Some(hunk_index) = edit.hunk_index(line) else { return Ok(None) };
    if edit.diff.hunks[hunk_index].before.is_empty() {
        return Ok(None);
    }
    let alignment = edit.alignment(hunk_index);
    let Some(old_line) = source_of_kept_tokens(edit, line, focus).or_else(|| edit.old_line_opposite(line)) else {
        return Ok(None);
    };
    let equivalent = |reason: SkipReason| edit.old_line(old_line).map(|old| EquivalentLine::new(reason, old));

    if alignment.repeated_by(line).is_some() {
        let is_same = !edit.diff.language.indented || statements_agree(edit, line, old_line, same_context)?;
        return Ok(if is_same { equivalent(SkipReason::Reformat) } else { None });
    }
    let differences = TokenDifferences::between(alignment, line, old_line);
    if differences.tokens(alignment).all(Token::is_punctuation) {
        let is_same = statements_agree(edit, line, old_line, same_tree)?;
        return Ok(if is_same { equivalent(SkipReason::Reformat) } else { None });
    }
    if differences.tokens(alignment).all(|token| token.is_punctuation() || is_qualifier(token)) {
        let is_same = statements_agree(edit, line, old_line, same_flow)?;
        return Ok(if is_same { equivalent(SkipReason::SameFlow) } else { None });
    }
    let Some(renames) = renames_that_explain(edit, alignment, &differences)? else { return Ok(None) };
    Ok(equivalent(SkipReason::Rename).map(|equivalent| EquivalentLine { renames, ..equivalent }))
}

impl TokenDifferences {
    /// Compares `line` with `old_line`, and with every other old line from which it keeps a token.
    fn between(alignment: &TokenAlignment<'_>, line: u32, old_line: u32) -> Self {
        let new_tokens = alignment.on_line(line);
        let mut first_line = old_line;
        let mut last_line = old_line;
        for &source in alignment.source[new_tokens.clone()].iter().flatten() {
            first_line = first_line.min(alignment.old[source as usize].line);
            last_line = last_line.max(alignment.old[source as usize].line);
        }
        let old_tokens = alignment.old.partition_point(|token| token.line < first_line)
            ..alignment.old.partition_point(|token| token.line <= last_line);
        Self {
            removed: old_tokens.filter(|&index| !alignment.survives[index]).collect(),
            written: new_tokens.filter(|&index| alignment.source[index].is_none()).collect(),
        }
    }

    fn tokens<'a>(&'a self, alignment: &'a TokenAlignment<'a>) -> impl Iterator<Item = &'a Token<'a>> {
        let removed = self.removed.iter().map(|&index| &alignment.old[index]);
        removed.chain(self.written.iter().map(|&index| &alignment.new[index]))
    }
}

/// Returns the renames that account for all the differences, or `None` when something else changed too.
fn renames_that_explain(
    edit: &ExaminedEdit<'_>,
    alignment: &TokenAlignment<'_>,
    differences: &TokenDifferences,
) -> Result<Option<Vec<TokenRename>>> {
    // The swaps are in order on both sides, so either side can be searched.
    let swaps = &alignment.swaps;
    let mut swaps_on_line = Vec::new();
    for written in &differences.written {
        let Ok(position) = swaps.binary_search_by_key(written, |&(_, new)| new) else { return Ok(None) };
        swaps_on_line.push(swaps[position]);
    }
    let is_swapped = |removed: &usize| swaps.binary_search_by_key(removed, |&(old, _)| old).is_ok();
    if swaps_on_line.is_empty() || !differences.removed.iter().all(is_swapped) {
        return Ok(None);
    }
    let mut renames = Vec::new();
    for (old_index, new_index) in swaps_on_line {
        let old = &alignment.old[old_index];
        let new = &alignment.new[new_index];
        let rename = TokenRename { old: old.hash, new: new.hash };
        if !renames.contains(&rename) && !is_consistent_rename(edit, old, new)? {
            return Ok(None);
        }
        renames.push(rename);
    }
    Ok(Some(renames))
}

/// Tells whether each statement on the new line agrees with one on the old line. Without syntax trees, none does.
fn statements_agree(
    edit: &ExaminedEdit<'_>,
    line: u32,
    old_line: u32,
    agree: impl Fn(&ParsedStatement, &ParsedStatement) -> bool,
) -> Result<bool> {
    let Some(old_file) = &edit.diff.change.old else { return Ok(false) };
    let before = edit.repo.outline_around(old_file, old_line)?;
    let after = edit.repo.outline_around(&edit.version.file(), line)?;
    let Some((before, after)) = before.zip(after) else { return Ok(false) };
    let old_lines = old_line..old_line + 1;
    let new_lines = line..line + 1;
    let mut statements = after.touching(&new_lines).peekable();
    Ok(statements.peek().is_some() && statements.all(|new| before.touching(&old_lines).any(|old| agree(old, new))))
}

/// Tells whether the two statements lie inside the same things.
fn same_context(old: &ParsedStatement, new: &ParsedStatement) -> bool {
    old.context == new.context
}

fn same_tree(old: &ParsedStatement, new: &ParsedStatement) -> bool {
    old.shape == new.shape && same_context(old, new)
}

/// Tells whether the two statements run under the same conditions, and read and write the same names.
fn same_flow(old: &ParsedStatement, new: &ParsedStatement) -> bool {
    old.kind == new.kind && same_context(old, new) && old.names == new.names
}

fn string_hashes<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = u64> {
    tokens.iter().filter(|token| token.kind == TokenKind::Quoted).map(|token| token.hash)
}

/// Tells whether this is a word that the compiler checks and that changes no value. `static` is not one, since it
/// changes a variable's lifetime.
fn is_qualifier(token: &Token<'_>) -> bool {
    matches!(
        token.text,
        b"const"
            | b"final"
            | b"let"
            | b"var"
            | b"mut"
            | b"pub"
            | b"public"
            | b"private"
            | b"protected"
            | b"inline"
            | b"readonly"
            | b"override"
            | b"register"
    )
}
