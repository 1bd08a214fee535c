//! A line that was extracted into a function or inlined from one, where parameters stand for the call's arguments.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::edit::Edit;
use super::step::Harmless;
use crate::data::SkipReason;
use crate::text::lines::{Text, hash};
use crate::text::syntax::{Function, Language, Token, TokenKind, declares, function_at, lex, lines_with_word};

/// Calls of one function that are tried.
const MOST_CALLS: usize = 4;
/// Lines on the calling side that are compared, and lines of a function that is seen through.
const MOST_LINES: usize = 200;
/// Lines over which a list of parameters or arguments may run.
const LIST_LINES: u32 = 8;

/// Each parameter's name, with the tokens of its argument.
type Bindings<'a> = FxHashMap<&'a [u8], Vec<Token<'a>>>;

/// A function, in the version of the file that has it.
struct Callee<'a> {
    language: &'a Language,
    text: &'a Text,
    function: Function,
}

impl Edit<'_> {
    pub fn passed_through_call(&self, line: u32) -> Option<Harmless> {
        self.diff.change.old.as_ref()?;
        let tokens = self.diff.new_tokens(&(line..line + 1));
        // A line with fewer names is like too many others.
        if tokens.iter().filter(|token| token.is_name()).count() < 2 {
            return None;
        }
        self.extracted(line, &tokens).or_else(|| self.inlined(line, &tokens))
    }

    fn extracted(&self, line: u32, tokens: &[Token<'_>]) -> Option<Harmless> {
        let (language, before, after) = (self.diff.language, &*self.diff.before, &*self.diff.after);
        self.diff.removed_lines().next()?;
        let function = function_at(language, after, line).filter(|function| function.lines.start < line)?;
        self.hunk_index(function.lines.start)?;
        let callee = Callee { language, text: after, function }.unless_known_in(before)?;
        callee.calls().find_map(|(call, bindings)| {
            let replaced = self.diff.hunks[self.hunk_index(call)?].before.clone();
            let mut removed = replaced.chain(self.diff.removed_lines()).take(MOST_LINES);
            removed.find_map(|old| {
                let renamed = callee.same_line(tokens, &bindings, &self.diff.old_tokens(&(old..old + 1)))?;
                Some(Harmless { renamed, ..Harmless::new(SkipReason::Extract, self.old_spot(old)?) })
            })
        })
    }

    fn inlined(&self, line: u32, tokens: &[Token<'_>]) -> Option<Harmless> {
        let (language, before, after) = (self.diff.language, &*self.diff.before, &*self.diff.after);
        let (hunk, alignment) = self.hunk_at(line).filter(|(hunk, _)| hunk.before.len() <= MOST_LINES)?;
        let is_gone = |name: &Token<'_>| alignment.new.iter().all(|kept| kept.hash != name.hash);
        let called =
            alignment.old.windows(2).filter(|pair| pair[0].is_name() && pair[1].text == b"(" && is_gone(&pair[0]));
        called.take(MOST_CALLS).find_map(|pair| {
            let is_removed = |old: &u32| self.diff.hunks.iter().any(|hunk| hunk.before.contains(old));
            let heads = lines_with_word(before, 0..u32::MAX, pair[0].text).filter(is_removed).take(1 + MOST_CALLS);
            let mut functions = heads.filter_map(|head| function_at(language, before, head));
            let function = functions.find(|function| function.name.as_bytes() == pair[0].text)?;
            let callee = Callee { language, text: before, function }.unless_known_in(after)?;
            callee.calls().filter(|(call, _)| hunk.before.contains(call)).find_map(|(_, bindings)| {
                callee.function.lines.clone().skip(1).find_map(|old| {
                    let pairs = callee.same_line(&self.diff.old_tokens(&(old..old + 1)), &bindings, tokens)?;
                    let renamed = pairs.into_iter().map(|(outer, inner)| (inner, outer)).collect();
                    Some(Harmless { renamed, ..Harmless::new(SkipReason::Inline, self.old_spot(old)?) })
                })
            })
        })
    }
}

impl<'a> Callee<'a> {
    fn unless_known_in(self, other: &Text) -> Option<Self> {
        let is_known = lines_with_word(other, 0..u32::MAX, self.function.name.as_bytes()).next().is_some();
        (!is_known && self.function.lines.len() <= MOST_LINES).then_some(self)
    }

    fn tokens(&self, lines: Range<u32>) -> Vec<Token<'a>> {
        lex(self.language, self.text, lines)
    }

    /// The items in the brackets that follow the function's name on this line.
    fn list_at(&self, line: u32) -> Option<Vec<Vec<Token<'a>>>> {
        let tokens = self.tokens(line..line + LIST_LINES);
        let name = tokens.iter().position(|token| token.text == self.function.name.as_bytes())?;
        let (mut items, mut depth) = (vec![Vec::new()], 0);
        for token in tokens[name..].iter().skip_while(|token| token.text != b"(").skip(1) {
            let symbol = if token.kind == TokenKind::Symbol { token.text } else { b"" };
            depth += i32::from(matches!(symbol, b"(" | b"[" | b"{")) - i32::from(matches!(symbol, b")" | b"]" | b"}"));
            match symbol {
                _ if depth < 0 => return Some(items.into_iter().filter(|item| !item.is_empty()).collect()),
                b"," if depth == 0 => items.push(Vec::new()),
                _ => items.last_mut()?.push(*token),
            }
        }
        None
    }

    fn parameter_name(&self, parameter: &[Token<'a>]) -> Option<&'a [u8]> {
        let declared = parameter.split(|token| matches!(token.text, b":" | b"=" | b"[")).next()?;
        let mut words = declared.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
        let name = if self.language.name == "Go" { words.next() } else { words.next_back() }?;
        (!matches!(name, b"self" | b"cls" | b"this" | b"void")).then_some(name)
    }

    /// The lines that call it, each with what the call binds.
    fn calls(&self) -> impl Iterator<Item = (u32, Bindings<'a>)> {
        let parameters = self.list_at(self.function.lines.start).unwrap_or_default();
        let names: Vec<&[u8]> = parameters.iter().filter_map(|parameter| self.parameter_name(parameter)).collect();
        let mentions = lines_with_word(self.text, 0..u32::MAX, self.function.name.as_bytes());
        mentions.filter(|line| !self.function.lines.contains(line)).take(MOST_CALLS).filter_map(move |line| {
            let bind = |(&name, argument): (&&'a [u8], Vec<Token<'a>>)| match &argument[..] {
                [keyword, sign, value @ ..] if matches!(sign.text, b"=" | b":") => (keyword.text, value.to_vec()),
                _ => (name, argument),
            };
            Some((line, names.iter().zip(self.list_at(line)?).map(bind).collect()))
        })
    }

    /// Whether a line of the function says what `outer` says. If so, each name outside with its name inside.
    fn same_line(&self, inner: &[Token<'_>], bindings: &Bindings<'_>, outer: &[Token<'_>]) -> Option<Vec<(u64, u64)>> {
        let (mut renamed, mut expanded) = (Vec::new(), Vec::new());
        for (at, token) in inner.iter().enumerate() {
            let is_member = at > 0 && matches!(inner[at - 1].text, b"." | b"->");
            match bindings.get(token.text).filter(|_| token.kind == TokenKind::Word && !is_member) {
                Some(argument) => {
                    // `*p` inside is `x` outside, when the call passes `&x`.
                    let by_address = argument.first().is_some_and(|first| first.text == b"&");
                    expanded.pop_if(|previous: &mut Token<'_>| by_address && previous.text == b"*");
                    expanded.extend(argument.iter().filter(|part| !(by_address && matches!(part.text, b"&" | b"mut"))));
                    renamed.extend(argument.last().map(|last| (last.hash, token.hash)));
                }
                None => expanded.push(*token),
            }
        }
        let (expanded, outer) = (essence(&expanded), essence(outer));
        let (expanded, outer) = match &expanded[..] {
            // What the function returns stood at the end of the caller's statement.
            [first, value @ ..] if first.text == b"return" && value.len() >= 3 => {
                let start = outer.len().checked_sub(value.len())?;
                let is_whole =
                    start > 0 && (outer[start - 1].text == b"return" || outer[start - 1].text.ends_with(b"="));
                (value, Some(&outer[start..]).filter(|_| is_whole)?)
            }
            all => (all, Some(&outer[..]).filter(|outer| outer.len() == all.len())?),
        };
        let mut locals: Vec<(u64, u64)> = Vec::new();
        for (own, other) in expanded.iter().zip(outer).filter(|(own, other)| own.hash != other.hash) {
            let is_consistent = locals.iter().all(|known| (known.0 == other.hash) == (known.1 == own.hash));
            let is_a_parameter = bindings.values().flatten().any(|argument| argument.hash == own.hash);
            if !is_consistent || is_a_parameter || !other.is_name() || !self.declares(own) {
                return None;
            }
            locals.push((other.hash, own.hash));
        }
        Some([renamed, locals].concat())
    }

    fn declares(&self, name: &Token<'_>) -> bool {
        let mut lines = lines_with_word(self.text, self.function.lines.clone(), name.text);
        name.kind == TokenKind::Word && lines.any(|line| declares(&self.tokens(line..line + 1), name.text))
    }
}

/// Without what differs between a value and a pointer to it, or between two ways to end a statement.
fn essence<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let kept = tokens.iter().filter(|token| !matches!(token.text, b";" | b"$"));
    kept.map(|token| if token.text == b"->" { Token { hash: hash(b"."), ..*token } } else { *token }).collect()
}
