//! Telling a rename from the use of a different name.

use std::ops::Range;

use super::bindings::{binds_in_pattern, is_parameter};
use super::edit::{ExaminedEdit, RenameInFunction};
use super::equivalent_line::TokenRename;
use crate::base::error::{Result, unless_damaged};
use crate::base::limits;
use crate::data::File;
use crate::text::lines::{Text, map_range_back};
use crate::text::syntax::{Language, Token, TokenKind, declares, distinct_lines_with_word, function_at, lex};

/// Only this many of the lines that hold a name are split into tokens, which bounds the cost of a common name.
const MAX_LINES_READ: usize = 200;

/// Some lines of one version of a file, in which a name is looked for.
struct NameScope<'a> {
    language: &'a Language,
    text: &'a Text,
    lines: Range<u32>,
}

/// Tells whether the commit renames `old` to `new`.
///
/// The old name must be gone and the new one must be new, in the file or at least in the function. The commit must also
/// change the declaration. Without that last test, calling a different function would pass for a rename.
pub fn is_consistent_rename(edit: &ExaminedEdit<'_>, old: &Token<'_>, new: &Token<'_>) -> Result<bool> {
    if ![old, new].iter().all(|token| token.kind == TokenKind::Word && token.is_name()) {
        return Ok(false);
    }
    let function = function_at(edit.diff.language, &edit.diff.after, new.line).map(|function| function.lines);
    let key = RenameInFunction {
        rename: TokenRename { old: old.hash, new: new.hash },
        function_start: function.as_ref().map(|lines| lines.start),
    };
    if let Some(&is_rename) = edit.checked_renames.borrow().get(&key) {
        return Ok(is_rename);
    }
    let is_rename = check_rename(edit, old, new, function)?;
    edit.checked_renames.borrow_mut().insert(key, is_rename);
    Ok(is_rename)
}

fn check_rename(
    edit: &ExaminedEdit<'_>,
    old: &Token<'_>,
    new: &Token<'_>,
    function: Option<Range<u32>>,
) -> Result<bool> {
    let diff = edit.diff;
    let whole_file = (0..diff.before.len(), 0..diff.after.len());
    let own_function = function.map(|lines| (map_range_back(&diff.hunks, &lines), lines));
    for (old_lines, new_lines) in std::iter::once(whole_file).chain(own_function) {
        let before = NameScope { language: diff.language, text: &diff.before, lines: old_lines };
        let after = NameScope { language: diff.language, text: &diff.after, lines: new_lines };
        if !after.uses(old.text) && !before.uses(new.text) {
            let is_declared_here = before.introduces(old) && after.introduces(new);
            return Ok(is_declared_here || renames_declaration_elsewhere(edit, old.text, new.text)?);
        }
    }
    Ok(false)
}

/// Tells whether some file of the commit declared only the old name before, and declares only the new one after.
fn renames_declaration_elsewhere(edit: &ExaminedEdit<'_>, old_name: &[u8], new_name: &[u8]) -> Result<bool> {
    let family = edit.diff.language.family();
    let changes = edit.repo.changes_between(edit.parent, edit.version.commit)?;
    let mut edited_files: Vec<(&File, &File)> = changes
        .iter()
        .filter(|change| Language::of(change.path()).family() == family)
        .filter_map(|change| change.old.as_ref().zip(change.new.as_ref()))
        .collect();
    // Where a language has headers, a name that several files use is declared in one.
    if family == "C" {
        edited_files.retain(|(_, file)| file.path.extension().starts_with(b"h"));
    }
    edited_files.truncate(limits::MOVE_FILES);
    // A failure is ignored here, since reading a file that could not be fetched will report it.
    let _ = edit.repo.prefetch(edited_files.iter().flat_map(|(old, new)| [old.blob, new.blob]));
    for (old_file, new_file) in edited_files {
        if file_declares(edit, new_file, new_name)?
            && file_declares(edit, old_file, old_name)?
            && !file_declares(edit, new_file, old_name)?
            && !file_declares(edit, old_file, new_name)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Tells whether the file declares the name. A damaged file declares nothing, and is noted on the edit.
fn file_declares(edit: &ExaminedEdit<'_>, file: &File, name: &[u8]) -> Result<bool> {
    let Some(text) = unless_damaged(edit.repo.text(file.blob))? else {
        edit.missed_a_source.set(true);
        return Ok(false);
    };
    Ok(NameScope { language: edit.diff.language, text: &text, lines: 0..u32::MAX }.declares(name))
}

impl NameScope<'_> {
    /// Tells whether the name occurs in code, rather than only in comments and strings.
    fn uses(&self, name: &[u8]) -> bool {
        self.any_line_with(name, |tokens| {
            tokens.iter().any(|token| token.kind == TokenKind::Word && token.text == name)
        })
    }

    fn declares(&self, name: &[u8]) -> bool {
        self.any_line_with(name, |tokens| declares(tokens, name))
    }

    /// Tells whether the name that this token uses is declared here, as a parameter or in any other way.
    fn introduces(&self, name: &Token<'_>) -> bool {
        self.any_line_with(name.text, |tokens| declares(tokens, name.text) || binds_in_pattern(tokens, name.text))
            || is_parameter(self.language, self.text, name)
    }

    fn any_line_with(&self, name: &[u8], test: impl Fn(&[Token<'_>]) -> bool) -> bool {
        distinct_lines_with_word(self.text, self.lines.clone(), name)
            .take(MAX_LINES_READ)
            .any(|line| test(&lex(self.language, self.text, line..line + 1)))
    }
}
