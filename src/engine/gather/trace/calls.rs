//! Recognising a line that was extracted into a function or inlined from one.
//!
//! Such a line does not keep its text, because parameters stand for the call's arguments. So the arguments are put in
//! place of the parameters, and the result is compared with the line on the caller's side.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::edit::ExaminedEdit;
use super::equivalent_line::{EquivalentLine, TokenRename};
use super::shell_calls::{ShellLine, says_the_same};
use crate::data::SkipReason;
use crate::text::lines::{Hunk, Text, hash};
use crate::text::syntax::{Function, Language, Token, TokenKind, declares, function_at, lex, lines_with_word};

/// Only this many calls are tried, of one function or in one hunk.
const MAX_CALLS: usize = 4;
/// Only this many lines on the caller's side are compared, and a longer function is not seen through.
const MAX_LINES: usize = 200;
/// A list of parameters or arguments may run over this many lines.
const LIST_LINES: u32 = 8;
/// A line with fewer names than this is like too many others.
const FEWEST_NAMES: usize = 2;
/// A returned value of fewer tokens than this would match the end of too many statements.
const FEWEST_RETURNED_TOKENS: usize = 3;

/// For one call, the tokens of the argument that each parameter's name stands for.
type ArgumentsByParameter<'a> = FxHashMap<&'a [u8], Vec<Token<'a>>>;

/// A function that the commit extracts or inlines, in the version of the file that has it.
struct CalledFunction<'a> {
    language: &'a Language,
    text: &'a Text,
    function: Function,
}

/// Returns the line's old form when the commit extracted it into a new function, or inlined it from a removed one.
pub fn extracted_or_inlined(edit: &ExaminedEdit<'_>, line: u32) -> Option<EquivalentLine> {
    edit.diff.change.old.as_ref()?;
    let tokens = edit.diff.new_tokens(&(line..line + 1));
    if tokens.iter().filter(|token| token.is_name()).count() < FEWEST_NAMES {
        return None;
    }
    extracted(edit, line, &tokens).or_else(|| inlined(edit, line, &tokens))
}

/// Returns the removed line that this line, in the body of a new function, stands for.
fn extracted(edit: &ExaminedEdit<'_>, line: u32, tokens: &[Token<'_>]) -> Option<EquivalentLine> {
    let diff = edit.diff;
    // A commit that removes nothing has extracted nothing.
    diff.removed_lines().next()?;
    let function = function_at(diff.language, &diff.after, line)?;
    if function.lines.start >= line || !edit.writes(function.lines.start) {
        return None;
    }
    let callee = CalledFunction { language: diff.language, text: &diff.after, function };
    if !callee.is_short_and_absent_from(&diff.before) {
        return None;
    }
    for (call_line, arguments) in callee.calls() {
        let Some(hunk_index) = edit.hunk_index(call_line) else { continue };
        // The lines that the call replaces are the likeliest, so they are tried first.
        for old_line in diff.hunks[hunk_index].before.clone().chain(diff.removed_lines()).take(MAX_LINES) {
            let old_tokens = diff.old_tokens(&(old_line..old_line + 1));
            if let Some(renames) = callee.match_line(tokens, &arguments, &old_tokens) {
                let equivalent = EquivalentLine::new(SkipReason::Extract, edit.old_line(old_line)?);
                return Some(EquivalentLine { renames, ..equivalent });
            }
        }
    }
    extracted_in_shell(edit, line, &callee)
}

/// Does the same for a line that reads its function's arguments as a shell does.
fn extracted_in_shell(edit: &ExaminedEdit<'_>, line: u32, callee: &CalledFunction<'_>) -> Option<EquivalentLine> {
    let inner = ShellLine { text: callee.text, line };
    if !inner.reads_arguments() {
        return None;
    }
    let old_line = callee.calling_lines().find_map(|call_line| {
        let call = ShellLine { text: callee.text, line: call_line };
        let mut removed = edit.diff.removed_lines().take(MAX_LINES);
        removed.find(|&line| says_the_same(inner, ShellLine { text: &edit.diff.before, line }, call))
    })?;
    Some(EquivalentLine::new(SkipReason::Extract, edit.old_line(old_line)?))
}

/// Returns the line of a removed function that this line stands for, where its hunk replaces a call of that function.
fn inlined(edit: &ExaminedEdit<'_>, line: u32, tokens: &[Token<'_>]) -> Option<EquivalentLine> {
    let hunk_index = edit.hunk_index(line)?;
    let hunk = &edit.diff.hunks[hunk_index];
    if hunk.before.len() > MAX_LINES {
        return None;
    }
    let alignment = edit.alignment(hunk_index);
    let called_names =
        alignment.old.windows(2).filter(|pair| pair[0].is_name() && pair[1].text == b"(").map(|pair| &pair[0]);
    let no_longer_called = called_names.filter(|name| alignment.new.iter().all(|kept| kept.hash != name.hash));
    no_longer_called
        .take(MAX_CALLS)
        .find_map(|name| inlined_from(edit, &removed_function(edit, name.text)?, hunk, tokens))
}

