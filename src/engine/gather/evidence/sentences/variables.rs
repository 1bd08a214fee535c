//! Sentences about where a name of the fixed code is defined and used. Nothing counts as a variable until the file is
//! seen to declare it or give it a value.

use std::ops::Range;

use super::Witness;
use super::lines::Traced;
use super::names::{ends_of, is_assigned, is_capitalised, is_identifier, is_value, path_to, spelt};
use super::quote::quoted;
use crate::repo::FileDiff;
use crate::text::lines::indent;
use crate::text::syntax::{Outline, Token, TokenKind, Usage, is_condition, lines_with_word, subject_of};

/// Lines around a hunk outside any function in which a variable is looked for.
const SCOPE_LINES: u32 = 40;
const MOST_LINES_READ: usize = 40;

impl Witness<'_> {
    pub(super) fn definition(&self, traced: &Traced, name: &str) -> Option<String> {
        let (deed, file) = (self.deed(traced)?, &self.case.files[traced.site.0]);
        let (now, then) = (self.anchor_tokens(traced), deed.tokens());
        let places = (0..now.len()).filter(|&at| now[at].text == name.as_bytes() && is_identifier(&now[at]));
        let (what, at) = { places }.find_map(|at| Some((self.kind_of_definition(traced, &now, at)?, at)))?;
        let path = spelt(path_to(&now, at)?);
        if self.is_another_variable(traced, &now, at) {
            return None;
        }
        let own_members = ["", "self.", "this.", "this->", "Self::"].map(|owner| [owner.as_bytes(), &path].concat());
        let spellings = if self.is_local(traced) { &own_members[..1] } else { &own_members[..] };
        let has_it = |line: &[Token<'_>]| spellings.iter().any(|path| ends_of(line, path).next().is_some());
        let user = if file.hunks.iter().any(|hunk| hunk.before.contains(&traced.line)) {
            return None;
        } else if self.fix.added_at(traced.site).any(has_it) {
            "the fix uses"
        } else if self.fix.removed_at(traced.site).any(has_it) {
            "the removed code used"
        } else {
            return None;
        };
        let line = deed.quoted_at(&then[ends_of(&then, &path).next()?]);
        // An earlier form of the line may have defined nothing.
        let defined_then = deed.lasted || then.iter().zip(&now).take(at + 2).all(|(a, b)| a.hash == b.hash);
        defined_then.then(|| format!("{} {what} {}, which {user}: {line}", deed.verb(), quoted(&path)))
    }

    /// The hunk declares its own variable of that name, or this declaration's block ends above it.
    fn is_another_variable(&self, traced: &Traced, line: &[Token<'_>], at: usize) -> bool {
        let (file, hunk) = self.fix.at(traced.site);
        let mut changed = self.fix.added_at(traced.site).chain(self.fix.removed_at(traced.site));
        if changed.any(|own| (0..own.len()).any(|place| own[place].hash == line[at].hash && is_declared(own, place))) {
            return true;
        }
        let (depth, between) = (indent(file.before.line(traced.line)), traced.line + 1..hunk.before.start);
        let closes_block = |line: &[u8]| indent(line) < depth && line.trim_ascii_start().starts_with(b"}");
        self.is_local(traced) && is_declared(line, at) && between.map(|line| file.before.line(line)).any(closes_block)
    }

    fn is_local(&self, traced: &Traced) -> bool {
        self.function_of(traced.site).is_some_and(|function| function.lines.contains(&traced.line))
    }

    fn kind_of_definition(&self, traced: &Traced, line: &[Token<'_>], at: usize) -> Option<&'static str> {
        let file = &self.case.files[traced.site.0];
        let next = line.get(at + 1).map_or(&[][..], |token| token.text);
        let starts_line = path_to(line, at)?.len() == at + 1 || (at == 1 && line[0].text == b"$");
        let Some(outline) = self.outline(file, traced.line) else {
            return (starts_line && is_assigned(line, at)).then_some("an assignment to");
        };
        let is_function =
            outline.function_at(traced.line).is_some_and(|function| function.name.as_bytes() == line[at].text);
        if (is_function && next == b"(") || (at > 0 && line[at - 1].text == b"define") {
            Some("the definition of")
        } else if matches!(next, b"(" | b"::" | b"." | b"->" | b"{")
            || is_annotation(line, at)
            || (!self.is_local(traced) && !is_global(file, line, at))
        {
            None
        } else if starts_line && is_assigned(line, at) && next != b":=" {
            Some("an assignment to")
        } else if is_capitalised(line[at].text) && !is_assigned(line, at) {
            None
        } else if at > 0 && line[at - 1].kind == TokenKind::Word && !follows_a_keyword(line, at) {
            Some("the declaration of")
        } else {
            Some("a definition of")
        }
    }

    pub(super) fn later_use(&self, traced: &Traced, name: &str) -> Option<String> {
        let deed = self.deed(traced)?;
        let (now, then) = (self.anchor_tokens(traced), deed.tokens());
        let reads = |line: &[Token<'_>], at: usize| is_value(line, at) && !is_assigned(line, at);
        let at =
            (0..now.len()).find(|&at| now[at].text == name.as_bytes() && is_identifier(&now[at]) && reads(&now, at))?;
        let tokens = path_to(&now, at)?;
        let path = spelt(tokens);
        let has_it = |line: &[Token<'_>]| ends_of(line, &path).next().is_some();
        if !self.fix.added_at(traced.site).any(has_it) || !self.is_variable(traced.site, &tokens[0]) {
            return None;
        }
        let tests_it = |line: &[Token<'_>]| {
            let condition = subject_of(line);
            let goes_on = |at: usize| condition.get(at + 1).is_some_and(|next| matches!(next.text, b"." | b"->"));
            is_condition(line) && ends_of(condition, &path).any(|at| reads(condition, at) && !goes_on(at))
        };
        let is_checked =
            self.fix.added_at(traced.site).any(tests_it) && !self.fix.removed_at(traced.site).any(tests_it);
        let after = if is_checked { "the fix's new check on it" } else { "the fixed code" };
        let line = deed.quoted_at(&then[ends_of(&then, &path).find(|&at| reads(&then, at))?]);
        Some(format!("{} {line}, {} uses {} after {after}", deed.verb(), deed.which(), quoted(&path)))
    }

    fn is_variable(&self, site: (usize, usize), root: &Token<'_>) -> bool {
        if matches!(root.text, b"self" | b"this") {
            return true;
        }
        let (file, hunk) = self.fix.at(site);
        let around = hunk.before.start.saturating_sub(SCOPE_LINES)..hunk.before.end + SCOPE_LINES;
        let scope: Range<u32> = self.function_of(site).map_or(around, |function| function.lines.clone());
        let assigns = |line: &[Token<'_>]| line[0].text == root.text && is_assigned(line, 0);
        let declared = match self.outline(file, hunk.before.start) {
            Some(outline) => declares(&outline, &scope, root),
            None => lines_with_word(&file.before, scope, root.text)
                .take(MOST_LINES_READ)
                .any(|line| file.old_tokens(&(line..line + 1)).chunk_by(|a, b| a.line == b.line).any(assigns)),
        };
        is_identifier(root) && !is_capitalised(root.text) && (declared || self.fix.added_at(site).any(assigns))
    }

    fn outline(&self, file: &FileDiff, line: u32) -> Option<std::sync::Arc<Outline>> {
        self.case.repo.outline_around(file.change.old.as_ref()?, line).ok()?
    }
}

fn declares(outline: &Outline, scope: &Range<u32>, name: &Token<'_>) -> bool {
    outline.starting_in(scope).iter().any(|statement| statement.names_that(Usage::Defines).any(|key| key == name.hash))
}

/// `let x`, `int *x` or `x, y :=`.
fn is_declared(line: &[Token<'_>], at: usize) -> bool {
    let is_followed = line.get(at + 1).is_some_and(|next| matches!(next.text, b"=" | b";" | b":"));
    let before = line[..at].iter().rposition(|token| !matches!(token.text, b"*" | b"&" | b">"));
    let has_type = before.is_some_and(|word| {
        line[word].kind == TokenKind::Word
            && !follows_a_keyword(line, word + 1)
            && !line[..at].iter().any(|token| token.text == b"=")
    });
    let in_list = line[at..].iter().find(|token| token.kind != TokenKind::Word && token.text != b",");
    (has_type && is_followed) || in_list.is_some_and(|token| token.text == b":=")
}

/// The type in `name: Type`.
fn is_annotation(line: &[Token<'_>], at: usize) -> bool {
    at > 0 && matches!(line[at - 1].text, b":" | b"[" | b"|" | b"<")
}

/// Outside a function, a parameter of a prototype or a field of some record only shares its name with a variable.
fn is_global(file: &FileDiff, line: &[Token<'_>], at: usize) -> bool {
    let is_member = line.iter().any(|token| matches!(token.text, b"private" | b"protected" | b"static" | b"final"));
    let in_brackets = line[..at].iter().any(|token| token.text == b"(");
    !in_brackets && (is_member || indent(file.before.line(line[0].line)) == 0)
}

/// `else x = 1`, `if x := f()`: the word before the name is no type.
fn follows_a_keyword(line: &[Token<'_>], at: usize) -> bool {
    matches!(
        line[at - 1].text,
        b"else" | b"if" | b"for" | b"while" | b"switch" | b"do" | b"then" | b"return" | b"export"
    )
}
