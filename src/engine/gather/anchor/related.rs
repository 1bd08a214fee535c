//! Anchors that the fix does not touch but depends on: definitions, uses, enclosing conditions and the function's head.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::fix_hunk::{HunkToAnchor, hunks_of};
use crate::base::error::Result;
use crate::data::{Anchor, AnchorKind};
use crate::engine::gather::fix::{FixIdentifier, FixProfile, HunkLocation, PreparedFix};
use crate::text::lines::hash;
use crate::text::syntax::{
    Outline, ParsedStatement, StatementKind, Token, TokenKind, Usage, declares, distinct_lines_with_word, function_at,
    lines_with_word,
};

/// Only this many hunks get related anchors.
const MAX_HUNKS: usize = 12;
/// One hunk gets at most this many anchors of each kind.
const MAX_OF_KIND: usize = 3;
/// Only this many of the conditions and loops around a hunk, from the innermost, are anchored.
const MAX_ENCLOSING: usize = 2;
/// Only this many of a hunk's names are looked up.
const MAX_NAMES: usize = 30;
/// A name's declaration is looked for among this many of the lines that hold it.
const MAX_USES: usize = 20;
/// For a hunk that lies in no function, definitions and uses are looked for within this many lines.
const SCOPE_LINES: u32 = 40;

/// A line that a hunk depends on.
struct RelatedLine<'a> {
    line: u32,
    /// The name that ties the line to the hunk, if a name does.
    name: Option<&'a FixIdentifier>,
}

/// Returns anchors for the lines that the fix's hunks depend on.
pub fn related(fix: &PreparedFix<'_>, profile: &FixProfile) -> Result<Vec<Anchor>> {
    let studied_hunks = hunks_of(fix).filter_map(|fix_hunk| {
        let is_site =
            |location: &&HunkLocation| location.file == fix_hunk.file_index && location.hunk == fix_hunk.hunk_index;
        Some((profile.hunks.iter().find(is_site)?, fix_hunk))
    });
    let mut anchors = Vec::new();
    for (location, fix_hunk) in studied_hunks.take(MAX_HUNKS) {
        let outline = fix.repo.outline_around(&fix_hunk.version.file(), location.lines.start)?;
        add_for_hunk(&fix_hunk, location, outline.as_deref(), &names_in_hunk(&fix_hunk, profile), &mut anchors);
    }
    Ok(anchors)
}

/// Returns the names on either side of the hunk. Those that the fix adds or removes come first, and then the rarest.
fn names_in_hunk<'a>(fix_hunk: &HunkToAnchor<'_>, profile: &'a FixProfile) -> Vec<&'a FixIdentifier> {
    let tokens = fix_hunk
        .file
        .old_tokens(&fix_hunk.hunk.before)
        .into_iter()
        .chain(fix_hunk.file.new_tokens(&fix_hunk.hunk.after));
    let keys: FxHashSet<u32> =
        tokens.filter(|token| token.kind == TokenKind::Word).map(|token| token.hash as u32).collect();
    let mut names: Vec<&FixIdentifier> = profile.names.iter().filter(|name| keys.contains(&name.key)).collect();
    names.sort_by_key(|name| (!(name.gained || name.lost), name.occurrences));
    names.truncate(MAX_NAMES);
    names
}

fn add_for_hunk(
    fix_hunk: &HunkToAnchor<'_>,
    location: &HunkLocation,
    outline: Option<&Outline>,
    names: &[&FixIdentifier],
    anchors: &mut Vec<Anchor>,
) {
    let lines = &location.lines;
    let scope = match &location.function {
        Some(function) => function.lines.clone(),
        None => lines.start.saturating_sub(SCOPE_LINES)..lines.end + SCOPE_LINES,
    };

    let above = scope.start..lines.start.max(scope.start);
    let definitions = names
        .iter()
        .filter_map(|&name| Some(RelatedLine { line: definition(fix_hunk, outline, &above, name)?, name: Some(name) }));
    add_anchors(fix_hunk, AnchorKind::Definition, definitions, anchors);

    let below = lines.end..scope.end.max(lines.end);
    let next_uses = names.iter().filter(|name| name.gained).filter_map(|&name| {
        Some(RelatedLine { line: code_lines_with(fix_hunk, &below, name).next()?, name: Some(name) })
    });
    add_anchors(fix_hunk, AnchorKind::Use, next_uses, anchors);

    let conditions = outline
        .into_iter()
        .flat_map(|outline| outline.enclosing(lines.start))
        .filter(|statement| matches!(statement.kind, StatementKind::Branch | StatementKind::Loop))
        .filter(|statement| statement.lines.start < lines.start)
        .map(|statement| RelatedLine { line: statement.lines.start, name: None });
    add_anchors(fix_hunk, AnchorKind::Control, conditions.take(MAX_ENCLOSING), anchors);

    if let Some(function) = &location.function {
        let head = lines_with_word(&fix_hunk.file.before, function.lines.clone(), function.name.as_bytes()).take(1);
        add_anchors(fix_hunk, AnchorKind::Signature, head.map(|line| RelatedLine { line, name: None }), anchors);
    }
}

