//! Recognising the declarations of a local name that have no type or keyword before the name: parameters in most
//! languages, and names that are bound together, as in `value, err := read()`.

use crate::text::lines::Text;
use crate::text::syntax::{Language, Token, TokenKind, function_at, lex, token_lines};

/// A function's head may run over this many lines.
const HEAD_LINES: u32 = 16;

/// Tells whether this token uses a parameter of the function around it.
pub fn is_parameter(language: &Language, text: &Text, name: &Token<'_>) -> bool {
    let Some(function) = function_at(language, text, name.line) else { return false };
    let tokens = lex(language, text, function.lines.start..function.lines.end.min(function.lines.start + HEAD_LINES));
    let mut head = Vec::new();
    let mut open_brackets = 0;
    for line in token_lines(&tokens) {
        for token in line {
            open_brackets += i32::from(is_symbol(token, &[b"("])) - i32::from(is_symbol(token, &[b")"]));
        }
        head.extend(line.iter().filter(|token| !is_symbol(token, &[b"*", b"**", b"&", b"$", b"..."])));
        if open_brackets <= 0 {
            break;
        }
    }
    // In Go a name comes before its type. Elsewhere, a word that another word follows is itself the type.
    let ends_name = |next: &Token<'_>| language.name == "Go" || is_symbol(next, &[b",", b")", b":", b"="]);
    head.windows(3).any(|run| is_symbol(run[0], &[b"(", b","]) && run[1].text == name.text && ends_name(run[2]))
}

/// Tells whether the line binds `name` as one of several, as `for key, value in` and `let (key, value) =` do.
pub fn binds_in_pattern(line: &[Token<'_>], name: &[u8]) -> bool {
    let Some(sign) = line.iter().position(|token| matches!(token.text, b"=" | b":=" | b"in" | b"of")) else {
        return false;
    };
    let pattern = &line[..sign];
    let opens = |token: &Token<'_>| is_symbol(token, &[b"(", b"[", b"{"]);
    let is_plain = |token: &Token<'_>| {
        token.kind == TokenKind::Word || opens(token) || is_symbol(token, &[b",", b")", b"]", b"}"])
    };
    let calls_or_indexes = pattern.windows(2).any(|pair| pair[0].is_name() && opens(&pair[1]));
    // Without `for`, the word `in` is a test.
    let binds = line[sign].kind == TokenKind::Symbol || line[0].text == b"for";
    binds
        && pattern.iter().all(is_plain)
        && !calls_or_indexes
        && pattern.windows(2).any(|pair| pair[1].text == name && (opens(&pair[0]) || pair[0].text == b","))
}

fn is_symbol(token: &Token<'_>, symbols: &[&[u8]]) -> bool {
    token.kind == TokenKind::Symbol && symbols.contains(&token.text)
}