/// Returns the function of this name, if the commit removes it and every mention of it.
fn removed_function<'a>(edit: &ExaminedEdit<'a>, name: &[u8]) -> Option<CalledFunction<'a>> {
    let diff = edit.diff;
    let function = lines_with_word(&diff.before, 0..u32::MAX, name)
        .filter(|line| diff.hunks.iter().any(|hunk| hunk.before.contains(line)))
        .take(1 + MAX_CALLS)
        .filter_map(|line| function_at(diff.language, &diff.before, line))
        .find(|function| function.name.as_bytes() == name)?;
    let callee = CalledFunction { language: diff.language, text: &diff.before, function };
    callee.is_short_and_absent_from(&diff.after).then_some(callee)
}

/// Returns the line of `callee` that says what `tokens` say, given a call of it that `hunk` removes.
fn inlined_from(
    edit: &ExaminedEdit<'_>,
    callee: &CalledFunction<'_>,
    hunk: &Hunk,
    tokens: &[Token<'_>],
) -> Option<EquivalentLine> {
    for (_, arguments) in callee.calls().filter(|(call_line, _)| hunk.before.contains(call_line)) {
        for old_line in callee.function.lines.clone().skip(1) {
            let old_tokens = edit.diff.old_tokens(&(old_line..old_line + 1));
            if let Some(renames) = callee.match_line(&old_tokens, &arguments, tokens) {
                let renames = renames.into_iter().map(TokenRename::reversed).collect();
                let equivalent = EquivalentLine::new(SkipReason::Inline, edit.old_line(old_line)?);
                return Some(EquivalentLine { renames, ..equivalent });
            }
        }
    }
    None
}

impl<'a> CalledFunction<'a> {
    /// Tells whether the function is short enough to see through, and the file's other version never names it.
    fn is_short_and_absent_from(&self, other_version: &Text) -> bool {
        self.function.lines.len() <= MAX_LINES
            && lines_with_word(other_version, 0..u32::MAX, self.function.name.as_bytes()).next().is_none()
    }

    fn tokens(&self, lines: Range<u32>) -> Vec<Token<'a>> {
        lex(self.language, self.text, lines)
    }

    /// Returns the lines that call the function, each with the arguments that it passes.
    fn calls(&self) -> impl Iterator<Item = (u32, ArgumentsByParameter<'a>)> {
        let parameters = self.bracketed_list(self.function.lines.start).unwrap_or_default();
        let names: Vec<&[u8]> = parameters.iter().filter_map(|parameter| self.parameter_name(parameter)).collect();
        self.calling_lines().filter_map(move |line| Some((line, bind_arguments(&names, self.bracketed_list(line)?))))
    }

    fn calling_lines(&self) -> impl Iterator<Item = u32> {
        lines_with_word(self.text, 0..u32::MAX, self.function.name.as_bytes())
            .filter(|line| !self.function.lines.contains(line))
            .take(MAX_CALLS)
    }

    /// Returns the items in the brackets that follow the function's name on this line, or `None` if they don't close.
    fn bracketed_list(&self, line: u32) -> Option<Vec<Vec<Token<'a>>>> {
        let tokens = self.tokens(line..line + LIST_LINES);
        let name_index = tokens.iter().position(|token| token.text == self.function.name.as_bytes())?;
        let mut items = vec![Vec::new()];
        let mut depth = 0;
        for token in tokens[name_index..].iter().skip_while(|token| token.text != b"(").skip(1) {
            let symbol = if token.kind == TokenKind::Symbol { token.text } else { b"" };
            match symbol {
                b"(" | b"[" | b"{" => depth += 1,
                b")" | b"]" | b"}" => depth -= 1,
                _ => {}
            }
            if depth < 0 {
                items.retain(|item| !item.is_empty());
                return Some(items);
            } else if depth == 0 && symbol == b"," {
                items.push(Vec::new());
            } else {
                items.last_mut()?.push(*token);
            }
        }
        None
    }

    /// Returns the name that a parameter declares, or `None` for one such as `self` that takes no argument.
    fn parameter_name(&self, parameter: &[Token<'a>]) -> Option<&'a [u8]> {
        let declared = parameter.split(|token| matches!(token.text, b":" | b"=" | b"[")).next()?;
        let mut words = declared.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
        // Go puts the type after the name, with no colon between them.
        let name = if self.language.name == "Go" { words.next() } else { words.next_back() }?;
        (!matches!(name, b"self" | b"cls" | b"this" | b"void")).then_some(name)
    }

    /// Compares `inner`, a line of the function, with `outer`, a line of the caller. If they say the same, it returns
    /// the renames that turn the outer line into the inner one.
    fn match_line(
        &self,
        inner: &[Token<'_>],
        arguments: &ArgumentsByParameter<'_>,
        outer: &[Token<'_>],
    ) -> Option<Vec<TokenRename>> {
        let mut renames = Vec::new();
        let inner = normalised(&with_arguments(inner, arguments, &mut renames));
        let outer = normalised(outer);
        let (inner, outer) = corresponding_parts(&inner, &outer)?;
        // Any other difference must be a local variable of the function, which always stands for the same name.
        let mut locals: Vec<TokenRename> = Vec::new();
        for (inside, outside) in inner.iter().zip(outer).filter(|(inside, outside)| inside.hash != outside.hash) {
            let is_consistent = locals.iter().all(|known| (known.old == outside.hash) == (known.new == inside.hash));
            let is_an_argument = arguments.values().flatten().any(|argument| argument.hash == inside.hash);
            if !is_consistent || is_an_argument || !outside.is_name() || !self.declares(inside) {
                return None;
            }
            locals.push(TokenRename { old: outside.hash, new: inside.hash });
        }
        renames.append(&mut locals);
        Some(renames)
    }

    fn declares(&self, name: &Token<'_>) -> bool {
        let mut lines = lines_with_word(self.text, self.function.lines.clone(), name.text);
        name.kind == TokenKind::Word && lines.any(|line| declares(&self.tokens(line..line + 1), name.text))
    }
}

/// Pairs each argument with its parameter: by keyword when it has one, and otherwise by position.
fn bind_arguments<'a>(parameters: &[&'a [u8]], arguments: Vec<Vec<Token<'a>>>) -> ArgumentsByParameter<'a> {
    let bound = parameters.iter().zip(arguments).map(|(&parameter, argument)| match &argument[..] {
        [keyword, sign, value @ ..] if matches!(sign.text, b"=" | b":") => (keyword.text, value.to_vec()),
        _ => (parameter, argument),
    });
    bound.collect()
}

/// Returns the line with each parameter replaced by its argument, and adds each such replacement to `renames`.
fn with_arguments<'a>(
    line: &[Token<'a>],
    arguments: &ArgumentsByParameter<'a>,
    renames: &mut Vec<TokenRename>,
) -> Vec<Token<'a>> {
    let mut expanded: Vec<Token<'a>> = Vec::new();
    for (index, token) in line.iter().enumerate() {
        let is_member = index > 0 && matches!(line[index - 1].text, b"." | b"->");
        match arguments.get(token.text) {
            Some(argument) if token.kind == TokenKind::Word && !is_member => {
                // When the call passes `&x`, the function's `*p` is the caller's `x`.
                if argument.first().is_some_and(|first| first.text == b"&") {
                    expanded.pop_if(|previous| previous.text == b"*");
                    expanded.extend(argument.iter().filter(|part| !matches!(part.text, b"&" | b"mut")));
                } else {
                    expanded.extend(argument);
                }
                renames.extend(argument.last().map(|last| TokenRename { old: last.hash, new: token.hash }));
            }
            _ => expanded.push(*token),
        }
    }
    expanded
}

/// Returns the equally long parts of the two lines that must match, or `None` when they cannot. What a function returns
/// stood at the end of the caller's statement, after `return` or an assignment. Other lines must match whole.
fn corresponding_parts<'a>(
    inner: &'a [Token<'a>],
    outer: &'a [Token<'a>],
) -> Option<(&'a [Token<'a>], &'a [Token<'a>])> {
    match inner {
        [first, value @ ..] if first.text == b"return" && value.len() >= FEWEST_RETURNED_TOKENS => {
            let (lead_in, outer_value) = outer.split_at(outer.len().checked_sub(value.len())?);
            let before_value = lead_in.last()?.text;
            (before_value == b"return" || before_value.ends_with(b"=")).then_some((value, outer_value))
        }
        _ => (inner.len() == outer.len()).then_some((inner, outer)),
    }
}

/// Returns the tokens without what differs between a value and a pointer to it, or between ways to end a statement.
fn normalised<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let kept = tokens.iter().filter(|token| !matches!(token.text, b";" | b"$"));
    kept.map(|token| if token.text == b"->" { Token { hash: hash(b"."), ..*token } } else { *token }).collect()
}
