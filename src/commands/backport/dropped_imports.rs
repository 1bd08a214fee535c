//! Finds the imports that a pick removes although the branch still needs them.
//!
//! The main line may have got rid of a name's other uses in earlier commits. The pick then applies, and does not build.

use std::collections::BTreeSet;

use gix::bstr::ByteSlice;

use crate::base::error::Result;
use crate::data::{Change, File};
use crate::repo::{FileDiff, Repo};
use crate::text::lines::Whitespace;
use crate::text::syntax::{Language, Token, TokenKind, imports, lex, token_lines};

/// A line that only the branch has, and that uses a name whose import a pick removes.
pub struct StrandedUse {
    pub name: String,
    /// The line, without its indentation.
    pub line: Vec<u8>,
}

/// Returns such lines in `own`, which is the branch's version of the changed file.
pub fn stranded_uses(repo: &Repo, change: &Change, own: &File) -> Result<Vec<StrandedUse>> {
    let (Some(old), Some(new)) = (&change.old, &change.new) else { return Ok(Vec::new()) };
    let language = Language::of(&new.path);
    let dropped = names_no_longer_imported(language, &repo.file_diff(change)?);
    if dropped.is_empty() {
        return Ok(Vec::new());
    }
    let Some(hunks) = repo.hunks(own.blob, old.blob, Whitespace::Counts)? else { return Ok(Vec::new()) };
    let own_text = repo.text(own.blob)?;
    let own_tokens: Vec<Token<'_>> =
        hunks.iter().flat_map(|hunk| lex(language, &own_text, hunk.before.clone())).collect();
    let mut uses = Vec::new();
    for line in token_lines(&own_tokens) {
        for name in dropped.iter().filter(|name| uses_name(line, name) && !imports(language, line, name)) {
            let line = own_text.line(line[0].line).trim_ascii().to_vec();
            uses.push(StrandedUse { name: name.to_str_lossy().into_owned(), line });
        }
    }
    Ok(uses)
}

/// Returns the names that a removed line imports, and that no added line has.
fn names_no_longer_imported(language: &Language, diff: &FileDiff) -> BTreeSet<Vec<u8>> {
    let mut names = BTreeSet::new();
    for hunk in diff.hunks.iter() {
        for line in token_lines(&diff.old_tokens(&hunk.before)) {
            let imported = line.iter().filter(|token| token.is_name() && imports(language, line, token.text));
            names.extend(imported.map(|token| token.text.to_vec()));
        }
    }
    for hunk in diff.hunks.iter() {
        for token in diff.new_tokens(&hunk.after) {
            names.remove(token.text);
        }
    }
    names
}

/// Tells whether a line has the name as code, and not as a member of something else.
fn uses_name(line: &[Token<'_>], name: &[u8]) -> bool {
    let is_member = |position: usize| position > 0 && matches!(line[position - 1].text, b"." | b"->" | b"::");
    let is_name = |token: &Token<'_>| token.kind == TokenKind::Word && token.text == name;
    line.iter().enumerate().any(|(position, token)| is_name(token) && !is_member(position))
}