/// Adds anchors of one kind for the first few distinct lines that lie outside the hunk itself.
fn add_anchors<'a>(
    fix_hunk: &HunkToAnchor<'_>,
    kind: AnchorKind,
    related_lines: impl Iterator<Item = RelatedLine<'a>>,
    anchors: &mut Vec<Anchor>,
) {
    let first_new = anchors.len();
    for RelatedLine { line, name } in related_lines {
        if fix_hunk.hunk.before.contains(&line) || anchors[first_new..].iter().any(|anchor| anchor.place.line == line) {
            continue;
        }
        let focus = Vec::from_iter(name.map(|name| hash(name.text.as_bytes())));
        anchors.push(fix_hunk.anchor_with_focus(kind, line, focus));
        if anchors.len() - first_new == MAX_OF_KIND {
            break;
        }
    }
}

/// Returns the line that last assigns the name `above` the hunk or, failing that, the file's own declaration of it.
/// Without a syntax tree, it returns the last line above that looks like a declaration.
fn definition(
    fix_hunk: &HunkToAnchor<'_>,
    outline: Option<&Outline>,
    above: &Range<u32>,
    name: &FixIdentifier,
) -> Option<u32> {
    let Some(outline) = outline else {
        let declares_name = |line: &u32| declares(&tokens_on(fix_hunk, *line), name.text.as_bytes());
        return code_lines_with(fix_hunk, above, name).filter(declares_name).last();
    };
    let key = hash(name.text.as_bytes());
    let defines_name =
        |statement: &&ParsedStatement| statement.names_that(Usage::Defines).any(|defined| defined == key);
    match outline.starting_in(above).iter().rev().find(defines_name) {
        Some(statement) => code_lines_with(fix_hunk, &statement.lines, name).next(),
        None => distinct_lines_with_word(&fix_hunk.file.before, 0..u32::MAX, name.text.as_bytes())
            .take(MAX_USES)
            .find(|&line| is_outer_definition(fix_hunk, line, name)),
    }
}

/// Tells whether the line declares the name outside every function, or is the head of a function of that name.
fn is_outer_definition(fix_hunk: &HunkToAnchor<'_>, line: u32, name: &FixIdentifier) -> bool {
    let tokens = tokens_on(fix_hunk, line);
    let word = name.text.as_bytes();
    let is_import = tokens.first().is_some_and(|first| matches!(first.text, b"import" | b"use" | b"from" | b"using"));
    // `struct name` only uses a type.
    let is_type = tokens.windows(2).any(|pair| matches!(pair[0].text, b"struct" | b"enum") && pair[1].text == word);
    let is_prototype = tokens.windows(2).any(|pair| pair[0].text == word && pair[1].text == b"(")
        && tokens.last().is_some_and(|last| last.text == b";");
    !(is_import || is_type || is_prototype)
        && declares(&tokens, word)
        && function_at(fix_hunk.file.language, &fix_hunk.file.before, line)
            .is_none_or(|function| function.name == name.text)
}

/// Returns those of the lines that use the name in code, rather than only in a comment or string.
fn code_lines_with<'a>(
    fix_hunk: &'a HunkToAnchor<'_>,
    lines: &Range<u32>,
    name: &'a FixIdentifier,
) -> impl Iterator<Item = u32> + 'a {
    let word = name.text.as_bytes();
    distinct_lines_with_word(&fix_hunk.file.before, lines.clone(), word).filter(move |&line| {
        tokens_on(fix_hunk, line).iter().any(|token| token.kind == TokenKind::Word && token.text == word)
    })
}

fn tokens_on<'a>(fix_hunk: &HunkToAnchor<'a>, line: u32) -> Vec<Token<'a>> {
    fix_hunk.file.old_tokens(&(line..line + 1))
}
