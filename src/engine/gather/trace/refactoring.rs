//! Edits in place that keep a statement's meaning. Tokens raise the suspicion; syntax trees confirm it.

use std::ops::Range;

use super::edit::Edit;
use super::step::Harmless;
use crate::base::error::{Error, Result, unless_damaged};
use crate::base::limits;
use crate::data::{File, FileLine, SkipReason};
use crate::text::lines::{Text, indent, map_range_back};
use crate::text::syntax::{
    Alignment, Language, Statement, Token, TokenKind, declares, distinct_lines_with_word, function_at, lex,
};

impl Edit<'_> {
    /// Whitespace matters inside a string, and wherever indentation decides what a statement belongs to.
    pub fn keeps_meaning_of_whitespace(&self, line: u32, earlier: &FileLine) -> Result<bool> {
        let (old, new) = (self.diff.before.line(earlier.line), self.diff.after.line(line));
        let quoted = |tokens: Vec<Token<'_>>| {
            tokens.iter().filter(|token| token.kind == TokenKind::Quoted).map(|token| token.hash).collect::<Vec<_>>()
        };
        if quoted(self.diff.old_tokens(&(earlier.line..earlier.line + 1)))
            != quoted(self.diff.new_tokens(&(line..line + 1)))
        {
            return Ok(false);
        }
        if !self.diff.language.indented || indent(old) == indent(new) {
            return Ok(self.nesting_change(line, earlier)? == 0);
        }
        self.statements_agree(line, earlier.line, |old, new| old.context == new.context)
    }

    pub fn refactored_in_place(&self, line: u32, focus: &[u64]) -> Result<Option<Harmless>> {
        let Some((_, alignment)) = self
            .hunk_index(line)
            .filter(|&index| !self.diff.hunks[index].before.is_empty())
            .and_then(|_| self.hunk_at(line))
        else {
            return Ok(None);
        };
        let Some(old_line) = self.holder_of_kept_tokens(line, focus).or_else(|| self.line_in_same_place(line, false))
        else {
            return Ok(None);
        };
        let found = |reason: SkipReason| self.old_spot(old_line).map(|spot| Harmless::new(reason, spot));
        if alignment.repeated_by(line).is_some() {
            let kept = !self.diff.language.indented
                || self.statements_agree(line, old_line, |old, new| old.context == new.context)?;
            return Ok(found(SkipReason::Reformat).filter(|_| kept));
        }
        let (cut, written) = differences(alignment, line, old_line);
        let differing = || cut.iter().map(|&at| &alignment.old[at]).chain(written.iter().map(|&at| &alignment.new[at]));
        if differing().all(Token::is_punctuation) {
            let same_tree =
                self.statements_agree(line, old_line, |old, new| old.shape == new.shape && old.context == new.context)?;
            return Ok(found(SkipReason::Reformat).filter(|_| same_tree));
        }
        if differing().all(|token| token.is_punctuation() || is_qualifier(token)) {
            let same_flow = |old: &Statement, new: &Statement| {
                old.kind == new.kind && old.context == new.context && old.names == new.names
            };
            return Ok(if self.statements_agree(line, old_line, same_flow)? {
                found(SkipReason::SameFlow)
            } else {
                None
            });
        }
        // Swaps are in order on both sides.
        let swap_to = |at: &usize| Some(alignment.swaps[alignment.swaps.binary_search_by_key(at, |swap| swap.1).ok()?]);
        let swaps: Vec<(usize, usize)> = written.iter().filter_map(swap_to).collect();
        let is_swapped = |at: &usize| alignment.swaps.binary_search_by_key(at, |swap| swap.0).is_ok();
        if swaps.len() != written.len() || !cut.iter().all(is_swapped) {
            return Ok(None);
        }
        let mut renamed = Vec::new();
        for (old, new) in swaps.into_iter().map(|(old, new)| (&alignment.old[old], &alignment.new[new])) {
            if !renamed.contains(&(old.hash, new.hash)) && !self.is_consistent_rename(old, new)? {
                return Ok(None);
            }
            renamed.push((old.hash, new.hash));
        }
        Ok(found(SkipReason::Rename).filter(|_| !renamed.is_empty()).map(|found| Harmless { renamed, ..found }))
    }

    /// Whether each statement on the new line has a partner on the old one. False without syntax trees.
    fn statements_agree(
        &self,
        line: u32,
        old_line: u32,
        agree: impl Fn(&Statement, &Statement) -> bool,
    ) -> Result<bool> {
        let Some(old) = &self.diff.change.old else { return Ok(false) };
        let (Some(before), Some(after)) =
            (self.repo.outline_around(old, old_line)?, self.repo.outline_around(&self.version.file(), line)?)
        else {
            return Ok(false);
        };
        let (old_lines, new_lines) = (old_line..old_line + 1, line..line + 1);
        let mut statements = after.touching(&new_lines).peekable();
        Ok(statements.peek().is_some() && statements.all(|new| before.touching(&old_lines).any(|old| agree(old, new))))
    }

    /// The old name is gone and the new one is new, in the file or at least in the function, and the commit also
    /// changes its declaration. Without that last test, calling a different function would pass for a rename.
    fn is_consistent_rename(&self, old: &Token<'_>, new: &Token<'_>) -> Result<bool> {
        if ![old, new].iter().all(|token| token.kind == TokenKind::Word && token.is_name()) {
            return Ok(false);
        }
        let function = function_at(self.diff.language, &self.diff.after, new.line).map(|function| function.lines);
        let key = (old.hash, new.hash, function.as_ref().map(|lines| lines.start));
        if let Some(&known) = self.renames.borrow().get(&key) {
            return Ok(known);
        }
        let found = self.renames_throughout(old, new, function)?;
        self.renames.borrow_mut().insert(key, found);
        Ok(found)
    }

    fn renames_throughout(&self, old: &Token<'_>, new: &Token<'_>, function: Option<Range<u32>>) -> Result<bool> {
        let (language, before, after) = (self.diff.language, &*self.diff.before, &*self.diff.after);
        let function = function.map(|lines| (map_range_back(&self.diff.hunks, &lines), lines));
        let scopes = [Some((0..before.len(), 0..after.len())), function];
        let swapped_throughout = |(old_lines, new_lines): &(Range<u32>, Range<u32>)| {
            !uses(language, after, new_lines, old.text, false) && !uses(language, before, old_lines, new.text, false)
        };
        let Some((old_lines, new_lines)) = scopes.into_iter().flatten().find(swapped_throughout) else {
            return Ok(false);
        };
        if uses(language, before, &old_lines, old.text, true) && uses(language, after, &new_lines, new.text, true) {
            return Ok(true);
        }
        let changes = self.repo.changes_between(self.parent, self.version.commit)?;
        let kin = changes.iter().filter(|change| Language::of(change.path()).family() == language.family());
        let mut edited: Vec<(&File, &File)> =
            kin.filter_map(|change| change.old.as_ref().zip(change.new.as_ref())).collect();
        // Where a language has headers, a name that several files use is declared in one.
        if language.family() == "C" {
            edited.retain(|(_, file)| file.path.extension().starts_with(b"h"));
        }
        edited.truncate(limits::MOVE_FILES);
        // Reading a file that could not be fetched will say so.
        let _ = self.repo.prefetch(edited.iter().flat_map(|(old, new)| [old.blob, new.blob]));
        for (old_file, new_file) in edited {
            let declares = |file: &File, name: &Token<'_>| {
                let text = unless_damaged(self.repo.text(file.blob))?;
                self.missed_a_source.update(|missed| missed || text.is_none());
                Ok::<bool, Error>(text.is_some_and(|text| uses(language, &text, &(0..u32::MAX), name.text, true)))
            };
            if declares(new_file, new)?
                && declares(old_file, old)?
                && !declares(new_file, old)?
                && !declares(old_file, new)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The indices of the tokens cut from the old line and written on the new one.
fn differences(alignment: &Alignment<'_>, line: u32, old_line: u32) -> (Vec<usize>, Vec<usize>) {
    let tokens = alignment.on_line(line);
    let sources = alignment.source[tokens.clone()].iter().flatten().map(|&from| alignment.old[from as usize].line);
    let (first, last) = sources.fold((old_line, old_line), |(first, last), line| (first.min(line), last.max(line)));
    let old = alignment.old.partition_point(|token| token.line < first)
        ..alignment.old.partition_point(|token| token.line <= last);
    (old.filter(|&at| !alignment.survives[at]).collect(), tokens.filter(|&at| alignment.source[at].is_none()).collect())
}

/// Words that the compiler checks and that change no value. `static` is not one: it changes a variable's lifetime.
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

/// Whether the code of the lines uses `name` or, with `as_declaration`, declares it.
fn uses(language: &Language, text: &Text, lines: &Range<u32>, name: &[u8], as_declaration: bool) -> bool {
    distinct_lines_with_word(text, lines.clone(), name).take(200).any(|line| {
        let tokens = lex(language, text, line..line + 1);
        if as_declaration {
            declares(&tokens, name)
        } else {
            tokens.iter().any(|token| token.kind == TokenKind::Word && token.text == name)
        }
    })
}
